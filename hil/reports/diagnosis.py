"""Where a case went wrong: at which step, on which port, and against which rule."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from hil.events import CaseView
from hil.results import CaseResult


class ShownStep(NamedTuple):
    text: str
    is_wrong: bool = False


def marked_steps(case: CaseResult) -> list[ShownStep]:
    """Mark the step that failed. A check of state logs no step if it fails, so one is added."""
    first_line = case.message.partition("\n")[0]
    probes = [step.removeprefix("in the end, ").partition(": seen ")[0] for step in case.steps]
    is_judged = case.status in ("failed", "deviation")
    places = [n for n, probe in enumerate(probes) if is_judged and first_line.endswith(probe)]
    steps = [ShownStep(text, n in places[-1:]) for n, text in enumerate(case.steps)]
    if steps and case.is_red and not places:
        steps.append(ShownStep(first_line, is_wrong=True))
    return steps


def diagnosis(view: CaseView) -> Iterator[str]:
    if view.entry_fault and view.frames:
        yield f"At fault: {view.frames[0].port} {view.entry_fault}."
    if view.deciding_rule:
        number, rule = view.deciding_rule
        which = f"Rule {number} should have matched" if number else "No rule should have matched"
        yield f"{which}: {rule}."


def beyond_table(case: CaseResult) -> str:
    """Return what the message says that neither its headline nor the table of ports does."""
    rest = case.message.partition("\n")[2]
    if case.rows:
        rest = re.sub(r"(?s)\A  port +configured .*?\n(?=  sent at )", "", rest)
    return dedent(rest)


def with_port_names(text: str, case: CaseResult) -> str:
    """Replace "port 2", which holds on any lab, by that port's name on this one."""
    ports = case.evidence.scene.ports if case.evidence else ()
    names = {f"port {number}": str(port) for number, port in enumerate(ports, 1)}
    return re.sub(r"\bport \d+\b", lambda found: names.get(found[0], found[0]), text)
