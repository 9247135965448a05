"""The workflow from a requirement to its outlines: read, analyse, plan."""

from collections.abc import Iterator, Sequence

from agents.authoring import roles
from agents.authoring.assignments import Assignment, from_goals, from_reading, name_for
from agents.authoring.context import facts_near
from agents.authoring.desk import Desk
from agents.authoring.goals.goal import Goal
from agents.authoring.goals.terms import CAUSES
from agents.authoring.precedents import contradiction, showing, stock
from agents.authoring.reading.requirement import Reading, read_requirement
from agents.authoring.roles import Analysis, Plan, Planned, Review
from agents.authoring.rounds import PERSON, POSTPONED, Authored, reviewed, sent_back
from agents.model import one_line
from agents.workflow import NO_REPLY, Hands, Stage, Workflow
from testbed.errors import InputError

PLANNED, REPORTED = "planned", "reported"


class Study(Authored):
    stage: str = "read"
    text: str
    has_two_views: bool = False
    reading: Reading = Reading(feature="vlan", goals=())
    goals: tuple[Goal, ...] = ()
    """What the requirement itself demands."""
    ideas: tuple[str, ...] = ()
    """The analyst's other behaviours, rules and boundaries, for the planner."""
    assignments: tuple[Assignment, ...] = ()


def _read(study: Study, hands: Hands[Desk]) -> Reading | InputError:
    try:
        return hands.use(read_requirement, study.text)
    except InputError as objection:
        return objection


def _after_reading(study: Study, reading: Reading | InputError) -> tuple[str, Study]:
    if isinstance(reading, InputError):
        return "untestable", study.but(problem=str(reading))
    study = study.but(reading=reading, goals=reading.goals)
    if not study.is_single:
        return "in full", study
    if reading.doubt:
        return "unsure", study.but(problem=reading.doubt)
    return "single agent", study.but(assignments=(own_case(study),))


def _analyse(study: Study, hands: Hands[Desk]) -> Analysis:
    facts = hands.use(facts_near, study.text, study.reading.feature, hands.world.outlines)
    view = "risk" if study.stage == "analyse risks" else "function"
    analysis = hands.ask(roles.analyst(study.text, study.reading, view, study.feedback, facts))
    rules = [fact["says"] for fact in facts if fact["id"] in analysis.rules]
    return analysis.model_copy(update={"rules": rules})


def _after_analysis(study: Study, analysis: Analysis) -> tuple[str, Study]:
    behaviours = [one.goal for one in analysis.behaviours]
    if study.reading.doubt:
        return "unsure", study.but(goals=tuple(behaviours), problem=study.reading.doubt)
    goals = []
    for demand in study.reading.goals:
        agreeing = [one for one in behaviours if _agrees(one, demand)]
        if not agreeing:
            outcome = " or ".join(demand.then)
            return sent_back(study, f"the requirement asks for a behaviour with {outcome}")
        goals.append(demand if study.reading.probes else _refined(demand, agreeing[0]))
    ideas = [*analysis.rules, *map(one_line, analysis.boundaries)]
    return "agrees" + ", two views" * study.has_two_views, study.but(
        goals=tuple(goals), ideas=tuple(ideas)
    )


def _agrees(behaviour: Goal, demand: Goal) -> bool:
    """One outcome may be a finer word for the other."""
    alike = [{"arrives", *finer} for finer in _FINER] + [{"stopped", "blocks"}]
    outcomes = {*behaviour.then, *demand.then}
    return len(outcomes) == len(demand.then) or any(outcomes <= some for some in alike)


_FINER = (["arrives_tagged"], ["arrives_untagged"], ["flooded"], ["only_to_host"], ["forwards"])


def _refined(demand: Goal, behaviour: Goal) -> Goal:
    """Take each further condition that has a precedent, but no cause that the words do not give:
    that is how a contradiction would turn into another test."""
    for (term,) in behaviour.given:
        if (term not in CAUSES or term in demand.terms) and showing(demand.also(term), stock()):
            demand = demand.also(term)
    return demand


def _after_risks(study: Study, analysis: Analysis) -> tuple[str, Study]:
    risks = [one.goal for one in analysis.behaviours]
    conflicts = {
        risk: f"conflict between the views. Function: {goal} Risk: {risk}"
        for risk in risks
        for goal in study.goals
        if all(risk.terms & {*group} for group in goal.without_values().given)
        if risk.terms & CAUSES <= goal.terms and not _agrees(risk, goal)
    }
    ideas = (*study.ideas, *(str(risk) for risk in risks if risk not in conflicts))
    merged = study.but(ideas=ideas, notes=tuple(conflicts.values()))
    return "in conflict" if conflicts else "merged", merged


def _review_analysis(study: Study, hands: Hands[Desk]) -> Review:
    return hands.ask(roles.reviewer("analysis", [study.text], [str(one) for one in study.goals]))


def _plan(study: Study, hands: Hands[Desk]) -> Plan:
    feature = study.reading.feature
    return hands.ask(roles.planner(study.text, feature, study.goals, study.ideas, study.feedback))


def _after_plan(study: Study, plan: Plan) -> tuple[str, Study]:
    """The requirement's own case is planned whatever the planner says."""
    denied = {one.goal: fact for one in plan.outlines if (fact := contradiction(one.goal))}
    notes = [f"left out of the plan: {goal} In fact: {fact}" for goal, fact in denied.items()]
    further = _further_cases(study, [one for one in plan.outlines if one.goal not in denied])
    planned = study.but(
        assignments=(own_case(study), *further), notes=tuple(dict.fromkeys([*study.notes, *notes]))
    )
    return "some denied" if denied else "sound", planned


def own_case(study: Study) -> Assignment:
    return from_reading(study.text, study.reading, study.goals)


def _further_cases(study: Study, outlines: Sequence[Planned]) -> Iterator[Assignment]:
    reading = study.reading.but(named_ports=())
    for number, (goal, one) in enumerate({one.goal: one for one in outlines}.items(), 1):
        case = from_goals(
            f"{name_for(study.text)}_{one.kind}_{number}", study.text, reading, (goal,)
        )
        yield case.but(priority=max(one.priority, 2), is_further=True)


def _review_plan(study: Study, hands: Hands[Desk]) -> Review:
    outlines = [str(goal) for one in study.assignments for goal in one.goals]
    return hands.ask(roles.reviewer("plan", [study.text], outlines))


def _ends(passed: str, back: str) -> dict[str, str]:
    return {"passed": passed, "sent back": back, "third round": PERSON, NO_REPLY: POSTPONED}


STUDY = Workflow[Study, Desk](
    {
        "read": Stage(
            _read,
            _after_reading,
            {
                "in full": "analyse",
                "single agent": PLANNED,
                "unsure": PERSON,
                "untestable": REPORTED,
            },
        ),
        "analyse": Stage(
            _analyse,
            _after_analysis,
            {
                "agrees": "review analysis",
                "agrees, two views": "analyse risks",
                "sent back": "analyse",
                "third round": PERSON,
                "unsure": PERSON,
                NO_REPLY: POSTPONED,
            },
        ),
        "analyse risks": Stage(
            _analyse,
            _after_risks,
            {"merged": "review analysis", "in conflict": "review analysis", NO_REPLY: POSTPONED},
        ),
        "review analysis": Stage(_review_analysis, reviewed, _ends("plan", "analyse")),
        "plan": Stage(
            _plan,
            _after_plan,
            {"sound": "review plan", "some denied": "review plan", NO_REPLY: POSTPONED},
        ),
        "review plan": Stage(_review_plan, reviewed, _ends(PLANNED, "plan")),
    },
    roles=("analyst", "planner", "reviewer"),
    tools=(read_requirement, facts_near),
)
