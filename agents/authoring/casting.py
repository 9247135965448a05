"""Gives a draft's ports and VLANs the names and numbers that a requirement has for them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, permutations
from string import ascii_lowercase
from typing import Any

from agents.authoring.assignments import Assignment
from agents.authoring.drafts import VLAN_KEYS, Steps, names_under, scenario_from
from agents.authoring.goals.moments import moments
from agents.authoring.reading.values import PORT
from hil.scenario import Author
from testbed.vocabulary import VLAN_IDS, parse_vlans

MOST_CASTS = 300


def cast(assignment: Assignment, steps: Steps) -> Steps:
    """Return the steps under the first names that show every goal, or else as they are."""
    watched = _with_a_port_to_watch(steps)
    ports, vlans = names_under(watched, ["access", "trunk"]), names_under(steps, VLAN_KEYS)
    casts: Iterator[Steps] = (
        renamed(watched, some, others)
        for some in _bindings(ports, assignment.named_ports)
        for others in _bindings(vlans, _numbers(assignment))
    )
    for candidate in islice(casts, MOST_CASTS):
        with suppress(ValueError):
            shown = moments(scenario_from(assignment, candidate, Author(recipe="cast")))
            if all(goal.first_in(shown) for goal in assignment.goals):
                return candidate
    return steps


def unnamed(assignment: Assignment, text: str) -> str:
    """Call its ports a, b and so on, as the examples do: a small model would mix the two."""
    letters = dict(zip(assignment.named_ports, ascii_lowercase, strict=False))
    pattern = re.compile(rf"(?:\bport )?({PORT})", re.IGNORECASE)
    return pattern.sub(lambda port: f"port {letters.get(port[1], port[1])}", text)


def renamed(data: Any, ports: Mapping[str, Any], vlans: Mapping[str, Any], key: str = "") -> Any:
    if isinstance(data, dict):
        keys = ports if key == "roles" else {}
        return {keys.get(k, k): renamed(value, ports, vlans, k) for k, value in data.items()}
    if isinstance(data, list | tuple):
        return [renamed(item, ports, vlans, key) for item in data]
    return (vlans if key in VLAN_KEYS else ports).get(data, data)


def _with_a_port_to_watch(steps: Steps) -> Steps:
    """A requirement often names only the way in, and a small model then sets up no other port."""
    match steps:
        case [{"configure": [{"access": str(port)} as only, *others]} as first, *later]:
            if names_under(steps, ["access", "trunk"]) == [port]:
                return [first | {"configure": [only, only | {"access": "peer"}, *others]}, *later]
    return steps


def _bindings(used: Sequence[str], wanted: Sequence[str | int]) -> Iterator[dict[str, str | int]]:
    missing = [one for one in wanted if str(one) not in used]
    free = [name for name in used if name not in wanted and not name.isdigit()]
    return (dict(zip(chosen, missing, strict=True)) for chosen in permutations(free, len(missing)))


def _numbers(assignment: Assignment) -> list[int]:
    values = [term.partition("=") for goal in assignment.goals for term in sorted(goal.terms)]
    numbers = [int(value) for kind, _, value in values if kind in ("vlan", "native")]
    numbers += [n for kind, _, value in values if kind == "trunk" for n in parse_vlans(value)]
    return [number for number in dict.fromkeys(numbers) if number in VLAN_IDS]
