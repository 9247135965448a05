"""Checkpoints and recordings of version 1, as `hil review` and `hil write --replay` open them."""

import json
import shutil
from pathlib import Path

import pytest

from hil.scenario.files import load_scenario
from tests.agents.scripted import APART
from tests.agents.test_commands import ROLES, play
from tests.support import hil

SAMPLES = Path(__file__).parents[1] / "formats" / "version_1"
RECORDED = SAMPLES / "recordings"
FEATURE = SAMPLES / "gherkin" / "requirements.feature"
TAGGED = "A broadcast must leave a trunk tagged."


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES / "agents" / ".agents", tmp_path / "out" / ".agents").parent


def test_a_recording_replays_with_no_server(hil_here, tmp_path, few_faults):
    arguments = "--out=out", "--replay", RECORDED
    done = hil_here("write", RECORDED / "requirements.txt", *arguments)
    assert done.status == 0, done.err
    scenarios = [load_scenario(path) for path in tmp_path.glob("out/*.yaml")]
    assert [(str(one.author), one.requirement.link) for one in scenarios] == [
        ("model smollm2-1.7b", "not judged")
    ] * 3
    for fault in "vlan_leak", "acl_last_match_wins", "trunks_are_mute":
        assert hil("run", "out", "--fault", fault, cwd=tmp_path).returncode == 1


@pytest.mark.parametrize(
    "text",
    [
        "An ACL on p2 must drop TCP traffic to port 22.",
        "An ACL on p2 must not drop TCP traffic to port 23.",
    ],
)
def test_no_other_requirement_gets_a_recorded_reply(hil_here, text):
    missed = hil_here("write", text, "--out=out", "--replay", RECORDED)
    assert missed.status == 2
    assert f"has no recording for {text!r}" in missed.err


def test_a_port_may_have_any_name(hil_here, few_faults):
    text = "An ACL on Gi1/0/2 must drop TCP traffic to port 23."
    assert hil_here("write", text, "--out=out", "--replay", RECORDED).status == 0


def test_a_case_shows_its_old_reading_and_can_be_approved(hil_here, folder):
    shown = " ".join(hil_here("review", "out").out.split())
    assert "read as: Given broadcast and other vlan, then stopped." in shown
    assert hil_here("review", "out", "--approve=*").status == 0
    assert load_scenario(*folder.glob("*.yaml")).steps[1].spares == ("c",)


@pytest.mark.parametrize(
    "decision", [["--approve=*"], ["--overrule=*"], ["--send-back=*", "--comment=Of VLANs."], []]
)
def test_a_reading_that_waited_for_a_person_goes_on(server, hil_here, folder, few_faults, decision):
    shutil.rmtree(folder / ".agents" / "work")
    (path,) = folder.glob(".agents/study/*")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"stage": "person"}))
    assert "Read as: Given broadcast and other vlan" in hil_here("review", "out").out
    assert hil_here("review", "out", *decision).status == 0
    cast = play(server)
    assert hil_here("write", APART, "--out=out", *ROLES).status == 0
    assert ("Given broadcast and other" in cast.prompts["writer"]) == (len(decision) == 1)
    assert ("Of VLANs." in cast.prompts.get("analyst", "")) == (len(decision) == 2)


def test_a_requirement_with_no_reply_does_not_stop_the_others(hil_here, tmp_path, few_faults):
    (tmp_path / "wishes.txt").write_text(f"Keep the tenants to themselves.\n{TAGGED}\n")
    done = hil_here("write", "wishes.txt", "--out=out", "--replay", RECORDED)
    assert done.status == 2
    assert "has no recording for 'Keep the tenants" in done.err
    assert [load_scenario(path).claim for path in tmp_path.glob("out/*.yaml")] == [TAGGED]


@pytest.mark.parametrize(
    "text",
    [f"| ID | Expected | Owner |\n|-|-|-|\n| R1 | {TAGGED} | Lab |", f"- Trunks\n  - {TAGGED}"],
)
def test_a_cell_or_an_inner_item_finds_its_reply(hil_here, tmp_path, few_faults, text):
    (tmp_path / "spec.md").write_text(text)
    assert hil_here("write", "spec.md", "--out=out", "--replay", RECORDED).status == 0
    assert load_scenario(*tmp_path.glob("out/*.yaml")).claim == TAGGED


def test_a_planned_case_does_not_stand_in_for_the_requirements_own(hil_here, tmp_path, few_faults):
    """The sample's replies are scripted. Only the planned case has a trunk."""
    text = "Broadcasts never leak."
    assert hil_here("write", text, "--out=out", "--replay", SAMPLES / "planned").status == 0
    assert "trunk" not in next(tmp_path.glob("out/*.yaml")).read_text()


def test_gherkin_with_a_background_and_examples_replays(hil_here, few_faults):
    done = hil_here("write", FEATURE, "--out=out", "--replay", FEATURE.with_name("recordings"))
    assert done.status == 0, done.err
    assert "2 of 2 case(s) written" in done.out


def test_gherkin_goes_on_from_its_checkpoints(server, hil_here, tmp_path, few_faults):
    shutil.copytree(FEATURE.with_name("out"), tmp_path / "out")
    cast = play(server)
    done = hil_here("write", FEATURE, "--out=out", "--single", "--record=gh.rec", *ROLES)
    assert (done.status, cast.asked) == (0, [])


def test_a_new_recording_replays_beside_the_old(server, hil_here, tmp_path, few_faults):
    shutil.copytree(RECORDED, tmp_path / "both")
    play(server)
    assert hil_here("write", APART, "--out=first", "--record=both", *ROLES).status == 0
    (tmp_path / "wishes.txt").write_text(f"{APART}\n{TAGGED}\n")
    done = hil_here("write", "wishes.txt", "--out=out", "--replay=both")
    assert done.status == 0, done.err
    assert "links to requirements: 1 judged, 1 not judged" in done.out
