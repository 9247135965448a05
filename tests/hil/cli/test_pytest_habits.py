"""What a pytest user types out of habit, under `hil run` and under plain pytest."""

import shlex
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from junitparser import JUnitXml, Properties

from hil.cli import main
from hil.reports.files import read_results
from testbed.errors import BenchError
from testbed.lab import load_lab
from testbed.mock.served.terminal import Nuisances
from testbed.serving.server import served
from testbed.session.opening import connect, open_connections
from tests.support import HIL, cases, mock_lab, results, script

SUITE = """
def flood(bench):
    a, b = bench.ports(2)
    (vlan,) = bench.vlans(1)
    bench.configure(Access(a, vlan), Access(b, vlan))
    return bench.send(a, broadcast()), {b: Untagged()}

@pytest.mark.parametrize("address", ["fe80:://", "b"])
def test_good(bench, address):
    probe, copies = flood(bench)
    probe.arrives(copies)

class TestGroup:
    def test_bad(self, bench):
        print("about to fail")
        probe, copies = flood(bench)
        probe.is_dropped()

def test_no_bench():
    pass
"""
OTHER = "def test_other(bench):\n    bench.configure(Access(*bench.ports(1), *bench.vlans(1)))"
PLAIN = "pytest", "--lab", "mock", "-p", "no:anyio"
BOTH = pytest.mark.parametrize("run", [("hil", "run"), PLAIN], ids=["hil", "pytest"])


@pytest.fixture
def typed(tmp_path, monkeypatch, capsys):
    """Runs `hil` or `pytest` in this process, in a folder with two scripts."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("gc.freeze", lambda: None)
    script(tmp_path, SUITE), script(tmp_path, OTHER, "test_other.py")

    def run(program, *arguments):
        monkeypatch.setattr(sys, "argv", [program, *map(str, arguments)])
        before = set(sys.modules)
        try:
            status = main() if program == "hil" else pytest.main(sys.argv[1:])
        except SystemExit as ended:
            status = ended.code
        for name in set(sys.modules) - before:
            if name.startswith(("test_", "conftest")):
                del sys.modules[name]
        return SimpleNamespace(status=status, text="".join(capsys.readouterr()))

    return run


@BOTH
@pytest.mark.parametrize(
    ("arguments", "status", "ran"),
    [
        (
            ["test_it.py::test_good[fe80:://]", "test_other.py"],
            0,
            ["test_good[fe80:://]", "test_other"],
        ),
        (["test_it.py::test_good"], 0, ["test_good[fe80:://]", "test_good[b]"]),
        (["test_it.py::test_no_bench"], 3, ["test_no_bench", "run"]),
    ],
)
def test_named_cases_are_a_partial_run(typed, tmp_path, run, arguments, status, ran):
    done = typed(*run, *arguments)
    assert (done.status, list(cases(tmp_path))) == (status, ran)
    assert f"Partial run ({arguments[0]})" in done.text
    assert read_results(tmp_path / "hil-out/results.json").is_partial


def test_the_command_that_runs_a_named_case_again_works(typed, tmp_path):
    typed(*PLAIN, "test_it.py::TestGroup", "test_other.py")
    assert typed(*shlex.split(cases(tmp_path)["TestGroup::test_bad"]["again"])).status == 1
    assert list(cases(tmp_path, "hil-out-again")) == ["TestGroup::test_bad"]


@BOTH
def test_last_failed_and_stepwise_count_what_they_leave_out(typed, tmp_path, run):
    assert typed(*run, ".").status == 1
    done = typed(*run, ".", "--lf")
    assert "1 failed on mock. Partial run (--lf): 4 left out" in done.text
    assert "holds no test" not in done.text
    typed(*run, ".", "--ff", "-x")
    assert results(tmp_path)["counts"]["passed"] == 0
    typed(*run, ".", "--sw")
    script(tmp_path, SUITE.replace("is_dropped()", "arrives(copies)"))
    done = typed(*run, ".", "--sw")
    assert done.status == 0
    assert "3 passed on mock. Partial run (--sw): 2 left out" in done.text


def test_last_failed_has_a_case_whose_last_run_passed(typed, tmp_path):
    flaky = (
        "runs = []\n" + OTHER + "\n    runs.append(print('run', len(runs)))\n    assert runs[1:]"
    )
    script(tmp_path, flaky, "test_other.py")
    typed("hil", "run", ".", "--repeat", 2)
    assert cases(tmp_path)["test_other"]["output"] == "run 0"
    typed("hil", "run", ".", "--lf")
    assert list(cases(tmp_path)) == ["TestGroup::test_bad", "test_other"]


def test_listing_keeps_the_reports_and_names_cases_as_they_are_typed(typed, tmp_path):
    typed("hil", "run", "test_other.py")
    report = (tmp_path / "hil-out/junit.xml").read_text()
    done = typed("hil", "run", ".", "--co", "-k", "fe80")
    assert done.status == 0
    assert done.text.startswith("test_it.py::test_good[fe80:://]\n1 case listed; none was run\n")
    assert typed("hil", "run", ".", "--co", "-k", "nothing").status == 3
    assert typed(*PLAIN, "--co", "--junitxml", "ci.xml").status == 0
    assert typed(*PLAIN, "--fixtures").status == 0
    script(tmp_path, "import no_such_module")
    done = typed("hil", "run", "test_it.py::test_good", "--co")
    assert done.status == 2
    assert "no_such_module" in done.text
    assert (tmp_path / "hil-out/junit.xml").read_text() == report
    assert not (tmp_path / "ci.xml").exists()


def test_output_and_steps_show_only_when_asked_for(typed):
    quiet, loud = (typed("hil", "run", ".", *flags).text for flags in ([], ["-s", "-v"]))
    for text in "\nabout to fail\n", "test_it.py::TestGroup::test_bad\n", "     broadcast into":
        assert text in loud
        assert text not in quiet
    assert "printed: about to fail" in quiet
    assert "printed: about to fail" in loud
    assert "test session starts" not in loud


@pytest.mark.parametrize("run", [("hil", "run"), ("pytest",)], ids=["hil", "pytest"])
def test_output_and_properties_reach_the_reports_as_text(typed, tmp_path, run):
    lab = mock_lab(tmp_path, password="hunter2hunter2")
    source = r"""
    def test_it(bench, record_property):
        print("<script>\x1b[2J [[ATTACHMENT|/x]] hunter2" + "hunter2")
        print("x" * 100_000)
        record_property("<i>", ["hunter2" * 2, "\0"])
        bench.configure(Access(*bench.ports(1), *bench.vlans(1)))
        raise AssertionError
    """
    done = typed(*run, script(tmp_path, source), "--lab", lab)
    case, out = cases(tmp_path)["test_it"], tmp_path / "hil-out"
    assert case["output"].startswith("<script>\\x1b[2J [[ATTACHMENT|/x]] <secret>\nxxx")
    assert len(case["output"]) < 21_000
    assert case["properties"] == [["<i>", "['<secret>', '\\x00']"]]
    ((reported,),) = JUnitXml.fromfile(str(out / "junit.xml"))
    assert [[one.name, one.value] for one in reported.child(Properties)] == case["properties"]
    assert "<script>\\x1b[2J [[ ATTACHMENT|/x]]" in reported.system_out
    html = (out / "report.html").read_text()
    assert "&lt;script&gt;\\x1b[2J" in html
    assert "&lt;i&gt;: <b>" in html
    written = [file.read_bytes() for file in out.rglob("*") if file.is_file()]
    assert not any(b"hunter2hunter2" in data for data in [*written, done.text.encode()])


def test_the_stock_suite_joins_the_users_tests_under_the_ids_that_each_has_alone(typed, tmp_path):
    (tmp_path / "mine").mkdir()
    script(tmp_path / "mine", OTHER, "test_mine.py")
    chosen = "--depth", "smoke", "-k", "test_mine or static"
    assert typed("hil", "run", "mine", "--stock", *chosen).status == 0
    own, *stock = (case["id"] for case in results(tmp_path)["cases"])
    assert own == "test_mine.py::test_other"
    assert stock
    assert not any("/" in id for id in stock)
    assert " mine --stock " in results(tmp_path)["command"]
    script(tmp_path / "mine", OTHER, stock[0].partition("::")[0])
    done = typed("hil", "run", "mine", "--stock", *chosen)
    assert done.status == 2
    assert "the stock suite has a test_" in done.text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["test_it.py::test_god"], "no case is named 'test_god'"),
        (["test_it.py::"], "write SCRIPT.py::NAME"),
        ([".::test_good"], "write SCRIPT.py::NAME"),
        ([".", "--pdb", "--lab", "mock", "--lab", "mock-ring"], "--pdb needs one bench"),
        ([".", "--hold", "-n", "2"], "--hold needs one bench"),
        ([".", "--hold"], "the lab mock ends with the run"),
        ([".", "--dry-run", "--lf"], "--dry-run does not go with --lf"),
    ],
)
def test_what_cannot_work_is_refused(typed, arguments, cause):
    done = typed("hil", "run", *arguments)
    assert done.status == 2
    assert cause in done.text


def test_the_debugger_has_the_bench_and_quitting_it_keeps_the_verdict(tmp_path):
    done = subprocess.run(
        [HIL, "run", script(tmp_path, SUITE), "--pdb"],
        input="p type(bench).__name__\nq\n",
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 1
    assert "(Pdb) 'Bench'" in done.stdout
    assert "2 passed, 1 failed, 1 never reached" in done.stdout


@contextmanager
def as_another_account(monkeypatch, folder):
    with monkeypatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder / "another"))
        yield


def test_a_held_switch_stays_configured_and_locked_until_it_is_restored(
    typed, tmp_path, monkeypatch
):
    def running():
        with open_connections(load_lab(str(lab))) as connections:
            return connections.transports["sw1"].send("show running-config")

    with served(load_lab(str(mock_lab(tmp_path, 3))), tmp_path / "served", Nuisances()) as lab:
        found = running()
        script(tmp_path, SUITE.replace("Access(b, vlan)", "Access(b, vlan), Cli('vlan 42')"))
        done = typed("hil", "run", "test_it.py::TestGroup", "test_other.py", "--lab", lab, "--hold")
        assert done.status == 1
        assert "1 failed, 1 never reached" in done.text
        assert "NOT RESTORED" in done.text
        assert "vlan 42" in done.text
        assert "switchport access vlan 100" in done.text
        assert "switchport access vlan 100" in (held := running())
        assert "until restored" in held
        with (
            as_another_account(monkeypatch, tmp_path),
            pytest.raises(BenchError, match="must run `hil restore`"),
            connect(load_lab(str(lab))),
        ):
            pass
        assert typed("hil", "restore", "--lab", lab).status == 0
        assert running() == found
        done = typed("pytest", "test_other.py", "--lab", lab, "--hil-hold")
        assert done.status == 0
        assert "nothing is held" in done.text
        assert running() == found


def test_a_project_with_its_own_lab_option_is_told_to_turn_the_plugin_off(typed, tmp_path):
    script(tmp_path, "def pytest_addoption(parser): parser.addoption('--lab')", "conftest.py")
    own = script(tmp_path, "def test_it(request): assert request.config.option.lab == 'paris'")
    done = typed("pytest", own, "--lab", "paris")
    assert done.status == 4
    assert "`pytest -p no:hil`" in done.text
    assert typed("pytest", own, "--lab", "paris", "-p", "no:hil").status == 0
    assert not (tmp_path / "hil-out").exists()
