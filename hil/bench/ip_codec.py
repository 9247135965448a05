"""IP packets as bytes. scapy takes a millisecond over one, so its headers are kept and patched."""

import struct
from functools import lru_cache
from ipaddress import ip_address

from hil.frames import Form, Packet

CHECKSUM_AT = {"ipv4": 10, "icmp": 2, "tcp": 16, "udp": 6}
NUMBERS = {"icmp": 58, "tcp": 6, "udp": 17}  # ICMP's counts only in IPv6.
ADDRESSES_AT = {"ipv4": 12, "ipv6": 8}
OPTION_BYTES = 20
FRAGMENT_OFFSET = 154  # In eights of bytes: after a first fragment that fits any IPv6 link.


def encode_packet(packet: Packet, payload: bytes) -> bytes:
    family, protocol = packet.family, packet.protocol
    outer, inner = _blank_headers(family, protocol, packet.form, len(payload))
    addresses = ip_address(packet.source).packed + ip_address(packet.destination).packed
    at = ADDRESSES_AT[family]
    outer = outer[:at] + addresses + outer[at + len(addresses) :]
    if family == "ipv4":
        outer = _checksummed(outer, "ipv4")
    if protocol != "icmp":
        inner = struct.pack("!HH", packet.source_port, packet.destination_port) + inner[4:]
    inner += payload
    pseudo_header = addresses + struct.pack("!HH", NUMBERS[protocol], len(inner))
    is_covered = (family, protocol) != ("ipv4", "icmp")
    return outer + _checksummed(inner, protocol, pseudo_header if is_covered else b"")


@lru_cache(maxsize=256)
def _blank_headers(family: str, protocol: str, form: Form | None, size: int) -> tuple[bytes, bytes]:
    # Imported late: they are slow to load, and most frames have no use for them.
    from scapy.layers.inet import ICMP, IP, TCP, UDP, IPOption_NOP
    from scapy.layers.inet6 import (
        ICMPv6EchoRequest,
        IPv6,
        IPv6ExtHdrDestOpt,
        IPv6ExtHdrFragment,
        PadN,
    )

    is_ipv4 = family == "ipv4"
    outer = IP(src="0.0.0.0", dst="0.0.0.0", chksum=0) if is_ipv4 else IPv6(src="::", dst="::")
    match family, form:
        case "ipv4", "options":
            outer.options = [IPOption_NOP()] * OPTION_BYTES
        case "ipv4", "later_fragment":
            outer.frag, outer.proto = FRAGMENT_OFFSET, protocol
        case "ipv6", "options":
            outer /= IPv6ExtHdrDestOpt(options=[PadN(optdata=bytes(OPTION_BYTES))])
        case "ipv6", "later_fragment":
            outer /= IPv6ExtHdrFragment(offset=FRAGMENT_OFFSET)
    echo = ICMP(chksum=0) if is_ipv4 else ICMPv6EchoRequest(cksum=0)
    inner = {"icmp": echo, "tcp": TCP(chksum=0), "udp": UDP(chksum=0)}[protocol]
    headers = bytes(outer / inner / bytes(size))[:-size]
    return headers[: len(outer)], headers[len(outer) :]


def _checksummed(data: bytes, kind: str, pseudo_header: bytes = b"") -> bytes:
    """RFC 1071: the sum of 16-bit words with its carries is their remainder modulo 0xFFFF."""
    checksum = -int.from_bytes(pseudo_header + data + bytes(len(data) % 2)) % 0xFFFF
    if kind == "udp":
        checksum = checksum or 0xFFFF  # Zero would mean that there is none.
    at = CHECKSUM_AT[kind]
    return data[:at] + checksum.to_bytes(2) + data[at + 2 :]
