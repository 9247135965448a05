"""The workflow around a requirement's own case: analyse it before, and plan further cases after.

Both roles work in plain sentences. They advise the writer, and can stop nothing.
"""

from typing import Any

from pydantic import model_validator

from agents.authoring import roles
from agents.authoring.assignments import Assignment
from agents.authoring.facts import facts_near
from agents.authoring.released import migrated_study
from agents.authoring.roles import Analysis, Plan
from agents.authoring.rounds import AuthoringJob
from agents.authoring.workspace import Workspace
from agents.model import one_line
from agents.workflow import NO_REPLY, Stage, StageContext, Workflow
from hil.scenario.story import tell_steps, with_keywords

ANALYSED, PLANNED = "analysed", "planned"
MOST_SENTENCES = 12
MOST_FURTHER = 4


class Study(AuthoringJob):
    stage: str = "analyse"
    has_two_views: bool = False
    behaviours: tuple[str, ...] = ()
    """What the requirement itself demands."""
    ideas: tuple[str, ...] = ()
    """Its boundaries and risks, for the planner."""
    further: tuple[Assignment, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, data: Any) -> Any:
        return migrated_study(data)


def _analyse(study: Study, hands: StageContext[Workspace]) -> Analysis:
    facts = hands.use(facts_near, study.assignment.text, hands.world.outlines)
    risk = study.stage == "analyse risks"
    return hands.ask(roles.analyst(study.assignment, risk, study.feedback, facts))


def _after_analysis(study: Study, analysis: Analysis) -> tuple[str, Study]:
    behaviours, ideas = _sentences(analysis.behaviours), _sentences(analysis.boundaries)
    branch = "two views" if study.has_two_views else "one view"
    return branch, study.but(behaviours=behaviours, ideas=ideas, feedback="")


def _after_risks(study: Study, analysis: Analysis) -> tuple[str, Study]:
    risks = _sentences([*analysis.behaviours, *analysis.boundaries])
    return "merged", study.but(ideas=(*study.ideas, *risks))


def _plan(study: Study, hands: StageContext[Workspace]) -> Plan:
    own = hands.world.written.get(study.id)
    shown = [" ".join(line) for line in with_keywords(tell_steps(own))] if own else []
    return hands.ask(roles.planner(study.assignment, study.ideas, shown))


def _after_plan(study: Study, plan: Plan) -> tuple[str, Study]:
    parent = study.assignment
    further = [
        Assignment(
            id=f"{study.id}_{case.kind}_{number}",
            text=one_line(case.sentence, 1000),
            source=f"planned from {parent.requirement_id or parent.source or study.id}",
            parent=parent.text,
            priority=case.priority,
        )
        for number, case in enumerate(plan.cases[:MOST_FURTHER], 1)
        if one_line(case.sentence)
    ]
    return "planned", study.but(further=tuple(further))


def _sentences(texts: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, (one_line(text, 1000) for text in texts[:MOST_SENTENCES])))


STUDY = Workflow[Study, Workspace](
    {
        "analyse": Stage(
            _analyse,
            _after_analysis,
            {"one view": ANALYSED, "two views": "analyse risks", NO_REPLY: ANALYSED},
        ),
        "analyse risks": Stage(_analyse, _after_risks, {"merged": ANALYSED, NO_REPLY: ANALYSED}),
        "plan": Stage(_plan, _after_plan, {"planned": PLANNED, NO_REPLY: PLANNED}),
    },
    roles=("analyst", "planner"),
    tools=(facts_near,),
)
