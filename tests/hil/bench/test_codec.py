"""Frames are patched together for speed, and must be the ones that scapy would build."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scapy.layers.inet import ICMP, IP, TCP, UDP
from scapy.layers.inet6 import ICMPv6EchoRequest, IPv6, IPv6ExtHdrFragment
from scapy.layers.l2 import Dot1AD, Dot1Q, Ether

from hil import Tagged, broadcast, ipv4, ipv6
from hil.bench.codec import encode
from hil.frames import Packet

TO, SOURCE = "02:00:00:00:00:01", "02:00:00:00:00:02"
PORTS = st.integers(0, 65535)
PACKETS = st.sampled_from([4, 6]).flatmap(
    lambda version: st.builds(
        Packet,
        source=st.ip_addresses(v=version).map(str),
        destination=st.ip_addresses(v=version).map(str),
        protocol=st.sampled_from(["icmp", "tcp", "udp"]),
        source_port=PORTS,
        destination_port=PORTS,
    )
)


@given(PACKETS, st.binary(min_size=16, max_size=19))
@example(ipv4(source_port=13_384, destination_port=0), b"\xdf\x3f" + bytes(14))  # Sums to zero.
def test_a_packet_is_what_scapy_builds(packet, payload):
    network, echo = (IP, ICMP) if packet.family == "ipv4" else (IPv6, ICMPv6EchoRequest)
    ports = {"sport": packet.source_port, "dport": packet.destination_port}
    inner = {"icmp": echo(), "tcp": TCP(**ports), "udp": UDP(**ports)}[packet.protocol]
    whole = Ether(dst=TO, src=SOURCE) / network(src=packet.source, dst=packet.destination) / inner
    assert encode(TO, SOURCE, broadcast(packet=packet), payload) == bytes(whole / payload)


@pytest.mark.parametrize(("packet", "network"), [(ipv4, IP), (ipv6, IPv6)])
def test_options_move_the_ports_and_a_later_fragment_only_seems_to_have_them(packet, network):
    plain, longer, later = (
        Ether(encode(TO, SOURCE, broadcast(packet=packet(form=form)), bytes(16)))
        for form in (None, "options", "later_fragment")
    )
    assert (bytes(longer[UDP]), longer[network].dst) == (bytes(plain[UDP]), plain[network].dst)
    assert len(longer) >= len(plain) + 20
    assert later[IP].frag if network is IP else later[IPv6ExtHdrFragment].offset
    assert bytes(later).endswith(bytes(plain[UDP]))


@given(st.integers(0, 4095), st.integers(0, 7), st.booleans())
def test_tags_are_what_scapy_builds(vlan, priority, dei):
    tag = Tagged(7, tpid=0x88A8, inner=Tagged(vlan, priority=priority, dei=dei))
    tags = Dot1AD(vlan=7) / Dot1Q(vlan=vlan, prio=priority, dei=dei, type=0x88B5)
    expected = Ether(dst=TO, src=SOURCE) / tags / b"payload"
    assert encode(TO, SOURCE, broadcast(tag), b"payload") == bytes(expected)
