"""Times the stock STP cases on Open vSwitch in real time, on one bench and on four.

    python benchmarks/benches.py [-k EXPR]

Each time is that of a whole `hil run`, from deriving the suite to writing the reports.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hil.reports.files import read_results
from testbed.lab import built_in_labs

BENCHES = 4
HIL = Path(sys.executable).with_name("hil")


def one_and_four_benches(*options: str) -> tuple[float, float]:
    """Return the seconds on one bench and on four. `options` go to `hil run`."""
    with TemporaryDirectory() as name:
        labs = [Path(name, f"bench-{number}.yaml") for number in range(1, BENCHES + 1)]
        for lab in labs:
            text = built_in_labs()["ovs"].read_text()
            lab.write_text(text.replace("name: ovs", f"name: {lab.stem}"))
        many, shared_verdicts = _timed(labs, Path(name, "many"), options)
        one, verdicts = _timed(labs[:1], Path(name, "one"), options)
    if differing := sorted(verdicts.items() ^ shared_verdicts.items()):
        raise SystemExit(f"the two runs disagree: {differing}")
    return one, many


def _timed(labs: list[Path], out: Path, options: tuple[str, ...]) -> tuple[float, dict[str, str]]:
    command = [HIL, "run", "-m", "stp", "--out", out, *(f"--lab={lab}" for lab in labs), *options]
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    results = read_results(out)
    print(f"{len(labs)} bench(es): {seconds:.0f} s, {results.counts}", file=sys.stderr)
    return seconds, {case.id: case.status for case in results.cases}


if __name__ == "__main__":
    alone, shared = one_and_four_benches(*sys.argv[1:])
    print(f"{alone:.0f} s on one bench, {shared:.0f} s on {BENCHES}: {alone / shared:.2f}x faster")
