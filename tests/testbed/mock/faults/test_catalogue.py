import pytest

from testbed.errors import InputError
from testbed.mock.faults import FAULTS, Bridge, fault
from tests.support import hil

OWN_FAULT = '''
from testbed.mock.faults import Bridge, fault


@fault("never_tags", "vlan", "Check the tags at a trunk.")
class NeverTags(Bridge):
    """Every frame leaves untagged."""

    def tags(self, port, frame, vlan):
        return False
'''
OWN_TEST = """
from hil import Access, Tagged, Trunk, broadcast


def test_tag(bench):
    (a, b), (red,) = bench.ports(2), bench.vlans(1)
    bench.configure(Access(a, red), Trunk(b, [red]))
    bench.send(a, broadcast()).arrives({b: Tagged(red)})
"""


def run_with_own_fault(folder):
    (folder / "test_tag.py").write_text(OWN_TEST)
    return hil("run", "test_tag.py", "--fault", "never_tags", cwd=folder)


def test_a_fault_from_a_local_file(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN_FAULT)
    monkeypatch.setenv("HIL_FAULTS", "mine.py")
    assert "wrong tag" in run_with_own_fault(tmp_path).stdout


def test_a_fault_from_a_package(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN_FAULT)
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[hil.faults]\nmine = mine\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "wrong tag" in run_with_own_fault(tmp_path).stdout


def test_a_file_that_does_not_load_is_bad_input(tmp_path, monkeypatch):
    monkeypatch.setenv("HIL_FAULTS", "missing.py")
    done = run_with_own_fault(tmp_path)
    assert (done.returncode, "HIL_FAULTS: missing.py" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "feature", "says", "message"),
    [
        ("vlan_leak", "vlan", "It leaks.", "already a fault named 'vlan_leak'"),
        ("new", "vlans", "It leaks.", "did you mean 'vlan'"),
        ("new", "vlan", None, "with a docstring"),
    ],
)
def test_a_bad_fault_is_refused(name, feature, says, message):
    before = dict(FAULTS)
    with pytest.raises(InputError, match=message):
        fault(name, feature, "A hint.")(type("New", (Bridge,), {"__doc__": says}))
    assert before == FAULTS
