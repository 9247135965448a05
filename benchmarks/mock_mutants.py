"""Checks the stock suite against cosmic-ray's mutants of the mock's forwarding, STP and ACL code.

    uv run --with cosmic-ray python benchmarks/mock_mutants.py LOG [--cpu-minutes 15] [--seed 1]

Mutants are tried in a seeded random order, so any part of a run is a fair sample. Each verdict is
added to LOG, and a second run goes on where the first stopped.
"""

import argparse
import ast
import json
import multiprocessing
import os
import random
import resource
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import ndiff
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

import testbed
from hil.bench.case import Case
from hil.collect import gather
from hil.knowledge import informed_lab
from hil.mutation.suite import Suite, Test, Trial, passing, with_suite
from testbed.errors import BenchError

MOCK = Path(testbed.__file__).with_name("mock")
LIKELIEST = {
    "base/pipeline.py": "fdb",
    "frames.py": "vlan",
    "features/fdb/table.py": "fdb",
    "features/acl/matching.py": "acl",
    **{f"features/{name}/pipeline.py": name for name in ("vlan", "fdb", "acl", "stp")},
    **{
        f"features/stp/{name}.py": "stp"
        for name in ("bpdu", "instances", "legacy", "port", "rapid", "tree")
    },
}
"""Each file, with the feature whose cases are tried first."""
OF_ONE_FEATURE = ("features/acl/matching.py", "features/stp/legacy.py", "features/stp/rapid.py")
LAB = informed_lab("mock-ring")
MOST_BYTES = 2 << 30


class Mutant(NamedTuple):
    file: str
    operator: str
    occurrence: int
    line: int


def mutants() -> Iterator[Mutant]:
    """All but those in type annotations, which would be killed or not for no good reason."""
    for file in LIKELIEST:
        source = (MOCK / file).read_text()
        nodes = list(ast_nodes(get_ast(source)))
        annotations = [
            ((note.lineno, note.col_offset), (note.end_lineno, note.end_col_offset))
            for node in ast.walk(ast.parse(source))
            if (note := getattr(node, "annotation", None) or getattr(node, "returns", None))
        ]
        for name in sorted(operator_names()):
            if not (kind := get_operator(name)).arguments():
                places = (start for node in nodes for start, _ in kind().mutation_positions(node))
                for occurrence, start in enumerate(places):
                    if not any(first <= start < last for first, last in annotations):
                        yield Mutant(file, name, occurrence, start[0])


def trials(suite: Suite, limits: dict[str, float], file: str, source: str) -> list[Trial]:
    """Run the cases up to the first that does not pass, in a fork, on a copy of the mock."""
    ran: list[Trial] = []
    with TemporaryDirectory() as folder:
        shutil.copytree(MOCK, Path(folder, "mock"))
        Path(folder, "mock", file).write_text(source)
        ours, theirs = multiprocessing.Pipe()
        fork = multiprocessing.get_context("fork")
        process = fork.Process(target=_run, args=(suite, list(limits), folder, theirs))
        process.start()
        theirs.close()
        try:
            for case, limit in limits.items():
                ran.append(ours.recv() if ours.poll(limit) else Trial(case, "error", "hung"))
                if ran[-1].status != "passed":
                    break
        except EOFError:
            ran.append(Trial(case, "error", "crashed"))
        finally:
            process.kill()
            process.join()
    return ran


def _run(suite: Suite, cases: list[str], folder: str, pipe: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    testbed.__path__.insert(0, folder)
    for name in [name for name in sys.modules if name.startswith("testbed.mock")]:
        del sys.modules[name]
    for case in cases:
        try:
            pipe.send(suite.run_next(case, Case))
        except BenchError as error:
            pipe.send(Trial(case, "error", str(error)))


def sample(suite: Suite, log: Path, seed: int, budget: float) -> None:
    done = _read(log)
    every = list(mutants())
    random.Random(seed).shuffle(every)
    if [tuple(row["mutant"]) for row in done] != every[: len(done)]:
        sys.exit(f"{log} is of another seed, or of another version of the mock")
    unchanged = (MOCK / "bridge.py").read_text()
    healthy = passing(trials(suite, dict.fromkeys(suite.tests, 600), "bridge.py", unchanged), LAB)
    if len(healthy) < len(suite.tests):
        sys.exit(f"a case is skipped on {LAB.name}")
    for mutant in every[len(done) :]:
        if sum(row["cpu"] for row in done) >= budget:
            break
        kills = Counter(row["case"] for row in done if row["mutant"][0] == mutant.file)
        feature = LIKELIEST[mutant.file]
        healthy.sort(
            key=lambda t: (-kills[t.case], feature not in suite.tests[t.case].markers, t.seconds)
        )
        began, old = sum(os.times()[:4]), (MOCK / mutant.file).read_text()
        new = mutate_code(old, get_operator(mutant.operator)(), mutant.occurrence)
        chosen = [one for one in healthy if _could_kill(suite.tests[one.case], mutant.file)]
        last = trials(suite, {t.case: 10 + 10 * t.seconds for t in chosen}, mutant.file, new)[-1]
        status, case = ("survived", "") if last.status == "passed" else (last.status, last.case)
        diff = [line for line in ndiff(old.splitlines(), new.splitlines()) if line[0] in "+-"]
        cpu = round(sum(os.times()[:4]) - began, 2)
        verdict = {"status": status, "case": case, "message": last.message[:200]}
        done.append({"mutant": mutant, **verdict, "diff": diff, "cpu": cpu})
        with log.open("a") as lines:
            print(json.dumps(done[-1]), file=lines)
        print(len(done), "of", len(every), status, *mutant, file=sys.stderr)


def _could_kill(test: Test, file: str) -> bool:
    """Each survivor meets all that are left. Leaving a case out can only lower the score."""
    if "capacity" in test.planned.id and file.startswith(("stp/", "frames")):
        return False
    return file not in OF_ONE_FEATURE or LIKELIEST[file] in test.markers


def _read(log: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, log.read_text().splitlines())) if log.exists() else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("log", type=Path)
    parser.add_argument("--cpu-minutes", type=float, default=15, help="for all of the log")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with TemporaryDirectory() as out:
        arguments, _ = gather([], LAB, Path(out), "standard")
        with_suite(
            arguments, LAB, lambda s: sample(s, given.log, given.seed, 60 * given.cpu_minutes)
        )
    rows = _read(given.log)
    for row in rows:
        if row["status"] == "survived":
            print(f"{row['mutant'][0]}:{row['mutant'][3]}", *row["diff"], sep="\n")
    print(dict(Counter(row["status"] for row in rows)))


if __name__ == "__main__":
    main()
