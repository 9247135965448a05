"""The stock suite on the mock, beside Open vSwitch in real time: whole commands."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from hil.reports.files import read_results
from timing.measure import HIL, Line, faster, in_turn, run, seconds


def vlan_cases(folder: Path) -> Iterator[Line]:
    yield _beside_ovs(folder, "vlan", rounds=3, target=10)


def stp_cases(folder: Path) -> Iterator[Line]:
    yield _beside_ovs(folder, "stp", rounds=1, target=200)


def _beside_ovs(folder: Path, marker: str, rounds: int, target: float) -> Line:
    on_mock, on_ovs = (
        partial(run, folder, HIL, "run", "-m", marker, f"--lab={lab}", f"--out={lab}")
        for lab in ("mock", "ovs")
    )
    before, ovs, after = in_turn(rounds, on_mock, on_ovs, on_mock)
    work = f"The {_ran(folder / 'mock')} {marker.upper()} cases on the mock"
    beside = f"the {_ran(folder / 'ovs')} on Open vSwitch"
    return faster(work, seconds([*before, *after]), beside, seconds(ovs), target)


def _ran(out: Path) -> int:
    return sum(case.status != "skipped" for case in read_results(out).cases)
