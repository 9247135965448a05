"""VLAN commands and output in the EOS dialect."""

from collections.abc import Iterator

from testbed.mock.cli import CliSession, CommandRejected, FeatureCli, fill, port_fields
from testbed.mock.features.vlan import common
from testbed.mock.features.vlan.common import VlanCliMode
from testbed.mock.port_names import long_name
from testbed.mock.settings import MockInterface, MockSettings
from testbed.vocabulary import format_vlans

_INTERNAL_VLANS = range(1006, 4095)
_SWITCHPORT = """\
Name: {port}
Switchport: Enabled
Administrative Mode:
Operational Mode:
MAC Address Learning: enabled
Dot1q ethertype/TPID: 0x8100 (active)
Dot1q VLAN Tag: Allowed
Access Mode VLAN:
Trunking Native Mode VLAN:
Administrative Native VLAN tagging: disabled
Trunking VLANs Enabled:
Static Trunk Groups:
Dynamic Trunk Groups:
Source interface filtering: enabled
"""


def _internal_vlans(settings: MockSettings) -> dict[int, str]:
    """Return the VLANs that EOS takes for routed ports, each with its port."""
    routed = [port for port, interface in settings.interfaces.items() if interface.routed]
    free = (vlan for vlan in _INTERNAL_VLANS if vlan not in settings.vlan_names)
    return {vlan: port for port, vlan in zip(routed, free, strict=False)}


def _refuse_internal(session: CliSession, vlans: frozenset[int]) -> None:
    if taken := vlans.intersection(_internal_vlans(session.settings)):
        raise CommandRejected(f"% VLAN {min(taken)} is in use as an internal VLAN")


def _enter_vlans(session: CliSession, vlans: frozenset[int]) -> None:
    _refuse_internal(session, vlans)
    common.enter_vlans(session, vlans)
    session.bridge.configure(session.settings.with_vlans(session.subject))


def _set_access_vlan(session: CliSession, vlan: int) -> str | None:
    _refuse_internal(session, frozenset({vlan}))
    is_new = common.join_vlan(session, vlan)
    return f"! Access VLAN does not exist. Creating vlan {vlan}" if is_new else None


def _show_vlan(session: CliSession) -> str:
    """Return the table of VLANs. It lists trunks too, but no port that is down."""
    return "\n".join([*common.vlan_rows(session, session.settings.memberships, id_width=5), ""])


def _show_internal_usage(session: CliSession) -> str:
    taken = _internal_vlans(session.settings)
    return "\n".join(f"{vlan}  {long_name(port)}" for vlan, port in taken.items())


def _show_switchport(session: CliSession, *ports: str) -> str:
    heading = [] if ports else ["Default switchport mode: access\n"]
    ports = ports or common.switched_ports(session.settings)
    return "\n".join([*heading, *(_switchport(session, port) for port in ports)])


def _switchport(session: CliSession, port: str) -> str:
    if session.settings.interfaces[port].routed:
        return f"Name: {port}\nSwitchport: Disabled\n"
    return fill(_SWITCHPORT.format(port=port), port_fields(session, port))


def _fields(settings: MockSettings, port: str) -> dict[str, str]:
    interface = settings.interfaces[port]
    mode = "trunk" if interface.is_trunk else "static access"
    allowed = "ALL" if interface.allows_all else format_vlans(interface.allowed_vlans)
    return common.vlan_fields(settings, port, interface.is_trunk, "inactive") | {
        "Administrative Mode": mode,
        "Operational Mode": mode,
        "Trunking VLANs Enabled": allowed or "NONE",
    }


def _switchport_lines(interface: MockInterface) -> Iterator[str]:
    yield from common.port_vlan_lines(interface, width=100_000)
    if interface.is_trunk:
        yield "switchport mode trunk"


CLI = FeatureCli(
    "eos",
    exec_commands={
        "show interfaces [PORT] switchport": _show_switchport,
        "show vlan [brief]": _show_vlan,
        "show vlan internal usage": _show_internal_usage,
    },
    global_commands={"vlan LIST": _enter_vlans, "no vlan LIST": common.delete_vlans},
    port_commands=common.SWITCHPORT_COMMANDS | {"switchport access vlan VLAN": _set_access_vlan},
    modes={VlanCliMode.VLAN: common.VLAN_MODE_COMMANDS},
    arguments=common.ARGUMENTS,
    prompts={VlanCliMode.VLAN: "config-vlan-{subject}"},
    traits={"access_accepts_own_tag": True},
    config_sections=lambda s: ((40, lines) for lines in common.vlan_sections(s, indent=3)),
    switchport_lines=_switchport_lines,
    port_fields=_fields,
)
