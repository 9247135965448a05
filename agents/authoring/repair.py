"""The workflow on a lab: run a case, sort what goes wrong, and mend only the test's own mistakes.

A case that the switch fails never reaches the repairer, so no repair can hide a defect.
"""

from contextlib import suppress
from difflib import unified_diff
from pathlib import Path

from agents.authoring import gates, roles
from agents.authoring.desk import Desk
from agents.authoring.drafts import as_draft
from agents.authoring.rounds import PERSON, POSTPONED
from agents.authoring.writing import ACCEPTED, Work, through_the_gates
from agents.model import one_line
from agents.workflow import NO_BENCH, NO_REPLY, Hands, Stage, Workflow
from generators.hunt.shrinking import shrink
from hil.bench.probe import Failure
from hil.bench.session import Session
from hil.scenario import Author, Scenario
from hil.scenario_files import save_scenario
from hil.script import write_script
from testbed.errors import BenchError, Lacking, Unrestored
from testbed.files import writing_to

DEFECT = "defect"
STALLS = 2
MOST_REPAIRS = 5


def run_on_lab(desk: Desk, scenario: Scenario) -> Failure | Lacking | BenchError | None:
    try:
        return desk.session().try_out(scenario)
    except Unrestored:
        raise
    except (Lacking, BenchError) as trouble:
        return trouble


def _run(work: Work, hands: Hands[Desk]) -> Failure | Lacking | BenchError | None:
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


def _repair(work: Work, hands: Hands[Desk]) -> object:
    assert work.scenario
    steps = as_draft(work.scenario)
    return hands.ask(roles.repairer(work.assignment, steps, work.problem, work.refusal))


def _guard(work: Work, hands: Hands[Desk]) -> tuple[Scenario | ValueError, str]:
    assert work.scenario
    author = Author(model=hands.world.models["repairer"])
    try:
        mended, _ = through_the_gates(work.assignment, work.steps, author, hands)
        hands.use(gates.weakens_nothing, work.scenario, mended)
    except ValueError as refusal:
        old, new = (
            [str(step) for step in steps] for steps in (as_draft(work.scenario), work.steps)
        )
        return refusal, _logged(work, hands.world, f"refused, as {refusal}", old, new)
    hands.world.write(mended)
    old, new = (write_script(one).splitlines() for one in (work.scenario, mended))
    return mended, _logged(work, hands.world, "allowed", old, new)


def _logged(work: Work, desk: Desk, verdict: str, old: list[str], new: list[str]) -> str:
    heading = one_line(f"round {len(work.repairs) + 1}: {work.problem}; {verdict}", 1000)
    diff = "\n".join([f"# {heading}", *unified_diff(old, new, "before", "after", lineterm="")])
    with writing_to(folder := desk.out / "repairs"):
        log = "\n\n".join([*work.repairs, diff]) + "\n"
        (folder / f"{work.id}.diff").write_text(log, encoding="utf-8")
    return diff


def _after_guard(work: Work, outcome: tuple[Scenario | ValueError, str]) -> tuple[str, Work]:
    result, diff = outcome
    work = work.but(repairs=(*work.repairs, diff))
    if isinstance(result, Scenario):
        return "allowed", work.but(scenario=result, refusal="")
    refusal = one_line(str(result), 600)
    return _unless_stuck("refused", work.but(refusal=refusal, stalls=work.stalls + 1))


def report_defect(session: Session, scenario: Scenario, message: str, out: Path) -> Path:
    """Write the failure beside the smallest scenario that still fails."""
    failures = {}

    def fails(candidate: Scenario) -> bool:
        with suppress(Lacking):
            failures[candidate.model_dump_json()] = session.try_out(candidate)
        return bool(failures.get(candidate.model_dump_json()))

    folder, minimal = out / "defects" / scenario.id, f"{scenario.id[:100]}_minimal"
    smallest = shrink(scenario.model_copy(update={"id": minimal}), fails)
    script = save_scenario(smallest, folder)
    again = failures.get(smallest.model_dump_json()) or "no smaller scenario fails"
    lines = [f"Switch defect on {session.rig.lab.name}", f"Claim: {scenario.claim}"]
    lines += [f"test_{scenario.id} fails: {message}", f"{script.name}: {again}"]
    with writing_to(folder):
        (folder / "report.txt").write_text("\n\n".join(lines) + "\n", encoding="utf-8")
    return folder


def _report(work: Work, hands: Hands[Desk]) -> Path:
    assert work.scenario
    session = hands.world.session()
    return hands.use(report_defect, session, work.scenario, work.problem, hands.world.out)


REPAIR = Workflow[Work, Desk](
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
            lambda work, draft: ("drafted", work.but(steps=tuple(draft.steps))),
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
    tools=(run_on_lab, gates.weakens_nothing, report_defect),
)
