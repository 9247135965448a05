"""Where things go in a case's two pictures. The templates draw them."""

import math
import re
from typing import NamedTuple

from hil.events import Evidence, RunStarted, Span
from hil.results import CaseResult
from testbed.vocabulary import Port

ROW, HEADING, GAP = 26, 30, 12
PLOT_WIDTH = 720
LEAST_APART = 16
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


class Timeline(NamedTuple):
    lanes: dict[Port, list[tuple[Span, float, float]]]
    """Each span with its left edge and its width."""
    ticks: list[tuple[float, float]]
    """Each place and its time."""
    marks: dict[float, list[int]]
    """The numbers of the steps that ended at a place."""


def topology(run: RunStarted, case: CaseResult, evidence: Evidence) -> Topology | None:
    """Lay out the ports that the case set or got wrong, one to a row."""
    every = [*run.ports, *(end for link in run.links for end in link)]
    configured = dict(evidence.configured) | {row.port: row.configured for row in case.rows}
    faults = {row.port: row.fault for row in case.rows} or _named(every, case.headline)
    entry = evidence.frames[0].port if evidence.frames else None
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
    return {p: "named" for p in ports if re.search(rf"\b{re.escape(str(p))}(?![\w/])", headline)}


def timeline(evidence: Evidence) -> Timeline:
    first = min(span.start for span in evidence.spans)
    length = max(max(span.end for span in evidence.spans) - first, 1) * 1.03

    def place(time: float) -> float:
        return round((time - first) / length * PLOT_WIDTH, 1)

    lanes: dict[Port, list[tuple[Span, float, float]]] = {}
    for span in evidence.spans:
        left = place(span.start)
        lanes.setdefault(span.port, []).append((span, left, round(place(span.end) - left, 1)))
    for lane in lanes.values():  # The last look ends the wait, and so has no length of its own.
        span, left, width = lane[-1]
        lane[-1] = span, left, round(width + PLOT_WIDTH * 0.029, 1)
    marks: dict[float, list[int]] = {}
    for number, time in evidence.step_times.items():
        if 0 <= (x := place(time)) <= PLOT_WIDTH:
            last = max(marks, default=-LEAST_APART)
            marks.setdefault(last if x - last < LEAST_APART else x, []).append(number)
    every = next((step for step in (0.5, 1, 2, 5, 10, 30) if length / step <= 12), length / 10)
    numbers = range(math.ceil(first / every), math.floor((first + length) / every) + 1)
    return Timeline(lanes, [(place(n * every), round(n * every, 1)) for n in numbers], marks)
