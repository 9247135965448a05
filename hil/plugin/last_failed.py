"""Makes pytest's `--lf` and `--ff` agree with hil's verdicts."""

import pytest

from hil.results import Results

LAST_FAILED = "cache/lastfailed"


class EveryFile:
    """Has `--lf` load the files without a failure too, so that their cases count as left out."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        plugins = session.config.pluginmanager
        if shortcut := plugins.get_plugin("lfplugin-collwrapper"):
            plugins.unregister(shortcut)


def remember_failures(config: pytest.Config, results: Results) -> None:
    """Add the red cases that pytest saw pass: those with a late frame, and flaky ones."""
    red = {case.id: True for case in results.cases if case.is_red and not case.is_of_the_run}
    if red and (cache := getattr(config, "cache", None)):
        cache.set(LAST_FAILED, cache.get(LAST_FAILED, {}) | red)
