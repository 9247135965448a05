"""The frames that a test sends and expects, described rather than encoded."""

from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from ipaddress import ip_address
from typing import Any, Literal, TypedDict, Unpack, get_args

from testbed.errors import unknown
from testbed.vocabulary import (
    UNTAGGED,
    IpProtocol,
    Port,
    Tagged,
    Tagging,
    as_mac,
    port_number,
    require_mac,
)

Address = Port | str
"""A MAC address, or a port, which stands for the host behind it."""

Delivery = Mapping[Port, Tagging]
"""The ports that a frame leaves, once each, and how it is tagged there."""

BROADCAST = "ff:ff:ff:ff:ff:ff"
MULTICAST = "03:68:69:6c:00:01"  # Not an IP group, so snooping leaves it alone.
UNKNOWN_UNICAST = "02:68:69:6c:00:01"
NAMED_ADDRESSES = {
    "broadcast": BROADCAST,
    "multicast": MULTICAST,
    "unknown_unicast": UNKNOWN_UNICAST,
}

EXPERIMENTAL = 0x88B5  # An EtherType that no switch treats specially.
ETHERTYPES = {"ipv4": 0x0800, "ipv6": 0x86DD}

DEFAULT_SIZE = 46
SIZES = range(16, 9001)  # The smallest holds a probe's marker.
MTU = 1500
"""The bytes after the EtherType that every switch must carry."""

Form = Literal["options", "later_fragment"]
"""With options, the ports lie further in. A later fragment has data that only looks like them."""
IP_BYTES: dict[str, dict[Form | None, int]] = {
    "ipv4": {None: 20, "options": 40, "later_fragment": 20},
    "ipv6": {None: 40, "options": 64, "later_fragment": 48},
}


def is_group(address: Address) -> bool:
    return isinstance(address, str) and int(address[:2], 16) % 2 == 1


def name_of(address: Address) -> str | None:
    return next((name for name, mac in NAMED_ADDRESSES.items() if mac == address), None)


@dataclass(frozen=True, kw_only=True)
class Packet:
    """The IP header of a frame, and the one after it. An ICMP packet is an echo request."""

    source: str
    destination: str
    protocol: IpProtocol = "udp"
    source_port: int = 40000
    destination_port: int = 50000
    form: Form | None = None

    def __post_init__(self) -> None:
        vars(self).update(
            source=str(self.source),
            destination=str(self.destination),
            protocol=str(self.protocol).lower(),
        )
        if ip_address(self.source).version != ip_address(self.destination).version:
            raise ValueError(f"{self.source} and {self.destination} are of two IP versions")
        if self.protocol not in get_args(IpProtocol):
            raise ValueError(f"a packet's protocol is icmp, tcp or udp, not {self.protocol!r}")
        for end in "source_port", "destination_port":
            vars(self)[end] = port_number(vars(self)[end])
        if self.form not in (None, *get_args(Form)):
            raise ValueError(f"a packet's form is options or later_fragment, not {self.form!r}")

    @property
    def family(self) -> str:
        return "ipv6" if ":" in self.source else "ipv4"

    @property
    def header_bytes(self) -> int:
        """The length of the IP header, and of the one after it."""
        return IP_BYTES[self.family][self.form] + (20 if self.protocol == "tcp" else 8)

    def __str__(self) -> str:
        form = f" ({self.form.replace('_', ' ')})" if self.form else ""
        if self.protocol == "icmp":
            return f"icmp {self.source} > {self.destination}{form}"
        source, to = f"port {self.source_port}", f"port {self.destination_port}"
        return f"{self.protocol} {self.source} {source} > {self.destination} {to}{form}"


class _Headers(TypedDict, total=False):
    source: str
    destination: str
    protocol: IpProtocol
    source_port: int | str
    destination_port: int | str
    form: Form


DEFAULT_PACKETS = {
    "ipv4": Packet(source="192.0.2.1", destination="198.51.100.1"),
    "ipv6": Packet(source="2001:db8:1::1", destination="2001:db8:2::1"),
}


def ipv4(**headers: Unpack[_Headers]) -> Packet:
    """An IPv4 packet: UDP between two documentation addresses, but for what is given."""
    return _packet("ipv4", headers)


def ipv6(**headers: Unpack[_Headers]) -> Packet:
    """The same in IPv6."""
    return _packet("ipv6", headers)


def _packet(family: str, headers: Mapping[str, Any]) -> Packet:
    for name in headers:
        if name not in _Headers.__annotations__:
            raise TypeError(unknown(f"keyword of {family}()", name, _Headers.__annotations__))
    return replace(DEFAULT_PACKETS[family], **headers)


@dataclass(frozen=True)
class Frame:
    """An Ethernet frame with `size` bytes of payload, after the headers of any `packet`.

    It comes from the host behind the port that it is sent into, unless it has a `source`.
    """

    to: Address
    tag: Tagging = UNTAGGED
    _: KW_ONLY
    source: Address | None = None
    packet: Packet | None = None
    size: int = DEFAULT_SIZE

    def __post_init__(self) -> None:
        for end, address in ("to", self.to), ("source", self.source):
            if isinstance(address, str):
                vars(self)[end] = as_mac(address)
                require_mac(vars(self)[end])
            elif not isinstance(address, Port) and (end, address) != ("source", None):
                raise TypeError(f"a frame's `{end}` is a port or a MAC address, not {address!r}")
        if not isinstance(self.packet, Packet | None):
            raise TypeError(
                f"a frame's packet is ipv4(...) or ipv6(...), not {self.packet!r}; "
                "a scapy packet is sent whole, as in bench.send(a, Ether() / IP())"
            )
        if not isinstance(self.tag, Tagging):
            raise TypeError(f"a frame's tag is Tagged(...) or Untagged(), not {self.tag!r}")
        if isinstance(self.size, float) or self.size not in SIZES:
            raise ValueError(f"a payload has {SIZES[0]} to {SIZES[-1]} bytes, not {self.size!r}")

    @property
    def ethertype(self) -> int:
        return ETHERTYPES[self.packet.family] if self.packet else EXPERIMENTAL

    @property
    def length(self) -> int:
        """The bytes after the EtherType: the payload, and the headers of any packet."""
        return self.size + (self.packet.header_bytes if self.packet else 0)

    def __str__(self) -> str:
        return (
            (name_of(self.to) or f"frame to {describe(self.to)}").replace("_unicast", " unicast")
            + (f" from {describe(self.source)}" if self.source else "")
            + (f" {self.tag}" if isinstance(self.tag, Tagged) else "")
            + (f" [{self.packet}]" if self.packet else "")
            + (f" with {self.size} bytes of payload" if self.size != DEFAULT_SIZE else "")
        )


def describe(address: Address) -> str:
    return f"the host of {address.name}" if isinstance(address, Port) else address


class _Details(TypedDict, total=False):
    source: Address
    packet: Packet
    size: int


def broadcast(tag: Tagging = UNTAGGED, **details: Unpack[_Details]) -> Frame:
    """A frame to everyone."""
    return Frame(BROADCAST, tag, **details)


def multicast(tag: Tagging = UNTAGGED, **details: Unpack[_Details]) -> Frame:
    """A frame to a group that nobody has joined."""
    return Frame(MULTICAST, tag, **details)


def unknown_unicast(tag: Tagging = UNTAGGED, **details: Unpack[_Details]) -> Frame:
    """A frame to a host that never sends, so that no switch knows it."""
    return Frame(UNKNOWN_UNICAST, tag, **details)


def unicast(to: Port, tag: Tagging = UNTAGGED, **details: Unpack[_Details]) -> Frame:
    """A frame to the host behind a port. The switch knows that host once it has sent a frame."""
    return Frame(to, tag, **details)


@dataclass(frozen=True, init=False)
class AnyOf:
    """In place of a port in `arrives`: exactly one of these ports, as in a link aggregation."""

    ports: tuple[Port, ...]

    def __init__(self, *ports: Port) -> None:
        if not ports or not all(isinstance(port, Port) for port in ports):
            raise TypeError(f"AnyOf takes ports, as in AnyOf(a, b) or AnyOf(*ports), not {ports!r}")
        vars(self).update(ports=ports)


@dataclass(frozen=True)
class Rewritten:
    """In place of a tag in `arrives`: a copy with new values in some fields, such as `IP.ttl`.

    The fields in `ignore` may have any value. Checksums must follow, and all else stay as sent.
    """

    fields: Mapping[str, Any] | None = None
    _: KW_ONLY
    ignore: Collection[str] = ()
    tag: Tagging = UNTAGGED

    def __post_init__(self) -> None:
        if not isinstance(self.fields, Mapping | None) or not isinstance(self.tag, Tagging):
            raise TypeError('write Rewritten({"IP.ttl": 63}, ignore=["IP.id"], tag=Tagged(vlan))')
        if isinstance(self.ignore, str):
            vars(self).update(ignore=[self.ignore])
