"""A suite that pytest has collected once, and whose cases can then be run in any order."""

import io
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple, TypeVar

import pytest

from hil.bench.case import Case
from hil.bench.session import BenchSession
from hil.events import Event, PlannedCase, Problem, Status, Verdict
from hil.plugin.markers import describe
from hil.plugin.reporter import why_not_loaded
from hil.plugin.runner import Runner
from hil.results import GRAVITY
from testbed.errors import BenchError, InputError, Unrestored
from testbed.lab import Lab

T = TypeVar("T")
SHOWN_FAILURES = 10


class Trial(NamedTuple):
    """One run of one case."""

    case: str
    status: Status
    message: str = ""
    seconds: float = 0


@dataclass(frozen=True)
class Test:
    planned: PlannedCase
    markers: frozenset[str]


class Suite:
    def __init__(self, session: pytest.Session, runner: Runner, events: list[Event]) -> None:
        self._session = session
        self._runner = runner
        self._events = events
        self._items = {item.nodeid: item for item in session.items}
        self.tests = {
            case: Test(describe(item), frozenset(marker.name for marker in item.iter_markers()))
            for case, item in self._items.items()
        }

    def open(self, lab: Lab) -> BenchSession:
        """Leave the lab in hand, if there is one, and return this one with its cables proved."""
        return self._runner.move_to(lab)

    def run_last(self, case: str) -> Trial:
        """Run a case and wait for its late frames, on mocks that then end with the process."""
        began = perf_counter()
        self._run(case)
        self._runner.wait_for_late_frames()
        return self._judged(case, began)

    def run_next(self, case: str, make_case: Callable[..., Case]) -> Trial:
        """Run a case on the lab as the last one left it, and raise if the bench does not work."""
        self._runner.make_case = make_case
        began = perf_counter()
        self._run(case)
        trial = self._judged(case, began)
        if self._session.shouldfail:
            raise BenchError(f"the bench does not work: {trial.message}")
        return trial

    def _run(self, case: str) -> None:
        self._events.clear()
        self._items[case].ihook.pytest_runtest_protocol(item=self._items[case], nextitem=None)

    def _judged(self, case: str, began: float) -> Trial:
        verdicts = [one for one in self._events if isinstance(one, Verdict) and one.case == case]
        latest = [one for one in verdicts if one.run == max(other.run for other in verdicts)]
        gravest = max(latest, key=lambda verdict: GRAVITY.index(verdict.status))
        return Trial(case, gravest.status, gravest.message, perf_counter() - began)


class _Driver:
    """Takes the place of pytest's loop over the cases."""

    def __init__(self, lab: Lab, work: Callable[[Suite], None]) -> None:
        self.events: list[Event] = []
        self.error: BaseException | None = None
        self._runner = Runner(lab, self.events.append)
        self._work = work

    def pytest_configure(self, config: pytest.Config) -> None:
        config.pluginmanager.register(self._runner, "hil-runner")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.error = InputError(f"{report.nodeid} {why_not_loaded(report)}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            if not self.error:
                self._work(Suite(session, self._runner, self.events))
        except KeyboardInterrupt:
            self.error = BenchError("interrupted")
            raise
        except Exception as error:  # pytest would print it as its own, and carry on.
            self.error = error
        self.events.clear()  # From here on, they are of the restore.
        return True


def with_suite(arguments: Sequence[str], lab: Lab, work: Callable[[Suite], T]) -> T:
    """Return what `work` makes of the suite, once the lab is restored."""
    made: list[T] = []
    driver = _Driver(lab, lambda suite: made.append(work(suite)))
    with redirect_stdout(io.StringIO()):
        status = pytest.main([*arguments, "--numprocesses=0", "--tb=short"], plugins=[driver])
    for event in driver.events:
        if isinstance(event, Problem) and event.subject == "restore":
            raise Unrestored(event.message)
    if driver.error:
        raise driver.error
    if status == pytest.ExitCode.USAGE_ERROR:  # pytest has said why on stderr.
        raise InputError("bad arguments")
    if not made:
        raise BenchError("the suite was stopped before any case ran")
    return made[0]


def passing(trials: Iterable[Trial], lab: Lab) -> list[Trial]:
    """Return those that were not skipped. A suite that is red anyway would kill every mutant."""
    ran = [trial for trial in trials if trial.status != "skipped"]
    if red := [trial for trial in ran if trial.status in ("failed", "error")]:
        lines = [f"{one.status.upper()} {one.case}: {one.message}" for one in red[:SHOWN_FAILURES]]
        heading = f"the suite must first pass on {lab.name} as it is, and {len(red)} case(s) do not"
        raise BenchError("\n".join([heading, *lines]))
    if not ran:
        raise BenchError("no case ran: none was found or selected, or every one was skipped")
    return ran
