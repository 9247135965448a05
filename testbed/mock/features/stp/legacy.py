"""The spanning tree protocol of IEEE 802.1D-1998 clause 8."""

from collections.abc import Iterator

from testbed.mock.features.stp.bpdu import BpduFlag, BpduType, MockBpdu, Vector
from testbed.mock.features.stp.port import LONG_AGO, NEVER, MockRole, MockState, TreePort
from testbed.mock.features.stp.tree import MockTree


class LegacyTree(MockTree):
    BURST = 1

    _change_until = LONG_AGO  # while this bridge is the root
    _notifies_at = NEVER  # while it is not, and its TCN is unacknowledged

    def _joined(self, port: TreePort) -> None:
        pass

    def _left(self, port: TreePort) -> None:
        # The standard leaves this to the neighbour, but a Catalyst reports it too.
        if port.learns and not port.is_edge:
            self._detect_change()

    def _receive(self, port: TreePort, bpdu: MockBpdu) -> None:
        if bpdu.kind is BpduType.TCN:
            if port.role is MockRole.DESIGNATED:
                self._detect_change()
                port.has_news = port.owes_ack = True
        elif self._supersedes(bpdu.vector, self._held(port)):
            self._record(port, bpdu, bpdu.times.max_age - bpdu.times.message_age)
            if port is self.root_port:
                self._announce()
                if BpduFlag.CHANGE_ACK in bpdu.flags:
                    self._notifies_at = NEVER
        elif port.role is MockRole.DESIGNATED:
            port.has_news = True

    def _supersedes(self, new: Vector, held: Vector) -> bool:
        """Whether a BPDU replaces the stored one. A worse one never does, whoever sent it."""
        return new <= held or (new[:3] == held[:3] and new.bridge != self.id)

    def _elect(self) -> None:
        was_root = self.root_port is None
        learning = [port for port in self.ports.values() if port.learns]
        super()._elect()
        if self.root_port is None and not was_root:
            self._notifies_at, self._last_hello = NEVER, LONG_AGO
            self._detect_change()
        elif self.root_port and self._now < self._change_until:
            self._change_until = LONG_AGO
            self._detect_change()  # for the new root to hear of
        elif not all(port.learns for port in learning):
            self._detect_change()

    def _enter(self, port: TreePort, state: MockState) -> None:
        super()._enter(port, state)
        if (
            state is MockState.FORWARDING
            and not port.is_edge
            and any(each.role is MockRole.DESIGNATED for each in self.ports.values())
        ):
            self._detect_change()

    def _detect_change(self) -> None:
        if self.root_port is None:
            self._change_until = self._now + self.times.max_age + self.times.forward_delay
        elif self._notifies_at == NEVER:
            self._notifies_at = self._now

    def _is_changing(self) -> bool:
        if self.root_port and self.root_port.heard:
            return BpduFlag.CHANGE in self.root_port.heard.bpdu.flags
        return self._now < self._change_until

    def _step(self) -> None:
        if self.root_port and self._notifies_at <= self._now:
            self.root_port.has_news = True
            self._notifies_at = self._now + self.own_times.hello_time
        seconds = self.times.forward_delay if self._is_changing() else None
        self.host.set_short_ageing(self.vlan, seconds)

    def _hello(self) -> None:
        if self.root_port is None:  # any other bridge only relays
            self._announce()

    def _announce(self) -> None:
        for port in self.ports.values():
            if port.role is MockRole.DESIGNATED:
                port.has_news = True

    def _message(self, port: TreePort) -> MockBpdu | None:
        if port is self.root_port:
            return MockBpdu(BpduType.TCN)
        times = self.times
        if self.root_port and (heard := self.root_port.heard):
            times = times._replace(message_age=times.message_age + self._now - heard.at + 1)
        flags = BpduFlag.CHANGE if self._is_changing() else BpduFlag.NONE
        if port.owes_ack:
            flags |= BpduFlag.CHANGE_ACK
        is_fresh = times.message_age < times.max_age
        return (
            MockBpdu(BpduType.CONFIGURATION, flags, self._offer(port), times) if is_fresh else None
        )

    def _deadlines(self) -> Iterator[float]:
        yield from (self._change_until, self._notifies_at)
