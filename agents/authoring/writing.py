"""The workflow from an outline to an accepted case: write, gate, review."""

from typing import Any, NamedTuple

from agents.authoring import gates, roles
from agents.authoring.assignments import Assignment
from agents.authoring.context import examples_for, task_of
from agents.authoring.desk import Desk
from agents.authoring.drafts import Draft, Steps
from agents.authoring.gherkin import in_words
from agents.authoring.roles import Review
from agents.authoring.rounds import PERSON, POSTPONED, ROUNDS, Authored, reviewed, sent_back
from agents.model import one_line
from agents.workflow import NO_REPLY, Hands, Stage, Workflow
from hil.scenario import Author, Scenario

ACCEPTED, COVERED = "accepted", "covered"


class Work(Authored):
    stage: str = "look around"
    assignment: Assignment
    is_to_be_run: bool = False
    steps: tuple[dict[str, Any], ...] = ()
    """As last written."""
    scenario: Scenario | None = None
    """The last that passed the gates."""
    kill: str = ""
    refusal: str = ""
    stalls: int = 0
    """Rounds of repair in a row without progress."""
    repairs: tuple[str, ...] = ()
    """Each round's diff."""


class Gated(NamedTuple):
    scenario: Scenario
    kill: str


def through_the_gates(
    assignment: Assignment, steps: Steps, author: Author, hands: Hands[Desk]
) -> Gated:
    """Raise a `ValueError` with the first gate's reason."""
    scenario = hands.use(gates.is_valid, assignment, steps, author)
    scenario = hands.use(gates.reaches_goals, assignment, scenario)
    hands.use(gates.passes_twice, scenario)
    return Gated(scenario, hands.use(gates.kills_a_fault, assignment, scenario))


def _look_around(work: Work, hands: Hands[Desk]) -> str | None:
    """A further outline that a case in the folder already shows is not worth a model's time."""
    for name, other in list(hands.world.written.items()) if work.assignment.is_further else ():
        if name != work.id and all(goal.first_in(other.moments) for goal in work.assignment.goals):
            return name
    return None


def _after_looking(work: Work, other: str | None) -> tuple[str, Work]:
    return ("shown", work.but(problem=f"{other} shows it")) if other else ("new", work)


def _write(work: Work, hands: Hands[Desk]) -> Draft:
    examples = hands.use(examples_for, work.assignment, hands.world.examples)
    if work.round == ROUNDS:  # A model that is shown its own mistake tends to copy it.
        return hands.ask(roles.writer(work.assignment, (), work.feedback, examples[-1:]))
    previous = work.steps if work.feedback else ()
    return hands.ask(roles.writer(work.assignment, previous, work.feedback, examples[:1]))


def _gate(work: Work, hands: Hands[Desk]) -> Gated | ValueError | str:
    author = Author(model=hands.world.models["writer"])
    try:
        gated = through_the_gates(work.assignment, work.steps, author, hands)
    except ValueError as rejection:
        return rejection
    others = list(hands.world.written.values())
    return hands.use(gates.duplicate_of, gated.scenario, others) or gated


def _after_gates(work: Work, outcome: Gated | ValueError | str) -> tuple[str, Work]:
    if isinstance(outcome, ValueError):
        return sent_back(work, one_line(str(outcome), 600))
    if isinstance(outcome, str):
        return _as_duplicate(work, outcome)
    return "single agent" if work.is_single else "passed", work.but(**outcome._asdict())


def _review(work: Work, hands: Hands[Desk]) -> Review:
    assert work.scenario
    steps = [f"{keyword} {text}" for keyword, text in in_words(work.scenario)]
    return hands.ask(roles.reviewer("test", task_of(work.assignment), steps))


def _publish(work: Work, hands: Hands[Desk]) -> str | None:
    """Another thread may have written the same checks since the gates."""
    assert work.scenario
    with hands.world.lock:
        if not (other := gates.duplicate_of(work.scenario, hands.world.written.values())):
            hands.world.write(work.scenario)
    return other


def _after_publishing(work: Work, other: str | None) -> tuple[str, Work]:
    if other:
        return _as_duplicate(work, other)
    return "to be run" if work.is_to_be_run else "written", work.but(problem="")


def _as_duplicate(work: Work, other: str) -> tuple[str, Work]:
    return "duplicate", work.but(scenario=None, problem=f"{other} makes the same checks")


_BACK = {"sent back": "write", "third round": PERSON}
GATES = (gates.is_valid, gates.reaches_goals, gates.passes_twice, gates.kills_a_fault)

WRITING = Workflow[Work, Desk](
    {
        "look around": Stage(_look_around, _after_looking, {"new": "write", "shown": COVERED}),
        "write": Stage(
            _write,
            lambda work, draft: ("drafted", work.but(steps=tuple(draft.steps))),
            {"drafted": "gates", NO_REPLY: POSTPONED},
        ),
        "gates": Stage(
            _gate,
            _after_gates,
            {"passed": "review case", "single agent": "publish", "duplicate": COVERED, **_BACK},
        ),
        "review case": Stage(
            _review, reviewed, {"passed": "publish", NO_REPLY: POSTPONED, **_BACK}
        ),
        "publish": Stage(
            _publish,
            _after_publishing,
            {"written": ACCEPTED, "to be run": "run", "duplicate": COVERED},
        ),
    },
    roles=("writer", "reviewer"),
    tools=(examples_for, *GATES, gates.duplicate_of),
)
