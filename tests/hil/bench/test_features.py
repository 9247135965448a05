"""Another package's feature gets its checks, its hooks and its marker by discovery."""

import sys

import pytest

from tests.support import cases, command, hil, script

CHECKS = """
from hil.bench.checks import FeatureChecks
from hil.bench.diagnosis import Unproved
from hil.bench.hooks import BenchHooks

GROUP = "03:00:00:00:00:42"
HELLO = bytes.fromhex("030000000042 020000000001 88b6").ljust(60, b"!")

class Hooks(BenchHooks):
    def __init__(self, session):
        super().__init__(session)
        self.ports = []
        session.data_plane.subscribe("beacon", GROUP, lambda frame: self.ports.append(frame.port))

    def begin_case(self):
        self.is_doubtful = False

    def prove(self):
        if self.is_doubtful:
            raise Unproved("no beacon passes")

    def clean_up(self):
        self.ports.clear()

class Beacons(FeatureChecks):
    def sends(self, port):
        data_plane = self._case.session.data_plane
        data_plane.repeat(self, lambda: data_plane.send_unmarked("beacon", port, HELLO), 1)

    def counts(self, port, count):
        case = self._case
        shown = case.poll(lambda: case.session.hooks_of(Hooks).ports.count(port), count, 2.5)
        case.log(f"{shown} beacons")
        if shown != count:
            case.fail(f"{shown} beacons, not {count}", "wrong count")

    def doubts(self):
        self._case.session.hooks_of(Hooks).is_doubtful = True
"""
TESTS = """
    pytestmark = pytest.mark.toy

    @pytest.fixture
    def ports(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        return a, b

    def test_unproved(bench, ports):
        bench.toy.doubts()

    def test_repeated(bench, ports):
        bench.toy.sends(ports[0])
        bench.toy.counts(ports[1], 3)

    def test_cleaned_up(bench, ports):
        bench.toy.counts(ports[1], 3)
"""


def install(folder, feature):
    """Return the environment in which the package `toy` provides this feature."""
    files = {
        "toy/__init__.py": "",
        "toy/checks.py": CHECKS,
        "toy-1.dist-info/METADATA": "Name: toy\nVersion: 1\n",
        "toy-1.dist-info/entry_points.txt": f"[hil.features]\n{feature} = toy\n",
    }
    for name, text in files.items():
        (path := folder / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return {"PYTHONPATH": str(folder / "site")}


def test_an_outside_feature_takes_part_in_cases(tmp_path):
    env = install(tmp_path, "toy")
    hil("run", script(tmp_path, TESTS), "-m", "toy", cwd=tmp_path, env=env)
    found = {name: (one["status"], one["message"]) for name, one in cases(tmp_path).items()}
    assert found == {
        "test_unproved": ("error", "no beacon passes"),
        "test_repeated": ("passed", ""),
        "test_cleaned_up": ("failed", "0 beacons, not 3"),
    }


@pytest.mark.parametrize("name", ["send", "limits"])
def test_a_feature_cannot_take_a_name_of_the_bench(tmp_path, name):
    source = "def test_it(bench): bench.ports(1)"
    done = hil("run", script(tmp_path, source), cwd=tmp_path, env=install(tmp_path, name))
    assert done.returncode > 1
    assert f"toy.checks.Beacons cannot be `bench.{name}`" in cases(tmp_path)["test_it"]["message"]


def test_a_plain_pytest_run_knows_the_marker_without_importing_the_feature(tmp_path):
    source = """
        import sys

        @pytest.mark.toy
        @pytest.mark.vlan
        def test_it():
            assert not {"toy", "hil.bench"} & sys.modules.keys()
    """
    arguments = "-m", "pytest", "--strict-markers", script(tmp_path, source)
    done = command(sys.executable, *arguments, cwd=tmp_path, env=install(tmp_path, "toy"))
    assert done.returncode == 0, done.stdout
