"""The workflow from an assignment to an accepted case: write, gate, judge."""

from typing import Any, Literal, NamedTuple, get_args

from pydantic import model_validator

from agents.authoring import roles
from agents.authoring.drafts import DraftData, WriterReply, as_draft, explained, scenario_from
from agents.authoring.facts import facts_near
from agents.authoring.lineup import line_up
from agents.authoring.released import migrated_work
from agents.authoring.roles import Choice
from agents.authoring.rounds import PERSON, POSTPONED, ROUNDS, AuthoringJob, sent_back
from agents.authoring.workspace import Workspace
from agents.model import one_line
from agents.workflow import NO_REPLY, Record, Stage, StageContext, Workflow
from generators.gates.causes import claims_of
from generators.gates.mock_runs import word_overlap
from generators.gates.requirement_words import squeezed
from generators.gates.run import GateReport, run_gates
from hil.scenario import Author, Scenario
from hil.scenario.prediction import DeniedClaim
from hil.scenario.step import Claim
from hil.scenario.story import tell_steps
from testbed.documents import FieldError

ACCEPTED, COVERED, CONTRADICTION = "accepted", "covered", "contradiction"
INEXPRESSIBLE, UNCLEAR, NO_REQUIREMENT = "cannot be expressed", "unclear", "not a requirement"
EXAMPLES = 2


class Stance(Record):
    """What a claim says of the requirement's words, its names and numbers aside."""

    quote: str
    says: dict[str, Any]

    def is_kept_in(self, scenario: Scenario) -> bool:
        stances = (stance_of(claim) for _, _, claim in claims_of(scenario))
        return any(
            one.says == self.says and (one.quote in self.quote or self.quote in one.quote)
            for one in stances
        )


class Work(AuthoringJob):
    stage: str = "write"
    is_to_be_run: bool = False
    behaviours: tuple[str, ...] = ()
    """The analyst's reading."""
    draft: DraftData = {}
    """As last written."""
    denied: tuple[Stance, ...] = ()
    """The claims that the oracle has denied so far."""
    denial: str = ""
    """Why the oracle denied the last draft, if it did."""
    scenario: Scenario | None = None
    """The last that passed the gates."""
    kills: tuple[str, ...] = ()
    refusal: str = ""
    stalls: int = 0
    """Rounds of repair in a row without progress."""
    repairs: tuple[str, ...] = ()
    """Each round's diff."""

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, data: Any) -> Any:
        return migrated_work(data)


class Gated(NamedTuple):
    scenario: Scenario
    report: GateReport


class Denied(NamedTuple):
    stances: tuple[Stance, ...]
    reason: str


def stance_of(claim: Claim[Any]) -> Stance:
    says: dict[str, Any] = {"kind": type(claim).__name__}
    for key, field in type(claim).model_fields.items():
        value, hints = getattr(claim, key), (field.annotation, *get_args(field.annotation))
        if key in Claim.model_fields:
            continue
        if isinstance(value, tuple):
            says[key] = len(value)
        elif isinstance(value, bool) or any(value in get_args(hint) for hint in hints if value):
            says[key] = value
        elif isinstance(value, str):
            says[key] = "named"
    return Stance(quote=squeezed(claim.quote or ""), says=says)


def linked(scenario: Scenario, link: Literal["judged", "approved"]) -> Scenario:
    """Return the scenario with a record of who has checked that it tests its requirement."""
    if scenario.requirement is None:
        return scenario
    requirement = scenario.requirement.model_copy(update={"link": link})
    return scenario.model_copy(update={"requirement": requirement})


def _write(work: Work, hands: StageContext[Workspace]) -> WriterReply:
    workspace, text = hands.world, work.assignment.text
    if released := workspace.released_for(work.assignment):
        draft = released.draft_for(work.assignment, work.round)
        return WriterReply(answer="scenario", scenario=draft)
    approved = sorted(workspace.approved, key=lambda one: -word_overlap(text, one.claim))
    context: dict[str, list[Any]] = {
        "facts": hands.use(facts_near, text, workspace.outlines),
        "examples": [as_draft(one) for one in approved if one.id != work.id][:EXAMPLES],
    }
    attempt = {"behaviours": list(work.behaviours), "round": work.round, "previous": work.draft}
    return hands.ask(roles.writer(work.assignment, workspace.lab, attempt, work.feedback, context))


def _after_writing(work: Work, reply: WriterReply) -> tuple[str, Work]:
    reason = one_line(reply.reason or "", 1000) or "no reason was given"
    if reply.answer == "scenario":
        if work.denial and reply.scenario == work.draft:
            return _as_contradiction(work, "it wrote the same draft again")
        return "drafted", work.but(draft=reply.scenario or {})
    if reply.answer != CONTRADICTION:
        return reply.answer, work.but(problem=f"{reply.answer}: {reason}")
    if work.denial:
        return _as_contradiction(work, reason)
    return sent_back(
        work,
        "only the oracle can find a contradiction. Write the scenario with claims that say just "
        "what the requirement says",
    )


def _as_contradiction(work: Work, reason: str) -> tuple[str, Work]:
    problem = f"possible contradiction. The oracle: {work.denial}. The writer: {reason}"
    return CONTRADICTION, work.but(problem=problem)


def _gate(work: Work, hands: StageContext[Workspace]) -> Gated | Denied | FieldError:
    workspace = hands.world
    author = Author(model=workspace.models["writer"])
    try:
        scenario = scenario_from(work.assignment, work.draft, author, workspace.lab)
    except FieldError as mistake:
        return mistake
    try:
        needs_claims = workspace.released_for(work.assignment) is None
        if needs_claims and not any(claims_of(scenario)):
            raise FieldError("no step has `claims`, so nothing shows the requirement", "steps")
        return Gated(scenario, hands.use(run_gates, scenario, workspace.lab, needs_claims))
    except DeniedClaim as denial:
        return _denied(scenario, denial)
    except FieldError as mistake:
        return mistake


def _denied(scenario: Scenario, denial: DeniedClaim) -> Denied:
    at = int(denial.place[1])
    claims = [claim for *place, claim in claims_of(scenario) if place == [at, denial.place[-1]]]
    reason = explained(denial)
    try:
        steps = [step.without_claims() for step in scenario.steps]
        told = tell_steps(scenario.model_copy(update={"steps": tuple(steps)}))[at]
        reason += f" (at this step, {'; '.join(text for _, text in told)})"
    except FieldError:
        pass  # A later step is wrong too, and has its own turn.
    return Denied(tuple(map(stance_of, claims)), reason)


def _after_gates(work: Work, outcome: Gated | Denied | FieldError) -> tuple[str, Work]:
    if isinstance(outcome, FieldError):
        return sent_back(work.but(denial=""), explained(outcome))
    if isinstance(outcome, Denied):
        work = work.but(denied=(*work.denied, *outcome.stances), denial=outcome.reason)
        if work.round >= ROUNDS:
            return _as_contradiction(work, "no draft of it was confirmed")
        return sent_back(work, f"the oracle denies a claim. {outcome.reason}")
    scenario, report = outcome
    work = work.but(scenario=scenario, kills=report.kills, notes=report.notes, denial="")
    if not work.is_single:
        return "passed", work
    if not all(stance.is_kept_in(scenario) for stance in work.denied):
        problem = "the writer gave up a claim that the oracle denied, and no reviewer has judged it"
        return "claim changed", work.but(problem=f"possible contradiction: {problem}")
    return "single agent", work


def _judge(work: Work, hands: StageContext[Workspace]) -> tuple[bool, Choice]:
    """The reviewer must find the test twice, under two letters, so that guessing seldom passes."""
    assert work.scenario
    key = work.assignment.task | {"draft": work.draft}
    lineup = hands.use(line_up, work.scenario, key)
    if (choice := hands.ask(roles.reviewer(key, lineup.tests))).test == lineup.real:
        lineup = line_up(work.scenario, key := key | {"again": True}, taken=lineup.real)
        choice = hands.ask(roles.reviewer(key, lineup.tests))
    return choice.test == lineup.real, choice


def _after_judging(work: Work, outcome: tuple[bool, Choice]) -> tuple[str, Work]:
    assert work.scenario
    is_picked, choice = outcome
    if is_picked:
        return "picked", work.but(scenario=linked(work.scenario, "judged"))
    picked = "no test" if choice.test == "none" else "a decoy"
    reason = f"a reviewer saw its Given/When/Then among decoys, and picked {picked}"
    return sent_back(work, f"{reason}: {one_line(choice.reason, 1000)}")


def _publish(work: Work, hands: StageContext[Workspace]) -> str | None:
    assert work.scenario
    if not (other := hands.world.duplicate_of(work.scenario)):
        hands.world.write(work.scenario)
    return other


def _after_publishing(work: Work, other: str | None) -> tuple[str, Work]:
    if other:
        return "duplicate", work.but(scenario=None, problem=f"{other} makes the same checks")
    return "to be run" if work.is_to_be_run else "written", work.but(problem="")


_BACK = {"sent back": "write", "last round": PERSON, CONTRADICTION: CONTRADICTION}
_DECLINED = {end: end for end in (INEXPRESSIBLE, UNCLEAR, NO_REQUIREMENT)}

WRITING = Workflow[Work, Workspace](
    {
        "write": Stage(
            _write, _after_writing, {"drafted": "gates", NO_REPLY: POSTPONED, **_DECLINED, **_BACK}
        ),
        "gates": Stage(
            _gate,
            _after_gates,
            {"passed": "judge", "single agent": "publish", "claim changed": CONTRADICTION, **_BACK},
        ),
        "judge": Stage(
            _judge,
            _after_judging,
            {"picked": "publish", "sent back": "write", "last round": PERSON, NO_REPLY: POSTPONED},
        ),
        "publish": Stage(
            _publish,
            _after_publishing,
            {"written": ACCEPTED, "to be run": "run", "duplicate": COVERED},
        ),
    },
    roles=("writer", "reviewer"),
    tools=(run_gates, line_up),
)
