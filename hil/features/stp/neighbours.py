"""The part of `bench.stp` that plays neighbour bridges: it sends BPDUs, and judges the switch's."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from hil.bench.case import Case
from hil.bench.checks import Checks
from hil.features.stp.bpdu import Bpdu
from hil.features.stp.bpdu_codec import (
    DecodedBpdu,
    decode,
    encode,
    is_from_tester,
    is_notification,
    port_number,
)
from testbed.stp import HELLO, SpanningTree
from testbed.vocabulary import Port

TOLERANCE = 1.5
"""Seconds either way. Protocol timers tick once a second."""
POLL = 0.25
CALM = 3 * HELLO


class Neighbours(Checks):
    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self._data_plane = case.session.data_plane
        self._numbered: dict[tuple[str, int], Port] = {}
        self._last_calm = self._data_plane.now()

    def hears(self, port: Port, said: Bpdu | Port | None) -> None:
        """A neighbour on this port sends a BPDU now, and every hello time. None silences it.

        Given another port, this one hears that port's BPDUs, as if they shared a hub.
        """
        __tracebackhide__ = True
        case = self._case
        if port not in case.config.stp_ports or port in case.config.peers:
            raise ValueError(f"{port} is no tester port in the tree; configure StpPort(port) first")
        case.settle()
        data, period = None, float(HELLO)
        if isinstance(said, Bpdu):
            proposal = self._await_any(port) if said.purpose == "agreement" else b""
            data = encode(said, self._tree.mode == "rstp" and not said.legacy, proposal)
            period /= said.per_hello
        with case.changing():
            self._data_plane.say(port, said if isinstance(said, Port) else data, period)
        if said:
            case.rely_on_bpdus("into", port)
        case.log(f"{port} hears {said or 'nothing'}")

    def advertises(
        self, port: Port, *, root: int | None, cost: int, legacy: bool, **details: Any
    ) -> None:
        """Within two hellos the port sends such a BPDU, or it has since the last change.

        `root` is a priority, or None for the switch. The details are those of `DecodedBpdu`.
        """
        __tracebackhide__ = True
        case, own = self._case, self._case.config.on(port.switch)
        if own.stp is None or port not in own.stp_ports:
            raise ValueError(f"{port} is not in the tree; configure StpPort(port) first")
        priorities = own.stp.priority, own.stp_ports[port].priority
        wanted = DecodedBpdu(root, cost, legacy, *priorities, **details)
        for _ in self._polls(2 * HELLO + POLL):
            if any(one.satisfies(wanted) for one in self._current_bpdus(port, wanted)):
                case.log(f"{port} sends {wanted}")
                self._speaks_for_itself(port)
                return
        seen = filter(
            None, map(decode, reversed(self._data_plane.bpdus(port, case.last_change[0])))
        )
        latest = next(seen, None)
        last = latest if latest and not latest.satisfies(wanted) else "no sound BPDU"
        case.fail(
            f"{port} sends {last}; expected {wanted}", f"{case.stable_port_name(port)} sends {last}"
        )

    def advertises_nothing(self, port: Port) -> None:
        """For longer than a hello time, the port sends no configuration BPDU."""
        __tracebackhide__ = True
        case, since = self._case, self._data_plane.now() + POLL  # One may be on its way.
        case.rely_on_bpdus("out of", port)
        self._data_plane.skip(HELLO + 2 * POLL)
        for sent in filter(None, map(decode, self._data_plane.bpdus(port, since))):
            case.fail(f"{port} sends {sent}; expected none", f"{case.stable_port_name(port)} sends")
            return
        case.log(f"{port} sends no BPDU")

    def notifies(self, port: Port) -> None:
        """The port sends a topology change notification each hello time, and no other BPDU."""
        __tracebackhide__ = True
        case, since = self._case, self._data_plane.now() + POLL
        self._data_plane.skip(2 * HELLO + 3 * POLL)
        sent = self._data_plane.bpdus(port, since)
        if (count := sum(map(is_notification, sent))) != len(sent) or count not in (2, 3):
            seen = f"sends {count} TCN(s) and {len(sent) - count} other BPDU(s) in two hellos"
            case.fail(
                f"{port} {seen}; expected a TCN in each", f"{case.stable_port_name(port)} {seen}"
            )
        case.log(f"{port} sends {count} TCN(s)")

    def calms(
        self,
        *,
        within: float,
        told: Mapping[Port, tuple[int, int] | None] = {},
        sends: Mapping[Port, tuple[int, int]] = {},
    ) -> None:
        """Within so many seconds from now, three hellos begin with no word of a topology change.

        Since the last calm, each port has `told` of one for so many seconds, or with None not at
        all. In the three hellos, it `sends` so many BPDUs.
        """
        __tracebackhide__ = True
        case, began = self._case, self._data_plane.now()
        case.settle()
        last = began
        while (left := last + CALM - self._data_plane.now()) > POLL:
            self._data_plane.skip(left)
            last, port = max(
                ((max([last, *self._word_of_change(p)]), p) for p in case.config.stp_ports),
                key=lambda latest: latest[0],
            )
            if last > began + within + TOLERANCE:
                seen = "still tells of a topology change"
                case.fail(
                    f"after {within} s, {port} {seen}", f"{case.stable_port_name(port)} {seen}"
                )
                return
        case.rely_on_bpdus("out of", *case.config.stp_ports)
        for port, window in told.items():
            self._has_told(port, window)
        for port, (least, most) in sends.items():
            if not least <= (count := len(self._data_plane.bpdus(port, last + POLL))) <= most:
                message = f"{port} sends {count} BPDU(s) in three hellos; expected {least}-{most}"
                case.fail(
                    message,
                    f"{case.stable_port_name(port)} sends too {'few' if count < least else 'many'}",
                )
        self._last_calm = self._data_plane.now()
        case.log(f"no word of a topology change after {last - began:.1f} s")

    @property
    def _tree(self) -> SpanningTree:
        if self._case.config.stp is None:
            raise ValueError("configure SpanningTree(vlan, mode) first")
        return self._case.config.stp

    def _current_bpdus(self, port: Port, wanted: DecodedBpdu) -> list[DecodedBpdu]:
        """Return those sent since the last change, and not replaced by news of another path."""
        began, ended = self._case.last_change
        # An answer comes at once, and just once. Any other BPDU may have been on its way already.
        since = began if wanted.agrees or wanted.acknowledges else ended + POLL
        sent = [one for one in map(decode, self._data_plane.bpdus(port, since)) if one]
        return list(takewhile(lambda one: one.path == sent[-1].path, reversed(sent)))

    def _word_of_change(self, port: Port) -> list[float]:
        """When, since the last calm, the port has sent a TCN or either of the flags."""
        return [
            time
            for time, data in self._data_plane.timed_bpdus(port, self._last_calm)
            if is_notification(data)
            or ((sent := decode(data)) and (sent.changes or sent.acknowledges))
        ]

    def _has_told(self, port: Port, window: tuple[int, int] | None) -> None:
        __tracebackhide__ = True
        case, times = self._case, self._word_of_change(port)
        lasted = times[-1] - times[0] if times else 0
        if window is None and times:
            seen, expected = "tells of a topology change", "no word of one"
        elif window and not times:
            seen, expected = "tells of no topology change", "it to"
        elif window and not window[0] - TOLERANCE <= lasted <= window[1] + TOLERANCE:
            seen = f"tells of a topology change too {'briefly' if lasted < window[0] else 'long'}"
            expected = f"{window[0]}-{window[1]} s, not {lasted:.1f}"
        else:
            return
        case.fail(f"{port} {seen}; expected {expected}", f"{case.stable_port_name(port)} {seen}")

    def _speaks_for_itself(self, port: Port) -> None:
        """It relays no neighbour's BPDU, and takes no other port's number."""
        __tracebackhide__ = True
        case, sent = self._case, self._data_plane.bpdus(port, since=self._case.last_change[0])
        if any(map(is_from_tester, sent)):
            case.fail(
                f"{port} relays a neighbour's BPDU", f"{case.stable_port_name(port)} relays a BPDU"
            )
            return
        number = port_number(next(filter(decode, reversed(sent))))
        if (other := self._numbered.setdefault((port.switch, number), port)) != port:
            case.fail(f"{other} and {port} both send as port {number}", "two ports of one number")

    def _await_any(self, port: Port) -> bytes:
        __tracebackhide__ = True
        for _ in self._polls(2 * HELLO):
            for data in self._data_plane.bpdus(port, since=self._case.last_change[0]):
                if decode(data):
                    return data
        self._case.fail(f"{port} sends no BPDU to agree with", "no proposal")
        return b""

    def _polls(self, seconds: float) -> Iterator[None]:
        deadline = self._data_plane.now() + seconds
        yield
        while self._data_plane.now() < deadline:
            self._data_plane.skip(POLL)
            yield
