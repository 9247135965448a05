"""Each hand-written example passes on Open vSwitch, and leaves it as it was even if killed."""

import re
import shlex
import signal

import pytest

from testbed.emulated.kept import take_down
from tests.support import ROOT, command, hil, need_open_vswitch, results

EXAMPLES = sorted((ROOT / "examples").glob("test_*.py"))
TABLES = {
    "bridge": "name,ports,mirrors,other_config,external_ids,flow_tables",
    "port": "name,tag,trunks,vlan_mode,protected,other_config,external_ids",
    "interface": "name,admin_state,lldp,options,other_config",
    "mirror": "name",
}
DUMP = "; ".join(
    [
        *(f"ovs-vsctl -f csv --columns={TABLES[one]} list {one} | sort" for one in TABLES),
        "ovs-ofctl --no-stats dump-flows br0",
        "ip -o address show scope global",
    ]
)
# Dies once the test's body has run, with all its changes still on the switch.
KILL = """
import os, signal

def pytest_pyfunc_call(pyfuncitem):
    names = pyfuncitem._fixtureinfo.argnames
    pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names})
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Yields the file of a lab that outlasts a run, and a reader that does not use hil."""
    need_open_vswitch()
    folder = tmp_path_factory.mktemp("examples") / "hil-lab"
    try:
        up = hil("lab", "up", cwd=folder.parent)
        assert up.returncode == 0, up.stderr
        shell = shlex.split(up.stdout.splitlines()[1])

        def dump():
            shown = command(*shell, "-ec", DUMP)
            assert (shown.returncode, shown.stderr) == (0, "")
            return shown.stdout

        yield folder / "lab.yaml", dump
    finally:
        take_down(folder)


def test_they_pass_and_leave_no_trace(lab, tmp_path):
    file, dump = lab
    found = dump()
    run = hil("run", *EXAMPLES, "--lab", file, cwd=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    tests = sum(len(re.findall(r"(?m)^def test_", one.read_text())) for one in EXAMPLES)
    assert results(tmp_path)["counts"]["passed"] == tests
    assert "has changed since" not in run.stdout
    assert dump() == found


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_a_killed_one_is_undone(example, lab, tmp_path, hil_here):
    file, dump = lab
    found = dump()
    (tmp_path / "conftest.py").write_text(KILL)
    (tmp_path / example.name).write_text(example.read_text())
    run = hil("run", example.name, "--lab", file, cwd=tmp_path)
    assert run.returncode == -signal.SIGKILL, run.stdout + run.stderr
    assert dump() != found
    restore = hil_here("restore", "--lab", file)
    assert restore.status == 0, restore.out + restore.err
    assert dump() == found
