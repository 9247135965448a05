"""A probe, and how what was seen of it is judged and shown."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hil.bench.codec import Copy
from hil.bench.data_plane import SentFrame
from hil.events import PortRow
from hil.frames import Delivery, Frame
from testbed.config import Access, Config
from testbed.vocabulary import Port, Tagging


class Failure(AssertionError):
    """The switch did something that is forbidden."""

    def __init__(
        self,
        message: str,
        observed: str,
        rows: Sequence[PortRow] = (),
        probe: "Probe | None" = None,
        *,
        is_certain: bool = False,
    ) -> None:
        super().__init__(message)
        self.observed = observed
        """The wrong observation in one line, as a known deviation pins it."""
        self.rows = rows
        self.probe = probe
        self.is_certain = is_certain
        """True if no lost frame could explain it, as with a leak or a reply of the switch."""

    def headed(self, headline: str) -> "Failure":
        message = f"{headline}\n  {self}"
        return Failure(message, self.observed, self.rows, self.probe, is_certain=self.is_certain)


@dataclass
class Probe:
    """A frame on its way. Say where it must come out, with `arrives` or `is_dropped`."""

    port: Port
    frame: Frame
    config: Config
    origin: str
    """Where in the script it was sent."""
    sent: SentFrame
    watch: Callable[["Probe"], None]
    allowed: Sequence[Delivery] = ()
    may_be_lost: bool = False

    def arrives(self, delivery: Delivery, *or_else: Delivery) -> None:
        """The frame leaves exactly these ports, once each, with these tags."""
        __tracebackhide__ = True
        if self.allowed:
            raise ValueError("this probe already has an expectation; send another")
        for one in delivery, *or_else:
            if not isinstance(one, dict) or not all(
                isinstance(port, Port) and isinstance(tag, Tagging) for port, tag in one.items()
            ):
                raise TypeError(f"expected {{port: Tagged(vlan) or Untagged()}}, not {one!r}")
        self.allowed = [dict(one) for one in (delivery, *or_else)]
        self.watch(self)

    def is_dropped(self) -> None:
        """The frame leaves no port."""
        __tracebackhide__ = True
        self.arrives({})

    def __str__(self) -> str:
        mode = self.config.mode(self.port)
        role = f"access, VLAN {mode.vlan}" if isinstance(mode, Access) else mode or "no VLAN"
        return f"{self.frame} into {self.port} ({role})"


def has_arrived(probe: Probe) -> bool:
    return any(delivery.keys() <= probe.sent.seen.keys() for delivery in probe.allowed)


def is_right(probe: Probe) -> bool:
    return any(not _wrong_ports(probe, delivery) for delivery in probe.allowed)


def describe_copies(probe: Probe, name: Callable[[Port], str]) -> str:
    seen = sorted(f"{name(port)} {_copies(copies)}" for port, copies in probe.sent.seen.items())
    return "; ".join(seen) or "nothing"


def compared(probe: Probe, ports: Sequence[Port]) -> list[PortRow]:
    """Compare the copies with the nearest allowed delivery, on `ports` and wherever wrong."""
    delivery = min(probe.allowed, key=lambda one: len(_wrong_ports(probe, one)))
    wrong = _wrong_ports(probe, delivery)
    rows = []
    for port in dict.fromkeys([*probe.config.ports, *sorted(wrong, key=str)]):
        expected, seen = delivery.get(port), probe.sent.seen.get(port, [])
        if port in wrong or (
            port in ports and port != probe.port and port not in probe.config.peers
        ):
            row = PortRow(
                port=port,
                configured=probe.config.describe(port),
                expected=str(expected or "nothing"),
                seen=_copies(seen),
                fault=_diagnose(expected, seen) if port in wrong else "",
            )
            rows.append(row)
    return rows


def failure_table(probe: Probe, rows: Sequence[PortRow]) -> str:
    cells = [["port", "configured", "expected", "seen", ""]]
    for row in rows:
        remark = row.fault and f"<- {row.fault}"
        cells.append([probe.config.name(row.port), row.configured, row.expected, row.seen, remark])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
    return "\n  ".join([str(probe), *lines, f"sent at {probe.origin}"])


def _wrong_ports(probe: Probe, delivery: Delivery) -> set[Port]:
    expected = {port: [Copy(tag)] for port, tag in delivery.items()}
    seen = probe.sent.seen
    ports = seen if probe.may_be_lost else {*expected, *seen}
    return {port for port in ports if expected.get(port) != seen.get(port)}


def _copies(copies: Sequence[Copy]) -> str:
    counted = (f"{n} x {copy}" if n > 1 else str(copy) for copy, n in Counter(copies).items())
    return " and ".join(counted) or "nothing"


def _diagnose(expected: Tagging | None, seen: Sequence[Copy]) -> str:
    if expected is None:
        return "leak"
    if len(seen) != 1:
        return "duplicate" if seen else "missing"
    return "wrong tag" if seen[0].tag != expected else "damaged"
