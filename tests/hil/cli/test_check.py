"""`hil check` on the mock. What needs real interfaces is with the tests of Open vSwitch."""

import pytest

from tests.support import hil, mock_lab


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ({}, 0, "ok       sw1: tags survive"),
        ({"startup": ["interface Gi1/0/2", "shutdown"]}, 0, "it is shut: configure `no shutdown`"),
        ({"cut": ["Gi1/0/3"]}, 3, "problem  dead cable on sw1 Gi1/0/3"),
        ({"unplugged": ["Gi1/0/3"]}, 3, "sw1 Gi1/0/3: it has no link (notconnect): check the"),
        ({"faults": ["drops_priority"]}, 3, "problem  tags do not survive; try `ethtool -K"),
        (
            {"startup": ["vtp mode server", "vtp domain campus"]},
            3,
            "configure `vtp mode transparent`",
        ),
    ],
)
def test_it_says_what_is_wrong_and_how_to_mend_it(tmp_path, options, status, said):
    done = hil("check", "--lab", mock_lab(tmp_path, options=options), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (status, "")
    assert said in done.stdout


def test_a_module_that_shadows_one_of_ours_is_named(tmp_path):
    (tmp_path / "testbed.py").touch()
    done = hil("check", cwd=tmp_path)
    assert done.returncode == 3
    assert "testbed.py shadows the package `testbed` of hil" in done.stdout
