"""What each role is asked, and the shape of its reply."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from agents.authoring.assignments import Assignment
from agents.authoring.casting import unnamed
from agents.authoring.context import Example, task_of
from agents.authoring.drafts import Draft, Steps, draft_for
from agents.authoring.goals.goal import Goal
from agents.authoring.goals.terms import CONDITIONS, OUTCOMES, says
from agents.authoring.reading.requirement import Reading
from agents.model import Call, Reply

ROLES = ("analyst", "planner", "writer", "repairer", "reviewer", "auditor")
PASS_MARK = 80
Facts = Sequence[Mapping[str, str]]
Recommendation = Literal["rework", "review", "ship"]


class Behaviour(Reply):
    given: list[str]
    then: str

    @property
    def goal(self) -> Goal:
        return Goal(given=tuple((term,) for term in dict.fromkeys(self.given)), then=(self.then,))


class Analysis(Reply):
    behaviours: Sequence[Behaviour]
    rules: Annotated[list[str], Field(max_length=3)]
    boundaries: Annotated[list[str], Field(max_length=3)]


class Planned(Behaviour):
    kind: Literal["positive", "negative", "boundary"]
    priority: Literal[1, 2, 3]


class Plan(Reply):
    outlines: Sequence[Planned]


class Review(Reply):
    faithful: int
    complete: int
    testable: int
    feedback: str

    @property
    def score(self) -> int:
        """The weakest dimension's. A mark off the scale is no mark."""
        marks = self.faithful, self.complete, self.testable
        return min(marks) if all(0 <= mark <= 100 for mark in marks) else 0


class Advice(Reply):
    recommendation: Recommendation
    reason: str


def analyst(text: str, reading: Reading, view: str, feedback: str, facts: Facts) -> Call[Analysis]:
    cued = dict.fromkeys(term for goal in reading.goals for group in goal.given for term in group)
    hints = [f"{term} ({says(term)})" for term in cued if term in CONDITIONS[reading.feature]]
    task = {"requirement": text, "risk": view == "risk", "feedback": feedback}
    context = {"facts": facts, "hints": hints}
    shape = _narrowed(Analysis, "behaviours", Behaviour, reading.feature)
    return Call("analyst", shape, task, context, 500, _vocabulary(reading.feature))


def planner(
    text: str, feature: str, goals: Sequence[Goal], ideas: Sequence[str], feedback: str
) -> Call[Plan]:
    behaviours = [goal.without_values().as_text() for goal in goals]
    task = {"requirement": text, "behaviours": behaviours, "feedback": feedback}
    shape = _narrowed(Plan, "outlines", Planned, feature)
    return Call("planner", shape, task, {"ideas": ideas}, 500, _vocabulary(feature))


def writer(
    assignment: Assignment, previous: Steps, feedback: str, examples: Sequence[Example]
) -> Call[Draft]:
    task = _to_write(assignment, feedback) | {"previous": list(previous)}
    return Call("writer", draft_for(assignment), task, {"examples": examples}, 800)


def repairer(assignment: Assignment, steps: Steps, problem: str, refusal: str) -> Call[Draft]:
    task = {"task": task_of(assignment), "steps": list(steps), "problem": problem}
    return Call(
        "repairer",
        draft_for(assignment.but(probes=())),
        task | {"refusal": refusal},
        max_tokens=800,
    )


def reviewer(stage: str, given: Sequence[str], made: Sequence[str]) -> Call[Review]:
    task = {"stage": stage, "given": list(given), "made": list(made)}
    return Call("reviewer", Review, task, max_tokens=200)


def auditor(figures: Sequence[str], survivors: Sequence[str]) -> Call[Advice]:
    return Call("auditor", Advice, {"figures": list(figures)}, {"survivors": survivors}, 200)


def _to_write(assignment: Assignment, feedback: str) -> dict[str, Any]:
    requirement, task = "", task_of(assignment)
    if not assignment.brief:
        texts = assignment.requirement, feedback, *task
        requirement, feedback, *task = (unnamed(assignment, text) for text in texts)
    words = {"requirement": requirement, "task": task, "feedback": feedback}
    return {"feature": assignment.feature, "only_set_up": bool(assignment.probes), **words}


def _vocabulary(feature: str) -> dict[str, list[str]]:
    return {"conditions": list(CONDITIONS[feature]), "outcomes": list(OUTCOMES[feature])}


@cache
def _narrowed(shape: type[Any], key: str, item: type[Behaviour], feature: str) -> Any:
    """Return a shape whose behaviours can use only one feature's terms."""
    literal: Any = Literal
    given = Annotated[list[literal[*CONDITIONS[feature]]], Field(max_length=6)]
    one: Any = create_model(
        item.__name__, __base__=item, given=given, then=literal[*OUTCOMES[feature]]
    )
    fields: dict[str, Any] = {key: Annotated[list[one], Field(max_length=4)]}
    return create_model(shape.__name__, __base__=shape, **fields)
