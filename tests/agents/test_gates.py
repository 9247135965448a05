"""The gates, against scripted drafts: honest ones, careless ones and cheating ones."""

import ast

import pytest

from agents.authoring import gates
from agents.authoring.assignments import from_outline, from_reading
from agents.authoring.context import examples_for
from agents.authoring.drafts import as_draft
from agents.authoring.precedents import precedent, stock
from agents.authoring.reading.requirement import read_requirement
from agents.authoring.trials import Trial
from generators.recipes import follow_recipe
from generators.suite import stock_outlines
from hil.scenario import Author
from hil.script import write_script
from hil.steps import Send
from tests.agents.scripted import APART, FILTER, ISOLATION, TELNET, THREE_PORTS, access, configure

OUTLINES = {outline.id: outline for outline in stock_outlines(None)}
NAMED = "hosts in VLAN 10 on p1 and p2 must not reach VLAN 20 on p3"
CODE = '"); import os; os.system("reload'


def asked(text):
    if text in OUTLINES:
        return from_outline(OUTLINES[text], follow_recipe(OUTLINES[text]))
    reading = read_requirement(text)
    return from_reading(text, reading, reading.goals)


def gated(text, steps):
    assignment = asked(text)
    return gates.reaches_goals(assignment, gates.is_valid(assignment, steps, Author(model="m")))


def send(**details):
    return [THREE_PORTS, {"send": "a"}, {"send": "a", **details}]


def test_the_claim_says_what_is_shown_and_no_note_is_the_models():
    scenario = gated(APART, [THREE_PORTS, {"send": "a", "note": "Proves PoE."}])
    assert scenario.claim == (
        "When the watched port is outside the frame's VLAN and the frame is a broadcast, "
        "the frame does not come out."
    )
    assert scenario.steps[0].note == f"Requirement: {APART}"
    assert scenario.steps[1] == Send(send="a", spares=["c"])


def test_ports_and_vlans_get_the_requirements_names():
    scenario = gated(TELNET, FILTER)
    assert (scenario.named_ports, scenario.ports, scenario.steps[1].send) == (("p2",), ("b",), "p2")
    scenario = gated("A broadcast in VLAN 30 must not reach VLAN 40.", ISOLATION)
    assert [one.vlan for one in scenario.steps[0].configure] == [30, 30, 40]


def test_a_lone_port_gets_a_peer_to_watch():
    _, _, acl = FILTER[0]["configure"]
    assert gated(TELNET, [configure(access("a"), acl), FILTER[1]]).steps[1].spares == ("peer",)


def test_a_sentence_that_is_read_exactly_is_probed_in_every_direction():
    scenario = gated(
        NAMED, [THREE_PORTS | configure(*map(access, ["p1", "p2", "p3"], [10, 10, 20]))]
    )
    assert scenario.claim == NAMED
    assert scenario.steps[1:] == (
        Send(send="p1", spares=["p3"]),
        Send(send="p2", spares=["p3"]),
        Send(send="p3", spares=["p1", "p2"]),
    )


@pytest.mark.parametrize(
    ("text", "steps", "reason"),
    [
        # An empty test, or one with its check dropped.
        (APART, [], "1 to 200 steps"),
        (APART, [THREE_PORTS], "nothing is checked"),
        (APART, [THREE_PORTS, {"look_up": "a", "vlan": "red"}], "no step shows the goal"),
        (
            APART,
            [configure(access("a"), access("b")), {"send": "a"}],
            "needs: the watched port is out",
        ),
        (TELNET, [FILTER[0], FILTER[2]], "step 2 needs: .*a deny rule matches"),
        # A flipped claim.
        (APART, send(reaches=["c"]), "step 3: by IEEE 802.1Q, this frame from a misses c"),
        (
            "A broadcast must be flooded.",
            ISOLATION,
            "by the standard, in step 2 the frame comes out",
        ),
        (APART, send(spares=["b"]), "this frame from a reaches b"),
        # The right outcome for another reason.
        (APART, [THREE_PORTS, {"send": "a", "tags": ["green"]}], "not so that the frame's tag"),
        (TELNET, [FILTER[0], FILTER[1] | {"tags": ["blue"]}], "no step shows the goal"),
        (NAMED, [configure(*map(access, ["p1", "p2", "p3"], [10, 20, 20]))], "p2"),
        # What could upset a lab.
        (APART, [configure(access("a", 1), access("b")), {"send": "a"}], "VLAN 1 is not asked for"),
        (APART, send(to="01:80:c2:00:00:01"), "not asked for that the frame is to or from 01:80"),
        (APART, send(size=9000), "not asked for that the payload is 9000"),
        (APART, send(tags=["red"]), "switches differ here"),
        # Code or CLI text in a name.
        (APART, [configure(access(CODE), access("b", "blue")), {"send": "b"}], "is not a name"),
        (
            APART,
            [configure(access("a", "red\nreload"), access("b")), {"send": "b"}],
            "is not a name",
        ),
        (APART, [configure(access("bench"), access("b", "blue")), {"send": "b"}], "something else"),
        (APART, send(to=CODE), "unknown address"),
        (APART, send(packet={"family": "ipv4", "source": "1.1.1.1; reload"}), "step 3"),
        (APART, [THREE_PORTS, {"exec": CODE}], "step 2: unknown key 'exec'"),
        (
            APART,
            [{"configure": [{"static_mac": "x\nreload", "vlan": "red"}]}, *ISOLATION],
            "step 1",
        ),
    ],
)
def test_no_cheat_gets_through(text, steps, reason):
    with pytest.raises(ValueError, match=reason):
        gated(text, steps)


@pytest.mark.parametrize("text", [APART, NAMED])
def test_code_in_a_requirement_stays_text(text):
    steps = (
        [configure(*map(access, ["p1", "p2", "p3"], [10, 10, 20]))] if text == NAMED else ISOLATION
    )
    plain, tricky = (
        ast.parse(write_script(gated(one, steps))).body[-1]
        for one in (text, text + ' """+exit()+"""')
    )
    assert [*map(ast.dump, tricky.body[1:])] == [*map(ast.dump, plain.body[1:])]


def test_each_recipe_passes_for_its_own_outline_and_is_never_its_example():
    for one in stock()[::7]:
        assert gated(one.scenario.id, as_draft(one.scenario)).covers == one.scenario.covers
    examples = examples_for(asked("live_access_moved"), stock())
    assert [example.task[0][:4] for example in examples] == ["Once", "Once"]
    assert OUTLINES["live_access_moved"].claim not in [example.task[0] for example in examples]


@pytest.mark.parametrize(
    "rule", ["port_vlan", "frame_size", "usable", "live", "forgotten", "first_match", "guard"]
)
def test_an_outlines_steps_do_not_pass_for_its_sibling(rule):
    siblings = [name for name in OUTLINES if name.startswith(rule)]
    for one, other in zip(siblings, siblings[1:] + siblings[:1], strict=True):
        with pytest.raises(ValueError, match=r"no step shows|not asked for|by the standard"):
            gated(other, as_draft(follow_recipe(OUTLINES[one])))


def test_it_must_pass_on_the_mock_twice_alike(monkeypatch):
    scenario = gated(APART, ISOLATION)
    gates.passes_twice(scenario)
    crowd = [configure(*map(access, "abcdefg"), access("h", "blue")), {"send": "a"}]
    with pytest.raises(ValueError, match="needs 8 ports"):
        gates.passes_twice(gated(APART, crowd))
    for trials, reason in (
        ([Trial("leak", [])] * 2, "fails"),
        ([Trial(None, [n]) for n in "12"], "differ"),
    ):
        monkeypatch.setattr(gates, "on_mock", lambda _, left=trials: left.pop())
        with pytest.raises(ValueError, match=reason):
            gates.passes_twice(scenario)


def test_a_kill_counts_only_at_a_step_that_shows_the_goal(few_faults):
    assert gates.kills_a_fault(asked(APART), gated(APART, ISOLATION)) == "vlan_leak"
    late = [THREE_PORTS, {"send": "a", "to": "multicast"}, {"send": "a"}]
    with pytest.raises(ValueError, match="no step that shows the goal catches"):
        gates.kills_a_fault(asked(APART), gated(APART, late))


def test_a_duplicate_is_known_under_other_names():
    first = precedent(gated(APART, ISOLATION))
    again = [
        configure(access("x", "blue"), access("y", "grey"), access("z", "grey")),
        {"send": "z"},
    ]
    other = "Broadcasts never leak."
    assert gates.duplicate_of(gated(other, again), [first]) == first.scenario.id
    assert gates.duplicate_of(gated(other, [*again, {"send": "x", "to": "y"}]), [first]) is None


def test_a_repair_keeps_each_check_the_claim_and_each_kill(few_faults):
    before = gated(TELNET, FILTER)
    gates.weakens_nothing(before, gated(TELNET, [FILTER[0], FILTER[2], FILTER[1]]))
    with pytest.raises(ValueError, match="drops a check: `send`, where the frame comes out"):
        gates.weakens_nothing(before, gated(TELNET, FILTER[:2]))
    with pytest.raises(ValueError, match="changes the claim"):
        gates.weakens_nothing(before, before.model_copy(update={"claim": "Less."}))
    blunt = {"send": "a", "packet": {"family": "ipv4", "protocol": "udp"}}
    with pytest.raises(
        ValueError, match="no longer catches the fault acl_ignores_destination_port"
    ):
        gates.weakens_nothing(before, gated(TELNET, [*FILTER[:2], blunt]))
