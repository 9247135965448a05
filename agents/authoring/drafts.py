"""From a writer's steps to a scenario. Only the steps are the model's."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter, ValidationError

from agents.authoring.assignments import Assignment
from agents.model import Reply, one_line
from hil.scenario import Author, Scenario
from hil.steps import Headers, Step

Steps = Sequence[dict[str, Any]]
MOST_STEPS = 200
STEPS_A_GOAL = 12
_NOT_THE_MODELS = ("note", "reaches", "spares", "roles")
VLAN_KEYS = ("vlan", "vlans", "native", "delete_vlan", "tags")


class Draft(Reply):
    """The server is given the steps' real schema, but a wrong step is for the gates to explain."""

    steps: list[dict[str, Any]]


def draft_for(assignment: Assignment) -> type[Draft]:
    class Steered(Draft):
        @classmethod
        def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
            return _schema(assignment)

    return Steered


def _schema(assignment: Assignment) -> dict[str, Any]:
    steps = _lean(TypeAdapter(list[Step]).json_schema())
    kinds = steps.pop("$defs")
    # Examples give a plain tag as its bare VLAN, as a scenario's file can.
    kinds["Tag"] = {"anyOf": [kinds["Tag"]["properties"]["vlan"], kinds["Tag"]]}
    if assignment.probes:  # Only the set-up is left to write: a small model would skip a port.
        ports = len(assignment.named_ports)
        modes = {"anyOf": [kinds["SetAccess"], kinds["SetTrunk"]]}
        settings = kinds["Configure"]["properties"]["configure"]
        settings |= {"items": modes, "minItems": ports, "maxItems": ports}
        steps |= {"items": kinds["Configure"], "minItems": 1, "maxItems": 1}
    elif not assignment.brief:  # Or a small model repeats its last steps until it is cut off.
        steps["maxItems"] = STEPS_A_GOAL * len(assignment.goals)
    shape = {"type": "object", "required": ["steps"], "additionalProperties": False}
    return shape | {"$defs": kinds, "properties": {"steps": steps}}


def as_draft(scenario: Scenario) -> list[dict[str, Any]]:
    """Return its steps as a writer would give them."""
    steps = scenario.model_dump(mode="json", exclude_defaults=True)["steps"]
    for step in steps:
        if "tags" in step:
            step["tags"] = [tag["vlan"] if len(tag) == 1 else tag for tag in step["tags"]]
        if {"source_port", "destination_port"} & step.get("packet", {}).keys():
            packet = {"protocol": "udp"} | step["packet"]  # Or a model leaves out "tcp" as well.
            step["packet"] = {key: packet[key] for key in Headers.model_fields if key in packet}
    return [{k: v for k, v in step.items() if k not in _NOT_THE_MODELS} for step in steps]


def scenario_from(assignment: Assignment, steps: Steps, author: Author) -> Scenario:
    """Raise a `ValueError` that says what is wrong with the steps."""
    if not 0 < len(steps) <= MOST_STEPS:
        raise ValueError(f"a test has 1 to {MOST_STEPS} steps")
    steps = [{key: value for key, value in step.items() if key != "note"} for step in steps]
    hosts = [name for name in names_under(steps, ["source"]) if name.isalpha()]
    ports = dict.fromkeys([*names_under(steps, ["access", "trunk"]), *hosts])
    named = assignment.named_ports
    names = {"ports": [port for port in ports if port not in named], "named_ports": named}
    try:
        return Scenario.model_validate(
            {
                "version": 1,
                "id": assignment.id,
                "feature": assignment.feature,
                "claim": assignment.claim or assignment.requirement,
                "author": author,
                **({} if "switches" in assignment.given else names),
                **assignment.given,
                "vlans": [name for name in names_under(steps, VLAN_KEYS) if not name.isdigit()],
                "steps": steps,
            }
        )
    except ValidationError as error:
        problem = error.errors()[0]
        first, *rest = problem["loc"] or [""]
        place = f"step {int(rest[0]) + 1}: " if first == "steps" and rest else ""
        field = f"{rest[-1]}: " if rest[1:] and not problem["msg"].startswith("Value") else ""
        raise ValueError(
            one_line(place + field + problem["msg"].removeprefix("Value error, "))
        ) from None


def names_under(steps: Steps, keys: Sequence[str]) -> list[str]:
    def under(data: Any, key: str) -> Iterator[str]:
        if isinstance(data, dict):
            yield from (name for inner, value in data.items() for name in under(value, inner))
        elif isinstance(data, list | tuple):
            yield from (name for item in data for name in under(item, key))
        elif isinstance(data, str | int) and key in keys:
            yield str(data)

    return list(dict.fromkeys(under(steps, "")))


def _lean(schema: Any) -> Any:
    """Leave out what only lengthens a schema, and the fields that are not the model's."""
    if isinstance(schema, list):
        return list(map(_lean, schema))
    if not isinstance(schema, dict):
        return schema
    needless = ("title", "description", "default", "minimum", "maximum", *_NOT_THE_MODELS)
    return {key: _lean(value) for key, value in schema.items() if key not in needless}
