"""The samples of the agents' formats of version 2. Never rewrite one."""

import shutil
from pathlib import Path

from agents.authoring.study import Study
from agents.authoring.workspace import Workspace
from agents.model.recordings import recordings_of
from hil.scenario.files import load_scenario

SAMPLES = Path(__file__).with_name("version_2")


def test_a_scenario_keeps_its_requirement_and_its_claims():
    scenario = load_scenario(SAMPLES / "scenario.yaml")
    assert (scenario.requirement.id, scenario.requirement.link) == ("AS-2", "judged")
    assert [claim.arrives for step in scenario.steps[1:] for claim in step.claims] == [False, True]


def test_checkpoints_and_recordings_open(hil_here, tmp_path):
    folder = shutil.copytree(SAMPLES / "agents", tmp_path / "out")
    assert "link to the requirement: judged" in hil_here("review", "out").out
    (study,) = Workspace(folder).kept(Study)
    assert study.behaviours
    assert study.further
    (recording,) = recordings_of(folder, "reviewer")
    assert recording.reply["test"] in "ABCD"
