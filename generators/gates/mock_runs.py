"""Runs a scenario's script on the mock, healthy or with a seeded fault."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import NamedTuple

from hil.bench.scenario_runner import open_runner
from hil.mutation.inject import with_faults
from hil.scenario import Scenario
from testbed.documents import FieldError
from testbed.errors import BenchError, InputError, Lacking
from testbed.lab import Lab, load_lab
from testbed.mock.faults import FAULTS
from testbed.mock.options import MockOptions

KILLS_REPORTED = 3

_built_in = cache(load_lab)
_kills: dict[tuple[str, str], bool] = {}


class MockRun(NamedTuple):
    failure: str | None
    log: list[str]


def check_on_mock(scenario: Scenario) -> None:
    """It passes twice, and does the same both times."""
    try:
        first, second = run_on_mock(scenario), run_on_mock(scenario)
    except (BenchError, InputError, Lacking) as problem:
        raise FieldError(f"it does not run on the mock: {problem}", "steps") from None
    if first.failure:
        raise FieldError(f"it fails on a healthy mock: {first.failure}", "steps")
    if first != second:
        raise FieldError("two runs on the mock differ", "steps")


def run_on_mock(scenario: Scenario, faults: Iterable[str] = ()) -> MockRun:
    """The mock stands in for any lab, so the scenario's named ports become free ones."""
    ports = {"ports": scenario.ports + scenario.named_ports, "named_ports": ()}
    log: list[str] = []
    with open_runner(with_faults(_mock_for(scenario), list(faults))) as session:
        failure = session.try_out(scenario.model_copy(update=ports), log.append)
    return MockRun(str(failure) if failure else None, log)


def mock_lacks(scenario: Scenario) -> str | None:
    """Say which trait or capacity of a scenario's the mock does not have, if any."""
    profile = _mock_for(scenario).under_test[1].profile()
    return profile.conflict(scenario.assumes) or profile.shortfall(scenario.limits)


def kills(scenario: Scenario, fault: str) -> bool:
    """Return whether the scenario fails with a fault. An error is no kill, as in `hil mutate`."""
    key = scenario.model_dump_json(exclude={"id", "claim", "author", "requirement"}), fault
    if key not in _kills:
        try:
            _kills[key] = run_on_mock(scenario, [fault]).failure is not None
        except (BenchError, Lacking):
            _kills[key] = False
    return _kills[key]


def first_kills(scenario: Scenario) -> tuple[str, ...]:
    caught = (fault for fault in faults_for(scenario) if kills(scenario, fault))
    return tuple(islice(caught, KILLS_REPORTED))


def faults_for(scenario: Scenario) -> list[str]:
    """Return the faults of its feature, those that share most words with its claim first."""
    faults = {name: fault for name, fault in FAULTS.items() if fault.feature == scenario.feature}
    said = {name: f"{name} {fault.says} {fault.hint}" for name, fault in faults.items()}
    return sorted(faults, key=lambda name: -word_overlap(scenario.claim, said[name]))


def word_overlap(one: str, other: str) -> float:
    """Return the share of their words that two texts have in common. It only ever ranks."""
    ours, theirs = ({w[:4] for w in re.findall(r"[^\W_]{3,}", t.lower())} for t in (one, other))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _mock_for(scenario: Scenario) -> Lab:
    lab = _built_in("mock-ring" if scenario.switches else "mock")
    chosen = {k: value for k, value in scenario.assumes.items() if k in MockOptions.model_fields}
    switches = {
        name: spec.model_copy(
            update={"options": spec.options.model_copy(update=chosen), "traits": chosen}
        )
        for name, spec in lab.switches.items()
    }
    return lab.model_copy(update={"switches": switches})
