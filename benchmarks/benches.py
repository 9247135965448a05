"""Times the stock STP cases on Open vSwitch in real time, on one bench and on four.

    python benchmarks/benches.py [--all]

Each time is that of a whole `hil run`, from its start to the reports. All the cases
take half an hour on one bench, so without `--all` it takes a seeded sample of 40.
"""

import subprocess
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from generators.derive.suite import stock_suite
from hil.reports.files import read_results
from hil.scenario.files import save_scenario
from testbed.lab import built_in_labs, load_lab

BENCHES = 4
SAMPLE, SEED = 40, 1
HIL = Path(sys.executable).with_name("hil")


def one_and_four_benches(sample: int | None = SAMPLE) -> tuple[float, float]:
    """Return the seconds on one bench and on four, for a sample of the cases or for all."""
    cases = [case for case in stock_suite(load_lab("ovs")) if case.feature == "stp"]
    with TemporaryDirectory() as name:
        suite = Path(name, "suite")
        for case in Random(SEED).sample(cases, sample) if sample else cases:
            save_scenario(case, suite)
        labs = [Path(name, f"bench-{number}.yaml") for number in range(1, BENCHES + 1)]
        for lab in labs:
            text = built_in_labs()["ovs"].read_text()
            lab.write_text(text.replace("name: ovs", f"name: {lab.stem}"))
        many, shared_verdicts = _timed(suite, labs, Path(name, "many"))
        one, verdicts = _timed(suite, labs[:1], Path(name, "one"))
    if differing := sorted(verdicts.items() ^ shared_verdicts.items()):
        raise SystemExit(f"the two runs disagree: {differing}")
    return one, many


def _timed(suite: Path, labs: list[Path], out: Path) -> tuple[float, dict[str, str]]:
    command = [HIL, "run", suite, "--out", out, *(f"--lab={lab}" for lab in labs)]
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    results = read_results(out)
    print(f"{len(labs)} bench(es): {seconds:.0f} s, {results.counts}", file=sys.stderr)
    return seconds, {case.id: case.status for case in results.cases}


if __name__ == "__main__":
    alone, shared = one_and_four_benches(None if "--all" in sys.argv else SAMPLE)
    print(f"{alone:.0f} s on one bench, {shared:.0f} s on {BENCHES}: {alone / shared:.2f}x faster")
