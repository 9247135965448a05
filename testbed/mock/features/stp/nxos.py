"""Spanning tree commands and output in the NX-OS dialect."""

from collections.abc import Iterator

from testbed.mock.cli import CliSession, CommandTable, ConfigSection, FeatureCli, number, sets
from testbed.mock.features.stp import common
from testbed.mock.features.stp.ios import PATH, port_columns
from testbed.mock.features.stp.port import MockRole, TreePort
from testbed.mock.features.stp.settings import Portfast, TreeMode
from testbed.mock.features.stp.tree import MockTree
from testbed.mock.port_names import long_name
from testbed.mock.settings import MockInterface

_EDGE_WARNING = """\
Edge port type (portfast) should only be enabled on ports connected to a single
 host. Connecting hubs, concentrators, switches, bridges, etc...  to this
 interface when edge port type (portfast) is enabled, can cause temporary bridging loops.
 Use with CAUTION
"""
_TREE = """
{name}
  Spanning tree enabled protocol {protocol}
  Root ID    Priority    {root_priority}
             Address     {root_address}
             {path}
             {root_times}

  Bridge ID  Priority    {priority:<6} (priority {configured} sys-id-ext {vlan})
             Address     {address}
             {times}

Interface        Role Sts Cost      Prio.Nbr Type
---------------- ---- --- --------- -------- --------------------------------
{rows}
"""
_TIMES = (
    "Hello Time  {hello_time:<2} sec  "
    "Max Age {max_age:<2} sec  Forward Delay {forward_delay:<2} sec"
)


def _edge(session: CliSession) -> str:
    session.change_interface(portfast=Portfast.UNLESS_TRUNK)
    return (
        f"{_EDGE_WARNING}\n"
        f"Edge Port Type (Portfast) has been configured on {long_name(session.port)} but will"
        " only\n have effect when the interface is in a non-trunking mode."
    )


def _edge_trunk(session: CliSession) -> str:
    session.change_interface(portfast=Portfast.ALWAYS)
    return _EDGE_WARNING


def _show_trees(session: CliSession, vlans: frozenset[int] | None = None) -> str:
    if shown := common.shown_trees(session, vlans):
        return "\n".join(_tree(session, tree) for tree in shown)
    if vlans:
        return "ERROR: Spanning tree instance(s) for vlan does not exist.\n"
    return "No spanning tree instance exists.\n"


def _tree(session: CliSession, tree: MockTree) -> str:
    return _TREE.format(
        **common.tree_heading(session, tree, PATH, _TIMES),
        name=f"VLAN{tree.vlan:04}" if tree.vlan else "MST0000",
        protocol="rstp" if tree.vlan else "mstp",
        rows="\n".join(_port_row(session, port) for port in common.tree_ports(session, tree)),
    )


def _port_row(session: CliSession, port: TreePort) -> str:
    is_broken = port.role is MockRole.ROOT_INCONSISTENT
    notes = {
        "Edge ": port.is_edge,
        "P2p ": True,
        "Peer(STP) ": port.legacy_peer,
        "*ROOT_Inc": is_broken,
    }
    kind = "".join(note for note, applies in notes.items() if applies)
    return f"{port.name:<16} {port_columns(session, port)} {kind}"


def _config_sections(session: CliSession) -> Iterator[ConfigSection]:
    if session.settings.tree_mode is TreeMode.MST:
        yield 25, ["spanning-tree mode mst"]
    yield 35, list(common.per_vlan_lines(session.settings, "spanning-tree vlan"))


def _port_lines(interface: MockInterface) -> Iterator[str]:
    if interface.portfast is Portfast.UNLESS_TRUNK:
        yield "spanning-tree port type edge"
    if interface.portfast is Portfast.ALWAYS:
        yield "spanning-tree port type edge trunk"
    yield from common.shared_port_lines(interface)


_INTERFACE: CommandTable = {
    "spanning-tree port type edge": _edge,
    "spanning-tree port type edge trunk": _edge_trunk,
    "spanning-tree port type normal": sets(portfast=Portfast.OFF),
    "no spanning-tree port type [edge]": sets(portfast=Portfast.OFF),
    "no spanning-tree port type edge trunk": sets(portfast=Portfast.OFF),
}
CLI = FeatureCli(
    "nxos",
    exec_commands={
        "show spanning-tree": _show_trees,
        "show spanning-tree vlan VLANS": _show_trees,
    },
    global_commands={
        **common.mode_commands({TreeMode.RAPID: "rapid-pvst", TreeMode.MST: "mst"}),
        **common.per_vlan_commands("spanning-tree vlan", *common.PARAMETERS),
    },
    port_commands=common.port_commands(priority_step=32) | _INTERFACE,
    arguments=common.STP_ARGUMENTS | {"PORT_PRIORITY": number(range(225))},
    factory={"tree_mode": TreeMode.RAPID},
    config_sections=_config_sections,
    port_lines=_port_lines,
)
