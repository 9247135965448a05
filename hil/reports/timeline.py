"""A case's spanning tree over time: what each port showed, and what was expected of it."""

import math
from itertools import zip_longest
from typing import NamedTuple

from hil.events import Evidence, ExpectedWindow, Span
from testbed.vocabulary import Port

MOST_TICKS = 6
LEAST_APART = 12
"""Of two steps' marks. Like every place and width here, it is in percent of the plot."""


class SeenBar(NamedTuple):
    span: Span
    left: float
    width: float
    """Up to the next span."""
    watched: float
    """How much of its own width is before the last look."""


class ExpectedBar(NamedTuple):
    window: ExpectedWindow
    left: float
    width: float


class Lane(NamedTuple):
    port: Port
    seen: list[SeenBar]
    expected: list[ExpectedBar]
    misses: list[str]
    story: list[str]
    """The whole lane in words."""


class Timeline(NamedTuple):
    lanes: list[Lane]
    ticks: list[tuple[float, float]]
    """Each place and its time."""
    marks: dict[float, list[int]]
    """The numbers of the steps that ended at a place."""


def timeline(evidence: Evidence) -> Timeline:
    spans, windows = evidence.scene.spans, evidence.scene.windows
    first = min(*(span.start for span in spans), *(one.start for one in windows), math.inf)
    missed = (one.end for one in windows if not one.is_met)
    last = max(*(span.end for span in spans), *missed, *evidence.step_times.values(), first + 1)
    length = (last - first) * 1.1  # Room for the last state.

    def place(time: float) -> float:
        return min(100, round((time - first) / length * 100, 1))

    def lane(port: Port) -> Lane:
        own = [span for span in spans if span.port == port]
        seen = []
        for span, after in zip_longest(own, own[1:]):
            left = place(span.start)
            width = round((place(after.start) if after else 100) - left, 1)
            watched = round(100 * (place(span.end) - left) / width) if width else 100
            seen.append(SeenBar(span, left, width, watched))
        wanted = [one for one in windows if one.port == port]
        bars = []
        for window, later in zip_longest(wanted, wanted[1:]):
            end = later.start if later and window.start < later.start < window.end else window.end
            left = place(window.start)
            bars.append(ExpectedBar(window, left, round(place(end) - left, 1)))
        misses = [_expected(one) for one in wanted if not one.is_met]
        lines = [*((w.start, _expected(w)) for w in wanted), *((s.start, _seen(s)) for s in own)]
        story = [line for _, line in sorted(lines, key=lambda line: line[0])]
        return Lane(port, seen, bars, misses, story)

    marks: dict[float, list[int]] = {}
    for number, time in evidence.step_times.items():
        if (x := place(time)) >= 0:
            latest = max(marks, default=-LEAST_APART)
            marks.setdefault(latest if x - latest < LEAST_APART else x, []).append(number)
    steps = (step for step in (0.5, 1, 2, 5, 10, 30, 60) if length / step <= MOST_TICKS)
    every = next(steps, length / MOST_TICKS)
    numbers = range(math.ceil(first / every), math.floor(last / every) + 1)
    ticks = [(place(n * every), round(n * every, 1)) for n in numbers]
    return Timeline(list(map(lane, dict.fromkeys(span.port for span in spans))), ticks, marks)


def _seen(span: Span) -> str:
    return f"seen {_standing(span)} {_when(span, 'from {} to {} s')}"


def _expected(window: ExpectedWindow) -> str:
    if window.must_stay:
        wanted = f"to stay {_standing(window)} {_when(window, 'from {} to {} s')}"
    else:
        wanted = f"{_standing(window)} {_when(window, 'between {} and {} s')}"
    return f"expected {wanted}: {'met' if window.is_met else 'missed'}"


def _standing(one: Span | ExpectedWindow) -> str:
    return "/".join(dict.fromkeys([one.role, one.state]))


def _when(one: Span | ExpectedWindow, form: str) -> str:
    start, end = f"{one.start:.1f}", f"{one.end:.1f}"
    return f"at {start} s" if start == end else form.format(start, end)
