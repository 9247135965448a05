"""The workflow on a lab: run a case, sort what goes wrong, and mend only the test's own mistakes.

A case that the switch fails never reaches the repairer, so no repair can hide a defect.
"""

from collections import Counter
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path

import yaml

from agents.authoring import roles
from agents.authoring.drafts import WriterReply, as_draft, explained, scenario_from
from agents.authoring.rounds import PERSON, POSTPONED
from agents.authoring.workspace import Workspace
from agents.authoring.writing import ACCEPTED, Work, stance_of
from agents.model import one_line
from agents.workflow import NO_BENCH, NO_REPLY, Stage, StageContext, Workflow
from generators.gates.causes import claims_of
from generators.gates.mock_runs import kills
from generators.gates.run import run_gates
from generators.hunt.shrinking import shrink
from hil.bench.probe import Failure
from hil.bench.scenario_runner import ScenarioRunner
from hil.scenario import Author, Scenario
from hil.scenario.core_steps import Sent
from hil.scenario.fields import key_of
from hil.scenario.files import save_scenario
from hil.scenario.prediction import predict
from hil.scenario.script import write_script
from hil.scenario.step import Check
from testbed.documents import FieldError
from testbed.errors import BenchError, Lacking, Unrestored
from testbed.formats.outputs import OutputFolder
from testbed.mock.faults import FAULTS

DEFECT = "defect"
STALLS = 2
MOST_REPAIRS = 5


def run_on_lab(workspace: Workspace, scenario: Scenario) -> Failure | Lacking | BenchError | None:
    try:
        return workspace.session().try_out(scenario)
    except Unrestored:
        raise
    except (Lacking, BenchError) as trouble:
        return trouble


def _run(work: Work, hands: StageContext[Workspace]) -> Failure | Lacking | BenchError | None:
    assert work.scenario
    return hands.use(run_on_lab, hands.world, work.scenario)


def _sort(work: Work, outcome: Failure | Lacking | BenchError | None) -> tuple[str, Work]:
    if outcome is None:
        return "passed", work.but(problem="")
    if not isinstance(outcome, Lacking):
        kind = "switch defect" if isinstance(outcome, Failure) else NO_BENCH
        return kind, work.but(problem=str(outcome))
    problem = f"on this lab it {outcome}"
    stalls = work.stalls + 1 if problem == work.problem else 0
    return _unless_stuck("test mistake", work.but(problem=problem, stalls=stalls))


def _unless_stuck(branch: str, work: Work) -> tuple[str, Work]:
    is_stuck = work.stalls >= STALLS or len(work.repairs) >= MOST_REPAIRS
    return "no progress" if is_stuck else branch, work


def weakens_nothing(before: Scenario, after: Scenario) -> None:
    """Raise a `FieldError` unless a repair keeps each check, each claim and each kill."""
    if dropped := _checks(before) - _checks(after):
        raise FieldError(f"it drops a check: `{next(iter(dropped))}`")
    for _, _, claim in claims_of(before):
        if not stance_of(claim).is_kept_in(after):
            raise FieldError(f'it drops or changes the claim on "{claim.quote}"')
    for fault in FAULTS:
        if kills(before, fault) and not kills(after, fault):
            raise FieldError(f"it no longer catches the fault {fault}")


def _checks(scenario: Scenario) -> Counter[str]:
    """Count the checks by kind. A frame that gets through is the control for one that does not."""
    return Counter(
        "send, and arrive"
        if isinstance(outcome, Sent) and any(outcome.allowed)
        else key_of(type(step))
        for step, outcome, _ in predict(scenario).steps
        if isinstance(step, Check)
    )


def _repair(work: Work, hands: StageContext[Workspace]) -> WriterReply:
    assert work.scenario
    draft, lab = as_draft(work.scenario), hands.world.lab
    return hands.ask(roles.repairer(work.assignment, lab, draft, work.problem, work.refusal))


def _guard(work: Work, hands: StageContext[Workspace]) -> tuple[Scenario | FieldError, str]:
    """No one has judged a repaired scenario, so its link starts anew."""
    assert work.scenario
    workspace = hands.world
    author = Author(model=workspace.models["repairer"])
    try:
        mended = scenario_from(work.assignment, work.draft, author, workspace.lab)
        run_gates(mended, needs_claims=any(claims_of(work.scenario)))
        hands.use(weakens_nothing, work.scenario, mended)
    except FieldError as refusal:
        drafts = as_draft(work.scenario), work.draft
        old, new = (yaml.safe_dump(one, default_flow_style=None).splitlines() for one in drafts)
        return refusal, _logged(work, workspace, f"refused: {explained(refusal)}", old, new)
    workspace.write(mended)
    old, new = (write_script(one).splitlines() for one in (work.scenario, mended))
    return mended, _logged(work, workspace, "allowed", old, new)


def _logged(work: Work, workspace: Workspace, verdict: str, old: list[str], new: list[str]) -> str:
    heading = one_line(f"round {len(work.repairs) + 1}: {work.problem}; {verdict}", 1000)
    diff = "\n".join([f"# {heading}", *unified_diff(old, new, "before", "after", lineterm="")])
    log = "\n\n".join([*work.repairs, diff]) + "\n"
    OutputFolder(workspace.out / "repairs").write({f"{work.id}.diff": log})
    return diff


def _after_guard(work: Work, outcome: tuple[Scenario | FieldError, str]) -> tuple[str, Work]:
    result, diff = outcome
    work = work.but(repairs=(*work.repairs, diff))
    if isinstance(result, Scenario):
        return "allowed", work.but(scenario=result, refusal="")
    refusal = explained(result)
    return _unless_stuck("refused", work.but(refusal=refusal, stalls=work.stalls + 1))


def report_defect(session: ScenarioRunner, scenario: Scenario, message: str, out: Path) -> Path:
    """Write the failure beside the smallest scenario that still fails."""
    failures = {}

    def fails(candidate: Scenario) -> bool:
        with suppress(Lacking):
            failures[candidate.model_dump_json()] = session.try_out(candidate)
        return bool(failures.get(candidate.model_dump_json()))

    folder, minimal = out / "defects" / scenario.id, f"{scenario.id[:100]}_minimal"
    steps = tuple(step.without_claims() for step in scenario.steps)
    bare = scenario.model_copy(update={"id": minimal, "steps": steps, "requirement": None})
    smallest = shrink(bare, fails)
    script = save_scenario(smallest, folder)
    again = failures.get(smallest.model_dump_json()) or "no smaller scenario fails"
    lines = [f"Switch defect on {session.lab.name}", f"Claim: {scenario.claim}"]
    lines += [f"test_{scenario.id} fails: {message}", f"{script.name}: {again}"]
    OutputFolder(folder).write({"report.txt": "\n\n".join(lines) + "\n"})
    return folder


def _report(work: Work, hands: StageContext[Workspace]) -> Path:
    assert work.scenario
    session = hands.world.session()
    return hands.use(report_defect, session, work.scenario, work.problem, hands.world.out)


REPAIR = Workflow[Work, Workspace](
    {
        "run": Stage(
            _run,
            _sort,
            {
                "passed": ACCEPTED,
                "switch defect": "report",
                "test mistake": "repair",
                "no progress": PERSON,
                NO_BENCH: POSTPONED,
            },
        ),
        "repair": Stage(
            _repair,
            lambda work, reply: ("drafted", work.but(draft=reply.scenario or {})),
            {"drafted": "guard", NO_REPLY: POSTPONED},
        ),
        "guard": Stage(
            _guard, _after_guard, {"allowed": "run", "refused": "repair", "no progress": PERSON}
        ),
        "report": Stage(
            _report,
            lambda work, folder: ("reported", work.but(notes=(*work.notes, f"report: {folder}"))),
            {"reported": DEFECT},
        ),
    },
    roles=("repairer",),
    tools=(run_on_lab, weakens_nothing, report_defect),
)
