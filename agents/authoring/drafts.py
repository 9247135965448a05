"""From a writer's draft to a scenario, and back."""

from functools import cache
from typing import Any, Literal

from pydantic import ValidationError

from agents.authoring.assignments import Assignment
from agents.model import Reply, one_line
from agents.model.strict import strict_schema
from hil.scenario import Author, Scenario
from hil.scenario.fields import Spec, Text
from hil.scenario.model import Omission
from hil.scenario.prediction import MissingTrait, predict
from hil.scenario.step import AnyStep
from testbed.documents import FieldError, first_problem
from testbed.features import features
from testbed.lab import Lab

DraftData = dict[str, Any]
Answer = Literal["scenario", "cannot be expressed", "unclear", "not a requirement", "contradiction"]


class SwitchPorts(Spec):
    name: str
    ports: tuple[str, ...]


class Assumption(Spec):
    trait: str
    value: bool


class Draft(Spec):
    """The writer's part of a scenario. A strict schema has no mappings, so they are lists here."""

    feature: str
    claim: Text
    ports: tuple[str, ...] = ()
    named_ports: tuple[str, ...] = ()
    switches: tuple[SwitchPorts, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    vlans: tuple[str, ...] = ()
    assumes: tuple[Assumption, ...] = ()
    steps: tuple[AnyStep, ...]
    left_out: tuple[Omission, ...] = ()


class WriterReply(Reply):
    """The server is given a draft's whole schema, but a wrong draft is for the gates to explain."""

    reason: str | None = None
    answer: Answer
    scenario: DraftData | None = None

    @classmethod
    def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
        return _reply_schema()


@cache
def _reply_schema() -> dict[str, Any]:
    class WholeReply(Reply):
        reason: str
        answer: Answer
        scenario: Draft | None

    schema = WholeReply.model_json_schema()
    for kind in schema["$defs"].values():
        kind["properties"] = {k: v for k, v in kind["properties"].items() if "short_claim" not in v}
    schema["$defs"]["Draft"]["properties"]["feature"]["enum"] = list(features())
    return strict_schema(schema)


def scenario_from(assignment: Assignment, data: DraftData, author: Author, lab: Lab) -> Scenario:
    """Raise a `FieldError` for an invalid draft. The lab's traits fill in those that it needs."""
    try:
        draft = Draft.model_validate(data)
        requirement = {
            "id": assignment.requirement_id and one_line(assignment.requirement_id),
            "text": one_line(assignment.text, most=None),
            "source": assignment.source and one_line(assignment.source),
            "left_out": draft.left_out,
        }
        assumes = {one.trait: one.value for one in draft.assumes}
        scenario = Scenario.model_validate(
            {
                **{key: value for key, value in draft if key != "left_out"},
                "version": 2,
                "id": assignment.id,
                "author": author,
                "requirement": requirement,
                "switches": {switch.name: switch.ports for switch in draft.switches},
                "covers": assignment.given.get("covers", ()),
                "assumes": assumes | assignment.given.get("assumes", {}),
            }
        )
    except ValidationError as error:
        raise first_problem(error) from None
    return _with_traits(scenario, lab)


def as_draft(scenario: Scenario) -> DraftData:
    """Return a scenario as a writer would give it."""
    data = scenario.model_dump(mode="json", exclude_defaults=True)
    data["switches"] = [{"name": k, "ports": v} for k, v in data.get("switches", {}).items()]
    data["assumes"] = [{"trait": k, "value": v} for k, v in scenario.assumes.items()]
    data["left_out"] = data.get("requirement", {}).get("left_out")
    return {key: data[key] for key in Draft.model_fields if data.get(key)}


def explained(mistake: FieldError) -> str:
    """Return a mistake with its place in the draft, counted from 1 as a claim's cause is."""
    place = "/".join(str(part + 1 if isinstance(part, int) else part) for part in mistake.place)
    return one_line(f"{place}: {mistake}" if place else str(mistake), 1000)


def _with_traits(scenario: Scenario, lab: Lab) -> Scenario:
    traits = lab.under_test[1].profile().traits
    while True:
        try:
            predict(scenario)
        except MissingTrait as missing:
            if missing.trait not in traits:
                raise
            assumes = scenario.assumes | {missing.trait: traits[missing.trait].value}
            scenario = scenario.model_copy(update={"assumes": assumes})
        except FieldError:
            return scenario  # For the gates to refuse, in their order.
        else:
            return scenario
