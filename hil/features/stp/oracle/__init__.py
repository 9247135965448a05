"""The oracle for spanning tree: which ports pass frames, and what BPDUs do to the MAC table."""

from dataclasses import replace

from hil.features.fdb.oracle import may_flush
from hil.features.stp.oracle import roles
from hil.features.stp.oracle.roles import ReceivedBpdu, Tree
from hil.oracle import Admission, FeatureOracle, OracleState
from testbed.features.stp import State
from testbed.vocabulary import Port


def port_state(bridge: OracleState, port: Port) -> State:
    """Return a port's state, or raise a `ValueError` if the tree has not settled."""
    if port not in bridge.config.stp_ports:
        return "forwarding"
    if port not in (now := bridge.of(Tree).now):
        raise ValueError(f"spanning tree may still be changing port {port.name}; let it settle")
    return now[port][1]


def receive(bridge: OracleState, port: Port, bpdu: ReceivedBpdu | None) -> OracleState:
    """Return the state once a port's neighbour sends this BPDU or, for None, stops sending.

    Any BPDU may flush any address. A topology change must flush the tree's other ports.
    """
    config = bridge.config
    flushed = config.stp_ports.keys() - {port} if roles.purpose(bpdu) == "change" else set()
    return may_flush(bridge, flushed).updated(roles.receive(bridge.of(Tree), config, port, bpdu))


def end_topology_change(bridge: OracleState) -> OracleState:
    """Return the state once no port signals a change. While one did, any address may have gone."""
    tree = bridge.of(Tree)
    if not tree.is_calm or bridge.config.ageing:
        bridge = may_flush(bridge)
    return bridge.updated(replace(tree, is_calm=True))


def _admission(bridge: OracleState, port: Port) -> Admission:
    if (state := port_state(bridge, port)) == "blocking":
        tree = bridge.of(Tree)
        return Admission(False, None if roles.is_disputed(tree, port, tree.now[port]) else False)
    return Admission(state == "forwarding", state in ("learning", "forwarding"))


ORACLE = FeatureOracle(
    state=Tree,
    port_state=_admission,
    egress_filter=lambda bridge, _, port: port_state(bridge, port) == "forwarding",
    unblocked=lambda config: replace(config, stp_ports={}),
)
