"""Cisco IOS: its prompts, its complaints, and which commands each mode takes."""

from testbed.mock.cli import configure as common
from testbed.mock.cli import configure_acls, configure_stp, facts, modes
from testbed.mock.cli.grammar import Ambiguous, Incomplete, Misread, Table
from testbed.mock.cli.session import Dialect, Level, Session
from testbed.mock.ios import (
    archive,
    configure,
    running_config,
    show,
    show_acls,
    show_interfaces,
    show_stp,
)
from testbed.mock.ios.arguments import ARGUMENTS
from testbed.mock.settings import Interface, Mode, Settings, TreeMode
from testbed.vocabulary import DEFAULT_VLAN

# These are for FDDI and Token Ring: they always exist, and never carry Ethernet.
_LEGACY_VLANS = {
    1002: "fddi-default",
    1003: "token-ring-default",
    1004: "fddinet-default",
    1005: "trnet-default",
}
_MODES = {
    Level.GLOBAL: "config",
    Level.INTERFACE: "config-if",
    Level.VLAN: "config-vlan",
    Level.IPV4_ACL: "config-ext-nacl",
    Level.IPV6_ACL: "config-ipv6-acl",
    Level.MAC_ACL: "config-ext-macl",
    Level.ARCHIVE: "config-archive",
}


def _prompt(session: Session) -> str:
    if session.level in _MODES:
        return f"{session.hostname:.20}({_MODES[session.level]})#"
    return session.hostname + (">" if session.level is Level.USER else "#")


def _complaint(error: Misread, line: str, indent: int) -> str:
    match error:
        case Ambiguous():
            return f'% Ambiguous command:  "{line.rstrip()}"'
        case Incomplete():
            return "% Incomplete command.\n"
    return f"{' ' * (indent + error.column)}^\n% Invalid input detected at '^' marker.\n"


_SHOW: Table = {
    "show access-lists [ACL]": show_acls.access_lists,
    "show interfaces [PORT] status": show_interfaces.status,
    "show interfaces [PORT] switchport": show_interfaces.switchport,
    "show logging": facts.log,
    "show mac address-table": show.mac_address_table,
    "show mac address-table vlan VLAN": show.mac_address_table,
    "show mac address-table static": show.static_addresses,
    "show mac address-table static vlan VLAN": show.static_addresses,
    "show mac address-table aging-time": show.ageing_time,
    **modes.running_config(running_config.whole),
    "show running-config interface PORT": running_config.of_interface,
    "show spanning-tree": show_stp.trees,
    "show spanning-tree vlan LIST": show_stp.trees,
    "show spanning-tree summary": show_stp.summary,
    "show version": show.version,
    "show vlan": show.vlan,
    "show vlan brief": show.vlan_brief,
    "show vtp status": show.vtp_status,
}
_CONFIGURATION = {
    Level.GLOBAL: common.GLOBAL
    | configure_acls.global_commands(configure.ACLS)
    | configure_stp.modes({TreeMode.PVST: "pvst", TreeMode.RAPID: "rapid-pvst"})
    | configure_stp.by_vlan("spanning-tree vlan", *configure_stp.PARAMETERS)
    | configure.GLOBAL
    | archive.GLOBAL,
    Level.INTERFACE: common.INTERFACE
    | configure_acls.port_commands(configure.ACLS)
    | configure_stp.of_ports(priority_step=16)
    | configure.INTERFACE,
    Level.VLAN: common.VLAN,
    Level.ARCHIVE: archive.ARCHIVE,
    **configure_acls.list_modes(configure.ACLS),
}

IOS = Dialect(
    title="IOS",
    port_kinds=("Fa", "Gi", "Te"),
    port_layout="Gi1/0/{}",
    port_examples="Gi1/0/1, GigabitEthernet1/0/1, Fa0/1 or Te1/1/1",
    factory=Settings(
        {}, {DEFAULT_VLAN: "default"} | _LEGACY_VLANS, dormant_vlans=frozenset(_LEGACY_VLANS)
    ),
    factory_port=Interface(mode=Mode.AUTO),
    traits={"access_accepts_own_tag": False, "mac_acl_filters_ip": False},
    tables=modes.tables(modes.EXEC | _SHOW | archive.EXEC, _CONFIGURATION, has_user_mode=True),
    arguments=ARGUMENTS,
    prompt=_prompt,
    complaint=_complaint,
    log_layout="\n*{date:%b} {date.day:>2} {date:%X}.000: {text}\n",
)
