"""The `show interfaces` commands."""

from testbed.mock.cli import facts
from testbed.mock.cli.layout import fold_vlans
from testbed.mock.cli.session import Session
from testbed.mock.port_names import megabits
from testbed.mock.settings import Interface, Mode, Settings

_STATUS_HEADER = "\nPort      Name               Status       Vlan       Duplex  Speed Type"
_SPEEDS_AND_MEDIA = {
    100: ("a-100", "10/100BaseTX"),
    1_000: ("a-1000", "10/100/1000BaseTX"),
    10_000: ("a-10G", "10GBase-SR"),
}
_SWITCHPORT = """\
Name: {port}
Switchport: Enabled
Administrative Mode: {mode}
Operational Mode: {operational_mode}
Administrative Trunking Encapsulation: dot1q
{encapsulation_line}\
Negotiation of Trunking: {negotiation}
Access Mode VLAN: {access}
Trunking Native Mode VLAN: {native}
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
Trunking VLANs Enabled: {allowed}
Pruning VLANs Enabled: 2-1001
Capture Mode Disabled
Capture VLANs Allowed: ALL

Protected: false
Unknown unicast blocked: disabled
Unknown multicast blocked: disabled
Appliance trust: none"""


def status(session: Session, *ports: str) -> str:
    settings = session.settings
    rows = [_status_row(settings, port) for port in ports or settings.interfaces]
    return "\n".join([_STATUS_HEADER, *rows])


def switchport(session: Session, *ports: str) -> str:
    settings = session.settings
    return "\n\n".join(_switchport(settings, port) for port in ports or settings.interfaces)


def _status_row(settings: Settings, port: str) -> str:
    interface = settings.interfaces[port]
    vlan = facts.vlan_column(interface, interface.is_trunking)
    link_speed, medium = _SPEEDS_AND_MEDIA[megabits(port)]
    duplex, speed = ("a-full", link_speed) if interface.is_up else ("auto", "auto")
    return (
        f"{port:<9} {interface.description:<18.18} {_link_status(settings, interface):<12} "
        f"{vlan:<10} {duplex:>6} {speed:>6} {medium}"
    )


def _link_status(settings: Settings, interface: Interface) -> str:
    has_vlan = interface.is_trunking or interface.access_vlan in settings.active_vlans
    return "inactive" if interface.is_up and not has_vlan else facts.link(interface)


def _switchport(settings: Settings, port: str) -> str:
    interface = settings.interfaces[port]
    if interface.routed:
        return f"Name: {port}\nSwitchport: Disabled"
    mode, encapsulation = (
        ("trunk", "dot1q") if interface.is_trunking else ("static access", "native")
    )
    encapsulation_line = f"Operational Trunking Encapsulation: {encapsulation}\n"
    return _SWITCHPORT.format(
        port=port,
        mode="static access" if interface.mode is Mode.ACCESS else interface.mode,
        operational_mode=mode if interface.is_up else "down",
        encapsulation_line=encapsulation_line if interface.is_up else "",
        negotiation="Off" if interface.nonegotiate or interface.mode is Mode.ACCESS else "On",
        access=facts.named_vlan(settings, interface.access_vlan, "Inactive"),
        native=facts.named_vlan(settings, interface.native_vlan, "Inactive"),
        allowed=_allowed(interface),
    )


def _allowed(interface: Interface) -> str:
    if interface.allows_all:
        return "ALL"
    return ",\n     ".join(fold_vlans(interface.allowed_vlans, width=54)) or "NONE"
