"""Running the contestants in turn, and setting their medians side by side."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

from testbed.emulated.namespace import PATH

HIL = Path(sys.executable).with_name("hil")
CONTESTANTS = Path(__file__).resolve().with_name("contestants")
HEADING = "| Work | Figure | Beside | Its figure | Ratio | Target | Load |\n" + "|---" * 7 + "|"

T = TypeVar("T")


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    laps: list[float]
    """The seconds between its calls of `lap`."""


@dataclass(frozen=True)
class Line:
    cells: Sequence[str]
    is_missed: bool

    def __str__(self) -> str:
        return f"| {' | '.join(self.cells)}{', missed' * self.is_missed} |"


def run(folder: Path, *command: object, statuses: Sequence[int] = (0,)) -> Run:
    """Any other exit status ends the benchmark: the time of work that went wrong means nothing."""
    laps, output = folder / "laps", folder / "output"
    laps.write_text("")
    own = {"PATH": PATH, "PYTHONPATH": str(CONTESTANTS), "XDG_STATE_HOME": str(folder)}
    words = list(map(str, command))
    with output.open("w") as file:
        began = time.monotonic()
        child = subprocess.Popen(words, cwd=folder, env=os.environ | own, stdout=file, stderr=file)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - began
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in statuses:
        sys.exit(f"{output.read_text()}\n`{' '.join(words)}` ended with {child.returncode}")
    times = map(float, laps.read_text().split())
    between = [end - start for start, end in pairwise(times)]
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, between)


def in_turn(rounds: int, *contestants: Callable[[], T]) -> list[Sequence[T]]:
    """Return each one's results. They alternate, so that a change of load falls on all alike."""
    return list(zip(*([one() for one in contestants] for _ in range(rounds)), strict=True))


def seconds(runs: Iterable[Run]) -> list[float]:
    return [one.seconds for one in runs]


def laps(runs: Iterable[Run]) -> list[float]:
    return [lap for one in runs for lap in one.laps]


def faster(
    work: str, ours: Sequence[float], beside: str, theirs: Sequence[float], target: float = 0
) -> Line:
    ratio = median(theirs) / median(ours)
    figures = _figure(ours, "s"), beside, _figure(theirs, "s"), f"{_rounded(ratio)}x as fast"
    return Line([work, *figures, f"{target}x" if target else ""], ratio < target)


def grown(
    work: str, large: Sequence[float], usual: Sequence[float], unit: str, most: float
) -> Line:
    ratio = median(large) / median(usual)
    figures = _figure(large, unit), "a tenth of that", _figure(usual, unit), f"{_rounded(ratio)}x"
    return Line([work, *figures, f"at most {most}x"], ratio > most)


def _figure(samples: Sequence[float], unit: str) -> str:
    spread = f" ({_rounded(min(samples))}-{_rounded(max(samples))})" * (len(samples) > 1)
    return f"{_rounded(median(samples))} {unit}{spread}"


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):g}"
