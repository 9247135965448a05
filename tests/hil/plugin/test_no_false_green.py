"""No test, and no way of starting pytest, is green without a check of the switch."""

import sys
from xml.etree import ElementTree

import pytest

from tests.support import cases, command, hil, results, script

SOUND = """
    def test_sound(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        bench.send(a, broadcast()).arrives({b: Untagged()})
"""
SCENARIO = """
version: 1
id: it
feature: vlan
claim: A broadcast is flooded.
author: {person: a tester}
ports: [a, b]
steps:
  - configure: [{access: a, vlan: 10}, {access: b, vlan: 10}]
  - {send: b}
"""
TRICKS = """
    from contextlib import suppress
    from testbed.mock import MockConsole, MockTester

    @pytest.fixture
    def pair(bench):
        a, b = bench.ports(2)
        bench.configure(Access(a, 10), Access(b, 10))
        return a, b

    def test_error_empty(bench): pass
    def test_error_only_reserves(bench): bench.acl(bench.ports(1)[0]), bench.vlans(1)
    def test_error_configures_nothing(bench): bench.configure()
    def test_passed_only_reads(bench): bench.mac_table.lists("02:00:00:00:00:01", 1, on=None)

    def test_error_catches_drops(bench, pair, monkeypatch):
        bench.send(pair[0], broadcast()).arrives({pair[1]: Untagged()})
        with monkeypatch.context() as patch, suppress(Exception):
            patch.setattr(MockTester, "drops", lambda self: {pair[1]: 7})
            bench.configure(Access(pair[1], 11))

    def test_error_catches_a_lost_reply(bench, pair, monkeypatch):
        with monkeypatch.context() as patch, suppress(Exception):
            patch.setattr(MockConsole, "send", lambda self, line: "% Invalid input")
            bench.mac_table.lists(pair[0], 10, on=None)

    def test_failed_catches_and_skips(bench, pair):
        with suppress(AssertionError):
            bench.mac_table.lists(pair[0], 10, on=pair[0])
        pytest.skip("never mind")

    def test_failed_catches_and_lacks(bench, pair):
        with suppress(AssertionError):
            bench.send(pair[0], broadcast()).is_dropped()
        bench.ports(99)

    @pytest.fixture
    def sends_afterwards(bench, pair):
        yield
        bench.send(pair[0], broadcast())

    def test_error_unchecked_in_a_fixture(sends_afterwards): pass

    @pytest.mark.xfail
    def test_error_xfail_typo(bench, pair): bench.sned(pair[0])
    @pytest.mark.xfail
    def test_failed_xfail_assert(bench, pair): assert not pair
    @pytest.mark.xfail(run=False)
    def test_skipped_xfail_not_run(bench): pass
    def test_skipped_by_itself(bench, pair): pytest.skip("not today")
"""


def run_pytest(folder, *arguments):
    return command(sys.executable, "-m", "pytest", *arguments, cwd=folder)


def test_each_test_gets_the_verdict_in_its_name(tmp_path):
    assert hil("run", script(tmp_path, TRICKS), cwd=tmp_path).returncode == 3
    found = cases(tmp_path)
    assert len(found) == TRICKS.count("def test_")
    assert {name: case["status"] for name, case in found.items()} == {
        name: name.split("_")[1] for name in found
    }
    assert "nothing was checked" in found["test_error_empty"]["message"]
    assert "the capture dropped frames" in found["test_error_catches_drops"]["message"]


@pytest.mark.parametrize("option", ["--setup-plan", "--setup-only"])
def test_a_test_that_is_only_set_up_does_not_pass(tmp_path, option):
    done = run_pytest(tmp_path, script(tmp_path, SOUND), "--lab", "mock", option)
    assert (done.returncode, cases(tmp_path)["test_sound"]["status"]) == (3, "skipped")


def test_a_conftests_own_bench_is_an_error(tmp_path):
    own = "import pytest, unittest.mock as m\n@pytest.fixture\ndef bench(): return m.Mock()"
    (tmp_path / "conftest.py").write_text(own)
    done = hil("run", script(tmp_path, "def test_it(bench): bench.configure()"), cwd=tmp_path)
    assert done.returncode == 3
    assert "`bench` here is another fixture" in done.stdout


def test_a_run_whose_only_pass_has_no_bench_is_an_error(tmp_path):
    source = "def test_sum(): assert 1 + 1 == 2\ndef test_large(bench): bench.ports(99)"
    done = hil("run", script(tmp_path, source), cwd=tmp_path)
    assert done.returncode == 3
    assert "no case checked the switch" in done.stdout


@pytest.mark.parametrize("workers", [0, 2])
def test_what_would_vanish_from_a_run_is_reported(tmp_path, workers):
    script(tmp_path, SOUND)
    script(tmp_path, "pytest.importorskip('no_such_package')", "test_skipped.py")
    script(tmp_path, "def tset_misspelt(bench): pass", "test_empty.py")
    (tmp_path / "edited.yaml").write_text(SCENARIO)
    done = hil("run", ".", "-n", workers, cwd=tmp_path)
    assert done.returncode == 0
    assert "1 passed, 1 skipped" in done.stdout
    (skipped,) = ElementTree.parse(tmp_path / "hil-out/junit.xml").findall(".//skipped")
    assert "no_such_package" in skipped.get("message")
    stale = "test_it.py differs from its scenario, edited.yaml, and the script was run"
    assert stale in done.stdout
    assert stale in (tmp_path / "hil-out/report.html").read_text()
    assert workers or "test_empty.py holds no test" in done.stdout


def test_plain_pytest_warns_of_an_edited_scenario_and_an_unknown_fact(tmp_path):
    marker = '\n    @pytest.mark.scenario(covers=["vlan.frame_sise", "vlan.frame_size"])'
    (tmp_path / "it.yaml").write_text(SCENARIO)
    done = run_pytest(tmp_path, script(tmp_path, marker + SOUND), "--lab", "mock")
    first, second = results(tmp_path)["notes"]
    assert first.endswith("not in the graph; did you mean 'vlan.frame_size'?")
    assert second.startswith("warning: test_it.py differs from its scenario")
    assert first in done.stdout


@pytest.mark.parametrize("mistake", ["--lab=no-such.yaml", "--no-such-option"])
def test_a_refused_run_leaves_no_earlier_junit(tmp_path, mistake):
    (junit := tmp_path / "ci.xml").write_text("<testsuites/>")
    done = run_pytest(tmp_path, "--lab=mock", mistake, "--junitxml=ci.xml")
    assert done.returncode
    assert not junit.exists()


def test_a_refused_run_withdraws_the_last_runs_junit_and_keeps_its_evidence(tmp_path):
    hil("run", script(tmp_path, SOUND), cwd=tmp_path)
    assert hil("run", "--lab", "no-such.yaml", cwd=tmp_path).returncode == 2
    assert not (tmp_path / "hil-out/junit.xml").exists()
    assert cases(tmp_path)["test_sound"]["status"] == "passed"
