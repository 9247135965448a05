"""A package and a script that were written against release 0.1.0 still work, unchanged."""

import shutil
from pathlib import Path

import pytest
import yaml

from testbed.lab import load_lab
from testbed.mock.served.terminal import Nuisances
from testbed.serving.server import served
from tests.support import cases, hil

PACKAGE = Path(__file__).with_name("package")


@pytest.fixture
def run(tmp_path):
    """Run `hil` with the package installed, and check its exit status."""
    shutil.copy(PACKAGE / "script.py", tmp_path / "test_script.py")

    def run(*arguments, status=0):
        ran = hil(*arguments, cwd=tmp_path, env={"PYTHONPATH": str(PACKAGE)})
        assert ran.returncode == status, ran.stdout + ran.stderr
        return ran.stdout

    return run


def statuses(folder):
    return {name.removeprefix("test_"): case["status"] for name, case in cases(folder).items()}


def test_the_script_passes_with_a_fault_that_changes_nothing(run, tmp_path):
    run("run", "test_script.py", "--lab", "mock-ring", "--fault", "acme_harmless")
    assert list(statuses(tmp_path).values()) == ["passed"] * 9


def test_each_fault_fails_its_case(run, tmp_path):
    faults = ["never_tags", "forgets_static", "loses_first_rule", "claims_root", "never_blocks"]
    seeded = [f"--fault=acme_{name}" for name in faults]
    run("run", "test_script.py", "-k", "not (size or ring)", *seeded, status=1)
    assert statuses(tmp_path) == {
        "trunks": "failed",
        "learning": "passed",
        "static_address": "failed",
        "access_list": "failed",
        "legacy_tree": "failed",
        "rapid_tree": "failed",
    }


def test_the_suite_joins_the_stock_suite(run, tmp_path):
    run("run", "--depth", "smoke", "-m", "vlan", "-k", "acme")
    assert statuses(tmp_path) == {"acme_typed": "passed", "acme_from_data": "passed"}


@pytest.mark.parametrize("command", ["acme-ports", "acme ports", "graph acme"])
def test_the_command_runs(run, command):
    assert run(*command.split(), "--lab", "mock-pair") == "sw1 has 4 ports\n"


@pytest.mark.parametrize(
    ("platform", "options", "others"),
    [("acme_plain", {"model": "A200"}, "skipped"), ("acme_family", {}, "passed")],
)
def test_the_platform_drives_a_switch_over_ssh(run, tmp_path, platform, options, others):
    with served(load_lab("mock"), tmp_path / "served", Nuisances(False, False, 0, None)) as path:
        lab = yaml.safe_load(path.read_text())
        lab["switches"]["sw1"] |= {"platform": platform, "options": options}
        path.write_text(yaml.safe_dump(lab))
        run("run", "test_script.py", "--lab", path, "-k", "learning or static or access_list")
    expected = {"learning": "passed", "static_address": others, "access_list": others}
    assert statuses(tmp_path) == expected
