"""Where things go in a case's two pictures. The templates draw them."""

import math
import re
from itertools import zip_longest
from typing import NamedTuple

from hil.events import CaseView, Evidence, Setting, Span
from hil.results import CaseResult
from testbed.vocabulary import Port

ROW, HEADING, GAP = 26, 30, 12
PLOT_WIDTH = 720
LEAST_APART = 34
"""Of two steps' marks."""


class Socket(NamedTuple):
    port: Port
    y: int
    configured: str
    has_tester: bool
    is_entry: bool
    fault: str


class Topology(NamedTuple):
    height: int
    boxes: list[tuple[str, int, int]]
    """Each switch's name, top and height."""
    sockets: list[Socket]
    links: list[tuple[Socket, Socket]]


class Bar(NamedTuple):
    span: Span
    left: float
    watched: float
    """Its width up to the last look."""
    width: float
    """Up to the next span."""


class Timeline(NamedTuple):
    lanes: dict[Port, list[Bar]]
    ticks: list[tuple[float, float]]
    """Each place and its time."""
    marks: dict[float, list[int]]
    """The numbers of the steps that ended at a place."""


def topology(run: Setting, case: CaseResult, scene: CaseView) -> Topology | None:
    """Lay out the ports that the case set or got wrong, one to a row."""
    every = [*run.ports, *(end for link in run.links for end in link)]
    configured = dict(scene.configured) | {row.port: row.configured for row in case.rows}
    faults = {row.port: row.fault for row in case.rows} or _named(every, case.headline)
    entry = scene.frames[0].port if scene.frames else None
    for port, state in {span.port: span.state for span in scene.spans}.items():
        configured[port] = f"{configured.get(port, '')} · {state}"
    ports = [port for port in every if port in configured or port in faults]
    y, boxes, sockets = 1, [], {}
    for switch in dict.fromkeys(port.switch for port in ports):
        own = [port for port in ports if port.switch == switch]
        for number, port in enumerate(own):
            middle = y + HEADING + number * ROW + ROW // 2
            how, fault = configured.get(port, ""), faults.get(port, "")
            sockets[port] = Socket(port, middle, how, port in run.ports, port == entry, fault)
        boxes.append((switch, y, height := HEADING + len(own) * ROW + 6))
        y += height + GAP
    links = [(sockets[a], sockets[b]) for a, b in run.links if a in sockets and b in sockets]
    return Topology(y - GAP + 1, boxes, list(sockets.values()), links) if ports else None


def _named(ports: list[Port], headline: str) -> dict[Port, str]:
    """A failure with no table, such as a dead cable, names its ports in its first line."""
    return {p: "at issue" for p in ports if re.search(rf"\b{re.escape(str(p))}(?![\w/])", headline)}


def timeline(evidence: Evidence) -> Timeline:
    spans = evidence.scene.spans
    first = min(span.start for span in spans)
    last = max(*(span.end for span in spans), *evidence.step_times.values(), first + 1)
    length = (last - first) * 1.1  # Room for the last state's name.

    def place(time: float) -> float:
        return round((time - first) / length * PLOT_WIDTH, 1)

    lanes: dict[Port, list[Bar]] = {}
    for span, after in zip_longest(spans, spans[1:]):
        left = place(span.start)
        right = place(after.start) if after and after.port == span.port else PLOT_WIDTH
        bar = Bar(span, left, round(place(span.end) - left, 1), round(right - left, 1))
        lanes.setdefault(span.port, []).append(bar)
    marks: dict[float, list[int]] = {}
    for number, time in evidence.step_times.items():
        if (x := place(time)) >= 0:
            latest = max(marks, default=-LEAST_APART)
            marks.setdefault(latest if x - latest < LEAST_APART else x, []).append(number)
    every = next((step for step in (0.5, 1, 2, 5, 10, 30) if length / step <= 12), length / 10)
    numbers = range(math.ceil(first / every), math.floor((first + length) / every) + 1)
    return Timeline(lanes, [(place(n * every), round(n * every, 1)) for n in numbers], marks)
