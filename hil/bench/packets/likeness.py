"""Recognises the copies of a packet that has no marker, even once a switch has changed them."""

from dataclasses import dataclass
from functools import lru_cache

from hil.bench.codec import ADDRESS_BYTES, split_tags
from hil.bench.packets.fields import dissect

TELLING_PAYLOAD = 8
"""A payload of so many bytes is not the same by chance."""
UNSPECIFIED = "0.0.0.0", "::"


@dataclass(frozen=True)
class _Traits:
    """The parts of a frame of which bridging, routing, NAT or a tunnel keeps at least one."""

    headers: frozenset[object]
    payload: bytes
    ip_sources: frozenset[str]
    ip_destinations: frozenset[str]


def content(frame: bytes) -> bytes:
    """Return what all unchanged copies of a frame share, whatever their tags and padding."""
    return split_tags(frame)[1].rstrip(b"\0")


def likeness(sent: bytes, captured: bytes) -> int:
    """Count the signs that one frame is a copy of another. An answer to it shows none."""
    ours, theirs = _traits(sent), _traits(captured)
    is_answer = ours.ip_sources & theirs.ip_destinations  # An echo or an error repeats the payload.
    has_payload = len(ours.payload) >= TELLING_PAYLOAD and ours.payload == theirs.payload
    return len(ours.headers & theirs.headers) + (has_payload and not is_answer)


@lru_cache(maxsize=4096)
def _traits(frame: bytes) -> _Traits:
    layers = [(type(layer).__name__, layer) for layer in dissect(frame).iterpayloads()]
    headers: set[object] = {
        ("source", frame[6:ADDRESS_BYTES]),
        ("body", content(frame)[ADDRESS_BYTES:]),
    }
    ips = [layer for name, layer in layers if name in ("IP", "IPv6")]
    for ip in ips:
        if ip.src not in UNSPECIFIED:
            headers |= {("source", ip.src), ("ends", ip.src, ip.dst)}
        if ip.version == 4:
            headers.add(("datagram", ip.dst, ip.id, ip.proto, ip.len))
    return _Traits(
        frozenset(headers),
        b"".join(layer.load for name, layer in layers if name == "Raw"),
        frozenset(ip.src for ip in ips),
        frozenset(ip.dst for ip in ips),
    )
