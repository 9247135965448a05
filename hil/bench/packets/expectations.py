"""Reads what a test expects of a frame, and matches its copies with that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from hil.bench.codec import MIN_FRAME, Copy, compare, retagged, split_tags
from hil.bench.packets.fields import differences, read_fields, require_fields, rewrite
from hil.frames import AnyOf, Rewritten
from testbed.vocabulary import Port, Tagging

MOST_COPIES = 19
"""More on one port count as a storm."""


Expected = Tagging | Rewritten
Expectation = Mapping[Any, Expected | Sequence[Expected]]
"""For each `Port` or `AnyOf`, its copy, or a list of its copies."""


@dataclass(frozen=True)
class ExpectedCopy:
    """One copy that a port must send: with this tag and, unless it has `data`, unchanged."""

    tag: Tagging
    data: bytes = b""
    ignored: tuple[str, ...] = ()
    remark: str = ""

    def is_met_by(self, copy: Copy) -> bool:
        if not self.data:
            return copy.intact and copy.tag == self.tag
        wanted = self._with_ignored_of(copy)
        return compare(wanted, copy.data) == compare(wanted, wanted)

    def differences(self, sent: bytes, copy: Copy) -> dict[str, str]:
        """Say which fields of a copy are wrong, its tags aside."""
        wanted = retagged(self._with_ignored_of(copy) if self.data else sent, copy.tag)
        if compare(wanted, copy.data).intact:
            return {}
        is_padded = len(split_tags(copy.data)[1]) <= MIN_FRAME
        return differences(wanted, copy.data[: len(wanted)] if is_padded else copy.data)

    def __str__(self) -> str:
        return f"{self.tag}, rewritten" if self.data else str(self.tag)

    def _with_ignored_of(self, copy: Copy) -> bytes:
        seen = read_fields(copy.data) if self.ignored else {}
        return rewrite(self.data, {name: seen[name] for name in self.ignored if name in seen})


ExpectedCopies = Mapping[Port, Sequence[ExpectedCopy]]


def alternatives(expectation: Expectation, sent: bytes) -> Iterator[ExpectedCopies]:
    """Yield each way in which the copies of a frame can meet an expectation."""
    if not isinstance(expectation, dict) or not all(
        isinstance(key, Port | AnyOf) for key in expectation
    ):
        raise _misshapen(expectation)
    copies = [_copies(value, sent, expectation) for value in expectation.values()]
    for ports in product(*(key.ports if isinstance(key, AnyOf) else [key] for key in expectation)):
        chosen: dict[Port, list[ExpectedCopy]] = {}
        for port, own in zip(ports, copies, strict=True):
            chosen.setdefault(port, []).extend(own)
        if any(len(own) > MOST_COPIES for own in chosen.values()):
            raise ValueError(f"expect at most {MOST_COPIES} copies on a port; more are a storm")
        yield chosen


def unmatched(
    expected: Sequence[ExpectedCopy], seen: Sequence[Copy]
) -> tuple[list[ExpectedCopy], list[Copy]]:
    """Pair the copies of one port with those expected, and return what is left of each."""
    unmet, spare = [], list(seen)
    for one in sorted(expected, key=lambda one: len(one.ignored)):  # The strictest chooses first.
        if (at := next((n for n, copy in enumerate(spare) if one.is_met_by(copy)), None)) is None:
            unmet.append(one)
        else:
            del spare[at]
    return unmet, spare


def _copies(value: object, sent: bytes, whole: Expectation) -> list[ExpectedCopy]:
    listed: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not listed or not all(isinstance(one, Expected) for one in listed):
        raise _misshapen(whole)
    return [
        _rewritten(one, sent) if isinstance(one, Rewritten) else ExpectedCopy(one) for one in listed
    ]


def _rewritten(rewritten: Rewritten, sent: bytes) -> ExpectedCopy:
    data, values = retagged(sent, rewritten.tag), rewritten.fields or {}
    require_fields(data, [*values, *rewritten.ignore])
    for name, value in values.items():
        try:
            rewrite(data, {name: value})
        except Exception:  # Each of scapy's fields has errors of its own.
            raise ValueError(f"{name} cannot be {value!r}") from None
    words = [f"{name}={value}" for name, value in values.items()]
    remark = ", ".join([*words, *(f"any {name}" for name in rewritten.ignore)])
    return ExpectedCopy(rewritten.tag, rewrite(data, values), tuple(rewritten.ignore), remark)


def _misshapen(expectation: object) -> TypeError:
    return TypeError(f"expected {{port: Tagged(vlan) or Untagged()}}, not {expectation!r}")
