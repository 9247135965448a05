"""How a run of the agents ended, as text and as an exit status."""

import shlex
import sys
from collections import Counter
from pathlib import Path

from agents.authoring.pending import is_pending
from agents.authoring.pipeline import RunSummary
from agents.authoring.repair import DEFECT
from agents.authoring.rounds import PERSON, POSTPONED
from agents.authoring.writing import ACCEPTED, COVERED, NO_REQUIREMENT, Work
from agents.model import Model
from hil.results import Exit


def report(summary: RunSummary, model: Model, out: Path, command: str) -> Exit:
    studies, works, audit = summary
    for study in studies:
        if study.problem:
            print(f"note: {study.assignment.label}: {study.problem}", file=sys.stderr)
    for work in works:
        for line in [*work.notes, *omissions(work)]:
            print(f"note: {work.id}: {line}", file=sys.stderr)
        if work.problem:
            prefix = "hil" if _status(work) else "note"
            print(f"{prefix}: {work.assignment.label}: {work.problem}", file=sys.stderr)
    written = [work.scenario for work in works if work.stage in (ACCEPTED, DEFECT)]
    due = sum(work.stage != NO_REQUIREMENT for work in works)
    print(f"\n{len(written)} of {due} case(s) written to {out}, by model {model.names['writer']}")
    if links := Counter(one.requirement.link for one in written if one and one.requirement):
        print("links to requirements:", ", ".join(f"{n} {link}" for link, n in links.items()))
    if audit:
        print(*audit.lines(), f"recommendation: {audit.recommendation}; {audit.reason}", sep="\n")
    if model.meter.total:
        print("", model.meter.summary(), "", sep="\n")
    if written:
        print("run:", command)
    if any(map(is_pending, works)):
        print("review:", shlex.join(["hil", "review", str(out)]))
    return max(map(_status, works), default=Exit.PASSED)


def omissions(work: Work) -> list[str]:
    requirement = work.scenario and work.scenario.requirement
    left_out = requirement.left_out if requirement else ()
    return [f'not shown: "{one.words}": {one.reason}' for one in left_out]


def _status(work: Work) -> Exit:
    if work.stage == DEFECT:
        return Exit.FAILED
    if work.stage == POSTPONED:
        return Exit.BENCH_ERROR
    if work.stage in (ACCEPTED, COVERED, NO_REQUIREMENT) or work.assignment.parent:
        return Exit.PASSED
    return Exit.BENCH_ERROR if work.stage == PERSON else Exit.BAD_INPUT
