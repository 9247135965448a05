"""Cisco NX-OS: its prompts, its complaints, and which commands each mode takes."""

from testbed.mock.cli import configure as common
from testbed.mock.cli import configure_acls, configure_stp, facts, modes
from testbed.mock.cli.grammar import Ambiguous, Incomplete, Misread, Table
from testbed.mock.cli.session import Dialect, Level, Session
from testbed.mock.nxos import configure, running_config, show, show_interfaces
from testbed.mock.settings import Interface, Settings, TreeMode

_MODES = {
    Level.GLOBAL: "(config)",
    Level.INTERFACE: "(config-if)",
    Level.VLAN: "(config-vlan)",
    Level.IPV4_ACL: "(config-acl)",
    Level.IPV6_ACL: "(config-ipv6-acl)",
    Level.MAC_ACL: "(config-mac-acl)",
}


def _prompt(session: Session) -> str:
    return f"{session.hostname}{_MODES.get(session.level, '')}# "


def _complaint(error: Misread, line: str, indent: int) -> str:
    problem = "Invalid value/range" if line[error.column :][:1].isdigit() else "Invalid command"
    match error:
        case Ambiguous():
            problem = "Ambiguous command"
        case Incomplete():
            problem = "Incomplete command"
    return f"{' ' * (indent + error.column)}^\n% {problem} at '^' marker."


_EXEC: Table = {
    "end": lambda s: None,
    "terminal dont-ask": lambda s: None,  # The mock never asks.
    "show access-lists [ACL]": show.access_lists,
    "show interface [PORT] status": show_interfaces.status,
    "show interface [PORT] switchport": show_interfaces.switchport,
    "show logging last 100": facts.log,
    "show mac address-table": show.mac_address_table,
    "show mac address-table vlan VLAN": show.mac_address_table,
    **modes.running_config(running_config.whole),
    "show running-config interface PORT": running_config.of_interface,
    "show spanning-tree": show.trees,
    "show spanning-tree vlan VLANS": show.trees,
    "show version": show.version,
    "show vlan": show.vlan,
    "show vlan brief": show.vlan_brief,
}
_CONFIGURATION = {
    Level.GLOBAL: common.GLOBAL
    | configure_acls.global_commands(configure.ACLS)
    | configure_stp.modes({TreeMode.RAPID: "rapid-pvst", TreeMode.MST: "mst"})
    | configure_stp.by_vlan("spanning-tree vlan", *configure_stp.PARAMETERS)
    | configure.GLOBAL,
    Level.INTERFACE: common.INTERFACE
    | configure_acls.port_commands(configure.ACLS)
    | configure_stp.of_ports(priority_step=32)
    | configure.INTERFACE,
    Level.VLAN: common.VLAN,
    **configure_acls.list_modes(configure.ACLS),
}

NXOS = Dialect(
    title="NX-OS",
    port_kinds=("Eth",),
    port_layout="Eth1/{}",
    port_examples="Eth1/1 or Ethernet1/1",
    factory=Settings({}, ageing_seconds=1800, tree_mode=TreeMode.RAPID),
    factory_port=Interface(),
    traits={"access_accepts_own_tag": True, "mac_acl_filters_ip": False},
    tables=modes.tables(modes.EXEC | _EXEC, _CONFIGURATION, has_user_mode=False),
    arguments=configure.ARGUMENTS,
    prompt=_prompt,
    complaint=_complaint,
    log_layout="{date:%Y %b} {date.day:>2} {date:%X} {host} {text}\n",
    runs_exec_anywhere=True,
    separator=" ; ",
)
