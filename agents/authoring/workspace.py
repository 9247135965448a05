"""The output folder, under which all of the agents' work is kept, and what they work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from agents import files
from agents.authoring.assignments import Assignment
from agents.authoring.released import ReleasedReplies
from agents.workflow import J, Job
from generators.derive.outlines import Outline
from generators.gates.duplicates import fingerprint
from hil.bench.scenario_runner import ScenarioRunner
from hil.scenario import Scenario
from hil.scenario.files import load_scenario, remove_scenario, save_scenario
from testbed.errors import InputError
from testbed.lab import Lab, load_lab

WORK = ".agents"


@dataclass
class Workspace:
    out: Path
    lab: Lab = field(default_factory=partial(load_lab, "mock"))
    """The lab that the cases are for."""
    outlines: Sequence[Outline] = ()
    """The graph's, as the facts that a role can be told."""
    models: dict[str, str] = field(default_factory=dict)
    """By role."""
    approved: Sequence[Scenario] = ()
    """By a person, in this folder."""
    released_replies: ReleasedReplies | None = None
    session: Callable[[], ScenarioRunner] = field(init=False, repr=False)
    """Opens the lab, once."""

    def released_for(self, assignment: Assignment) -> ReleasedReplies | None:
        """Return the replies of version 1, unless this assignment has been recorded since."""
        replies = self.released_replies
        return replies if replies and assignment.text not in replies.recorded_since else None

    def folder(self, kind: type[Job]) -> Path:
        return self.out / WORK / kind.__name__.lower()

    def kept(self, kind: type[J]) -> list[J]:
        return [files.load(kind, path) for path in sorted(self.folder(kind).glob("*.json"))]

    def keep(self, job: Job) -> None:
        files.save(job, self.folder(type(job)) / f"{job.id}.json")

    @cached_property
    def written(self) -> dict[str, Scenario]:
        """The scenarios in the folder. Other YAML files there are none of our business."""
        found = {}
        for path in sorted(self.out.glob("*.yaml")):
            try:
                found[path.stem] = load_scenario(path)
            except InputError:
                continue
        return found

    def duplicate_of(self, scenario: Scenario) -> str | None:
        """Return the id of another scenario in the folder that is the same test."""
        ours = fingerprint(scenario)
        alike = (
            one
            for one in self.written.values()
            if one.id != scenario.id and len(one.steps) == len(scenario.steps)
        )
        return next((one.id for one in alike if fingerprint(one) == ours), None)

    def write(self, scenario: Scenario) -> None:
        save_scenario(scenario, self.out)
        self.written[scenario.id] = scenario

    def withdraw(self, id: str) -> None:
        if remove_scenario(id, self.out):
            self.written.pop(id, None)
