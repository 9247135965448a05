"""Finds frames that one rule of an access list decides on, because no earlier rule matches them.

A rule is a box: a range of numbers for each header field.
"""

from collections.abc import Iterator, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_network
from typing import get_args

from hil.frames import DEFAULT_PACKETS, UNKNOWN_UNICAST, Frame, Packet
from testbed.features.acl import Family, Rule, span
from testbed.vocabulary import IpProtocol, Tagging

Box = tuple[tuple[int, int], ...]
"""The first and last protocol, source, destination, source port and destination port."""

MOST_SPLITS = 2000
_PROTOCOLS: tuple[IpProtocol, ...] = get_args(IpProtocol)
_LAST_ADDRESS = {"mac": 2**48 - 1, "ipv4": 2**32 - 1, "ipv6": 2**128 - 1}
_ANY_PORT = 0, 65535
_MAC_SOURCE = "02:68:69:6c:00:02"


def box_of(family: Family, rule: Rule) -> Box:
    def addresses(text: str | None) -> tuple[int, int]:
        if text is None:
            return 0, _LAST_ADDRESS[family]
        if family == "mac":
            return _number(text), _number(text)
        return int(ip_network(text)[0]), int(ip_network(text)[-1])

    protocols = [
        _PROTOCOLS.index(one) for one in ([rule.protocol] if rule.protocol else _PROTOCOLS)
    ]
    ports = (rule.source_port, rule.destination_port)
    return (
        (protocols[0], protocols[-1]),
        addresses(rule.source),
        addresses(rule.destination),
        *(_ANY_PORT if one is None else (span(one)[0], span(one)[-1]) for one in ports),
    )


def frames_for(
    family: Family, box: Box, earlier: Sequence[Box], tag: Tagging
) -> tuple[list[Frame], list[Frame]]:
    """Return frames at the two ends of what is left to a rule, and frames that just miss it."""
    usual, whole = _usual_values(family), box_of(family, Rule())
    if (left := _part_left(box, earlier, usual)) is None:
        return [], []
    stated = [field for field in range(1, len(box)) if box[field] != whole[field]]
    middle = [min(max(value, low), high) for value, (low, high) in zip(usual, left, strict=True)]
    ends = [
        [left[field][end] if field in (0, *stated) else value for field, value in enumerate(middle)]
        for end in (0, 1)
    ]
    misses = [
        [*middle[:field], value, *middle[field + 1 :]]
        for field in stated
        for value in (box[field][0] - 1, box[field][1] + 1)
        if family != "mac" and 0 < value <= whole[field][1]
    ]
    # Switches may drop port 0 and the like as malformed, whatever their lists say.
    hits = [one for one in ends if 0 not in one[1:]] or [middle]
    return (
        list(dict.fromkeys(_frame(family, one, tag) for one in hits)),
        [_frame(family, one, tag) for one in misses],
    )


def _part_left(box: Box, earlier: Sequence[Box], usual: Sequence[int]) -> Box | None:
    """Return a part of a box that no earlier one overlaps, as near to `usual` as it is found."""
    parts = [(box, [other for other in earlier if _overlap(box, other)])]
    for _ in range(MOST_SPLITS):
        if not parts:
            break
        part, others = parts.pop()
        if not others:
            return part
        pieces = sorted(_without(part, others[0]), key=lambda one: -_unusual_fields(one, usual))
        parts += [(one, [other for other in others if _overlap(one, other)]) for one in pieces]
    return None


def _overlap(one: Box, other: Box) -> bool:
    return all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(one, other, strict=True))


def _without(box: Box, hole: Box) -> Iterator[Box]:
    for field, ((low, high), (first, last)) in enumerate(zip(box, hole, strict=True)):
        for piece in (low, first - 1), (last + 1, high):
            if piece[0] <= piece[1]:
                yield (*box[:field], piece, *box[field + 1 :])
        box = (*box[:field], (max(low, first), min(high, last)), *box[field + 1 :])


def _unusual_fields(box: Box, usual: Sequence[int]) -> int:
    return sum(not low <= value <= high for value, (low, high) in zip(usual, box, strict=True))


def _usual_values(family: Family) -> list[int]:
    packet = DEFAULT_PACKETS.get(family, DEFAULT_PACKETS["ipv4"])
    addresses = [int(ip_network(one)[0]) for one in (packet.source, packet.destination)]
    if family == "mac":
        addresses = [_number(_MAC_SOURCE), _number(UNKNOWN_UNICAST)]
    protocol = _PROTOCOLS.index(packet.protocol)
    return [protocol, *addresses, packet.source_port, packet.destination_port]


def _frame(family: Family, values: Sequence[int], tag: Tagging) -> Frame:
    protocol, source, destination, source_port, destination_port = values
    if family == "mac":
        sender = source.to_bytes(6).hex(":")
        own = None if sender == _MAC_SOURCE else sender
        return Frame(destination.to_bytes(6).hex(":"), tag, source=own)
    address = IPv4Address if family == "ipv4" else IPv6Address
    packet = Packet(
        source=str(address(source)),
        destination=str(address(destination)),
        protocol=_PROTOCOLS[protocol],
        source_port=source_port,
        destination_port=destination_port,
    )
    return Frame(UNKNOWN_UNICAST, tag, packet=packet)


def _number(mac: str) -> int:
    return int(mac.replace(":", ""), 16)
