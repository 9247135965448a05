"""Faults in a bridge's spanning tree decisions: port states, the election, guards and flushes."""

import math
from functools import cached_property

from testbed.mock.faults import Bridge, fault
from testbed.mock.features.stp.bpdu import BpduFlag, MockBpdu, Vector
from testbed.mock.features.stp.port import MockState, TreePort
from testbed.mock.features.stp.settings import TreeSettings
from testbed.mock.frames import MockFrame
from testbed.mock.settings import MockSettings


@fault("stp_blocked_port_forwards", "stp", "Block a port with BPDUs, then broadcast both ways.")
class BlockedPortForwards(Bridge):
    """An alternate, backup or root-inconsistent port learns and forwards."""

    def port_state(self, port: str, vlan: int) -> MockState:
        state = super().port_state(port, vlan)
        return MockState.FORWARDING if state is MockState.BLOCKING else state


@fault(
    "stp_listening_port_learns",
    "stp",
    "Send from a new address into a listening port, then read the table.",
)
class ListeningPortLearns(Bridge):
    """A port learns during the first forward delay too."""

    def learns_in(self, state: MockState) -> bool:
        return state is MockState.LISTENING or super().learns_in(state)


@fault("stp_skips_learning", "stp", "Broadcast while a port is learning.")
class SkipsLearning(Bridge):
    """A port forwards after one forward delay, while it claims to be learning."""

    def port_state(self, port: str, vlan: int) -> MockState:
        state = super().port_state(port, vlan)
        return MockState.FORWARDING if state is MockState.LEARNING else state


@fault("stp_never_expires", "stp", "Stop a neighbour's BPDUs, and wait for max age.")
class NeverExpires(Bridge):
    """A neighbour that falls silent is believed for ever."""

    def bpdu_lifetime(self, seconds: float) -> float:
        return math.inf


@fault("stp_ignores_cost", "stp", "Offer two paths to the root that differ in cost.")
class IgnoresCost(Bridge):
    """The root port is chosen as if every path cost the same."""

    def rank(self, path: Vector, port_id: int) -> tuple[int, ...]:
        return super().rank(path._replace(cost=0), port_id)


@fault(
    "stp_higher_port_wins",
    "stp",
    "Offer two paths to the root that differ only in port identifier.",
)
class HigherPortWins(Bridge):
    """A tie goes to the higher port identifier: the sender's, and then the bridge's own."""

    def rank(self, path: Vector, port_id: int) -> tuple[int, ...]:
        return super().rank(path._replace(port=-path.port), -port_id)


@fault(
    "stp_silent_until_forwarding",
    "stp",
    "Bring a port up, and expect a BPDU within two hellos.",
    "https://github.com/openvswitch/ovs/commit/0d1cee123",
)
class SilentUntilForwarding(Bridge):
    """Only a forwarding port sends BPDUs."""

    def send_bpdu(self, port: str, vlan: int, message: MockBpdu) -> None:
        if self.spanning_tree.state(port, vlan) is MockState.FORWARDING:
            super().send_bpdu(port, vlan, message)


@fault(
    "stp_no_flush_on_change",
    "stp",
    "Learn an address, signal a topology change, then send to it.",
    "https://github.com/nxp-real-time-edge-sw/real-time-edge-linux/issues/3",
)
class NoFlushOnChange(Bridge):
    """An address that a topology change took out of `show` is still forwarded by."""

    def hardware_follows_changes(self) -> bool:
        return False


@fault("stp_no_tcn_ack", "stp", "Send a TCN to a designated port, and expect the acknowledgement.")
class NoTcnAck(Bridge):
    """A TCN is acted on, but never acknowledged."""

    def send_bpdu(self, port: str, vlan: int, message: MockBpdu) -> None:
        super().send_bpdu(port, vlan, message._replace(flags=message.flags & ~BpduFlag.CHANGE_ACK))


@fault("stp_never_agrees", "stp", "Send a superior proposal, and expect an agreement.")
class NeverAgrees(Bridge):
    """A proposal is answered without the agreement flag."""

    def send_bpdu(self, port: str, vlan: int, message: MockBpdu) -> None:
        super().send_bpdu(port, vlan, message._replace(flags=message.flags & ~BpduFlag.AGREEMENT))


@fault("stp_no_fallback", "stp", "Send legacy BPDUs to an RSTP port, and check what it sends back.")
class NoFallback(Bridge):
    """A legacy neighbour goes on getting RST BPDUs."""

    def falls_back(self) -> bool:
        return False


@fault("stp_guard_ignored", "stp", "Send a BPDU to a port with BPDU guard.")
class GuardIgnored(Bridge):
    """BPDU guard does nothing."""

    def guards_against_bpdus(self, port: str) -> bool:
        return False


@fault("stp_root_guard_ignored", "stp", "Send a superior BPDU to a port with root guard.")
class RootGuardIgnored(Bridge):
    """Root guard does nothing."""

    def guards_root(self, port: TreePort) -> bool:
        return False


@fault("stp_takes_malformed", "stp", "Send a superior BPDU that is malformed, and check the root.")
class TakesMalformed(Bridge):
    """A BPDU is believed whatever its length, protocol, type and age."""

    def is_valid_bpdu(self, data: bytes) -> bool:
        return True

    def bpdu_lifetime(self, seconds: float) -> float:
        return super().bpdu_lifetime(seconds if seconds > 0 else TreeSettings().max_age)


@fault(
    "stp_never_flushes",
    "stp",
    "Learn an address, signal a topology change, then send to it.",
    "https://github.com/openvswitch/ovs/commit/6ae507231",
)
class NeverFlushes(Bridge):
    """A topology change neither flushes addresses nor ages them faster."""

    def flush_port(self, port: str, vlan: int) -> None:
        pass

    def set_short_ageing(self, vlan: int, seconds: float | None) -> None:
        pass


@fault(
    "stp_disabled_port_forwards",
    "stp",
    "Have BPDU guard disable a port, then send into it.",
    "https://github.com/openvswitch/ovs/commit/4b5f19962",
)
class DisabledPortForwards(Bridge):
    """A port that BPDU guard has disabled learns and forwards. (Reported of the disabled role,
    which only a guard gives here to a port with a cable.)"""

    def program(self, settings: MockSettings) -> None:
        for port, interface in settings.interfaces.items():
            if interface.err_disabled:
                settings = settings.with_interface(port, err_disabled=False)
        super().program(settings)


@fault(
    "stp_blocks_only_vlan_1",
    "stp",
    "Block a port with BPDUs, then broadcast in a VLAN other than 1.",
    "https://github.com/bisdn/basebox/pull/344",
)
class BlocksOnlyVlan1(Bridge):
    """A blocking port forwards in every VLAN but the default one."""

    def port_state(self, port: str, vlan: int) -> MockState:
        state = super().port_state(port, vlan)
        return MockState.FORWARDING if state is MockState.BLOCKING and vlan != 1 else state


@fault(
    "stp_floods_skip_hurried_port",
    "stp",
    "Make a port an edge port before it forwards, then broadcast.",
    "https://github.com/openvswitch/ovs/commit/332ca1dad",
)
class FloodsSkipHurriedPort(Bridge):
    """A port that is made an edge port while it waits to forward gets no floods, until it leaves
    its VLAN. (Reported of turning spanning tree off, which no test does.)"""

    @cached_property
    def _skipped(self) -> set[str]:
        return set()

    @cached_property
    def _seen_waiting(self) -> set[str]:
        return set()

    def port_state(self, port: str, vlan: int) -> MockState:
        state = super().port_state(port, vlan)
        (self._seen_waiting.discard if state is MockState.FORWARDING else self._seen_waiting.add)(
            port
        )
        return state

    def program(self, settings: MockSettings) -> None:
        for port in list(self._seen_waiting):
            if settings.interfaces[port].is_edge and not self.hardware.interfaces[port].is_edge:
                self._skipped.add(port)
        super().program(settings)

    def leave(self, port: str, vlans: frozenset[int]) -> None:
        self._skipped.discard(port)
        self._seen_waiting.discard(port)
        super().leave(port, vlans)

    def transmit(self, port: str, frame: MockFrame, vlan: int) -> None:
        if port not in self._skipped or self.port_of(vlan, frame.destination):
            super().transmit(port, frame, vlan)


@fault(
    "stp_brief_loop",
    "stp",
    "Stream numbered broadcasts through a ring while a link returns, and count copies.",
    "https://github.com/mstpd/mstpd/issues/100",
)
class BriefLoop(Bridge):
    """A forwarding port that must block goes on forwarding for 50 ms."""

    @cached_property
    def _forwards_until(self) -> dict[tuple[str, int], float]:
        return {}

    def _take_bpdu(self, port: str, message: MockBpdu) -> None:
        trees = self.spanning_tree.trees.items()
        ports = [
            (v, p)
            for v, tree in trees
            for p in tree.ports.values()
            if p.state is MockState.FORWARDING
        ]
        super()._take_bpdu(port, message)
        for vlan, each in ports:
            if each.state is not MockState.FORWARDING:
                self._forwards_until[each.name, vlan] = self.clock.now() + 0.05

    def port_state(self, port: str, vlan: int) -> MockState:
        if self.clock.now() < self._forwards_until.get((port, self.settings.tree_of(vlan)), 0):
            return MockState.FORWARDING
        return super().port_state(port, vlan)


@fault("stp_blocked_port_transmits", "stp", "Block a port, then broadcast towards it.")
class BlockedPortTransmits(Bridge):
    """A blocking port drops what it receives, but sends floods."""

    def may_transmit(self, port: str, vlan: int) -> bool:
        return self.port_state(port, vlan) is MockState.BLOCKING or super().may_transmit(port, vlan)


@fault(
    "stp_blocked_port_learns",
    "stp",
    "Send from a known address into a blocking port, then send to it.",
)
class BlockedPortLearns(Bridge):
    """A blocking port learns."""

    def learns_in(self, state: MockState) -> bool:
        return state is MockState.BLOCKING or super().learns_in(state)


@fault(
    "stp_learning_port_does_not_learn",
    "stp",
    "Send from a new address into a learning port, then read the table.",
)
class LearningPortDoesNotLearn(Bridge):
    """Only a forwarding port learns."""

    def learns_in(self, state: MockState) -> bool:
        return state is MockState.FORWARDING


@fault("stp_unicast_ignores_state", "stp", "Send to an address on a port that is learning.")
class UnicastIgnoresState(Bridge):
    """Known unicast leaves by a port that does not forward."""

    def forward(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().forward(ingress, frame, vlan)
        port = self.port_of(vlan, frame.destination)
        if port and self.port_state(port, vlan) is not MockState.FORWARDING:
            self.transmit(port, frame, vlan)


@fault(
    "stp_expires_early",
    "stp",
    "Stop a neighbour's BPDUs, and check that the root holds until max age.",
)
class ExpiresEarly(Bridge):
    """A silent neighbour is forgotten in half the time."""

    def bpdu_lifetime(self, seconds: float) -> float:
        return super().bpdu_lifetime(seconds) / 2


@fault("stp_expires_late", "stp", "Stop a neighbour's BPDUs, and time the new election.")
class ExpiresLate(Bridge):
    """A silent neighbour is believed for three times as long."""

    def bpdu_lifetime(self, seconds: float) -> float:
        return super().bpdu_lifetime(seconds) * 3


@fault(
    "stp_ignores_sender_bridge",
    "stp",
    "Offer two paths of one cost from different bridges, the better on the higher port.",
)
class IgnoresSenderBridge(Bridge):
    """A tie in cost is not broken by the sender's bridge identifier."""

    def rank(self, path: Vector, port_id: int) -> tuple[int, ...]:
        return super().rank(path._replace(bridge=0), port_id)


@fault(
    "stp_ignores_sender_port",
    "stp",
    "Offer two paths from one bridge, its better port on the higher port.",
)
class IgnoresSenderPort(Bridge):
    """A tie is not broken by the sender's port identifier."""

    def rank(self, path: Vector, port_id: int) -> tuple[int, ...]:
        return super().rank(path._replace(port=0), port_id)


@fault(
    "stp_ignores_port_priority",
    "stp",
    "Offer one BPDU on two ports, with the better priority on the higher port.",
)
class IgnoresPortPriority(Bridge):
    """The last tie is broken by port number, whatever the port priorities."""

    def rank(self, path: Vector, port_id: int) -> tuple[int, ...]:
        return super().rank(path, port_id & 0xFFF)


@fault("stp_cost_outranks_root", "stp", "Offer a better root at a higher cost than a worse one.")
class CostOutranksRoot(Bridge):
    """Of two roots that are better than this bridge, the nearer wins."""

    def rank(self, path: Vector, port_id: int) -> tuple[int, ...]:
        return (path.cost, *super().rank(path, port_id))


@fault("stp_guard_on_every_edge", "stp", "Send a BPDU to an edge port that has no guard.")
class GuardOnEveryEdge(Bridge):
    """Every edge port acts as if it had BPDU guard."""

    def guards_against_bpdus(self, port: str) -> bool:
        return self.settings.interfaces[port].is_edge or super().guards_against_bpdus(port)
