"""The readings and the cases that wait for a person, and what each decision does to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field
from rich.console import Group, RenderableType
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from agents.authoring import gates
from agents.authoring.context import task_of
from agents.authoring.desk import Desk
from agents.authoring.drafts import as_draft
from agents.authoring.gherkin import as_feature, in_words
from agents.authoring.goals.goal import Goal
from agents.authoring.goals.terms import CONDITIONS, OUTCOMES, is_known
from agents.authoring.precedents import contradiction
from agents.authoring.repair import DEFECT
from agents.authoring.rounds import PERSON
from agents.authoring.study import PLANNED, Study, own_case
from agents.authoring.writing import ACCEPTED, Work
from agents.model import one_line
from agents.review import Pending
from hil.scenario import Author, Scenario
from hil.script import script_name, write_script
from testbed.documents import Document, load_edit
from testbed.errors import InputError, unknown
from testbed.files import read_text, writing_to

_GO_ON = "run the command that made it again to go on"


def waiting_in(folder: Path) -> list[Pending]:
    desk = Desk(folder)
    studies = [PendingReading(one, desk) for one in desk.kept(Study) if one.stage == PERSON]
    works = [one for one in desk.kept(Work) if one.stage in (ACCEPTED, DEFECT, PERSON)]
    return [*studies, *(PendingCase(one, desk) for one in works if not one.is_approved)]


def export_features(folder: Path, to: Path) -> int:
    scenarios = [one.scenario for one in Desk(folder).written.values()]
    with writing_to(to):
        for scenario in scenarios:
            (to / f"{scenario.id}.feature").write_text(as_feature(scenario), encoding="utf-8")
    return len(scenarios)


class _Steps(Document):
    steps: list[dict[str, Any]]


class _Behaviour(Document):
    given: list[str] = []
    then: str


class _Behaviours(Document):
    behaviours: list[_Behaviour] = Field(min_length=1)


@dataclass(frozen=True)
class PendingCase:
    work: Work
    desk: Desk

    @property
    def name(self) -> str:
        return self.work.id

    def view(self) -> RenderableType:
        work, scenario = self.work, self._scenario()
        facts = [*dict.fromkeys([work.assignment.requirement, *task_of(work.assignment)])]
        facts += [f"catches the fault {work.kill}"] * bool(scenario)
        heading = Text("\n".join([*facts, *work.notes, *filter(None, [work.problem]), ""]))
        if scenario is None:
            return Group(
                heading, Text(f"No draft has passed the gates. The last:\n{self.as_yaml()}")
            )
        story = Text()
        for keyword, text in in_words(scenario):
            story.append(keyword, "bold").append(f" {text}\n")
        script = self.desk.out / script_name(scenario)
        source = read_text(script) if script.is_file() else write_script(scenario)
        sides = Table.grid(padding=(0, 3), expand=True)
        sides.add_column(ratio=2, overflow="fold")
        sides.add_column(ratio=3)
        sides.add_row(story, Syntax(source, "python", theme="ansi_light", word_wrap=True))
        return Group(heading, sides)

    def as_yaml(self) -> str:
        steps = as_draft(scenario) if (scenario := self._scenario()) else list(self.work.steps)
        return yaml.safe_dump({"steps": steps}, sort_keys=False, default_flow_style=None)

    def approve(self) -> str:
        if (scenario := self._scenario()) is None:
            raise InputError(f"{self.name}: no draft has passed the gates; edit it or send it back")
        if self.name not in self.desk.written:
            self.desk.write(scenario)
        return self._approved(scenario)

    def edit(self, text: str) -> str:
        assignment, steps = self.work.assignment, load_edit(_Steps, text).steps
        try:
            scenario = gates.is_valid(assignment, steps, Author(person="in review"))
            gates.passes_twice(scenario := gates.reaches_goals(assignment, scenario))
            gates.kills_a_fault(assignment, scenario)
        except ValueError as rejection:
            raise InputError(f"{self.name}: {rejection}") from None
        self.desk.write(scenario)
        return self._approved(scenario)

    def send_back(self, comment: str) -> str:
        back = {"stage": "write", "round": 1, "feedback": one_line(comment, 1000), "problem": ""}
        steps = as_draft(scenario) if (scenario := self._scenario()) else self.work.steps
        self.desk.keep(self.work.but(**back, steps=tuple(steps), scenario=None))
        if scenario:
            self.desk.withdraw(scenario)
        return f"{self.name}: sent back to the writer; {_GO_ON}"

    def _scenario(self) -> Scenario | None:
        """A file that was edited since is what would run, so it is what counts."""
        on_disk = self.work.scenario and self.desk.written.get(self.name)
        return on_disk.scenario if on_disk else self.work.scenario

    def _approved(self, scenario: Scenario) -> str:
        ending = {} if self.work.stage == DEFECT else {"stage": ACCEPTED, "problem": ""}
        self.desk.keep(self.work.but(scenario=scenario, is_approved=True, **ending))
        return f"{self.name}: approved"


@dataclass(frozen=True)
class PendingReading:
    study: Study
    desk: Desk

    @property
    def name(self) -> str:
        return self.study.id

    def view(self) -> RenderableType:
        study = self.study
        read = [f"Read as: {goal}" for goal in study.goals] or ["No behaviour was read in it."]
        return Text("\n".join([study.text, *study.notes, study.problem, "", *read, ""]))

    def as_yaml(self) -> str:
        feature = self.study.reading.feature
        behaviours = [goal.as_text() for goal in self.study.goals]
        lines = (
            f"# given: {', '.join(CONDITIONS[feature])}",
            f"# then: {', '.join(OUTCOMES[feature])}",
        )
        return "\n".join(
            [*lines, yaml.safe_dump({"behaviours": behaviours}, default_flow_style=None)]
        )

    def approve(self) -> str:
        return self._approved(self.study.goals)

    def edit(self, text: str) -> str:
        return self._approved(tuple(self._goals(load_edit(_Behaviours, text))))

    def send_back(self, comment: str) -> str:
        back = {"round": 1, "feedback": one_line(comment, 1000), "problem": ""}
        self.desk.keep(self.study.but(stage="analyse", **back))
        return f"{self.name}: sent back to the analyst; {_GO_ON}"

    def _goals(self, edited: _Behaviours) -> Iterator[Goal]:
        allowed = tuple(dict.fromkeys(c for goal in self.study.goals for c in goal.allows))
        for one in edited.behaviours:
            *given, then = [tuple(group.split("|")) for group in (*one.given, one.then)]
            for term in (term for group in (*given, then) for term in group if not is_known(term)):
                raise InputError(unknown("term", term, CONDITIONS[self.study.reading.feature]))
            yield Goal(given=tuple(given), then=then, allows=allowed)

    def _approved(self, goals: tuple[Goal, ...]) -> str:
        if not goals:
            raise InputError(f"{self.name}: no behaviour was read in it; edit it or send it back")
        for fact in filter(None, map(contradiction, goals)):
            raise InputError(f"{self.name}: that contradicts the standard. In fact: {fact}")
        study = self.study.but(goals=goals, is_approved=True, round=1, feedback="", problem="")
        further = study.assignments[1:]
        stage = PLANNED if study.is_single or study.assignments else "plan"
        self.desk.keep(study.but(stage=stage, assignments=(own_case(study), *further)))
        return f"{self.name}: approved; {_GO_ON}"
