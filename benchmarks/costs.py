"""Measures what hil/estimate.py takes a step, a table entry and a second of waiting to cost.

    python benchmarks/costs.py mock | ovs-fast | ovs [-k EXPRESSION]

The mock only computes, so its times are scaled to CPU time, which other load changes less.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from generators.derive.suite import stock_suite
from hil.reports.files import read_results
from hil.scenario.estimate import Workload, expected_time, work
from testbed.lab import load_lab


def run(lab: str, options: list[str]) -> dict[str, float]:
    """Return the seconds of each case that passed. The first also brings the lab up."""
    with TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("hil"), "run", "--lab", lab, "--out", out]
        started = time.monotonic()
        subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL)
        scale = sum(os.times()[2:4]) / (time.monotonic() - started) if lab == "mock" else 1
        passed = [case for case in read_results(Path(out)).cases if case.status == "passed"]
    return {case.name.removeprefix("test_"): case.seconds * scale for case in passed[1:]}


def main(lab_name: str, *options: str) -> None:
    lab, seconds = load_lab(lab_name), run(lab_name, list(options))
    scenarios = [one for one in stock_suite(lab) if one.id in seconds]
    cases = [(work(one, lab), seconds[one.id]) for one in scenarios]
    print(f"{expected_time(scenarios, lab)}, and took {sum(seconds.values()):.0f} s")
    costs: list[float] = []
    for index, kind in enumerate(Workload._fields):
        # The cases in which this is the last kind of work show its cost, once the others are known.
        chosen = [
            (done, took) for done, took in cases if done[index] and not any(done[index + 1 :])
        ]
        left = sum(took - sum(map(float.__mul__, costs, done)) for done, took in chosen)
        costs.append(max(0.0, left / sum(done[index] for done, _ in chosen)))
        print(f"{kind}: {costs[-1]:.2g} s each, from {len(chosen)} cases")


if __name__ == "__main__":
    main(*sys.argv[1:])
