"""The bytes of BPDUs, and what the oracle makes of topology changes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.features.stp.parts import one_tree
from hil import Bpdu
from hil.features.stp.bpdu_codec import decode, encode, is_notification
from hil.scenario import Scenario
from hil.scenario.prediction import predict
from testbed.documents import FieldError

SETTLE, CALM = {"settle": "forwarding"}, {"calm": "tree"}


def outcomes(mode, *steps, in_tree="ab"):
    steps = [one_tree(mode, {port: {} for port in in_tree}), *steps]
    head = {"version": 1, "id": "it", "feature": "stp", "claim": "It holds.", "vlans": ["red"]}
    head["author"] = {"recipe": "story"}
    return predict(Scenario(**head, ports=["a", "b", "c"], steps=steps)).outcomes


@given(st.integers(1, 5), st.integers(6, 12), st.booleans(), st.booleans())
def test_a_bpdu_is_read_as_it_was_written_unless_it_is_cut_short(age, max_age, rapid, longer):
    said = {"bridge": 8192, "age": age, "max_age": max_age, "forward_delay": 7}
    read = decode(encode(Bpdu(**said, longer=longer), rapid))
    assert (read.priority, read.age, read.max_age, read.forward_delay) == tuple(said.values())
    assert read.legacy != rapid
    assert decode(encode(Bpdu(**said, flaw="short"), rapid)) is None


@given(st.binary(max_size=50))
def test_any_frame_to_the_bridge_group_is_at_most_one_kind_of_bpdu(tail):
    data = encode(Bpdu(), rapid=False)[:19] + tail
    assert not (decode(data) and is_notification(data))


def test_a_change_is_passed_on_and_never_back():
    hello, change = ({"hear": "b", "bpdu": {"purpose": why}} for why in ("hello", "change"))
    *_, first, _, _, _, second = outcomes("rstp", hello, SETTLE, CALM, change, hello, SETTLE, CALM)
    assert first.tc_windows == {}
    assert {port.name: window for port, window in second.tc_windows.items()} == {
        "a": (0, 4),
        "b": None,
    }


@pytest.mark.parametrize(
    ("mode", "bpdu", "message"),
    [
        ("stp", {}, "until it hears an acknowledgement"),
        ("rstp", {"purpose": "change"}, "still tells of a topology change"),
        ("stp", {"purpose": "dispute"}, "only RSTP has disputes"),
        ("stp", {"age": 5}, "could expire before the next"),
        ("rstp", {"max_age": 20}, "max_age <= 2"),
    ],
)
def test_what_could_not_be_judged_is_refused(mode, bpdu, message):
    with pytest.raises(FieldError, match=message):
        outcomes(mode, {"hear": "a", "bpdu": bpdu}, SETTLE, CALM)


DOWN, UP = ({"configure": [{"link": "a", "up": up}]} for up in (False, True))
EDGE = {"configure": [{"stp_port": "a", "edge": True}]}
HEARS, SILENCE = {"hear": "a", "bpdu": {}}, {"hear": "a"}


@pytest.mark.parametrize(
    ("steps", "latest"),
    [
        ([SETTLE, DOWN, EDGE, SETTLE, UP], 0),
        ([SETTLE, EDGE, DOWN, SETTLE, UP], 0),
        ([SETTLE, DOWN, SETTLE, UP, {"settle": "learning"}, EDGE], 14),
        ([SETTLE, DOWN, EDGE, SETTLE, UP, HEARS, SETTLE, SILENCE], 20),
    ],
)
def test_only_a_port_that_came_up_as_an_edge_and_heard_no_bridge_must_not_wait(steps, latest):
    assert outcomes("rstp", *steps, SETTLE, in_tree="a")[-1].window == (0, latest)
