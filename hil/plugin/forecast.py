"""Says how long the chosen cases should take, before the first one starts."""

from collections.abc import Sequence
from typing import Any

import pytest
from rich.console import Console

from hil.scenario import Scenario
from hil.scenario.estimate import expected_time
from testbed.lab import Lab


class Forecast:
    """Prints a run's expected time, unless it has a script that no scenario describes."""

    def __init__(
        self, scenarios: Sequence[Scenario], lab: Lab, console: Console, repeat: int
    ) -> None:
        self._scenarios = {f"test_{scenario.id}": scenario for scenario in scenarios}
        self._lab = lab
        self._console = console
        self._repeat = repeat

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._say([item.nodeid for item in session.items], 1)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any, ids: Sequence[str]) -> None:
        self._say(ids, node.workerinput["workercount"])

    def _say(self, ids: Sequence[str], workers: int) -> None:
        names = [id.partition("::")[2] for id in ids]
        if names and all(name in self._scenarios for name in names):
            chosen = [self._scenarios[name] for name in names] * self._repeat
            self._console.out(expected_time(chosen, self._lab, workers), highlight=False)
        self._scenarios = {}  # Every worker collects the same cases.
