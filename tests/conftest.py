import gc
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from hil.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # As `hil` does.


def pytest_collection_finish():
    gc.freeze()  # So that no garbage collection passes over the modules and tests again.


@pytest.fixture(autouse=True)
def _own_locks_and_journals(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def hil_here(monkeypatch, capsys, tmp_path):
    """Runs `hil` in this process, which saves its start-up. Not for `hil run`."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hil", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code, out=out, err=err)

    monkeypatch.chdir(tmp_path)
    return run
