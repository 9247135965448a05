"""Makes a failing scenario as small as it can be while it still fails."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from hil.scenario import Scenario
from hil.scenario.prediction import predict


def shrink(scenario: Scenario, fails: Callable[[Scenario], bool]) -> Scenario:
    """Take out one step, setting, rule, tag or field at a time, or join changes, until stuck."""
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    passed_over = 0
    progress = False
    while True:
        smaller = list(_reductions(data))
        if passed_over >= len(smaller):
            if not progress:
                return scenario
            passed_over, progress = 0, False  # What was needed earlier may not be now.
        elif (candidate := _sensible(smaller[passed_over])) and fails(candidate):
            scenario, data, progress = candidate, smaller[passed_over], True
        else:
            passed_over += 1


def _sensible(data: Any) -> Scenario | None:
    try:
        scenario = Scenario.model_validate(data)
        predict(scenario)
    except ValueError:
        return None
    return scenario


def _reductions(data: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for key in "steps", "ports", "vlans", "assumes":
        yield from (data | {key: smaller} for smaller in _without_one(data.get(key)))
    steps = data["steps"]
    for at, (first, second) in enumerate(pairwise(steps)):
        if "configure" in first and "configure" in second:
            joined = {"configure": first["configure"] + second["configure"]}
            yield data | {"steps": [*steps[:at], joined, *steps[at + 2 :]]}


def _without_one(data: Any) -> Iterator[Any]:
    """Yield the data less one part: large parts first, and later ones before earlier."""
    if isinstance(data, list):
        places = list(reversed(range(len(data))))
        yield from (data[:at] + data[at + 1 :] for at in places)
        for at in places:
            yield from ([*data[:at], part, *data[at + 1 :]] for part in _without_one(data[at]))
    elif isinstance(data, dict):
        yield from ({k: v for k, v in data.items() if k != key} for key in data)
        for key, value in data.items():
            yield from (data | {key: part} for part in _without_one(value))
