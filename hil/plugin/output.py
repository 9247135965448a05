"""Brings what a test prints, and what it gives to `record_property`, into the event log."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import pytest

from hil.events import Event, Observed, printable
from hil.redaction import Secrets

LONGEST_OUTPUT = 20_000
LONGEST_PROPERTY = 1000
"""In characters. A longer text loses its middle."""


class _Logged(NamedTuple):
    """How much of a test's output is in the log. pytest adds each run's to that of the last."""

    runs: int = 0
    sections: int = 0
    properties: int = 0


_LOGGED = pytest.StashKey[_Logged]()


class OutputLogger:
    """The pytest plugin that logs each run's output and properties, without the lab's secrets."""

    def __init__(self, log: Callable[[Event], None], secrets: Secrets) -> None:
        self._log = log
        self._secrets = secrets

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        # pytest shows these itself.
        report.sections = [(title, self._secrets.out_of(text)) for title, text in report.sections]
        if report.when == "teardown":
            self._log_run(item, report)
        return report

    def _log_run(self, item: pytest.Item, report: pytest.TestReport) -> None:
        before = item.stash.get(_LOGGED, _Logged())
        now = _Logged(before.runs + 1, len(report.sections), len(report.user_properties))
        item.stash[_LOGGED] = now
        sections = report.sections[before.sections :]
        printed = "".join(text for title, text in sections if title.startswith("Captured std"))
        output = _shortened("\n".join(printed.expandtabs().splitlines()), LONGEST_OUTPUT)
        properties = [
            (self._as_text(name), self._as_text(value))
            for name, value in report.user_properties[before.properties :]
        ]
        if output or properties:
            self._log(
                Observed(case=item.nodeid, run=now.runs, output=output, properties=properties)
            )

    def _as_text(self, value: object) -> str:
        return _shortened(self._secrets.out_of(str(value)), LONGEST_PROPERTY)


def _shortened(text: str, longest: int) -> str:
    if len(text) > longest:
        half = longest // 2
        text = f"{text[:half]} [{len(text) - longest} characters left out] {text[-half:]}"
    return printable(text)
