"""How long scenarios should take on a lab. benchmarks/costs.py measures the costs."""

from collections.abc import Sequence
from typing import NamedTuple

from hil.scenario.core_steps import Configured
from hil.scenario.model import Scenario
from hil.scenario.prediction import predict
from testbed.lab import Lab


class Workload(NamedTuple):
    steps: float
    entries: float
    """The table entries that are made."""
    waits: float
    """Seconds on the switch's clock."""


# The seconds that one unit of each kind of work takes.
COSTS = {
    "mock": Workload(steps=0.002, entries=0.0002, waits=0),
    "virtual time": Workload(steps=0.1, entries=0.0027, waits=0.06),
    "real time": Workload(steps=0.06, entries=0.0021, waits=0.83),
}


def expected_time(scenarios: Sequence[Scenario], lab: Lab, workers: int = 1) -> str:
    is_mock = lab.is_mock
    costs = COSTS["mock" if is_mock else "virtual time" if lab.virtual_time else "real time"]
    total = sum(a * b for one in scenarios for a, b in zip(work(one, lab), costs, strict=True))
    seconds = max(1, round(total / workers))
    time = f"{seconds} s" if seconds < 100 else f"{round(seconds / 60)} min"
    caveat = "" if lab.is_virtual or lab.kept else ", if it takes commands as fast as Open vSwitch"
    return f"{len(scenarios)} case(s) should take about {time} on {lab.name}{caveat}"


def work(scenario: Scenario, lab: Lab) -> Workload:
    """Return what a scenario does on a lab: nothing, if it will be skipped there."""
    steps = predict(scenario).steps
    configured = (outcome for _, outcome, _ in steps if isinstance(outcome, Configured))
    rights = {right for one in configured for change in one.changes for right in change.rights()}
    if len(scenario.switches) > len(lab.in_use) or not all(getattr(lab, one) for one in rights):
        return Workload(0, 0, 0)
    efforts = [step.effort(outcome, lab) for step, outcome, _ in steps]
    return Workload(len(steps), sum(e.entries for e in efforts), sum(e.seconds for e in efforts))
