"""Passwords stay in the lab file, whatever becomes of a run."""

import os
from pathlib import Path

from testbed.lab import load_lab
from testbed.mock.served.terminal import Nuisances
from testbed.serving.server import served
from tests.support import hil, script

PASSWORD, SECRET = "planted-password", "planted-secret"
SOURCE = """
    import os
    def test_fails(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        bench.send(a, broadcast()).is_dropped()
    def test_errs(bench): raise ValueError(bench._case.session.lab)
    def test_dies(bench): os._exit(9)
"""


def test_no_output_file_or_journal_holds_one(tmp_path):
    nuisances, state = Nuisances(secret=SECRET), Path(os.environ["XDG_STATE_HOME"])
    (work := tmp_path / "work").mkdir()
    steps = [
        (["run", script(work, SOURCE), "-k", "not dies", "--out", "whole"], 3),
        (["run", "test_it.py", "--dry-run", "-k", "fails"], 0),
        (["run", "test_it.py", "-k", "dies"], 9),
        (["check"], 0),
    ]
    texts = []
    with served(load_lab("mock"), tmp_path / "lab", nuisances, password=PASSWORD) as lab:
        assert PASSWORD in lab.read_text()
        for arguments, status in steps:
            done = hil(*arguments, "--lab", lab, cwd=work)
            assert done.returncode == status, done.stdout + done.stderr
            files = [path for top in (work, state) for path in top.rglob("*") if path.is_file()]
            texts += [done.stdout, done.stderr, *(f.read_text(errors="replace") for f in files)]
    assert any('"holder"' in text for text in texts)
    assert "sw1 is restored after the run of" in done.stdout
    assert not [text for text in texts if PASSWORD in text or SECRET in text]
