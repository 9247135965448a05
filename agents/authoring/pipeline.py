"""Takes requirements or outlines through the workflows, and says how each one ended."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from agents import files
from agents.authoring.assignments import Assignment, from_outline, name_for
from agents.authoring.audit import AUDIT, Audit
from agents.authoring.desk import WORK, Desk
from agents.authoring.repair import DEFECT, REPAIR
from agents.authoring.roles import ROLES
from agents.authoring.rounds import PERSON, A, Authored
from agents.authoring.study import PLANNED, STUDY, Study
from agents.authoring.trials import mock_for
from agents.authoring.writing import ACCEPTED, COVERED, WRITING, Work
from agents.model import Model, ModelOptions
from agents.workflow import Job, Taken, Workflow, concurrently, run
from generators.outlines import Outline
from generators.suite import by_recipes, note
from hil.bench.session import open_session
from testbed.files import writing_to
from testbed.lab import Lab

_PARTS: list[Workflow[Any, Desk]] = [STUDY, WRITING, REPAIR, AUDIT]
WHOLE = Workflow[Any, Desk](
    {name: stage for part in _PARTS for name, stage in part.stages.items()},
    ROLES,
    tuple(tool for part in _PARTS for tool in part.tools),
)


@dataclass(frozen=True)
class Manner:
    is_single: bool = False
    has_two_views: bool = False
    priority: int = 2
    """The lowest that is written."""
    lab: Lab | None = None
    """Where to run what is accepted."""


class Ending(NamedTuple):
    studies: list[Study]
    works: list[Work]
    audit: Audit | None


class Pipeline:
    def __init__(
        self, out: Path, options: ModelOptions, manner: Manner, facts: Sequence[Outline] = ()
    ) -> None:
        self._desk = desk = Desk(out, outlines=facts)
        self.model = Model(options, ROLES, out / WORK / "cache")
        with writing_to(out):  # Before the model spends minutes.
            desk.models = self.model.names
        approved = [one for one in desk.kept(Work) if one.is_approved]
        desk.approved = [one.scenario for one in approved if one.scenario]
        self._manner, self._at_once = manner, options.concurrency
        lab = manner.lab and manner.lab.name
        chosen = manner.is_single, manner.has_two_views, str(options.record), lab
        self._setting = files.digest(self.model.names, *chosen)

    def take_requirements(self, texts: Sequence[str]) -> Ending:
        return self._take(texts, [])

    def take_outlines(self, outlines: Sequence[Outline]) -> Ending:
        """An outline that has no recipe to be judged by is taken as a requirement."""
        yardsticks = {scenario.id: scenario for scenario in by_recipes(outlines)[0]}
        assignments = []
        for outline in (one for one in outlines if one.id in yardsticks):
            assumes = outline.rule.assumes
            if conflict := mock_for(assumes).under_test[1].profile().conflict(assumes):
                note([f"{outline.id} is left out, as the gates need the mock: it {conflict}"])
            else:
                assignments.append(from_outline(outline, yardsticks[outline.id]))
        return self._take([one.claim for one in outlines if one.id not in yardsticks], assignments)

    def _take(self, texts: Sequence[str], assignments: Sequence[Assignment]) -> Ending:
        manner, desk = self._manner, self._desk
        shared = {"setting": self._setting, "is_single": manner.is_single}
        asked = len(texts) + len(assignments)
        fresh = (
            Study(id=name_for(t), text=t, has_two_views=manner.has_two_views, **shared)
            for t in texts
        )
        studies = self._each(STUDY, list(fresh))
        planned = [one for study in studies if study.stage == PLANNED for one in study.assignments]
        # Each requirement's own case comes first, so that further outlines can find it.
        due = sorted([*assignments, *planned], key=lambda one: one.priority)
        due = [one for one in due if one.priority <= manner.priority]
        is_to_be_run = manner.lab is not None
        works = self._each(
            WRITING, [Work(id=a.id, assignment=a, is_to_be_run=is_to_be_run, **shared) for a in due]
        )
        with ExitStack() as stack:  # On the main thread, where a signal leads to the restore.
            if (lab := manner.lab) is not None:
                desk.session = cache(lambda: stack.enter_context(open_session(lab)))
                works = [self._advance(REPAIR, w) if w.stage == "run" else w for w in works]
        return Ending(studies, works, self._audit(works, asked))

    def _each(self, workflow: Workflow[A, Desk], jobs: Sequence[A]) -> list[A]:
        ended = []
        for job in concurrently(partial(self._advance, workflow), jobs, self._at_once):
            ended.append(job)
            state = "to be run" if job.stage == "run" else _STATES.get(job.stage, job.stage)
            print(f"[{len(ended)}/{len(jobs)}] {job.id}: {state}", flush=True)
        return ended

    def _advance(self, workflow: Workflow[A, Desk], job: A) -> A:
        folder = self._desk.folder(type(job))
        if (path := folder / f"{job.id}.json").is_file() and _is_stale(
            files.load(type(job), path), job
        ):
            path.unlink()
        return run(workflow, job, self._desk, self.model.ask, folder)

    def _audit(self, works: Sequence[Work], asked: int) -> Audit | None:
        scenarios = [w.scenario for w in works if w.scenario and w.stage in (ACCEPTED, DEFECT)]
        shown = [one.assignment for one in works if one.stage in (ACCEPTED, DEFECT, COVERED)]
        audit = Audit(
            id="",
            is_single=self._manner.is_single,
            scenarios=scenarios,
            inputs=(sum(not one.is_further for one in shown), asked),
            outlines=(len(shown), len(works)),
            defects=sum(one.stage == DEFECT for one in works),
        )
        audit = audit.but(id=files.digest(audit.model_dump_json(), self._setting))
        folder = self._desk.folder(Audit)
        return run(AUDIT, audit, self._desk, self.model.ask, folder) if scenarios else None


_STATES = {PERSON: "waits for a person", DEFECT: "switch defect"}


def _is_stale(old: Authored, new: Authored) -> bool:
    """What a person has approved stays. So does what was sent back, for the same task."""
    is_same_task = getattr(old, "assignment", None) == getattr(new, "assignment", None)
    if old.is_approved or not is_same_task:
        return not old.is_approved
    return old.setting != new.setting and not (old.feedback and old.stage in ("analyse", "write"))


def traced(folders: Iterable[Path]) -> list[Taken]:
    """Return every step that the jobs in some output folders have taken."""
    kinds: list[type[Job]] = [Study, Work, Audit]
    jobs = [job for folder in folders for kind in kinds for job in Desk(folder).kept(kind)]
    return [step for job in jobs for step in job.trace]
