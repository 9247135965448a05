"""The output folder, under which all of the agents' work is kept, and how they are to work."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from agents import files
from agents.authoring.precedents import Precedent, precedent, stock
from agents.workflow import J, Job
from generators.outlines import Outline
from hil.bench.session import Session
from hil.scenario import Scenario
from hil.scenario_files import load_scenario, save_scenario
from hil.script import script_name
from testbed.errors import InputError

WORK = ".agents"


@dataclass
class Desk:
    out: Path
    models: dict[str, str] = field(default_factory=dict)
    """By role."""
    outlines: Sequence[Outline] = ()
    """The graph's, as the facts that a role can be told."""
    approved: Sequence[Scenario] = ()
    """By a person, in this folder."""
    session: Callable[[], Session] = field(init=False, repr=False)
    """Opens the lab that accepted cases are run on, once."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held from looking for a duplicate until a case is written."""

    def folder(self, kind: type[Job]) -> Path:
        return self.out / WORK / kind.__name__.lower()

    def kept(self, kind: type[J]) -> list[J]:
        return [files.load(kind, path) for path in sorted(self.folder(kind).glob("*.json"))]

    def keep(self, job: Job) -> None:
        files.save(job, self.folder(type(job)) / f"{job.id}.json")

    @cached_property
    def examples(self) -> list[Precedent]:
        return [*map(precedent, self.approved), *stock()]

    @cached_property
    def written(self) -> dict[str, Precedent]:
        """The scenarios in the folder. Other YAML files there are none of our business."""
        found = {}
        for path in sorted(self.out.glob("*.yaml")):
            try:
                found[path.stem] = precedent(load_scenario(path))
            except InputError:
                continue
        return found

    def write(self, scenario: Scenario) -> None:
        save_scenario(scenario, self.out)
        self.written[scenario.id] = precedent(scenario)

    def withdraw(self, scenario: Scenario) -> None:
        for name in f"{scenario.id}.yaml", script_name(scenario):
            (self.out / name).unlink(missing_ok=True)
        self.written.pop(scenario.id, None)
