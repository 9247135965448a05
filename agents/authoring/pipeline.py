"""Takes requirements or outlines through the workflows, and says how each one ended."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from agents import files
from agents.authoring.assignments import Assignment
from agents.authoring.audit import AUDIT, Audit
from agents.authoring.released import NotRecorded, ReleasedReplies, released_text, with_released_ids
from agents.authoring.repair import DEFECT, REPAIR
from agents.authoring.roles import ROLES
from agents.authoring.rounds import PERSON, A, AuthoringJob
from agents.authoring.study import ANALYSED, STUDY, Study
from agents.authoring.workspace import WORK, Workspace
from agents.authoring.writing import ACCEPTED, COVERED, NO_REQUIREMENT, WRITING, Work
from agents.model import Model, ModelOptions
from agents.workflow import Job, Taken, Workflow, concurrently, run
from hil.bench.scenario_runner import open_runner
from testbed.formats.files import writing_to

_PARTS: list[Workflow[Any, Workspace]] = [STUDY, WRITING, REPAIR, AUDIT]
WHOLE = Workflow[Any, Workspace](
    {name: stage for part in _PARTS for name, stage in part.stages.items()},
    ROLES,
    tuple(tool for part in _PARTS for tool in part.tools),
)
_DRAFTING = replace(WRITING, stages={k: v for k, v in WRITING.stages.items() if k != "publish"})
_STATES = {PERSON: "waits for a person", DEFECT: "switch defect", "run": "to be run"}


@dataclass(frozen=True)
class PipelineOptions:
    is_single: bool = False
    has_two_views: bool = False
    priority: int = 2
    """The lowest that is written."""
    is_to_be_run: bool = False


class RunSummary(NamedTuple):
    studies: list[Study]
    works: list[Work]
    audit: Audit | None


class Pipeline:
    def __init__(self, workspace: Workspace, model: ModelOptions, options: PipelineOptions) -> None:
        self._workspace, self._options, self._at_once = workspace, options, model.concurrency
        self.model = Model(model, ROLES, workspace.out / WORK / "cache")
        with writing_to(workspace.out):  # Before the model spends minutes.
            workspace.models = self.model.names
        approved = [one for one in workspace.kept(Work) if one.is_approved]
        workspace.approved = [one.scenario for one in approved if one.scenario]
        if model.replay and (released := ReleasedReplies(model.replay)):
            workspace.released_replies = released
        lab = workspace.lab.name if options.is_to_be_run else None
        chosen = options.is_single, options.has_two_views, str(model.record), lab
        self._setting = files.digest(self.model.names, *chosen)

    def take(self, assignments: Sequence[Assignment]) -> RunSummary:
        """An outline comes from the graph, so only a requirement is analysed and planned for."""
        assignments = self._as_released(assignments)
        studies = self._analyse([one for one in assignments if not one.outline])
        behaviours = {study.id: study.behaviours for study in studies}
        works = self._write([self._work(a, behaviours.get(a.id, ())) for a in assignments])
        if self._options.priority > 1:
            shown = {work.id for work in works if work.stage in (ACCEPTED, DEFECT, "run")}
            planned = self._plan([study for study in studies if study.id in shown])
            studies = list({study.id: study for study in [*studies, *planned]}.values())
            further = [one for study in planned for one in study.further]
            due = [self._work(one) for one in further if one.priority <= self._options.priority]
            works += self._write(due)
        with ExitStack() as stack:  # On the main thread, where a signal leads to the restore.
            lab = self._workspace.lab
            self._workspace.session = cache(lambda: stack.enter_context(open_runner(lab)))
            if self._options.is_to_be_run:
                works = [self._advance(REPAIR, w) if w.stage == "run" else w for w in works]
        return RunSummary(studies, works, self._audit(works))

    def _as_released(self, assignments: Sequence[Assignment]) -> list[Assignment]:
        """Find the checkpoints and replies of version 1, which cut a file up in another way."""
        parts: dict[str, Assignment] = {}
        for one in assignments:
            replies = self._workspace.released_for(one)
            parts |= {part.id: part for part in (replies.as_recorded(one) if replies else [one])}
        folders = self._workspace.folder(Study), self._workspace.folder(Work)
        kept = {path.stem for folder in folders for path in folder.glob("*.json")}
        return list(with_released_ids(list(parts.values()), kept))

    def _analyse(self, assignments: Sequence[Assignment]) -> list[Study]:
        views = self._options.has_two_views
        fresh = [Study(**self._job(one), has_two_views=views) for one in assignments]
        for study in fresh:
            if study.is_single:
                self._drop_if_stale(study)
        return self._study([study for study in fresh if not study.is_single])

    def _plan(self, studies: Sequence[Study]) -> list[Study]:
        """A study whose analyst gave no reply is left for the next run."""
        due = [study for study in studies if not (study.stage == ANALYSED and study.problem)]
        for study in due:
            if study.stage == ANALYSED:
                self._workspace.keep(study.but(stage="plan"))
        return self._study(due)

    def _job(self, assignment: Assignment) -> dict[str, Any]:
        is_single = self._options.is_single or bool(self._workspace.released_for(assignment))
        shared = {"setting": self._setting, "is_single": is_single}
        return {"id": assignment.id, "assignment": assignment, **shared}

    def _work(self, assignment: Assignment, behaviours: tuple[str, ...] = ()) -> Work:
        to_be_run = self._options.is_to_be_run
        return Work(**self._job(assignment), behaviours=behaviours, is_to_be_run=to_be_run)

    def _write(self, works: Sequence[Work]) -> list[Work]:
        """Cases are published in order, so that of two duplicates the first is always kept."""
        drafted = concurrently(partial(self._advance, _DRAFTING), works, self._at_once)
        ended = (self._advance(WRITING, w) if w.stage == "publish" else w for w in drafted)
        return _with_progress(ended, len(works))

    def _study(self, studies: Sequence[Study]) -> list[Study]:
        ended = concurrently(partial(self._advance, STUDY), studies, self._at_once)
        return _with_progress(ended, len(studies))

    def _advance(self, workflow: Workflow[A, Workspace], job: A) -> A:
        self._drop_if_stale(job)
        folder = self._workspace.folder(type(job))
        try:
            return run(workflow, job, self._workspace, self.model.ask, folder)
        except NotRecorded as error:
            return job.but(stage="not recorded", problem=str(error))

    def _drop_if_stale(self, job: AuthoringJob) -> None:
        path = self._workspace.folder(type(job)) / f"{job.id}.json"
        if path.is_file() and _is_stale(files.load(type(job), path), job):
            path.unlink()

    def _audit(self, works: Sequence[Work]) -> Audit | None:
        scenarios = [w.scenario for w in works if w.scenario and w.stage in (ACCEPTED, DEFECT)]
        due = [work for work in works if work.stage != NO_REQUIREMENT]
        shown = [work for work in due if work.stage in (ACCEPTED, DEFECT, COVERED)]
        own, asked = (sum(not w.assignment.parent for w in some) for some in (shown, due))
        audit = Audit(
            id="",
            is_single=self._options.is_single or bool(self._workspace.released_replies),
            scenarios=scenarios,
            inputs=(own, asked),
            outlines=(len(shown), len(due)),
            defects=sum(one.stage == DEFECT for one in works),
        )
        audit = audit.but(id=files.digest(audit.model_dump_json(), self._setting))
        folder = self._workspace.folder(Audit)
        return run(AUDIT, audit, self._workspace, self.model.ask, folder) if scenarios else None


def _with_progress(jobs: Iterable[A], total: int) -> list[A]:
    ended = []
    for job in jobs:
        ended.append(job)
        print(f"[{len(ended)}/{total}] {job.id}: {_STATES.get(job.stage, job.stage)}", flush=True)
    return ended


def _is_stale(old: AuthoringJob, new: AuthoringJob) -> bool:
    """What a person has approved stays. So does what was sent back, for the same task."""
    if old.is_approved:
        return False
    before, now = old.assignment, new.assignment
    is_reworded = before.text not in (now.text, released_text(now.text))
    is_changed = is_reworded or (before.outline and before.outline != now.outline)
    is_renamed = before.source and before.requirement_id != now.requirement_id
    if is_changed or is_renamed or (isinstance(old, Study) and old.stage == PERSON):
        return True
    return old.setting != new.setting and not (old.feedback and old.stage in ("analyse", "write"))


def traced(folders: Iterable[Path]) -> list[Taken]:
    """Return every step that the jobs in some output folders have taken."""
    kinds: list[type[Job]] = [Study, Work, Audit]
    jobs = [job for folder in folders for kind in kinds for job in Workspace(folder).kept(kind)]
    return [step for job in jobs for step in job.trace]
