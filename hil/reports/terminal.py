"""A run as it goes, and its summary."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from hil.events import Event, Planned, RunStarted, Status, Verdict
from hil.reports.files import HTML, JUNIT
from hil.results import NOT_RUN, CaseResult, Results, counted

COLOURS: dict[Status, str] = {
    "passed": "green",
    "failed": "red",
    "error": "magenta",
    "skipped": "yellow",
    "deviation": "cyan",
}
MOST_DETAILS = 10
"""For each verdict. The reports have them all."""


def console() -> Console:
    """With NO_COLOR, as plain as in a pipe: no bold, and no bar."""
    is_plain = bool(os.environ.get("NO_COLOR"))
    return Console(file=sys.stdout, soft_wrap=True, force_terminal=False if is_plain else None)


class LiveProgress:
    """A line for each verdict, above a progress bar where there is a terminal."""

    def __init__(self, console: Console) -> None:
        self.console = console
        columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(compact=True), "left"
        self._bar = Progress(
            *columns,
            console=console,
            transient=True,
            disable=not console.is_terminal,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=None)
        self._judged: set[tuple[str, int]] = set()

    def show(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self.console.print(Text(f"lab {event.lab} ({event.platform})"))
            self._bar.start()
        elif isinstance(event, Planned) and event.cases:
            self._bar.update(self._task, total=len(event.cases))
        elif isinstance(event, Verdict):
            status = f"{event.status:<10}", COLOURS[event.status]
            name = event.case.partition("::")[2] + f" (run {event.run})" * (event.run > 1)
            is_amended = (event.case, event.run) in self._judged
            name += f" on {event.bench}" if event.bench else ""
            self.console.print(Text.assemble(status, name, " (amended)" * is_amended))
            self._judged.add((event.case, event.run))
            self._bar.advance(self._task, event.run == 1 and not is_amended)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


def summary(results: Results, folder: Path) -> Iterator[Text]:
    yield from (Text(f"note: {note}") for note in results.run.notes)
    skips = Counter(case.message for case in results.cases if case.status == "skipped")
    for reason, count in skips.items():
        label = "" if reason == NOT_RUN else "skipped: "
        yield Text(f"{count} {label}{reason}", COLOURS["skipped"])
    for status in "deviation", "failed", "error":
        yield from _details([case for case in results.cases if case.status == status], folder)
    for case in results.cases:
        if case.flakiness:
            yield Text.assemble(("FLAKY", "bold red"), f" {case.name}: {case.flakiness}")
    for bench in results.run.benches:
        own = Counter(case.status for case in results.cases if case.bench == bench.lab)
        yield Text.assemble(f"{bench.lab}: ", _tally({s: own[s] for s in COLOURS}) or "no case")
    yield Text.assemble(_tally(results.counts), f" on {results.run.lab}")
    yield Text(f"report: {folder / HTML}, and {folder / JUNIT} for CI")


def _tally(counts: Mapping[Status, int]) -> Text:
    return Text(", ").join(Text(counted(n, one), COLOURS[one]) for one, n in counts.items() if n)


def _details(cases: Sequence[CaseResult], folder: Path) -> Iterator[Text]:
    """Trouble with the run itself, such as a failed restore, is never left out."""
    shown = [case for n, case in enumerate(cases) if n < MOST_DETAILS or case.is_of_the_run]
    for case in shown:
        heading = case.status.upper(), f"bold {COLOURS[case.status]}"
        place = f" on {case.bench}" if case.bench else ""
        yield Text.assemble(heading, f" {case.name}{place}: {case.details}")
        if case.folder and case.is_red:
            yield Text(f"  evidence: {folder / case.folder}")
    if more := len(cases) - len(shown):
        yield Text(f"and {more} more in the report", COLOURS[cases[0].status])
