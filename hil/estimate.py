"""How long scenarios should take on a lab. benchmarks/costs.py measures the costs."""

from collections.abc import Sequence
from typing import NamedTuple

from hil.prediction import outcomes, predict
from hil.scenario import Scenario
from testbed.config import Ageing
from testbed.lab import Lab
from testbed.stp import HELLO

UNSTATED_ENTRIES = 2000


class Work(NamedTuple):
    steps: float
    entries: float
    """Of tables that are filled."""
    waits: float
    """Seconds on the switch's clock."""


# The seconds that one unit of each kind of work takes.
COSTS = {
    "mock": Work(steps=0.002, entries=0.0002, waits=0),
    "virtual time": Work(steps=0.1, entries=0.0027, waits=0.06),
    "real time": Work(steps=0.06, entries=0.0021, waits=0.83),
}


def expected_time(scenarios: Sequence[Scenario], lab: Lab, workers: int = 1) -> str:
    is_mock = lab.under_test[1].platform == "mock"
    costs = COSTS["mock" if is_mock else "virtual time" if lab.virtual_time else "real time"]
    total = sum(a * b for one in scenarios for a, b in zip(work(one, lab), costs, strict=True))
    seconds = max(1, round(total / workers))
    time = f"{seconds} s" if seconds < 100 else f"{round(seconds / 60)} min"
    caveat = "" if lab.is_virtual or lab.kept else ", if it takes commands as fast as Open vSwitch"
    return f"{len(scenarios)} case(s) should take about {time} on {lab.name}{caveat}"


def work(scenario: Scenario, lab: Lab) -> Work:
    lacks_switches = len(scenario.switches) > len(lab.in_use)
    if lacks_switches or (scenario.feature == "stp" and not (lab.isolated and lab.dedicated)):
        return Work(0, 0, 0)
    entries, waits = 0, 0.0
    for outcome in predict(scenario).outcomes:
        match outcome:
            case outcomes.AclFilled(offset=offset) if lab.dedicated:
                rules = lab.under_test[1].profile().acl_rules or UNSTATED_ENTRIES
                entries += rules * (2 if offset > 0 else 1)
            case outcomes.MacTableFilled() if lab.dedicated:
                entries += 2 * lab.under_test[1].profile().limits.get("mac_entries", 0)
            case outcomes.Settled(window=window):
                waits += sum(window) / 2 if window else HELLO
            case outcomes.Advertised(fields=None):
                waits += HELLO
            case outcomes.Notifying():
                waits += 2 * HELLO
            case outcomes.Calmed(within=within):
                waits += within / 2 + 3 * HELLO
            case outcomes.Configured(changes):
                waits += sum(change.seconds for change in changes if isinstance(change, Ageing))
    return Work(len(scenario.steps), entries, waits)
