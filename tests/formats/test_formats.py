"""One sample of every stored format, which every later release must open.

Never rewrite a sample. A new version of a format gets a sample of its own, beside the old one.
The replies in `agents/` are scripted.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Annotated

import pytest

from agents import files
from agents.authoring.pipeline import traced
from agents.extraction.workflow import Reading
from agents.model.recordings import recorded_model
from generators.graph.device_graph import read_nodes
from generators.impact.report import report as report_impact
from hil.knowledge import informed_lab
from hil.reports.figures import mutation_score
from hil.reports.files import clear_reports, read_results, write_reports
from hil.scenario.files import load_scenario
from testbed.documents import Document, Version, load, refuse_other_version
from testbed.emulated.kept import Processes
from testbed.errors import InputError, Unrestored
from testbed.profile import Profile
from testbed.safety.journal import Journal
from tests.support import hil, results
from tests.testbed.safety.world import World


@pytest.fixture(autouse=True)
def _among_copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("version_1"), tmp_path / "copies"))
    monkeypatch.setenv("LAB_PASSWORD", "anything")


def limits(path):
    return informed_lab(str(path)).switches["sw1"].profile().limits


def capacity(path):
    nodes = read_nodes(str(path))
    return [node.fact.capacity for node in nodes if node.key == "acl.acl_rules|acme-100"]


def verdicts(path):
    return [(case.status, "<- leak" in case.message) for case in read_results(path).cases]


def impact_written_over(path):
    (path.parent / "host_moves_once.yaml").touch()
    report_impact("built-in", "built-in", None, path.parent, "smoke", None)
    return [file.name for file in path.parent.glob("[!.]*")]


def stages(_):
    return {step.stage for step in traced([Path("agents")])} >= {"analyse", "write", "advise"}


def model_of_reply(path):
    return recorded_model(path.parent, "reviewer")


# Each sample, the product's way to open it, and what must come out.
SAMPLES = {
    "lab.yaml": (limits, {"acl_rules": 100, "mac_entries": 8000}),
    "profile.yaml": (lambda path: load(Profile, path).acl_rules, 99),
    "scenario.yaml": (lambda path: len(load_scenario(path).steps), 4),
    "knowledge.yaml": (capacity, [100]),
    "export.yaml": (capacity, [100]),
    "graph.db": (capacity, [100]),
    "run/events.jsonl": (verdicts, [("failed", True)]),
    "run/results.json": (verdicts, [("failed", True)]),
    "impact/impact.json": (impact_written_over, ["impact.json"]),
    "journal.json": (lambda path: Journal(path).record.holder, "tester@lab-host pid 4242 in 1"),
    "processes.yaml": (lambda path: load(Processes, path).switches, {"sw1": 4202}),
    "agents/.agents/study/*": (stages, True),
    "agents/.agents/work/*": (stages, True),
    "agents/.agents/audit/*": (stages, True),
    "agents/reading.json": (lambda path: files.load(Reading, path).stage, "done"),
    "agents/reviewer-*": (model_of_reply, "scripted-reviewer"),
}


def as_from_a_later_release(path):
    """It also has a key that we do not know, which must not be what is complained of."""
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 99")
    elif path.suffix == ".yaml":
        path.write_text(path.read_text().replace("version: 1", "new: 1\nversion: 99"))
    else:
        text = path.read_text()
        first, end = json.JSONDecoder().raw_decode(text)
        path.write_text(json.dumps({"new": 1, **first, "version": 99}) + text[end:])


@pytest.mark.parametrize("name", SAMPLES)
def test_the_sample_opens(name):
    (path,), (opened, expected) = Path().glob(name), SAMPLES[name]
    assert opened(path) == expected


@pytest.mark.parametrize("name", SAMPLES)
def test_a_later_version_is_refused_and_left_whole(name):
    (path,), (opened, _) = Path().glob(name), SAMPLES[name]
    as_from_a_later_release(path)
    before = path.read_bytes()
    with pytest.raises((InputError, Unrestored), match=r"reads version.* of the format, not 99"):
        opened(path)
    assert path.read_bytes() == before


def test_a_format_accepts_every_version_up_to_its_own_newest():
    class Second(Document):
        version: Annotated[int, Version(2)]

    path = Path("second.json")
    for version in (1, 2):
        path.write_text(json.dumps({"version": version}))
        assert load(Second, path).version == version
        refuse_other_version(path, path.read_text(), newest=2)
    path.write_text('{"new": 1, "version": 3}')
    refusal = "reads versions 1 to 2 of the format, not 3; upgrade hil"
    with pytest.raises(InputError, match=refusal):
        load(Second, path)
    with pytest.raises(InputError, match=refusal):
        refuse_other_version(path, path.read_text(), newest=2)


def test_scenarios_with_the_other_kinds_of_step_open():
    paths = sorted(Path("steps").iterdir())
    assert [load_scenario(path).id for path in paths] == [path.stem for path in paths] != []


def test_the_script_runs():
    assert hil("run", "script.py").returncode == 0
    assert results(".")["counts"]["passed"] == 1


def test_a_mutation_score_is_shown_unless_it_is_of_a_later_version(capsys):
    run = read_results(folder := Path("run"))
    assert mutation_score(folder, run).score.killed == 1
    as_from_a_later_release(folder / "mutation.json")
    write_reports(run, folder)
    assert "mutation.json: version: this hil reads version" in capsys.readouterr().err


def test_evidence_is_cleared_by_its_manifest_unless_that_is_of_a_later_version():
    later = shutil.copytree(Path("run"), Path("later"))
    assert clear_reports(Path("run")) == [] == list(Path("run/evidence").iterdir())
    as_from_a_later_release(*later.glob("evidence/*/.hil-evidence.json"))
    assert clear_reports(later) == ["in evidence/, but not from this run: test_guests_stay_apart"]
    assert len(list(later.glob("evidence/*/*"))) == 2


def test_a_switch_is_restored_from_the_journal_and_its_mark():
    world = World()
    as_found = world.configuration()
    mark = "description hil lock: tester@lab-host pid 4242 in 1 until restored"
    world.type("vlan 100", "interface Gi1/0/1", "switchport access vlan 100", mark)
    world.type("interface Gi1/0/2", "no shutdown", "switchport trunk allowed vlan 100")
    assert world.configuration() != as_found
    with world.reach() as reach:
        shutil.copy("journal.json", reach.journals["sw1"].path)
    world.restore()
    assert world.configuration() == as_found
