"""A closed terminal and a full disk are never taken for a failure of the switch."""

import os
import pty
import resource
import subprocess
import sys

import pytest

from tests.support import HIL, cases, script

SOURCE = """
    @pytest.mark.parametrize("n", range(20))
    def test_it(bench, n):
        bench.configure(Access(*bench.ports(1), 10))
"""


@pytest.mark.parametrize(
    ("command", "open_ends"),
    [
        ([HIL, "run"], os.pipe),
        ([HIL, "run"], pty.openpty),
        ([sys.executable, "-m", "pytest", "--lab=mock"], os.pipe),
    ],
    ids=["pipe", "terminal", "pytest"],
)
def test_a_run_outlives_its_terminal(tmp_path, command, open_ends):
    reader, writer = open_ends()
    os.close(reader)
    arguments = [*command, script(tmp_path, SOURCE), "-k", "19"]
    done = subprocess.run(arguments, cwd=tmp_path, stdout=writer, stderr=writer, timeout=120)
    os.close(writer)
    assert (done.returncode, cases(tmp_path)["test_it[19]"]["status"]) == (0, "passed")


@pytest.mark.parametrize("room", [100, 12_000])
def test_a_full_disk_is_an_error_with_its_cause(tmp_path, room):
    done = subprocess.run(
        [HIL, "run", script(tmp_path, SOURCE)],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        timeout=120,
    )
    assert done.returncode == 3
    assert "events.jsonl: File too large" in done.stdout
    assert "20 passed, 1 error" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr
