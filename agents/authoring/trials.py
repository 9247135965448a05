"""Runs a scenario's script on the mock, healthy or with a seeded fault."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from agents.authoring.casting import renamed
from agents.authoring.context import likeness
from hil.bench.session import open_session
from hil.faulty import with_faults
from hil.scenario import Scenario
from testbed.errors import BenchError, Lacking
from testbed.lab import Lab, load_lab
from testbed.mock.faults import FAULTS
from testbed.mock.options import MockOptions

_built_in = cache(load_lab)
_verdicts: dict[tuple[str, str], bool] = {}


class Trial(NamedTuple):
    failure: str | None
    log: list[str]


def on_mock(scenario: Scenario, faults: Iterable[str] = ()) -> Trial:
    log: list[str] = []
    lab = mock_for(scenario.assumes, several=bool(scenario.switches))
    with open_session(with_faults(lab, list(faults))) as session:
        failure = session.try_out(_for_any_ports(scenario), log.append)
    return Trial(str(failure) if failure else None, log)


def kills(scenario: Scenario, fault: str) -> bool:
    """As in `hil mutate`, only a failed case kills. Gates and audit ask the same many times."""
    key = scenario.model_dump_json(exclude={"id", "claim", "author"}), fault
    if key not in _verdicts:
        try:
            _verdicts[key] = on_mock(scenario, [fault]).failure is not None
        except (BenchError, Lacking):
            _verdicts[key] = False
    return _verdicts[key]


def faults_for(scenario: Scenario) -> list[str]:
    """Return the faults of its feature, those that share most words with its claim first."""
    faults = {name: fault for name, fault in FAULTS.items() if fault.feature == scenario.feature}
    said = {name: f"{name} {fault.says} {fault.hint}" for name, fault in faults.items()}
    return sorted(faults, key=lambda name: -likeness(scenario.claim, said[name]))


def mock_for(traits: Mapping[str, bool], several: bool = False) -> Lab:
    """Return a lab whose mocks have these traits, as far as they can."""
    lab = _built_in("mock-ring" if several else "mock")
    chosen = {trait: value for trait, value in traits.items() if trait in MockOptions.model_fields}
    switches = {
        name: spec.model_copy(
            update={"options": spec.options.model_copy(update=chosen), "traits": chosen}
        )
        for name, spec in lab.switches.items()
    }
    return lab.model_copy(update={"switches": switches})


def _for_any_ports(scenario: Scenario) -> Scenario:
    """The mock stands in for any lab, whatever that calls its ports."""
    names = {name: f"Gi1/0/{number}" for number, name in enumerate(scenario.named_ports, 1)}
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    return Scenario.model_validate(renamed(data, names, {})) if names else scenario
