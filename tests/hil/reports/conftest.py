"""The runs that all these tests share: two scripts, each on sound mocks and on a faulty one."""

import os
import shutil
import sys

import pytest
from filelock import FileLock

from hil.cli import main
from tests.hil.reports import sign_off as suite
from tests.support import hil, mock_lab, script

SOURCE = r"""
    from testbed.errors import Rejected

    @pytest.mark.scenario(covers=["vlan.isolation"])
    def test_isolation(bench):
        a, b, c = bench.ports(3)
        bench.configure(Access(a, 10), Trunk(b, [10, 20]), Access(c, 20))
        bench.send(a, broadcast()).arrives({b: Tagged(10)})

    @pytest.mark.scenario(covers=["stp.alone"])
    def test_tree(bench):
        a, b, *rest = bench.ports(4)
        bench.configure(Access(a, 10), Access(b, 10), SpanningTree(10, "stp"), StpPort(a))
        bench.configure(Link(a, up=False))
        bench.configure(Link(a, up=True))
        bench.stp.reaches({a: ("designated", "forwarding")}, within=8)

    def test_capacity(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        bench.acl(a).holds(bench.limits.acl_rules)

    def test_quotes_the_switch(bench):
        pytest.fail(bench._case.session.switch.platform.send("show vlan brief"))

    def test_errs(bench):
        bench.configure(Access(*bench.ports(1), 10))
        if bench._case.session.lab.under_test[1].options.faults:
            bench._case.session.switch.platform.send("show garbage")

    def test_skips(bench): bench.ports(99)
"""
CONFTEST = r"""
    from testbed.mock import MockConsole
    send = MockConsole.send
    GARBAGE = "% Invalid \x1b[31m \0 ]]> 交换机 planted-password\nsnmp-server community s3cr3t RO"
    MockConsole.send = lambda self, line: GARBAGE if "garbage" in line else send(self, line)
"""


def shared_folder(tmp_path_factory, name):
    """Workers share it, so leave it as it is."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name


@pytest.fixture(scope="session")
def sign_off(tmp_path_factory):
    """A folder with the runs `green`, `partial` and `red` of the suite in sign_off.py."""
    folder = shared_folder(tmp_path_factory, "sign-off")
    faults = [f"--fault={fault}" for fault in suite.FAULTS]
    options = {
        "green": [],
        "partial": ["-m", "stp"],
        "red": [*faults, "--requirements=list.csv", "--baseline=green"],
    }
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            folder.mkdir()
            (folder / "list.csv").write_text(suite.LIST, encoding="utf-8")
            for out, more in options.items():
                done = hil("run", script(folder, suite.SOURCE), "--out", out, *more, cwd=folder)
                (folder / f"{out}.txt").write_text(done.stdout + done.stderr)
    return folder


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """A folder with the runs `sound` and `faulty`."""
    folder = shared_folder(tmp_path_factory, "report-runs")
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            folder.mkdir()
            script(folder, SOURCE)
            script(folder, CONFTEST, "conftest.py")
            for out, faults, capacity in ("sound", [], 6), ("faulty", ["vlan_leak"], 4):
                startup = ["vlan 900", "name <script>alert(1)</script>"]
                options = {"faults": faults, "acl_capacity": capacity, "startup": startup}
                limits = {"acl_rules": capacity}
                mock_lab(folder, password="planted-password", options=options, limits=limits)
                done = hil("run", "test_it.py", "--lab", "lab.yaml", "--out", out, cwd=folder)
                (folder / f"{out}.txt").write_text(done.stdout + done.stderr)
    return folder


@pytest.fixture
def faulty(runs, tmp_path):
    """A copy of that run, to change."""
    return shutil.copytree(runs / "faulty", tmp_path / "faulty")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `hil` in this process, and return its exit status and all that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hil", *map(str, arguments)])
        monkeypatch.setattr("hil.cli.app.entry_points", lambda group: [])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run
