"""The whole workflow with no model: scripted roles, and the real gates and mock."""

import json
import threading

import pytest

from agents.authoring.ending import report
from agents.authoring.pipeline import WHOLE, Manner, Pipeline, traced
from agents.authoring.trials import kills
from agents.coverage import coverage, never_used
from agents.model import ModelFailure, ModelOptions
from agents.model.prompts import messages_for
from generators.suite import stock_outlines
from hil.bench.session import open_session
from hil.scenario_files import load_scenario
from testbed.lab import load_lab
from testbed.mock.faults import FAULTS
from tests.agents.scripted import (
    APART,
    ISOLATION,
    THREE_PORTS,
    Cast,
    access,
    analysis,
    configure,
    outline,
    review,
)
from tests.support import mock_lab

FACTS = stock_outlines(None, "smoke")
SILENT = ModelFailure("no reply")
GOOD, POOR = review(80), review(79, "Add a trunk.")
EMPTY = {"steps": [THREE_PORTS]}
VAGUE = "The switch is to behave itself."
NAMED = "p1 in VLAN 10 must not reach p2 in VLAN 20"
MEMBERS = outline("broadcast", "same_vlan", then="arrives")
TRUNK = outline("at_trunk", then="arrives_tagged")
WITH_TRUNK = {"steps": [configure(access("a"), {"trunk": "b", "vlans": ["red"]}), {"send": "a"}]}
FOUR = {"steps": [configure(*THREE_PORTS["configure"], access("d")), {"send": "a"}]}
ALONE = {"steps": [configure(access("a"), access("c", "blue")), {"send": "a"}]}
LEAKY = {"options": {"faults": ["vlan_leak"]}}


@pytest.fixture(autouse=True)
def _no_server(monkeypatch):
    monkeypatch.setattr("agents.model.client.Server", lambda: None)


def take(folder, texts=(APART,), manner=None, lab=None, at_once=1, **replies):
    cast = Cast(**replies)

    def ask(call):
        messages_for(call, 4096)
        reply = cast.reply(call.role)
        if isinstance(reply, Exception):
            raise reply
        return call.shape.model_validate_json(json.dumps(reply() if callable(reply) else reply))

    folder.mkdir(exist_ok=True)
    bench = None if lab is None else load_lab(str(mock_lab(folder, **lab)))
    options = ModelOptions(["scripted"], concurrency=at_once)
    pipeline = Pipeline(folder / "out", options, Manner(**manner or {}, lab=bench), FACTS)
    pipeline.model.ask = ask
    ending = pipeline.take_requirements(texts)
    return ending, report(ending, pipeline.model, folder / "out", "hil run"), cast


def both_reviewed():
    barrier = threading.Barrier(2, timeout=30)
    return lambda: (barrier.wait(), GOOD)[1]


SINGLE, VIEWS = {"is_single": True}, {"has_two_views": True}
TWINS = [APART, "Broadcasts never leak."]

# Each is what is given, how its studies and cases end, and the exit status.
STORIES = {
    "all goes well": ({}, "planned accepted", 0),
    "a single agent": ({"manner": SINGLE}, "planned accepted", 0),
    "a contradiction": ({"texts": ["A broadcast must reach other VLANs."]}, "reported", 2),
    "no program can read it": ({"texts": [VAGUE]}, "person", 2),
    "nor for a single agent": ({"texts": [VAGUE], "manner": SINGLE}, "person", 2),
    "the analyst flips the claim": ({"analyst": [analysis(then="arrives")]}, "person", 3),
    "the analyst is silent": ({"analyst": [SILENT]}, "postponed", 3),
    "two views agree": ({"manner": VIEWS}, "planned accepted", 0),
    "two views conflict": (
        {"manner": VIEWS, "analyst": [analysis(), analysis(then="flooded")], "planner": [SILENT]},
        "postponed",
        3,
    ),
    "no second view": ({"manner": VIEWS, "analyst": [analysis(), SILENT]}, "postponed", 3),
    "a poor analysis": ({"reviewer": [POOR]}, "person", 3),
    "a poor plan": ({"reviewer": [GOOD, POOR]}, "person", 3),
    "a poor case": ({"reviewer": [GOOD, GOOD, POOR]}, "planned person", 3),
    "a mark off the scale": ({"reviewer": [review(900)]}, "person", 3),
    "no review of the analysis": ({"reviewer": [SILENT]}, "postponed", 3),
    "no review of the plan": ({"reviewer": [GOOD, SILENT]}, "postponed", 3),
    "no review of the case": ({"reviewer": [GOOD, GOOD, SILENT]}, "planned postponed", 3),
    "a plan that is partly false and partly shown": (
        {
            "planner": [{"outlines": [outline("other_vlan", then="arrives"), MEMBERS, TRUNK]}],
            "writer": [{"steps": ISOLATION}, WITH_TRUNK],
        },
        "planned accepted covered accepted",
        0,
    ),
    "an empty test": ({"writer": [EMPTY]}, "planned person", 3),
    "the writer is silent": ({"writer": [SILENT]}, "planned postponed", 3),
    "only set-up to write": (
        {"texts": [NAMED], "writer": [{"steps": [configure(access("p1", 10), access("p2", 20))]}]},
        "planned accepted",
        0,
    ),
    "a duplicate": ({"texts": TWINS, "manner": SINGLE}, "planned planned accepted covered", 0),
    "a duplicate that is written meanwhile": (
        {"texts": TWINS, "at_once": 2, "reviewer": [both_reviewed()]},
        "planned planned accepted covered",
        0,
    ),
    "it passes on the lab": ({"lab": {}, "auditor": [SILENT]}, "planned accepted", 0),
    "a defect": ({"lab": LEAKY}, "planned defect", 1),
    "a repair": (
        {"lab": {"ports": 3}, "writer": [FOUR], "repairer": [ALONE, {"steps": ISOLATION}]},
        "planned accepted",
        0,
    ),
    "repairs that cheat": ({"lab": {"ports": 2}, "repairer": [ALONE]}, "planned person", 3),
    "repairs that change nothing": (
        {"lab": {"ports": 2}, "repairer": [{"steps": ISOLATION}]},
        "planned person",
        3,
    ),
    "the repairer is silent": ({"lab": {"ports": 2}, "repairer": [SILENT]}, "planned postponed", 3),
    "a cable is cut": ({"lab": {"options": {"cut": ["Gi1/0/2"]}}}, "planned postponed", 3),
}


def test_stories_take_every_branch_tool_and_part_of_a_prompt(tmp_path, few_faults, subtests):
    folders = [tmp_path / str(number) for number in range(len(STORIES))]
    for folder, (name, (given, stages, status)) in zip(folders, STORIES.items(), strict=True):
        with subtests.test(name):
            ending, seen, _ = take(folder, **given)
            ends = [job.stage for job in [*ending.studies, *ending.works]]
            assert (sorted(ends), seen) == (sorted(stages.split()), status)
            is_released = [
                work.stage in ("accepted", "defect") or "publish" in {s.stage for s in work.trace}
                for work in ending.works
                if work.stage != "covered"
            ]
            assert len(list(folder.glob("out/test_*.py"))) == sum(is_released)
    assert never_used(coverage(WHOLE, traced(folder / "out" for folder in folders))) == []


def test_a_second_run_pays_for_nothing_that_is_done(tmp_path, few_faults):
    _, _, cast = take(tmp_path, writer=[SILENT])
    assert cast.asked == ["analyst", "reviewer", "planner", "reviewer", "writer"]
    assert take(tmp_path)[2].asked == ["writer", "reviewer", "auditor"]
    assert take(tmp_path)[2].asked == []


def test_an_analyst_cannot_add_the_cause_that_would_make_another_test(tmp_path, few_faults):
    text = "A broadcast must leave a trunk."
    sly = analysis("broadcast", "at_native", "into_access", "multicast", then="arrives")
    (study,) = take(tmp_path, [text], analyst=[sly], planner=[SILENT])[0].studies
    assert [goal.terms for goal in study.goals] == [{"at_trunk", "broadcast", "into_access"}]


def test_the_auditor_cannot_recommend_more_than_the_figures_allow(tmp_path, few_faults):
    audit = take(tmp_path, [APART, VAGUE])[0].audit
    assert audit.lines() == [
        "coverage: 1 of 2 asked for, and 1 of 1 outlines",
        "mutation score: 1 of the 4 faults in vlan",
        "flaky: 0 of 1, in 5 runs each on the mock",
    ]
    assert audit.recommendation == "rework"


def test_a_defect_is_reported_with_a_smaller_scenario_that_still_fails(tmp_path, few_faults):
    ending, _, cast = take(tmp_path, lab=LEAKY, writer=[FOUR])
    (work,) = ending.works
    (path,) = tmp_path.glob(f"out/defects/{work.id}/*.yaml")
    assert len(load_scenario(path).ports) < len(work.scenario.ports)
    assert kills(load_scenario(path), "vlan_leak")
    assert "<- leak" in (path.parent / "report.txt").read_text()
    assert load_scenario(tmp_path / "out" / f"{work.id}.yaml") == work.scenario
    assert "repairer" not in cast.asked


def test_repair_hides_none_of_twenty_faults(tmp_path, monkeypatch):
    """The lab lacks a port, so each case is repaired: first by blunting it, then honestly."""
    trunk = {"trunk": "b", "vlans": ["blue"], "native": "red"}
    set_up = [access("a"), trunk, {"trunk": "c", "vlans": ["red", "blue"]}, access("d", "blue")]
    checks = [
        *({"send": port} for port in "abcd"),
        *({"send": "c", "tags": tags} for tags in (["red"], ["green"], ["blue", "red"], [0])),
        *({"send": "a", "to": to} for to in ("multicast", "unknown_unicast", "01:80:c2:00:00:0e")),
        {"send": "b", "tags": [{"vlan": "blue", "priority": 7}], "size": 1500},
        {"send": "b", "tags": ["red"]},
        {"send": "b", "tags": [{"vlan": 0, "priority": 5}]},
        {"send": "a", "size": 1500},
    ]
    wide = {"steps": [configure(*set_up, access("e", "grey")), *checks]}
    honest, blunt = ({"steps": [configure(*set_up), *some]} for some in (checks, checks[:1]))
    replies = {"manner": SINGLE, "writer": [wide], "repairer": [blunt, honest]}
    vlan_faults = {name: fault for name, fault in FAULTS.items() if fault.feature == "vlan"}
    monkeypatch.setattr("testbed.mock.faults.catalogue._loaded", lambda: vlan_faults)
    monkeypatch.setattr("agents.authoring.repair.shrink", lambda scenario, _: scenario)

    audit = take(tmp_path / "healthy", **replies)[0].audit
    assert len(audit.figures.killed) >= 20
    for fault in audit.figures.killed[:20]:
        lab = {"options": {"faults": [fault]}}
        ending, status, _ = take(tmp_path / fault, lab=lab, **replies)
        (work,) = ending.works
        assert (fault, work.stage, status) == (fault, "defect", 1)
        log = (tmp_path / fault / "out" / "repairs" / f"{work.id}.diff").read_text()
        assert "refused, as it drops a check" in log
        with open_session(load_lab(str(tmp_path / fault / "lab.yaml"))) as session:
            assert session.try_out(load_scenario(tmp_path / fault / "out" / f"{work.id}.yaml"))
