"""What the `show` commands of every dialect report, before it is laid out."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from testbed.mock.cli.layout import fold
from testbed.mock.cli.session import Session
from testbed.mock.port_names import long_name
from testbed.mock.settings import Interface, Settings
from testbed.mock.stp.bpdu import address_of
from testbed.mock.stp.port import Port
from testbed.mock.stp.tree import Tree

_POWER_ON = datetime(2025, 1, 1)


class Address(NamedTuple):
    vlan: int
    mac: str
    port: str
    age: int | None  # in seconds; None if it is static


def date(session: Session) -> datetime:
    return _POWER_ON + timedelta(seconds=session.bridge.clock.now())


def addresses(session: Session, only_vlan: int | None) -> list[Address]:
    now = session.bridge.clock.now()
    entries = [
        Address(vlan, address.hex(".", 2), port, None)
        for (vlan, address), port in session.settings.static_macs.items()
    ] + [
        Address(e.vlan, e.address.hex(".", 2), e.port, int(now - e.seen))
        for e in session.bridge.listed_addresses()
    ]
    return sorted(entry for entry in entries if only_vlan in (None, entry.vlan))


def vlan_rows(session: Session, members: dict[str, frozenset[int]], id_width: int) -> list[str]:
    """The table of `show vlan`, given the VLANs under which each port is listed."""
    column = id_width + 44
    room = (session.width or math.inf) - column - 1
    rows = [
        f"{'VLAN':<{id_width}} Name                             Status    Ports",
        " ".join("-" * width for width in (id_width, 32, 9, 31)),
    ]
    for vlan, name in sorted(session.settings.vlan_names.items()):
        status = "active" if vlan in session.settings.active_vlans else "act/unsup"
        ports = fold((port for port, vlans in members.items() if vlan in vlans), ", ", room)
        rows.append(f"{vlan:<{id_width}} {name:<32} {status:<9} " + f"\n{' ' * column}".join(ports))
    return rows


def link(interface: Interface) -> str:
    """The status of a port, in the words of IOS."""
    if interface.shutdown:
        return "disabled"
    if interface.err_disabled:
        return "err-disabled"
    return "connected" if interface.plugged_in else "notconnect"


def vlan_column(interface: Interface, is_trunk: bool) -> str:
    return "routed" if interface.routed else "trunk" if is_trunk else str(interface.access_vlan)


def named_vlan(settings: Settings, vlan: int, missing: str) -> str:
    return f"{vlan} ({settings.vlan_names.get(vlan, missing)})"


def trees(session: Session, vlans: frozenset[int] | None) -> list[Tree]:
    running, settings = session.bridge.spanning_tree.trees, session.settings
    wanted = (
        {settings.tree_of(vlan) for vlan in vlans & settings.active_vlans} if vlans else running
    )
    return [running[number] for number in sorted(wanted) if number in running]


def tree_ports(session: Session, tree: Tree) -> list[Port]:
    return [tree.ports[name] for name in session.settings.interfaces if name in tree.ports]


def port_id(port: Port) -> str:
    return f"{port.config.id >> 12 << 4:>3}.{port.config.id & 0xFFF:<4}"


def tree_heading(session: Session, tree: Tree, path: str, times: str) -> dict[str, object]:
    """The fields above a tree's ports, given the layouts of the path to the root and the times."""
    way = "This bridge is the root"
    if port := tree.root_port:
        way = path.format(cost=tree.cost, number=port.config.id & 0xFFF, port=long_name(port.name))
    return {
        "vlan": tree.vlan,
        "root_priority": tree.root >> 48,
        "root_address": address_of(tree.root).hex(".", 2),
        "path": way,
        "root_times": times.format(**{k: int(v) for k, v in tree.times._asdict().items()}),
        "priority": tree.id >> 48,
        "configured": session.settings.tree(tree.vlan).priority,
        "address": address_of(tree.id).hex(".", 2),
        "times": times.format(**{k: int(v) for k, v in tree.own_times._asdict().items()}),
    }


def log(_: Session) -> str:
    return "Log Buffer (4096 bytes):\n(the hil mock logs nothing)\n"
