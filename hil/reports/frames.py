"""A frame in words."""

from collections.abc import Iterator

from testbed.vocabulary import CUSTOMER_TPID, SERVICE_TPID

TAGS = {CUSTOMER_TPID: "802.1Q", SERVICE_TPID: "802.1ad"}
IP_TYPES = 0x0800, 0x86DD


def decoded(data: str) -> Iterator[tuple[str, str]]:
    """Yield each header's name and what it says, from a frame in hex."""
    frame = bytes.fromhex(data)
    yield "Ethernet", f"{frame[6:12].hex(':')} → {frame[:6].hex(':')}"
    rest = frame[12:]
    if int.from_bytes(rest[:2]) not in TAGS:
        yield "802.1Q", "untagged"
    while (ethertype := int.from_bytes(rest[:2])) in TAGS:
        control, rest = int.from_bytes(rest[2:4]), rest[4:]
        dei = ", DEI" * bool(control & 0x1000)
        yield TAGS[ethertype], f"VLAN {control & 0xFFF}, priority {control >> 13}{dei}"
    if ethertype in IP_TYPES and len(rest) >= 42:
        yield from _packet(rest)
    yield "Frame", f"type 0x{ethertype:04x}, {len(frame)} bytes"


def _packet(from_ethertype: bytes) -> Iterator[tuple[str, str]]:
    # Imported late: they are slow to load, and most reports have no use for them.
    from scapy.layers.inet import IP, TCP, UDP
    from scapy.layers.inet6 import IPv6

    is_ipv4 = int.from_bytes(from_ethertype[:2]) == IP_TYPES[0]
    ip = (IP if is_ipv4 else IPv6)(from_ethertype[2:])
    yield "IPv4" if is_ipv4 else "IPv6", f"{ip.src} → {ip.dst}"
    if isinstance(inner := ip.payload, TCP | UDP):
        yield inner.name, f"port {inner.sport} → {inner.dport}"
    elif str(inner.name).startswith("ICMP"):
        yield "ICMP", f"type {inner.type}"
