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
    if not isinstance(tag, Tagged):
        return ethertype.to_bytes(2)
    control = tag.priority << 13 | tag.dei << 12 | tag.vlan
    return struct.pack("!HH", tag.tpid, control) + _tags(tag.inner, ethertype)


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
