"""`hil run --collect-only`: names the chosen cases, and runs none."""

import os
import sys
from typing import TextIO

import pytest

from hil.events import printable
from hil.plugin.reporter import why_not_loaded
from hil.results import Exit, plural


class Listing:
    """Prints each case as `hil run` takes it: its script, `::` and its name."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self.exit_status = Exit.BAD_INPUT

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            print(printable(f"hil: {report.nodeid} {why_not_loaded(report)}"), file=sys.stderr)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if exitstatus == pytest.ExitCode.USAGE_ERROR:
            return
        for item in session.items:
            name = item.nodeid.partition("::")[2]
            print(printable(f"{os.path.relpath(item.path)}::{name}"), file=self._out)
        print(f"{plural(len(session.items), 'case')} listed; none was run", file=self._out)
        if not session.testsfailed:
            self.exit_status = Exit.PASSED if session.items else Exit.BENCH_ERROR
