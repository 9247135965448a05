"""The programs that stand between a model's steps and a test. Each rejects with a `ValueError`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from agents.authoring.assignments import Assignment
from agents.authoring.casting import cast
from agents.authoring.drafts import Steps, as_draft, scenario_from
from agents.authoring.goals.goal import Goal
from agents.authoring.goals.moments import Moment, moments
from agents.authoring.goals.terms import ANY_OUTCOME, CAUSES, says
from agents.authoring.precedents import Precedent, stock
from agents.authoring.trials import faults_for, kills, on_mock
from hil.prediction import predict
from hil.scenario import Author, Scenario
from hil.steps import Send, Settle, Step
from testbed.documents import Mistake
from testbed.errors import BenchError, InputError, Lacking
from testbed.mock.faults import FAULTS

LONGEST_AGEING = 60
LARGEST_PAYLOAD = 1500


def is_valid(assignment: Assignment, steps: Steps, author: Author) -> Scenario:
    """The oracle can play every step, and none of them could upset a lab."""
    scenario = scenario_from(assignment, steps := cast(assignment, steps), author)
    own = as_draft(scenario)
    if more := [p for p in assignment.probes if {k: v for k, v in p.items() if v} not in own]:
        scenario = scenario_from(assignment, [*steps, *more], author)
    try:
        prediction, shown = predict(scenario), moments(scenario)
    except Mistake as mistake:
        step = f"step {int(mistake.place[1]) + 1}: " if mistake.place[1:] else ""
        raise ValueError(f"{step}{mistake}") from None
    if unasked := sorted({*prediction.exact_vlans} - {*assignment.vlan_ids}):
        raise ValueError(f"VLAN {unasked[0]} is not asked for; use a name, such as blue")
    asked = {term for goal in assignment.goals for term in goal.terms}
    if risky := sorted({t for m in shown for t in m.terms if _is_risky(t)} - asked):
        raise ValueError(f"it is not asked for that {says(risky[0])}")
    return scenario


def reaches_goals(assignment: Assignment, scenario: Scenario) -> Scenario:
    """Return the scenario with its claims, which the oracle has confirmed, written in."""
    shown, steps, claims = moments(scenario), list(scenario.steps), []
    for goal in assignment.goals:
        if (moment := goal.first_in(shown)) is None:
            raise ValueError(_shortfall(goal, shown))
        steps[moment.step] = _claiming(steps[moment.step], moment)
        claims.append(str(goal.as_at(moment)))
    if not assignment.claim:
        steps[0] = steps[0].model_copy(update={"note": f"Requirement: {assignment.requirement}"})
    claim = assignment.claim or " ".join(dict.fromkeys(claims))
    return scenario.model_copy(update={"steps": tuple(steps), "claim": claim})


def passes_twice(scenario: Scenario) -> None:
    try:
        first, second = on_mock(scenario), on_mock(scenario)
    except (BenchError, InputError, Lacking) as problem:
        raise ValueError(f"it does not run on the mock: {problem}") from None
    if first.failure:
        raise ValueError(f"it fails on a healthy mock: {first.failure}")
    if first != second:
        raise ValueError("two runs on the mock differ")


def kills_a_fault(assignment: Assignment, scenario: Scenario) -> str:
    """Return a fault of the feature that it catches by a step which shows a goal."""
    shown = moments(scenario)
    ends = sorted({m.step for goal in assignment.goals for m in filter(goal.is_shown_at, shown)})
    for fault in faults_for(scenario):
        if kills(scenario, fault) and any(_catches(scenario, end, fault) for end in ends):
            return fault
    raise ValueError(f"no step that shows the goal catches any seeded {scenario.feature} fault")


def duplicate_of(scenario: Scenario, others: Iterable[Precedent]) -> str | None:
    """Return the id of a scenario that makes the same checks, under whatever names."""
    mine = {moment.terms for moment in moments(scenario)}
    for other in others:
        if other.scenario.id != scenario.id and {m.terms for m in other.moments} == mine:
            return other.scenario.id
    return None


def weakens_nothing(before: Scenario, after: Scenario) -> None:
    """A repair keeps each check, by its kind, its causes and its outcome, and each kill."""
    if dropped := _checks(before) - _checks(after):
        kind, terms = next(iter(dropped))
        raise ValueError(f"it drops a check: `{kind}`, where {' and '.join(map(says, terms))}")
    if after.claim != before.claim:
        raise ValueError(f"it changes the claim to: {after.claim}")
    for fault in FAULTS:
        if kills(before, fault) and not kills(after, fault):
            raise ValueError(f"it no longer catches the fault {fault}")


def _is_risky(term: str) -> bool:
    """A frame to another address could stall a port, as a pause does, or reach its firmware."""
    kind, _, value = term.partition("=")
    if kind == "mac":
        is_local = int(value[:2], 16) & 2
        return not is_local and not any(term in m.terms for one in stock() for m in one.moments)
    limits = {"size": LARGEST_PAYLOAD, "ageing": LONGEST_AGEING}
    return kind in limits and int(value) > limits[kind]


def _shortfall(goal: Goal, shown: Sequence[Moment]) -> str:
    def gaps(moment: Moment) -> list[str]:
        unmet = [group for group in goal.given if moment.terms.isdisjoint(group)]
        unasked = sorted(moment.terms & CAUSES - {*goal.terms, *goal.allows})
        needs = [" or ".join(map(says, group)) for group in unmet]
        return needs + [f"it is not so that {says(cause)}" for cause in unasked]

    def distance(moment: Moment) -> int:
        return len(gaps(moment)) + moment.terms.isdisjoint(goal.then)

    if not shown:
        return "nothing is checked"
    nearest = min(shown, key=distance)
    if missing := gaps(nearest):
        return f"no step shows the goal; step {nearest.step + 1} needs: {'; '.join(missing)}"
    outcome = " and ".join(says(term) for term in sorted(nearest.terms & ANY_OUTCOME.keys()))
    wanted = " or ".join(map(says, goal.then))
    return (
        f"by the standard, in step {nearest.step + 1} {outcome or 'nothing is sure'}, not: {wanted}"
    )


def _claiming(step: Step, moment: Moment) -> Step:
    if isinstance(step, Send) and moment.port:
        key = "spares" if "stopped" in moment.terms else "reaches"
        if moment.terms & {"stopped", "arrives"}:
            return step.model_copy(update={key: tuple(sorted({*getattr(step, key), moment.port}))})
    if isinstance(step, Settle) and moment.port:
        for role in {"root_port", "designated_port"} & moment.terms:
            roles = step.roles | {moment.port: role.removesuffix("_port")}
            return step.model_copy(update={"roles": roles})
    return step


def _catches(scenario: Scenario, step: int, fault: str) -> bool:
    """Whether the scenario passes up to a step, and fails with it."""

    def kills_by(end: int) -> bool:
        with suppress(Mistake):  # With no check yet, it is no scenario.
            return kills(scenario.model_copy(update={"steps": scenario.steps[:end]}), fault)
        return False

    return kills_by(step + 1) and not kills_by(step)


def _checks(scenario: Scenario) -> Counter[tuple[str, tuple[str, ...]]]:
    def each() -> Iterator[tuple[int, str, tuple[str, ...]]]:
        for step, _, terms in moments(scenario):
            kind = next(iter(type(scenario.steps[step]).model_fields))
            yield step, kind, tuple(sorted(terms & {*CAUSES, *ANY_OUTCOME} - {"flooded"}))

    return Counter((kind, terms) for _, kind, terms in dict.fromkeys(each()))
