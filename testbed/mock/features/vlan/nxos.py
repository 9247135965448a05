"""VLAN commands and output in the NX-OS dialect."""

from collections.abc import Iterator

from testbed.mock.cli import CliSession, ConfigSection, FeatureCli, fill, number, port_fields
from testbed.mock.features.vlan import common
from testbed.mock.features.vlan.common import VlanCliMode
from testbed.mock.port_names import long_name
from testbed.mock.settings import MockInterface, MockSettings
from testbed.vocabulary import format_vlans

_USER_VLANS = range(1, 3968)  # The switch keeps the rest for itself.
_ARGUMENTS = {"VLAN": number(_USER_VLANS), "VLANS": common.vlan_list(_USER_VLANS)}
_VLAN_DETAILS = """

VLAN Type         Vlan-mode
---- -----        ----------
{rows}

Remote SPAN VLANs
-------------------------------------------------------------------------------

Primary  Secondary  Type             Ports
-------  ---------  ---------------  -------------------------------------------
"""
_SWITCHPORT = """\
Name: {port}
  Switchport: Enabled
  Switchport Monitor: Not enabled
  Switchport Isolated : Not enabled
  Switchport Block Multicast: Not enabled
  Switchport Block Unicast: Not enabled
  Operational Mode:
  Access Mode VLAN:
  Trunking Native Mode VLAN:
  Trunking VLANs Allowed:
  Voice VLAN: none
  Extended Trust State : not trusted [COS = 0]
  Administrative private-vlan primary host-association: none
  Administrative private-vlan secondary host-association: none
  Administrative private-vlan primary mapping: none
  Administrative private-vlan secondary mapping: none
  Administrative private-vlan trunk native VLAN: none
  Administrative private-vlan trunk encapsulation: dot1q
  Administrative private-vlan trunk normal VLANs: none
  Administrative private-vlan trunk private VLANs: none
  Operational private-vlan: none"""


def _show_vlan_brief(session: CliSession) -> str:
    """Return the table of VLANs. It lists trunks too, and ports that are down."""
    members = {
        port: each.allowed_vlans if each.is_trunk else frozenset({each.access_vlan})
        for port, each in session.settings.interfaces.items()
        if not each.routed
    }
    return "\n".join(["", *common.vlan_rows(session, members, id_width=4)])


def _show_vlan(session: CliSession) -> str:
    rows = "\n".join(f"{vlan:<4} enet         CE" for vlan in sorted(session.settings.vlan_names))
    return _show_vlan_brief(session) + _VLAN_DETAILS.format(rows=rows)


def _show_switchport(session: CliSession, *ports: str) -> str:
    ports = ports or common.switched_ports(session.settings)
    return "\n".join(_switchport(session, port) for port in ports)


def _switchport(session: CliSession, port: str) -> str:
    if session.settings.interfaces[port].routed:
        return f"Name: {long_name(port)}\n  Switchport: Disabled"
    return fill(_SWITCHPORT.format(port=long_name(port)), port_fields(session, port))


def _fields(settings: MockSettings, port: str) -> dict[str, str]:
    interface = settings.interfaces[port]
    return common.vlan_fields(settings, port, interface.is_trunk, "Vlan not created") | {
        "Operational Mode": interface.mode,
        "Trunking VLANs Allowed": format_vlans(interface.allowed_vlans) or "none",
    }


def _config_sections(session: CliSession) -> Iterator[ConfigSection]:
    yield 30, [f"vlan {format_vlans(session.settings.vlan_names)}"]
    yield from ((40, lines) for lines in common.vlan_sections(session, indent=2) if lines[1:])


def _switchport_lines(interface: MockInterface) -> Iterator[str]:
    if interface.is_trunk:
        yield "switchport mode trunk"
    yield from common.port_vlan_lines(interface, width=48)


CLI = FeatureCli(
    "nxos",
    exec_commands={
        "show interface [PORT] switchport": _show_switchport,
        "show vlan": _show_vlan,
        "show vlan brief": _show_vlan_brief,
    },
    global_commands={"vlan VLANS": common.enter_vlans, "no vlan VLANS": common.delete_vlans},
    port_commands=common.SWITCHPORT_COMMANDS,
    modes={VlanCliMode.VLAN: common.VLAN_MODE_COMMANDS},
    arguments=common.ARGUMENTS | _ARGUMENTS,
    prompts={VlanCliMode.VLAN: "config-vlan"},
    traits={"access_accepts_own_tag": True},
    config_sections=_config_sections,
    switchport_lines=_switchport_lines,
    port_fields=_fields,
)
