"""Spanning tree in the reports: each port's role and state over time, and when they were due."""

from collections.abc import Mapping, Sequence

from hil.bench.case import Case
from hil.bench.probe import Probe
from hil.events import Span
from hil.plugin.feature_view import FeatureView, has_leaked
from testbed.features.stp import HELLO, Standing
from testbed.vocabulary import Port


def _fields(case: Case, probe: Probe | None, began: float) -> dict[str, object]:
    windows = [
        one._replace(start=round(one.start - began, 2), end=round(one.end - began, 2))
        for one in case.windows
    ]
    return {"spans": _spans(case.polls, began), "windows": windows}


def _entry_fault(case: Case, probe: Probe) -> str | None:
    last = case.polls[-1][1].get(probe.port) if case.polls else None
    if has_leaked(probe) and last and last[1] != "forwarding":
        return "let a frame in, though spanning tree last showed it stopped"
    return None


def _spans(polls: Sequence[tuple[float, Mapping[Port, Standing]]], began: float) -> list[Span]:
    """A role and state last until the port is next read, unless that takes a hello time."""
    by_port: dict[Port, list[Span]] = {}
    for asked, standings in polls:
        now = round(asked - began, 2)
        for port, (role, state) in standings.items():
            spans = by_port.setdefault(port, [])
            if spans and now - spans[-1].end < HELLO:
                spans[-1] = spans[-1]._replace(end=now)
                if (spans[-1].role, spans[-1].state) == (role, state):
                    continue
            spans.append(Span(port, role, state, now, now))
    return [span for spans in by_port.values() for span in spans]


VIEW = FeatureView(fields=_fields, entry_fault=_entry_fault)
