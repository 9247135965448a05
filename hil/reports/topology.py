"""Where things go in the picture of a case's ports. A template draws it."""

import re
from typing import NamedTuple

from hil.events import CaseView, RunSetup
from hil.results import CaseResult
from testbed.vocabulary import Port

ROW, HEADING, GAP = 26, 30, 12
LEFT_EDGE, LEAST_WIDTH, LETTER = 130, 200, 7
"""In pixels: where a switch's box starts, how narrow it can be, and the room for a letter."""


class DrawnPort(NamedTuple):
    port: Port
    y: int
    configured: str
    has_tester: bool
    is_entry: bool
    fault: str


class TopologyDrawing(NamedTuple):
    height: int
    right_edge: int
    boxes: list[tuple[str, int, int]]
    """Each switch's name, top and height."""
    sockets: list[DrawnPort]
    links: list[tuple[DrawnPort, DrawnPort]]


def topology(run: RunSetup, case: CaseResult, view: CaseView) -> TopologyDrawing | None:
    """Lay out the ports that the case set or got wrong, one to a row."""
    every = [*run.ports, *(end for link in run.links for end in link)]
    configured = dict(view.configured) | {row.port: row.configured for row in case.rows}
    faults = {row.port: row.fault for row in case.rows} or _named(every, case.headline)
    entry = view.frames[0].port if view.frames else None
    if entry and view.entry_fault:
        faults[entry] = "at fault →"
    for port, state in {span.port: span.state for span in view.spans}.items():
        configured[port] = f"{configured.get(port, '')} · {state}"
    ports = [port for port in every if port in configured or port in faults]
    if not ports:
        return None
    y, boxes, sockets = 1, [], {}
    for switch in dict.fromkeys(port.switch for port in ports):
        own = [port for port in ports if port.switch == switch]
        for number, port in enumerate(own):
            middle = y + HEADING + number * ROW + ROW // 2
            how, fault = configured.get(port, ""), faults.get(port, "")
            sockets[port] = DrawnPort(port, middle, how, port in run.ports, port == entry, fault)
        boxes.append((switch, y, height := HEADING + len(own) * ROW + 6))
        y += height + GAP
    links = [(sockets[a], sockets[b]) for a, b in run.links if a in sockets and b in sockets]
    letters = max(len(f"{one.port.name} {one.configured}") for one in sockets.values())
    right_edge = LEFT_EDGE + max(LEAST_WIDTH, LETTER * letters + 2 * GAP)
    return TopologyDrawing(y - GAP + 1, right_edge, boxes, list(sockets.values()), links)


def _named(ports: list[Port], headline: str) -> dict[Port, str]:
    """A failure with no table, such as a dead cable, names its ports in its first line."""
    return {p: "at issue" for p in ports if re.search(rf"\b{re.escape(str(p))}(?![\w/])", headline)}
