"""What each role is asked, and the shape of its reply."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from agents.authoring.assignments import Assignment
from agents.authoring.drafts import DraftData, WriterReply
from agents.model import Call, Reply
from generators.gates.requirement_words import required_numbers
from hil.scenario.reference import step_reference
from testbed.lab import Lab
from testbed.profile import TRAITS

ROLES = ("analyst", "planner", "writer", "repairer", "reviewer", "auditor")
Recommendation = Literal["rework", "review", "ship"]
Letter = Literal["A", "B", "C", "D"]


class Analysis(Reply):
    behaviours: list[str]
    boundaries: list[str]


class FurtherCase(Reply):
    sentence: str
    kind: Literal["positive", "negative", "boundary"]
    priority: Literal[2, 3]


class Plan(Reply):
    cases: list[FurtherCase]


class Choice(Reply):
    reason: str
    test: Literal["A", "B", "C", "D", "none"]


class Advice(Reply):
    recommendation: Recommendation
    reason: str


def analyst(
    assignment: Assignment, risk: bool, comment: str, facts: Sequence[str]
) -> Call[Analysis]:
    task = assignment.task | {"risk": risk, "comment": comment}
    return Call("analyst", Analysis, task, {"facts": facts})


def planner(assignment: Assignment, ideas: Sequence[str], shown: Sequence[str]) -> Call[Plan]:
    task = assignment.task | {"ideas": list(ideas)}
    return Call("planner", Plan, task, wording={"shown": shown, "reference": _reference()})


def writer(
    assignment: Assignment,
    lab: Lab,
    attempt: Mapping[str, Any],
    feedback: str,
    context: Mapping[str, Sequence[Any]],
) -> Call[WriterReply]:
    """The gates' words are in no key, so that a recording outlives their rewording."""
    task = {**assignment.task, "outline": assignment.outline, "parent": assignment.parent}
    wording = _language(assignment, lab) | {"feedback": feedback}
    return Call("writer", WriterReply, {**task, **attempt}, context, wording=wording)


def repairer(
    assignment: Assignment, lab: Lab, draft: DraftData, problem: str, refusal: str
) -> Call[WriterReply]:
    task = assignment.task | {"draft": draft, "problem": problem, "refusal": refusal}
    return Call("repairer", WriterReply, task, wording=_language(assignment, lab))


def reviewer(key: Mapping[str, Any], tests: Mapping[Letter, Sequence[str]]) -> Call[Choice]:
    return Call("reviewer", Choice, key, wording={"tests": tests})


def auditor(figures: Sequence[str], survivors: Sequence[str]) -> Call[Advice]:
    """Only the first figure, the coverage, is in the key: the others move with each new fault."""
    key, wording = {"coverage": figures[0]}, {"figures": figures}
    return Call("auditor", Advice, key, {"survivors": survivors}, wording)


def _language(assignment: Assignment, lab: Lab) -> dict[str, Any]:
    switch = lab.under_test[1]
    return {
        "reference": _reference(),
        "ports": list(switch.ports),
        "traits": {name: trait.value for name, trait in switch.profile().traits.items()},
        "unstated": [trait for trait in TRAITS if trait not in switch.profile().traits],
        "numbers": required_numbers(assignment.text, assignment.requirement_id),
        "assumes": assignment.given.get("assumes", {}),
    }


@cache
def _reference() -> str:
    return step_reference(with_short_claims=False)
