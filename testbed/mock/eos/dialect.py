"""Arista EOS: its prompts, its complaints, and which commands each mode takes."""

from functools import partial

from testbed.mock.acl import Family
from testbed.mock.cli import configure as common
from testbed.mock.cli import configure_acls, configure_stp, facts, modes
from testbed.mock.cli.grammar import Ambiguous, Incomplete, Misread, Table
from testbed.mock.cli.session import Dialect, Level, Session
from testbed.mock.eos import configure, running_config, sessions, show, show_interfaces
from testbed.mock.settings import Interface, Settings, TreeMode, TreeSettings
from testbed.vocabulary import format_vlans

_ENDINGS = {
    Level.USER: ">",
    Level.EXEC: "#",
    Level.GLOBAL: "(config)#",
    Level.INTERFACE: "(config-if-{s.port})#",
    Level.VLAN: "(config-vlan-{vlans})#",
    Level.IPV4_ACL: "(config-acl-{s.acl.name})#",
    Level.IPV6_ACL: "(config-ipv6-acl-{s.acl.name})#",
    Level.MAC_ACL: "(config-mac-acl-{s.acl.name})#",
    Level.SESSION: "(config-s-{s.name:.6})#",
}
_TREE_MODES = (TreeMode.MST, TreeMode.RSTP, TreeMode.RAPID, TreeMode.NONE)


def _prompt(session: Session) -> str:
    vlans = format_vlans(session.pending_vlans)
    return session.hostname + _ENDINGS[session.level].format(s=session, vlans=vlans)


def _complaint(error: Misread, line: str, indent: int) -> str:
    match error:
        case Ambiguous():
            return "% Ambiguous command"
        case Incomplete():
            return "% Incomplete command"
    return "% Invalid input"


def _set_length(session: Session, lines: int) -> str:
    modes.set_length(session, lines)
    return f"Length set to {lines} lines." if lines else "Pagination disabled."


def _set_width(session: Session, columns: int) -> str:
    modes.set_width(session, columns)
    return f"Width set to {columns} columns."


_EXEC: Table = {
    "configure": lambda s: s.move_to(Level.GLOBAL),
    "configure terminal": lambda s: s.move_to(Level.GLOBAL),
    "terminal length SIZE": _set_length,
    "terminal width SIZE": _set_width,
    **{f"show {f} access-lists [ACL]": partial(show.access_lists, f) for f in Family},
    "show interfaces [PORT] status": show_interfaces.status,
    "show interfaces [PORT] switchport": show_interfaces.switchport,
    "show logging 100": facts.log,
    "show mac address-table": show.mac_address_table,
    "show mac address-table vlan VLAN": show.mac_address_table,
    **modes.running_config(running_config.whole),
    "show running-config interfaces PORT": running_config.of_interface,
    "show spanning-tree": show.trees,
    "show spanning-tree vlan LIST": show.trees,
    "show version": show.version,
    "show vlan [brief]": show.vlan,
    "show vlan internal usage": show.internal_usage,
}
_CONFIGURATION = {
    Level.GLOBAL: common.GLOBAL
    | configure_acls.global_commands(configure.ACLS)
    | configure_stp.modes({mode: mode for mode in _TREE_MODES})
    | configure_stp.by_vlan("spanning-tree vlan-id", "priority")
    | configure.GLOBAL,
    Level.INTERFACE: common.INTERFACE
    | configure_acls.port_commands(configure.ACLS)
    | configure_stp.of_ports(priority_step=16)
    | configure.INTERFACE,
    Level.VLAN: common.VLAN,
    Level.SESSION: sessions.SESSION,
    **configure_acls.list_modes(configure.ACLS),
}

EOS = Dialect(
    title="EOS",
    port_kinds=("Et",),
    port_layout="Et{}",
    port_examples="Et1, Ethernet1 or Et3/1",
    factory=Settings({}, tree_mode=TreeMode.MST, timers=TreeSettings(), long_costs=True),
    factory_port=Interface(auto_edge=True),
    traits={"access_accepts_own_tag": True, "mac_acl_filters_ip": True},
    tables=modes.tables(modes.EXEC | _EXEC | sessions.EXEC, _CONFIGURATION, has_user_mode=True),
    arguments=configure.ARGUMENTS,
    prompt=_prompt,
    complaint=_complaint,
    log_layout="{date:%b} {date.day:>2} {date:%X} {host} Ebra: {text}\n",
    starts_unprivileged=True,
    runs_exec_anywhere=True,
)
