"""Follows the event log, and turns it into progress, reports and the exit status."""

import shlex
from collections.abc import Generator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol, runtime_checkable

import pytest

from hil.depth import Depth
from hil.events import Event, EventLog, Problem, RunFinished, RunStarted, Verdict
from hil.reports.files import write_reports
from hil.reports.terminal import summary
from hil.results import Results, fold
from testbed.errors import InputError
from testbed.lab import Lab


@runtime_checkable
class Frontend(Protocol):
    """Whoever shows the run: `hil run`, or pytest itself."""

    command: str

    def show(self, event: Event) -> None: ...

    def conclude(self, results: Results) -> None: ...


def run_command(
    paths: Sequence[object],
    lab: str | None,
    depth: Depth = "standard",
    graph: str | None = None,
    faults: Sequence[str] = (),
    repeat: int = 1,
) -> str:
    options = [
        ("lab", lab),
        ("depth", None if depth == "standard" else depth),
        ("graph", graph),
        *(("fault", name) for name in faults),
        ("repeat", None if repeat == 1 else str(repeat)),
    ]
    given = [word for name, value in options if value for word in (f"--{name}", value)]
    return shlex.join(["hil", "run", *map(str, paths), *given])


def why_not_loaded(report: pytest.CollectReport) -> str:
    lines = report.longreprtext.splitlines()
    cause = [line[1:].strip() for line in lines if line.startswith("E ")] or lines
    place = [line for line in lines if line.endswith("in <module>")][-1:]
    return "\n  ".join(["cannot be loaded", *place, *cause])


class PytestFrontend:
    """pytest shows its own progress. Verdicts can change after it has, so ours come last."""

    def __init__(self, config: pytest.Config, folder: Path) -> None:
        paths = dict.fromkeys(argument.partition("::")[0] for argument in config.args)
        given = config.option
        self.command = run_command(
            list(paths), given.lab, "standard", given.hil_graph, given.hil_fault, given.hil_repeat
        )
        self._config = config
        self._folder = folder

    def show(self, event: Event) -> None:
        pass

    def conclude(self, results: Results) -> None:
        if terminal := self._config.pluginmanager.get_plugin("terminalreporter"):
            terminal.section("hil")
            for line in summary(results, self._folder):
                terminal.write_line(line.plain)


class Reporter:
    def __init__(
        self,
        lab: Lab,
        log: EventLog,
        folder: Path,
        frontend: Frontend,
        junit: Path | None,
        notes: Sequence[str],
    ) -> None:
        """`junit` is the place for a second junit.xml."""
        self._lab = lab
        self._log = log
        self._folder = folder
        self._frontend = frontend
        self._junit = junit
        self._notes = notes
        self._events: list[Event] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        _, switch = self._lab.under_test
        self._log.write(
            RunStarted(
                time=datetime.now(UTC).isoformat(timespec="seconds"),
                lab=self._lab.name,
                platform=switch.platform,
                profile=switch.profile(),
                graph=self._lab.graph,
                device=switch.device,
                notes=[*self._lab.unused, *self._notes],
                command=self._frontend.command,
                ports=[port for name in self._lab.in_use for port in self._lab.tester_ports(name)],
                links=self._lab.cables,
            )
        )
        self._follow()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            message = why_not_loaded(report)
            self._log.write(Problem(subject=report.nodeid, message=message, bad_input=True))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when not in ("setup", "call", "teardown"):  # xdist lost the worker.
            self._log.write(
                Verdict(case=report.nodeid, status="error", message=report.longreprtext)
            )
        self._follow()

    def pytest_internalerror(self, excrepr: object) -> None:
        self._log.write(Problem(subject="run", message=f"pytest broke down\n{excrepr}"))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """The outermost wrapper, so that it runs after the restore and after pytest's summary."""
        if session.exitstatus == pytest.ExitCode.USAGE_ERROR:
            self._log.write(Problem(subject="run", message="bad arguments", bad_input=True))
        try:
            yield
            self._log.write(RunFinished())
        finally:
            self._follow()
            results = fold(self._events)
            try:
                write_reports(results, self._folder, self._junit)
            except InputError as error:
                results = fold([*self._events, Problem(subject="report", message=str(error))])
            session.exitstatus = results.exit_status
            self._frontend.conclude(results)

    def _follow(self) -> None:
        for event in self._log.read_new():
            self._events.append(event)
            self._frontend.show(event)
