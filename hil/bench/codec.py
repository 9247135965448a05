"""Frames as bytes."""

import struct
from dataclasses import dataclass
from functools import lru_cache

from hil.bench.ip_codec import encode_packet
from hil.frames import Frame
from testbed.vocabulary import CUSTOMER_TPID, SERVICE_TPID, UNTAGGED, Tagged, Tagging

EXPERIMENTAL = 0x88B5  # An EtherType that no switch treats specially.
ETHERTYPES = {"ipv4": 0x0800, "ipv6": 0x86DD}
MIN_FRAME = 60
ADDRESS_BYTES = 12
<<<<<<< HEAD
OPTION_BYTES = 20
FRAGMENT_OFFSET = 154  # In eights of bytes: after a first fragment that fits any IPv6 link.
NO_ADDRESS = "00:00:00:00:00:00"  # Given none, scapy would ask the network for one.
=======
>>>>>>> main


@dataclass(frozen=True)
class Copy:
    """One appearance of a probe on a port."""

    tag: Tagging
    intact: bool = True

    def __str__(self) -> str:
        return str(self.tag) if self.intact else f"{self.tag}, bytes changed"


def encode(to: str, source: str, frame: Frame, payload: bytes) -> bytes:
    """Return a frame between these addresses, without its padding."""
    ethertype = ETHERTYPES[frame.packet.family] if frame.packet else EXPERIMENTAL
    body = encode_packet(frame.packet, payload) if frame.packet else payload
    return bytes.fromhex((to + source).replace(":", "")) + _tags(frame.tag, ethertype) + body


def _tags(tag: Tagging, ethertype: int) -> bytes:
<<<<<<< HEAD
    layers: Layer = Ether(dst=NO_ADDRESS, src=NO_ADDRESS)
    while isinstance(tag, Tagged):
        layers.lastlayer().type = tag.tpid
        layers /= Dot1Q(vlan=tag.vlan, prio=tag.priority, dei=tag.dei)
        tag = tag.inner
    layers.lastlayer().type = ethertype
    return bytes(layers)[ADDRESS_BYTES:]


def _headers(packet: Packet) -> Layer:
    # Imported late: they are slow to load, and most frames have no use for them.
    from scapy.layers.inet import ICMP, TCP, UDP
    from scapy.layers.inet6 import ICMPv6EchoRequest

    ip, echo = (
        (_ipv4(packet), ICMP) if packet.family == "ipv4" else (_ipv6(packet), ICMPv6EchoRequest)
    )
    if packet.protocol == "icmp":
        return ip / echo()
    transport = TCP if packet.protocol == "tcp" else UDP
    return ip / transport(sport=packet.source_port, dport=packet.destination_port)
=======
    if not isinstance(tag, Tagged):
        return ethertype.to_bytes(2)
    control = tag.priority << 13 | tag.dei << 12 | tag.vlan
    return struct.pack("!HH", tag.tpid, control) + _tags(tag.inner, ethertype)
>>>>>>> main


def _ipv4(packet: Packet) -> Layer:
    from scapy.layers.inet import IP, IPOption_NOP

    ip = IP(src=packet.source, dst=packet.destination)
    if packet.form == "options":
        ip.options = [IPOption_NOP()] * OPTION_BYTES
    elif packet.form == "later_fragment":
        ip.frag, ip.proto = FRAGMENT_OFFSET, packet.protocol
    return ip


def _ipv6(packet: Packet) -> Layer:
    from scapy.layers.inet6 import IPv6, IPv6ExtHdrDestOpt, IPv6ExtHdrFragment, PadN

    ip: Layer = IPv6(src=packet.source, dst=packet.destination)
    if packet.form == "options":
        return ip / IPv6ExtHdrDestOpt(options=[PadN(optdata=bytes(OPTION_BYTES))])
    if packet.form == "later_fragment":
        return ip / IPv6ExtHdrFragment(offset=FRAGMENT_OFFSET)
    return ip


def padded(frame: bytes) -> bytes:
    return frame.ljust(MIN_FRAME, b"\0")


@lru_cache(maxsize=64)  # The copies of a flooded frame are mostly alike.
def compare(sent: bytes, captured: bytes) -> Copy:
    """Read the tags of a captured frame, and whether all else is as it was sent, padding aside."""
    _, original = _split_tags(sent)
    tag, rest = _split_tags(captured)
    return Copy(tag, rest.startswith(original) and len(rest) <= max(len(original), MIN_FRAME))


def _split_tags(frame: bytes) -> tuple[Tagging, bytes]:
    end = ADDRESS_BYTES
    while int.from_bytes(frame[end : end + 2]) in (CUSTOMER_TPID, SERVICE_TPID):
        end += 4
    tag: Tagging = UNTAGGED
    for start in reversed(range(ADDRESS_BYTES, end, 4)):
        tpid, control = (int.from_bytes(frame[at : at + 2]) for at in (start, start + 2))
        tag = Tagged(
            control & 0xFFF,
            priority=control >> 13,
            dei=bool(control & 0x1000),
            tpid=tpid,
            inner=tag,
        )
    return tag, frame[:ADDRESS_BYTES] + frame[end:]
