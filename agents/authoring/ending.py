"""How a run of the agents ended, as text and as an exit status."""

import shlex
import sys
from pathlib import Path

from agents.authoring.pipeline import Ending
from agents.authoring.repair import DEFECT
from agents.authoring.rounds import PERSON
from agents.authoring.study import PLANNED, REPORTED, Study
from agents.authoring.writing import ACCEPTED, COVERED, Work
from agents.model import Model, one_line
from hil.results import Exit


def report(ending: Ending, model: Model, out: Path, command: str) -> Exit:
    studies, works, audit = ending
    jobs: list[Study | Work] = [*studies, *works]
    for job in jobs:
        name = one_line(job.text) if isinstance(job, Study) else job.id
        for line in job.notes:
            print(f"note: {name}: {line}", file=sys.stderr)
        if job.problem:
            print(
                f"{'note' if _status(job) == 0 else 'hil'}: {name}: {job.problem}", file=sys.stderr
            )
    written = sum(one.stage in (ACCEPTED, DEFECT) for one in works)
    print(
        f"\n{written} of {len(works)} outline(s) written to {out}, by model {model.names['writer']}"
    )
    if audit:
        print(*audit.lines(), f"recommendation: {audit.recommendation}; {audit.reason}", sep="\n")
    if model.meter.total:
        print("", model.meter.summary(), "", sep="\n")
    if written:
        print("run:", command)
    if any(job.stage in (ACCEPTED, DEFECT, PERSON) and not job.is_approved for job in jobs):
        print("review:", shlex.join(["hil", "review", str(out)]))
    return max(map(_status, jobs), default=Exit.PASSED)


def _status(job: Study | Work) -> Exit:
    if job.stage == DEFECT:
        return Exit.FAILED
    if job.stage in (PLANNED, ACCEPTED, COVERED):
        return Exit.PASSED
    if isinstance(job, Study):
        is_unclear = job.stage == REPORTED or (job.stage == PERSON and job.reading.doubt)
        return Exit.BAD_INPUT if is_unclear else Exit.BENCH_ERROR
    return Exit.PASSED if job.assignment.is_further and job.stage == PERSON else Exit.BENCH_ERROR
