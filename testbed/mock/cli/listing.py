"""The parts of a running configuration that the dialects share. Defaults are left out."""

from collections.abc import Callable, Iterable, Iterator

from testbed.mock.cli.configure_acls import AclStyle
from testbed.mock.cli.configure_stp import PARAMETERS
from testbed.mock.cli.layout import fold_vlans
from testbed.mock.cli.session import Session
from testbed.mock.port_names import long_name
from testbed.mock.settings import (
    DEFAULT_PORT_PRIORITY,
    Interface,
    Settings,
    TreeSettings,
    default_vlan_name,
)
from testbed.vocabulary import DEFAULT_VLAN


def section(heading: str, lines: Iterable[str], indent: int) -> list[str]:
    return [heading, *(" " * indent + line for line in lines)]


def vlans(session: Session, indent: int) -> Iterator[list[str]]:
    for vlan, name in sorted(session.settings.vlan_names.items()):
        if vlan not in session.dialect.factory.vlan_names and not session.settings.vtp_keeps(vlan):
            yield section(
                f"vlan {vlan}", [f"name {name}"] * (name != default_vlan_name(vlan)), indent
            )


def trees(settings: Settings, lead: str) -> Iterator[str]:
    for keyword, field in PARAMETERS.items():
        values = {vlan: getattr(tree, field) for vlan, tree in settings.trees.items() if vlan}
        for value in sorted({*values.values()} - {getattr(TreeSettings(), field)}):
            for some in fold_vlans((vlan for vlan in values if values[vlan] == value), width=48):
                yield f"{lead} {some} {keyword} {value}"


def numbered_acls(settings: Settings, style: AclStyle, indent: int) -> Iterator[list[str]]:
    for acl, rules in sorted(settings.acls.items()):
        lines = [str(style.counting)] * (acl in settings.counted)
        lines += [f"{rule.sequence} {rule.text}" for rule in rules.values()]
        yield section(f"{style.lists[acl.family]} {acl.name}", lines, indent)


def mac_table(session: Session, case: Callable[[str], str] = str.lower) -> Iterator[str]:
    settings = session.settings
    if settings.ageing_seconds != session.dialect.factory.ageing_seconds:
        yield f"mac address-table aging-time {settings.ageing_seconds}"
    for (vlan, address), port in sorted(settings.static_macs.items()):
        where = f"vlan {vlan} interface {long_name(port)}"
        yield f"mac address-table static {case(address.hex('.', 2))} {where}"


def description(interface: Interface) -> list[str]:
    return [f"description {interface.description}"] if interface.description else []


def port_vlans(interface: Interface, width: int) -> Iterator[str]:
    if interface.access_vlan != DEFAULT_VLAN:
        yield f"switchport access vlan {interface.access_vlan}"
    if interface.native_vlan != DEFAULT_VLAN:
        yield f"switchport trunk native vlan {interface.native_vlan}"
    if not interface.allows_all:
        first, *more = fold_vlans(interface.allowed_vlans, width)
        yield f"switchport trunk allowed vlan {first or 'none'}"
        yield from (f"switchport trunk allowed vlan add {some}" for some in more)


def port_acls(interface: Interface, style: AclStyle) -> Iterator[str]:
    for family, name in sorted(interface.acls.items()):
        yield style.bindings[family].replace("ACL", name)


def port_tree(interface: Interface) -> Iterator[str]:
    if interface.bpdu_guard:
        yield "spanning-tree bpduguard enable"
    if interface.root_guard:
        yield "spanning-tree guard root"
    if interface.path_cost:
        yield f"spanning-tree cost {interface.path_cost}"
    if interface.port_priority != DEFAULT_PORT_PRIORITY:
        yield f"spanning-tree port-priority {interface.port_priority}"
