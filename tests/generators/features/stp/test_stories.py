"""The stories of spanning tree: as steps, and as the events of release 0.1."""

from pathlib import Path

import pytest

from generators.derive.outlines import derive_outlines
from generators.derive.suite import by_recipes
from generators.graph.device_graph import graph_for, read_nodes
from testbed.errors import InputError

RELEASED = Path(__file__).with_name("released_events.yaml")
STORY = """
feature: stp
parameters: {{story: {{values: {{mine: {{says: it holds, means: {}}}}}}}}}
rules: {{own: {{claim: "{{story}}", recipe: story, applies_to: {{mode: all, story: [mine]}}}}}}
"""


def steps_by_case(path, start=""):
    outlines = derive_outlines(graph_for(read_nodes(str(path))))
    chosen = (one for one in outlines if one.feature == "stp" and one.id.startswith(start))
    return {case.id: case.steps for case in by_recipes(chosen)[0]}


def test_events_and_phases_give_the_same_steps(facts):
    events = """{events: [
        {hear: {a: {root: 8192}}, roles: {a: root}},
        {link: false, roles: {a: disabled}, until: forwarding, probed: true},
        {link: true, hear: {a: null}, through: {stp: [listening]}, roles: {a: designated}}]}"""
    phases = """{phases: [
        [{hear: a, bpdu: {root: 8192}}, {settle: forwarding, roles: {a: root}}, probe],
        [{configure: [{link: a, up: false}]}, {settle: forwarding, roles: {a: disabled}}],
        [probe_frames, {configure: [{link: a, up: true}]}, {hear: a}],
        {stp: [{settle: listening, roles: {a: designated}}, probe]},
        [{settle: forwarding, roles: {a: designated}}, probe]]}"""
    old, new = (steps_by_case(facts(STORY.format(form)), "own") for form in (events, phases))
    assert old == new
    assert len(new["own_stp_mine"]) > len(new["own_rstp_mine"]) > 10


def test_the_releases_events_give_the_cases_of_todays_steps(facts):
    assert sum(node.origin == RELEASED.name for node in read_nodes(str(RELEASED))) > 20
    assert steps_by_case(RELEASED) == steps_by_case(facts(""))


@pytest.mark.parametrize(
    ("phase", "said"),
    [
        ("[{settle: forwarding}, prob]", "unknown probe 'prob'; did you mean 'probe'"),
        ("{rtsp: [probe]}", "unknown mode 'rtsp'"),
        ("[{setle: forwarding}]", "unknown key 'setle'; did you mean 'settle'"),
    ],
)
def test_a_wrong_phase_is_explained(facts, phase, said):
    with pytest.raises(InputError, match=f"mine.yaml: stp.own.*{said}"):
        steps_by_case(facts(STORY.format(f"{{phases: [{phase}]}}")), "own")
