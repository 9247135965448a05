"""The cases that wait for a person, and what each decision does to them."""

from dataclasses import dataclass
from pathlib import Path

import yaml
from rich.console import Group, RenderableType
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from agents.authoring.drafts import Draft, as_draft, explained, scenario_from
from agents.authoring.repair import DEFECT
from agents.authoring.rounds import PERSON, POSTPONED
from agents.authoring.study import ANALYSED, Study
from agents.authoring.workspace import Workspace
from agents.authoring.writing import (
    ACCEPTED,
    CONTRADICTION,
    INEXPRESSIBLE,
    UNCLEAR,
    Work,
    linked,
)
from agents.model import one_line
from agents.review import Pending
from generators.gates.run import run_gates
from hil.scenario import Author, Scenario
from hil.scenario.files import edited_scenarios
from hil.scenario.script import script_name, write_script
from hil.scenario.story import as_gherkin, tell_steps, with_keywords
from testbed.documents import Document, FieldError, load_edit
from testbed.errors import InputError
from testbed.formats.files import read_text
from testbed.formats.outputs import OutputFolder

_GO_ON = "run the command that made it again to go on"
_DECLINED = (CONTRADICTION, INEXPRESSIBLE, UNCLEAR)
_OVERRULED = (
    "a person has ruled that the requirement is sound, so the draft misread it. Find the set-up "
    "in which the requirement holds"
)


def is_pending(work: Work) -> bool:
    return work.stage in (ACCEPTED, DEFECT, PERSON, *_DECLINED) and not work.is_approved


def waiting_in(workspace: Workspace) -> list[Pending]:
    studies = [one for one in workspace.kept(Study) if one.stage == PERSON]
    return [
        *(PendingReading(study, workspace) for study in studies),
        *(PendingCase(work, workspace) for work in workspace.kept(Work) if is_pending(work)),
    ]


def export_features(folder: Path, to: Path) -> int:
    scenarios = Workspace(folder).written.values()
    OutputFolder(to).write({f"{one.id}.feature": as_gherkin(one) for one in scenarios})
    return len(scenarios)


@dataclass(frozen=True)
class PendingCase:
    work: Work
    workspace: Workspace

    @property
    def name(self) -> str:
        return self.work.id

    def view(self) -> RenderableType:
        work, scenario = self.work, self._scenario()
        lines = [work.assignment.heading, *work.assignment.text.splitlines(), *work.notes]
        if scenario and (requirement := scenario.requirement):
            lines += [f'not shown: "{one.words}": {one.reason}' for one in requirement.left_out]
            lines.append(f"link to the requirement: {requirement.link}")
        if work.kills:
            lines.append(f"catches the faults {', '.join(work.kills)}")
        lines = [one_line(line, most=None) for line in (*lines, work.problem) if line]
        heading = Text("\n".join([*lines, ""]))
        if scenario is None:
            last = f"No draft has passed the gates. The last:\n{self.as_yaml()}"
            return Group(heading, Text(last if work.draft else ""))
        story = Text()
        for keyword, text in with_keywords(tell_steps(scenario)):
            story.append(keyword, "bold").append(f" {text}\n")
        script = self.workspace.out / script_name(scenario)
        source = read_text(script) if script.is_file() else write_script(scenario)
        sides = Table.grid(padding=(0, 3), expand=True)
        sides.add_column(ratio=2, overflow="fold")
        sides.add_column(ratio=3)
        sides.add_row(story, Syntax(source, "python", theme="ansi_light", word_wrap=True))
        return Group(heading, sides)

    def as_yaml(self) -> str:
        draft = as_draft(scenario) if (scenario := self._scenario()) else self.work.draft
        blank = {"feature": "", "claim": "", "ports": [], "vlans": [], "steps": []}
        return yaml.safe_dump(draft or blank, sort_keys=False, default_flow_style=None)

    def approve(self) -> str:
        """Where there is no test, or only a disputed one, this agrees that there is to be none."""
        if self.work.stage in _DECLINED:
            self.workspace.keep(self.work.but(is_approved=True, scenario=None))
            return f"{self.name}: stays without a test ({self.work.stage})"
        if (scenario := self._scenario()) is None:
            raise InputError(f"{self.name}: no draft has passed the gates; edit it or send it back")
        return self._approved(scenario)

    def overrule(self) -> str:
        """A disputed test that passed the gates is written. Otherwise the writer tries again."""
        if self.work.stage != CONTRADICTION:
            raise InputError(f"{self.name}: only a possible contradiction can be overruled")
        if self.work.scenario and not self.work.denial:
            return self._approved(self.work.scenario)
        return self.send_back(f"{_OVERRULED}. The oracle had said: {self.work.denial}")

    def edit(self, text: str) -> str:
        draft = load_edit(Draft, text).model_dump(mode="json", exclude_defaults=True)
        author, lab = Author(person="in review"), self.workspace.lab
        try:
            scenario = scenario_from(self.work.assignment, draft, author, lab)
            run_gates(scenario, needs_claims=False)
        except FieldError as mistake:
            raise InputError(f"{self.name}: {explained(mistake)}") from None
        self.workspace.write(scenario)
        return self._approved(scenario)

    def send_back(self, comment: str) -> str:
        draft = as_draft(scenario) if (scenario := self._scenario()) else self.work.draft
        fresh = {"round": 1, "problem": "", "scenario": None, "denial": "", "is_approved": False}
        feedback = one_line(comment, 2000)
        self.workspace.keep(self.work.but(stage="write", draft=draft, feedback=feedback, **fresh))
        if scenario:
            self.workspace.withdraw(scenario.id)
        return f"{self.name}: sent back to the writer; {_GO_ON}"

    def _scenario(self) -> Scenario | None:
        """A file that was edited since is what would run, so it is what counts."""
        is_written = self.work.scenario and self.work.stage not in (*_DECLINED, POSTPONED)
        return (is_written and self.workspace.written.get(self.name)) or self.work.scenario

    def _approved(self, scenario: Scenario) -> str:
        is_edited = bool(edited_scenarios([scenario.id], self.workspace.out))
        if not is_edited:
            self.workspace.write(scenario := linked(scenario, "approved"))
        ending = {} if self.work.stage == DEFECT else {"stage": ACCEPTED, "problem": ""}
        self.workspace.keep(self.work.but(scenario=scenario, is_approved=True, **ending))
        unmarked = "; its files were edited, so their `link` is left as it is"
        return f"{self.name}: approved{unmarked if is_edited else ''}"


class _Behaviours(Document):
    behaviours: tuple[str, ...]


@dataclass(frozen=True)
class PendingReading:
    """A reading of a requirement that version 1 left for a person."""

    study: Study
    workspace: Workspace

    @property
    def name(self) -> str:
        return self.study.id

    def view(self) -> RenderableType:
        study = self.study
        read = [f"Read as: {one}" for one in study.behaviours]
        return Text("\n".join([study.assignment.text, *study.notes, study.problem, *read, ""]))

    def as_yaml(self) -> str:
        return yaml.safe_dump({"behaviours": list(self.study.behaviours)})

    def approve(self) -> str:
        return self.edit(self.as_yaml())

    def overrule(self) -> str:
        """What version 1 reported as a contradiction goes to the writer."""
        return self.approve()

    def edit(self, text: str) -> str:
        read = {"behaviours": load_edit(_Behaviours, text).behaviours, "problem": ""}
        self.workspace.keep(self.study.but(stage=ANALYSED, is_approved=True, **read))
        return f"{self.name}: approved; {_GO_ON}"

    def send_back(self, comment: str) -> str:
        back = {"feedback": one_line(comment, 1000), "problem": ""}
        self.workspace.keep(self.study.but(stage="analyse", **back))
        return f"{self.name}: sent back to the analyst; {_GO_ON}"
