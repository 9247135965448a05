"""`hil lab up` and `hil lab down`."""

import shlex
from pathlib import Path

import pytest
import yaml

from hil.pool.bench_specs import load_pool
from testbed.emulated.kept import bring_up, take_down
from testbed.errors import BenchError, InputError
from testbed.lab import built_in_labs, load_lab
from testbed.session.opening import connect
from testbed.transport.clock import RealClock, attempts
from tests.support import command, hil, need_open_vswitch, results, script

CASE = """
def test_it(bench):
    a, b = bench.ports(2)
    (red,) = bench.vlans(1)
    bench.configure(Access(a, red), Access(b, red))
    bench.send(a, broadcast()).arrives({b: Untagged()})
"""


def test_a_lab_stays_up_between_commands(tmp_path):
    need_open_vswitch()
    folder = tmp_path / "hil-lab"
    try:
        up = hil("lab", "up", cwd=tmp_path)
        assert up.returncode == 0, up.stderr
        shell, _, run, down = map(shlex.split, up.stdout.splitlines()[1::2])
        assert command(*shell, "-c", "ovs-vsctl set port p1 tag=77").returncode == 0
        with pytest.raises(InputError, match="a lab is up in"):
            bring_up(load_lab("ovs"), folder)

        assert hil(*run[1:], script(tmp_path, CASE), cwd=tmp_path).returncode == 0
        assert results(tmp_path)["counts"]["passed"] == 1
        assert command(*shell, "-c", "ovs-vsctl get port p1 tag").stdout == "77\n"
        switch = yaml.safe_load((folder / "processes.yaml").read_text())["switches"]["sw1"]
        assert hil(*down[1:], cwd=tmp_path).stdout == "the lab in hil-lab is down\n"
    finally:
        was_up = take_down(folder)
    assert not was_up
    assert any(not Path(f"/proc/{switch}/ns/net").exists() for _ in attempts(RealClock(), 20))
    with pytest.raises(BenchError, match="is down"), connect(load_lab(str(folder / "lab.yaml"))):
        pass


def test_two_kept_labs_are_two_benches(tmp_path):
    files = [str(tmp_path / name / "lab.yaml") for name in ("one", "other")]
    for file in map(Path, files):
        file.parent.mkdir()
        file.write_text(built_in_labs()["ovs"].read_text() + "kept: .\n")
    assert len(load_pool(files, None, [])) == 2
    with pytest.raises(InputError, match="would share the lab that runs in"):
        load_pool(files[:1] * 2, None, [])


def test_what_cannot_be_brought_up_is_refused(tmp_path):
    (tmp_path / "lab.yaml").write_text("mine")
    with pytest.raises(InputError, match="use `hil serve`"):
        bring_up(load_lab("mock"), tmp_path / "new")
    with pytest.raises(InputError, match="holds other files"):
        bring_up(load_lab("ovs"), tmp_path)
    assert (tmp_path / "lab.yaml").read_text() == "mine"
