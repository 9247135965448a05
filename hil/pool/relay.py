"""Brings one worker's events and evidence into the run's log and folder."""

from collections.abc import Callable, Mapping
from pathlib import Path

from hil.events import (
    INTERRUPTED,
    CaseStarted,
    Event,
    Evidence,
    HandedOn,
    Note,
    OnBench,
    Problem,
    Verdict,
)
from hil.reports.folders import new_folder, write_into


class Relay:
    def __init__(self, label: str | None, log: Callable[[Event], None], out: Path) -> None:
        """`label` is the bench's name, in a run that has several."""
        self.running_case: str | None = None
        self.has_begun = self.was_interrupted = False
        self._label = label
        self._log = log
        self._out = out
        self._folders: dict[str, str] = {}
        """The evidence folders here, by the worker's name for each."""
        self._skips: list[Verdict] = []
        """Skips that are held back, since another bench may have what this one lacks."""
        self._is_judged = False

    def receive(self, event: Event, files: Mapping[str, bytes] | None) -> None:
        """Log a worker's event. `files` come with the evidence of a worker on another host."""
        match event:
            case CaseStarted():
                self.running_case, self.has_begun = event.case, True
            case Verdict(is_lacking=True):
                self._skips.append(event)
                return
            case Verdict() if event.case == self.running_case:
                self._is_judged = True
            case Evidence() if files:
                event = self._save(event, files)
            case Problem() if event == INTERRUPTED:
                self.was_interrupted = True
                return
        self.log(event)

    def conclude(self, hand_on: Callable[[], bool]) -> None:
        """End the running case. If it was only skipped, `hand_on` may find it another bench."""
        skips = self._skips
        if skips and not self._is_judged and hand_on():
            self.log(HandedOn(case=skips[0].case, reason=skips[0].message))
        else:
            for skip in skips:
                self.log(skip)
        self.running_case, self._skips, self._is_judged = None, [], False

    def log(self, event: Event) -> None:
        if self._label:
            if isinstance(event, OnBench):
                event = event.model_copy(update={"bench": self._label})
            elif isinstance(event, Note):
                event = Note(text=f"{self._label}: {event.text}")
            elif isinstance(event, Problem):
                event = event.model_copy(update={"message": f"{self._label}: {event.message}"})
        self._log(event)

    def _save(self, evidence: Evidence, files: Mapping[str, bytes]) -> Event:
        try:
            if evidence.folder not in self._folders:
                name = evidence.case.partition("::")[2]
                if evidence.run > 1:
                    name += f" run {evidence.run}"
                self._folders[evidence.folder] = new_folder(self._out, name)
            folder = self._folders[evidence.folder]
            write_into(self._out / folder, {name: files[name] for name in evidence.files})
        except OSError as error:
            return Note(text=f"evidence was not saved in {self._out}: {error.strerror}")
        return evidence.model_copy(update={"folder": folder})
