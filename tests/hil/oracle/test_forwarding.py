import pytest
from hypothesis import given
from hypothesis import strategies as st

from hil import (
    Access,
    Acl,
    DeleteVlan,
    Deny,
    Frame,
    Permit,
    Tagged,
    Trunk,
    Untagged,
    broadcast,
    ipv6,
    unicast,
)
from hil.oracle import OracleState, UnstatedTrait, forward, reconfigure
from testbed.config import Config
from testbed.profile import TRAITS
from testbed.vocabulary import Port

A, B, C, D = PORTS = [Port("sw", name) for name in "abcd"]
CONFIG = Config().changed(Access(A, 10), Trunk(B, [10, 20]), Trunk(C, [10], 20), Access(D, 20))
STRICT = OracleState(CONFIG, dict.fromkeys(TRAITS, False))
LENIENT = OracleState(CONFIG, dict.fromkeys(TRAITS, True))
BARE = Untagged()
S_TAG = Tagged(10, tpid=0x88A8)
IN_10 = {B: Tagged(10), C: Tagged(10)}


@pytest.mark.parametrize(
    ("bridge", "port", "frame", "allowed"),
    [
        (STRICT, A, broadcast(), [IN_10]),
        (STRICT, B, broadcast(), [{}]),
        (STRICT, C, broadcast(), [{B: Tagged(20), D: BARE}]),
        (STRICT, B, broadcast(Tagged(20, priority=6)), [{C: BARE, D: BARE}]),
        (STRICT, D, broadcast(Tagged(0, priority=6)), [{B: Tagged(20, priority=6), C: BARE}]),
        (STRICT, B, broadcast(Tagged(30)), [{}]),
        (STRICT, B, broadcast(Tagged(4095)), [{}]),
        (STRICT, B, broadcast(Tagged(20, inner=Tagged(10))), [{C: Tagged(10), D: Tagged(10)}]),
        (STRICT, A, broadcast(Tagged(10)), [{}]),
        (LENIENT, A, broadcast(Tagged(10)), [IN_10]),
        (STRICT, D, broadcast(S_TAG), [{B: Tagged(20, inner=S_TAG), C: S_TAG}]),
        (LENIENT, B, broadcast(S_TAG), [{A: BARE, C: S_TAG}]),
        (STRICT, A, broadcast(source="01:00:00:00:00:01"), [{}]),
        (LENIENT, A, broadcast(source="01:00:00:00:00:01"), [IN_10]),
        (STRICT, A, Frame("01:80:c2:00:00:0f"), [{}]),
        (STRICT, A, Frame("01:80:c2:00:00:10"), [IN_10]),
        (STRICT, A, unicast(A), [{}]),
        (
            STRICT,
            B,
            broadcast(Tagged(10, dei=True)),
            [{A: BARE, C: Tagged(10, dei=True)}, {A: BARE, C: Tagged(10)}],
        ),
    ],
)
def test_one_frame(bridge, port, frame, allowed):
    assert forward(bridge, port, frame)[0] == allowed


def test_a_trait_is_asked_for_only_where_it_matters():
    assert forward(OracleState(CONFIG), A, broadcast(Tagged(20)))[0] == [{}]
    with pytest.raises(UnstatedTrait, match="access_accepts_own_tag"):
        forward(OracleState(CONFIG), A, broadcast(Tagged(10)))


def test_a_later_fragment_is_judged_only_where_switches_agree():
    def fate(*rules):
        bridge = OracleState(CONFIG.changed(Acl(A, "ipv6", [*rules, Permit()])))
        return forward(bridge, A, broadcast(packet=ipv6(form="later_fragment")))[0]

    assert fate(Deny(protocol="udp", destination_port=50000)) == [IN_10]
    assert fate(Deny(source="2001:db8::/32")) == [{}]
    for rule in Deny(protocol="udp"), Permit(protocol="udp", destination_port=1):
        with pytest.raises(ValueError, match="switches differ on a later fragment"):
            fate(rule)


def test_a_host_is_known_in_its_vlan_until_a_change():
    _, bridge = forward(STRICT, B, broadcast(Tagged(10)))
    assert forward(bridge, A, unicast(B))[0] == [{B: Tagged(10)}]
    assert forward(bridge, D, unicast(B))[0] == [{B: Tagged(20), C: BARE}]

    elsewhere = reconfigure(bridge, CONFIG.changed(Access(D, 30)))
    assert forward(elsewhere, A, unicast(B))[0] == [IN_10, {B: Tagged(10)}]
    left = reconfigure(bridge, CONFIG.changed(Trunk(B, [20])))
    assert forward(left, A, unicast(B))[0] == [{C: Tagged(10)}]


def test_a_deleted_vlan_carries_nothing():
    bridge = reconfigure(STRICT, CONFIG.changed(DeleteVlan(20)))
    assert forward(bridge, C, broadcast())[0] == [{}]
    assert forward(bridge, C, broadcast(Tagged(10)))[0] == [{A: BARE, B: Tagged(10)}]


VLANS = st.sampled_from([10, 20, 30])
MODES = st.tuples(
    *(
        st.builds(Access, st.just(port), VLANS)
        | st.builds(Trunk, st.just(port), st.sets(VLANS, min_size=1), st.none() | VLANS)
        for port in PORTS
    )
)


@given(MODES, st.sampled_from(PORTS), st.just(BARE) | st.builds(Tagged, VLANS))
def test_whoever_hears_a_frame_can_answer_it_in_the_same_form(modes, port, tag):
    bridge = OracleState(Config().changed(*modes), STRICT.traits)
    (delivery,), bridge = forward(bridge, port, broadcast(tag))
    assert port not in delivery
    native = bridge.config.mode(port).native
    for listener, heard in delivery.items():
        (answer,), _ = forward(bridge, listener, unicast(port, heard))
        assert answer == {port: BARE if native and tag == Tagged(native) else tag}
