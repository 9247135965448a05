"""A workflow is a state machine. Its stages act and then decide; only the acting is impure."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Annotated, Any, Generic, ParamSpec, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from agents import files
from agents.model.calls import Ask, Call, ModelFailure, R
from agents.model.prompts import optional_parts
from testbed.documents import Version

NO_REPLY = "no reply"
NO_BENCH = "bench trouble"
"""After these two branches, for a model or a bench that fails, the next run tries again."""

P = ParamSpec("P")
T = TypeVar("T")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Taken(Record):
    stage: str
    branch: str
    tools: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The optional parts that the prompts were given, each as `ROLE.PART`."""


class Job(Record):
    """All that is known of one piece of work. It is also the checkpoint."""

    version: Annotated[int, Version(1)] = 1
    id: str
    """The checkpoint's name, so it must change whenever the input does."""
    stage: str
    problem: str = ""
    trace: tuple[Taken, ...] = ()


J = TypeVar("J", bound=Job)
W = TypeVar("W")


@dataclass
class StageContext(Generic[W]):
    """What a stage acts with. It notes what was used, for the trace."""

    world: W
    _ask: Ask
    tools: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)

    def ask(self, call: Call[R], /) -> R:
        given = [part for part in optional_parts(call.role) if call.values[part]]
        self.parts |= {f"{call.role}.{part}" for part in given}
        return self._ask(call)

    def use(self, tool: Callable[P, T], /, *args: P.args, **keywords: P.kwargs) -> T:
        self.tools.add(tool.__name__)
        return tool(*args, **keywords)


@dataclass(frozen=True)
class Stage(Generic[J, W]):
    act: Callable[[J, StageContext[W]], Any]
    decide: Callable[[J, Any], tuple[str, J]]
    """From the job and what `act` returned, to a branch and the job as it then is."""
    branches: Mapping[str, str]
    """Where each one leads. A name that is not a stage's is an end."""


@dataclass(frozen=True)
class Workflow(Generic[J, W]):
    stages: Mapping[str, Stage[J, W]]
    roles: tuple[str, ...]
    tools: tuple[Callable[..., Any], ...] = ()


def step(workflow: Workflow[J, W], job: J, outcome: Any, **used: tuple[str, ...]) -> J:
    """Return the job after its stage had this outcome. This is a pure function."""
    stage = workflow.stages[job.stage]
    if isinstance(outcome, ModelFailure):
        branch, after = NO_REPLY, job.but(problem=str(outcome))
    else:
        branch, after = stage.decide(job, outcome)
    taken = Taken(stage=job.stage, branch=branch, **used)
    return after.but(stage=stage.branches[branch], trace=(*job.trace, taken))


def run(workflow: Workflow[J, W], job: J, world: W, ask: Ask, folder: Path) -> J:
    """Take a job to an end, from its checkpoint in `folder` if it has one."""
    if (checkpoint := folder / f"{job.id}.json").is_file():
        job = files.load(type(job), checkpoint)
        if job.trace and job.trace[-1].branch in (NO_REPLY, NO_BENCH):
            job = job.but(stage=job.trace[-1].stage, problem="")
    while job.stage in workflow.stages:
        hands = StageContext(world, ask)
        try:
            outcome = workflow.stages[job.stage].act(job, hands)
        except ModelFailure as failure:
            outcome = failure
        tools, parts = tuple(sorted(hands.tools)), tuple(sorted(hands.parts))
        job = step(workflow, job, outcome, tools=tools, parts=parts)
        files.save(job, checkpoint)
    return job


def concurrently(work: Callable[[J], T], jobs: Iterable[J], at_once: int) -> Iterator[T]:
    """Yield the results in order. The threads are daemons, so Ctrl-C waits for no slow reply."""
    if at_once == 1:
        yield from map(work, jobs)
        return
    with ThreadPool(at_once) as pool:
        yield from pool.imap(work, jobs)
