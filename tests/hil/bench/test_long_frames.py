"""The oracle counts a frame's whole length, and leaves to the switch what the standard does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hil import Access, Tagged, Trunk, Untagged, broadcast, ipv4, ipv6
from hil.bench.codec import encode
from hil.frames import BROADCAST
from hil.oracle import OracleState, forward
from testbed.config import Config
from testbed.mock.frames import decode
from testbed.vocabulary import Port

A, B, C = (Port("sw", name) for name in "abc")
CONFIG = Config().changed(Trunk(A, [5], native=5), Access(B, 5), Trunk(C, [5]))
WHOLE = {B: Untagged(), C: Tagged(5)}
FORMS = [{}, {"form": "options"}, {"form": "later_fragment"}]
PACKETS = [
    family(protocol=protocol, **form)
    for family in (ipv4, ipv6)
    for protocol in ("udp", "tcp", "icmp")
    for form in FORMS
]


@pytest.mark.parametrize("packet", PACKETS, ids=str)
def test_a_frames_length_is_that_of_its_bytes(packet):
    frame = broadcast(packet=packet)
    assert len(encode(BROADCAST, BROADCAST, frame, bytes(frame.size))) == 14 + frame.length


@given(
    st.integers(1400, 1510) | st.integers(1900, 2010) | st.just(9000),
    st.none() | st.sampled_from(PACKETS),
    st.sampled_from([Untagged(), Tagged(5), Tagged(5, inner=Tagged(9))]),
    st.sampled_from([{}, {"drops_oversize": True}]),
)
def test_the_mock_does_what_the_oracle_allows(size, packet, tag, traits):
    frame = broadcast(tag, size=size, packet=packet)
    is_dropped = decode(encode(BROADCAST, BROADCAST, frame, bytes(size))).is_oversize
    assert ({} in forward(OracleState(CONFIG, traits), A, frame)[0]) == is_dropped


@pytest.mark.parametrize(
    ("size", "drops_oversize", "allowed"),
    [
        (1500, True, [WHOLE]),
        (1501, True, [WHOLE, {B: Untagged()}, {}]),
        (2000, True, [{}]),
        (2000, False, [WHOLE]),
        (2000, None, [WHOLE, {B: Untagged()}, {}]),
        (9000, False, [WHOLE, {B: Untagged()}, {}]),
    ],
)
def test_only_a_stated_trait_decides_past_the_mtu(size, drops_oversize, allowed):
    traits = {} if drops_oversize is None else {"drops_oversize": drops_oversize}
    assert forward(OracleState(CONFIG, traits), A, broadcast(size=size))[0] == allowed
