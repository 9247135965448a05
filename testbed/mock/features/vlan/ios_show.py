"""VLAN and VTP output in the IOS dialect."""

from collections.abc import Iterator

from testbed.mock.cli import CliSession, ConfigSection, fill, port_fields
from testbed.mock.features.vlan import common
from testbed.mock.features.vlan.settings import SwitchportMode, VtpMode
from testbed.mock.settings import MockInterface, MockSettings

_VTP = """\
VTP Version capable             : 1 to 3
VTP version running             : 1
VTP Domain Name                 : {domain}
VTP Pruning Mode                : Disabled
VTP Traps Generation            : Disabled
Device ID                       : {address}
Configuration last modified by 0.0.0.0 at 0-0-00 00:00:00

Feature VLAN:
--------------
VTP Operating Mode                : {mode}
Maximum VLANs supported locally   : 1005
Number of existing VLANs          : {count}
Configuration Revision            : 0
MD5 digest                        : 0x00 0x00 0x00 0x00 0x00 0x00 0x00 0x00
                                    0x00 0x00 0x00 0x00 0x00 0x00 0x00 0x00"""
_VLAN_DETAILS = """

VLAN Type  SAID       MTU   Parent RingNo BridgeNo Stp  BrdgMode Trans1 Trans2
---- ----- ---------- ----- ------ ------ -------- ---- -------- ------ ------
{rows}

Remote SPAN VLANs
------------------------------------------------------------------------------


Primary Secondary Type              Ports
------- --------- ----------------- ------------------------------------------
"""
_LEGACY_MEDIA = {
    1002: ("fddi", "-"),
    1003: ("tr", "-"),
    1004: ("fdnet", "ieee"),
    1005: ("trnet", "ibm"),
}
_SWITCHPORT = """\
Name: {port}
Switchport: Enabled
Administrative Mode:
Operational Mode:
Administrative Trunking Encapsulation: dot1q
{encapsulation_line}\
Negotiation of Trunking:
Access Mode VLAN:
Trunking Native Mode VLAN:
Administrative Native VLAN tagging: disabled
Voice VLAN: none
Administrative private-vlan host-association: none
Administrative private-vlan mapping: none
Administrative private-vlan trunk native VLAN: none
Administrative private-vlan trunk Native VLAN tagging: enabled
Administrative private-vlan trunk encapsulation: dot1q
Administrative private-vlan trunk normal VLANs: none
Administrative private-vlan trunk associations: none
Administrative private-vlan trunk mappings: none
Operational private-vlan: none
Trunking VLANs Enabled:
Pruning VLANs Enabled: 2-1001
Capture Mode Disabled
Capture VLANs Allowed: ALL

Protected: false
Unknown unicast blocked: disabled
Unknown multicast blocked: disabled
Appliance trust: none"""


def vtp_status(session: CliSession) -> str:
    settings = session.settings
    return _VTP.format(
        domain=settings.vtp_domain,
        address=session.bridge.address.hex(".", 2),
        mode=settings.vtp_mode.title(),
        count=len(settings.vlan_names),
    )


def vlan_brief(session: CliSession) -> str:
    access_ports = {
        port: frozenset({interface.access_vlan})
        for port, interface in session.settings.interfaces.items()
        if not interface.is_trunking and not interface.routed
    }
    return "\n".join(["", *common.vlan_rows(session, access_ports, id_width=4)])


def vlan(session: CliSession) -> str:
    rows = "\n".join(map(_vlan_details, sorted(session.settings.vlan_names)))
    return vlan_brief(session) + _VLAN_DETAILS.format(rows=rows)


def switchport(session: CliSession, *ports: str) -> str:
    return "\n\n".join(_switchport(session, port) for port in ports or session.settings.interfaces)


def fields(settings: MockSettings, port: str) -> dict[str, str]:
    interface = settings.interfaces[port]
    is_trunk, is_access = interface.is_trunking, interface.mode is SwitchportMode.ACCESS
    mode = "trunk" if is_trunk else "static access"
    found = common.vlan_fields(settings, port, is_trunk, "Inactive") | {
        "Administrative Mode": "static access" if is_access else interface.mode,
        "Operational Mode": mode if interface.is_up else "down",
        "Operational Trunking Encapsulation": "dot1q" if is_trunk else "native",
        "Negotiation of Trunking": "Off" if interface.nonegotiate or is_access else "On",
        "Trunking VLANs Enabled": _allowed(interface),
    }
    if interface.is_up and not is_trunk and interface.access_vlan not in settings.active_vlans:
        found["Status"] = "inactive"
    return found


def sections(session: CliSession) -> Iterator[ConfigSection]:
    yield 10, list(_vtp(session.settings))
    yield from ((40, lines) for lines in common.vlan_sections(session, indent=1))


def switchport_lines(interface: MockInterface) -> Iterator[str]:
    yield from common.port_vlan_lines(interface, width=48)
    if interface.mode is not SwitchportMode.AUTO:
        yield f"switchport mode {interface.mode}"
    if interface.nonegotiate:
        yield "switchport nonegotiate"


def _switchport(session: CliSession, port: str) -> str:
    interface = session.settings.interfaces[port]
    if interface.routed:
        return f"Name: {port}\nSwitchport: Disabled"
    encapsulation = "Operational Trunking Encapsulation:\n" if interface.is_up else ""
    template = _SWITCHPORT.format(port=port, encapsulation_line=encapsulation)
    return fill(template, port_fields(session, port))


def _allowed(interface: MockInterface) -> str:
    if interface.allows_all:
        return "ALL"
    return ",\n     ".join(common.fold_vlans(interface.allowed_vlans, width=54)) or "NONE"


def _vlan_details(vlan: int) -> str:
    medium, stp = _LEGACY_MEDIA.get(vlan, ("enet", "-"))
    return (
        f"{vlan:<4} {medium:<5} {100_000 + vlan:<10} 1500  -      -      -        "
        f"{stp:<4} -        0      0   "
    )


def _vtp(settings: MockSettings) -> Iterator[str]:
    """Yield VTP's configuration lines. A server or a client stores them in its VLAN file."""
    if settings.vtp_mode in (VtpMode.TRANSPARENT, VtpMode.OFF):
        if settings.vtp_domain:
            yield f"vtp domain {settings.vtp_domain}"
        yield f"vtp mode {settings.vtp_mode}"
