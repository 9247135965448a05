"""`bench.capture`: the packets that a port sends out, such as LLDP or an ARP reply."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from hil.bench.case import Case
from hil.bench.checks import Checks
from hil.bench.data_plane import DEADLINE
from hil.bench.dry_run import DryRunEnds
from hil.bench.packets.built import summary
from hil.bench.packets.fields import dissect
from hil.bench.paths import any_frame_out_of
from hil.bench.probe import table
from hil.events import PortRow
from testbed.errors import BenchError
from testbed.vocabulary import Port

if TYPE_CHECKING:
    from scapy.packet import Packet

    Match = type[Packet] | Callable[[Packet], object] | None

MOST_FRAMES = 10_000
SHOWN_FRAMES = 5


class Capture(Checks):
    """What a port sends out from now on. One of the methods ends it, `within` seconds later."""

    def __init__(self, case: Case, port: Port, match: "Match", origin: str) -> None:
        __tracebackhide__ = True
        super().__init__(case)
        self._port, self._origin = port, origin
        self._name, self._is_match = _matcher(match)
        self._data_plane = case.session.data_plane
        self._unread: list[bytes] = []
        self._matching: list[Packet] = []
        self._others: list[bytes] = []
        self._count = 0
        self._data_plane.listen(self, port, self._receive)
        case.unchecked[self] = (
            f"the capture from {origin} is never checked; "
            "end it with .sees(), .sees_nothing() or .packets()"
        )

    def sees(self, count: int = 1, *, within: float = DEADLINE) -> "list[Packet]":
        """At least so many packets match. Return them, as soon as they have come."""
        __tracebackhide__ = True
        if count < 1:
            raise ValueError(f"a count is 1 or more, not {count!r}; for none, use .sees_nothing()")
        self._end(within, count)
        if len(self._matching) < count:
            self._rely_on_cable()
            self._fail(f"{count} or more", "missing", within)
        return self._result()

    def sees_nothing(self, *, within: float = DEADLINE) -> None:
        """No packet matches."""
        __tracebackhide__ = True
        self._end(within, 1)
        if self._matching:
            self._fail("nothing", "leak", within)
        else:
            self._rely_on_cable()

    def packets(self, *, within: float = DEADLINE) -> "list[Packet]":
        """Wait for the whole time, and return the packets that match, for the test to judge."""
        __tracebackhide__ = True
        self._end(within, None)
        self._rely_on_cable()
        return self._result()

    def __iter__(self) -> NoReturn:
        raise TypeError("a capture is still open; take its packets from .sees() or .packets()")

    def __str__(self) -> str:
        return f"capture of {self._name} on {self._port}"

    def _receive(self, data: bytes) -> None:
        self._count += 1
        if self._count <= MOST_FRAMES:
            self._unread.append(data)

    def _end(self, within: float, enough: int | None) -> None:
        __tracebackhide__ = True
        if self not in self._case.unchecked:
            raise ValueError("this capture has ended; open another")
        if not 0 <= within < float("inf"):
            raise ValueError(f"`within` is a number of seconds, not {within!r}")
        self._data_plane.wait_for(lambda: self._read() >= (enough or MOST_FRAMES), within)
        self._data_plane.open_window()
        self._data_plane.close_window()
        self._data_plane.listen(self, self._port, None)
        self._read()
        del self._case.unchecked[self]
        if self._count > MOST_FRAMES:
            raise BenchError(f"the {self} is full: the port sent over {MOST_FRAMES} frames")
        self._case.log(f"{self}: seen {len(self._matching)}, of {self._count} frames")
        self._case.judge()

    def _read(self) -> int:
        """Sort the new frames, and return how many match so far."""
        __tracebackhide__ = True
        for data in self._unread:
            if self._is_match(packet := dissect(data)):
                self._matching.append(packet)
            else:
                self._others.append(data)
        self._unread.clear()
        return len(self._matching)

    def _rely_on_cable(self) -> None:
        self._case.relied_on |= any_frame_out_of(self._port, self._case.session.config)

    def _result(self) -> "list[Packet]":
        return _NotCaptured() if self.is_dry_run else self._matching

    def _fail(self, expected: str, fault: str, within: float) -> None:
        __tracebackhide__ = True
        case, config, seen = self._case, self._case.session.config, len(self._matching)
        row = PortRow(
            port=self._port,
            configured=config.describe(self._port),
            expected=expected,
            seen=str(seen or "nothing"),
            fault=fault,
        )
        lines = [f"{self}, for up to {within:g} s", *table(config, [row])]
        shown = map(bytes, self._matching) if fault == "leak" else self._others
        for text, times in Counter(map(summary, shown)).most_common(SHOWN_FRAMES):
            lines.append(f"{'seen' if fault == 'leak' else 'did not match'}: {times} x {text}")
        amount = "some" if fault == "leak" else "too few" if seen else "nothing"
        observed = f"capture of {self._name} on {case.stable_port_name(self._port)}: {amount}"
        message = "\n  ".join([*lines, f"opened at {self._origin}"])
        case.fail(message, observed, [row], is_certain=fault == "leak")


class _NotCaptured(list["Packet"]):
    """The packets of a dry run. The test goes on until it looks at them."""

    def _refuse(self, *_: object) -> NoReturn:
        raise DryRunEnds("the rest of this test depends on captured packets")

    __iter__ = __len__ = __getitem__ = __contains__ = __eq__ = __ne__ = _refuse


def _matcher(match: "Match") -> "tuple[str, Callable[[Packet], object]]":
    """Return a name for the packets that match, and the test for one."""
    from scapy.packet import Packet

    if match is None:
        return "any packet", lambda packet: True
    if isinstance(match, type) and issubclass(match, Packet):
        return match.__name__, lambda packet: packet.haslayer(match)
    if not callable(match):
        raise TypeError(
            "capture by a scapy layer, as in bench.capture(a, ARP), "
            f"or by a function of the packet, not by {match!r}"
        )

    predicate: Callable[..., object] = match

    def is_match(packet: Packet) -> object:
        __tracebackhide__ = True
        try:
            return predicate(packet)
        except IndexError as error:
            if str(error).startswith("Layer ["):  # As from packet[ARP], for any other protocol.
                return False
            raise

    name = getattr(match, "__name__", "")
    return name if name.isidentifier() else "matching packets", is_match
