"""What the reports draw of a case: its ports, the frame that went wrong, and its spanning tree."""

from collections.abc import Iterator, Mapping, Sequence

from hil.bench.case import Case
from hil.bench.wire import Sighting
from hil.events import RawFrame, Scene, Span
from hil.plugin.conditions import conditions
from testbed.acl import Acl, Permit
from testbed.stp import HELLO, Standing
from testbed.vocabulary import Port

SHOWN_RULES = 12


def scene(case: Case, frames: Sequence[Sighting], began: float) -> Scene:
    failure = case.departure()
    probe = failure.probe if failure else None
    config = probe.config if probe else case.config
    own = [one for one in frames if one.trace is probe.trace] if probe else []
    distinct = dict.fromkeys((one.port, one.data, one.is_sent) for one in own)
    return Scene(
        configured=[(port, config.describe(port)) for port in config.ports if port in case.ports],
        acls=[(port, list(_rules(acl))) for port, acl in config.acls.items()],
        rows=failure.rows if failure else (),
        frames=[RawFrame(port=port, data=data.hex()) for port, data, _ in distinct],
        spans=_spans(case.polls, began),
        conditions=conditions(case, probe),
    )


def _rules(acl: Acl) -> Iterator[str]:
    for rule in acl.rules[:SHOWN_RULES]:
        given = [
            f"{key.replace('_', ' ')} {_range(*value) if isinstance(value, tuple) else value}"
            for key, value in vars(rule).items()
            if value is not None
        ]
        action = "permit" if isinstance(rule, Permit) else "deny"
        yield f"{action} {', '.join(given) or f'all {acl.family}'}"
    if len(acl.rules) > SHOWN_RULES:
        yield f"and {len(acl.rules) - SHOWN_RULES} more"


def _range(first: int, last: int) -> str:
    return f"{first}-{last}"


def _spans(polls: Sequence[tuple[float, Mapping[Port, Standing]]], began: float) -> list[Span]:
    """A standing lasts until the next look at the port, unless that was long in coming."""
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
