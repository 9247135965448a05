"""Measures how well failures are grouped into problems, on the stock suite with seeded faults.

    python benchmarks/grouping.py FOLDER [SEED]

It draws 30 faults of the catalogue, and runs each alone and in one of 10 triples. The event logs
are kept in FOLDER, so a second call only groups them again.
"""

import random
import subprocess
import sys
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from hil.events import read_events
from hil.reports.files import EVENTS
from hil.reports.problems import FailureGroup, find_problems
from hil.results import fold
from testbed.mock.faults import FAULTS

SINGLES = 30


def problems_of(faults: Sequence[str], folder: Path) -> list[FailureGroup]:
    if not (log := folder / f"{'+'.join(faults)}.jsonl").exists():
        with TemporaryDirectory() as out:
            hil = Path(sys.executable).with_name("hil")
            options = [f"--fault={fault}" for fault in faults]
            subprocess.run([hil, "run", "--out", out, *options], capture_output=True)
            log.write_bytes(Path(out, EVENTS).read_bytes())
    return find_problems(fold(read_events(log)).cases)


def each_heads_a_group(problems: Sequence[FailureGroup], broken: Sequence[set[str]]) -> bool:
    """Whether each fault has a problem of its own, whose simplest case it breaks when alone."""
    heads = [problem.simplest.id for problem in problems]
    return any(
        all(head in cases for head, cases in zip(chosen, broken, strict=True))
        for chosen in permutations(heads, len(broken))
    )


def main() -> None:
    folder, dice = Path(sys.argv[1]), random.Random(int(sys.argv[2]) if sys.argv[2:] else 1)
    folder.mkdir(exist_ok=True)
    faults = dice.sample(sorted(FAULTS), SINGLES)
    broken, few, apart = {}, 0, 0
    for fault in faults:
        problems = problems_of([fault], folder)
        broken[fault] = {case.id for problem in problems for case in problem.cases}
        few += len(problems) in (1, 2)
        print(fault, [len(problem.cases) for problem in problems])
    dice.shuffle(faults)
    for triple in zip(faults[::3], faults[1::3], faults[2::3], strict=True):
        problems = problems_of(triple, folder)
        is_apart = each_heads_a_group(problems, [broken[fault] for fault in triple])
        apart += is_apart
        print(*triple, [len(problem.cases) for problem in problems], "" if is_apart else "MIXED")
    print(f"{few} of {SINGLES} single faults give one or two problems")
    print(f"in {apart} of {SINGLES // 3} triples, each fault heads a problem of its own")


if __name__ == "__main__":
    main()
