"""The types that every package shares: ports, addresses, VLAN ids and tags."""

import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from itertools import groupby
from typing import Literal

VLAN_IDS = range(1, 4095)
DEFAULT_VLAN = 1
CUSTOMER_TPID = 0x8100
SERVICE_TPID = 0x88A8

IpProtocol = Literal["icmp", "tcp", "udp"]


@dataclass(frozen=True)
class Port:
    """A switch port, spelt as in the lab file."""

    switch: str
    name: str

    def __str__(self) -> str:
        return f"{self.switch} {self.name}"


def port_key(name: str) -> str:
    """Return what a port's spellings share, such as Gi1/0/1 and GigabitEthernet1/0/1."""
    return re.sub(r"^(twe|fif|fou|[a-z]{2})[a-z-]*", r"\1", name.lower())


def is_same_port(one: str, other: str) -> bool:
    """Whether one name abbreviates the other."""
    short, long = sorted(re.split(r"[^a-z-]", name.lower())[0] for name in (one, other))
    return long.startswith(short) and port_key(one) == port_key(other)


Cable = tuple[Port, Port]
"""A link between two switches."""


def peers_of(cables: Iterable[Cable]) -> dict[Port, Port]:
    """Return the far end of each end."""
    return {near: far for cable in cables for near, far in (cable, cable[::-1])}


@dataclass(frozen=True)
class Untagged:
    """No tag on a frame, or no further tag."""

    def __str__(self) -> str:
        return "untagged"


UNTAGGED = Untagged()


@dataclass(frozen=True)
class Tagged:
    """A VLAN tag on a frame, with any tags inside it. VLAN 0 makes it a priority tag."""

    vlan: int
    _: KW_ONLY
    priority: int = 0
    dei: bool = False
    tpid: int = CUSTOMER_TPID
    inner: "Tagged | Untagged" = UNTAGGED

    def __post_init__(self) -> None:
        if self.vlan not in range(4096) or self.priority not in range(8):
            raise ValueError(f"a tag holds a VLAN of 0-4095 and a priority of 0-7, not {self!r}")
        if self.tpid not in (CUSTOMER_TPID, SERVICE_TPID):
            raise ValueError(f"a tag's tpid is 0x8100 or 0x88a8, not {self.tpid!r}")

    def __str__(self) -> str:
        return (
            f"{'S-tagged' if self.tpid == SERVICE_TPID else 'tagged'} {self.vlan}"
            + (f" priority {self.priority}" if self.priority else "")
            + (" DEI" if self.dei else "")
            + (f" over {self.inner}" if isinstance(self.inner, Tagged) else "")
        )


Tagging = Tagged | Untagged


def is_mac(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{2}(:[0-9a-f]{2}){5}", text))


def as_mac(text: str) -> str:
    """Respell a MAC address such as `0200.0000.000A` with colons. Other text stays as it is."""
    if re.fullmatch(r"(?i)[0-9a-f]{2}([:.-]?[0-9a-f]{2}){5}", text):
        return bytes.fromhex(re.sub("[:.-]", "", text)).hex(":")
    return text


def require_mac(text: str) -> None:
    if not is_mac(text):
        raise ValueError(f"{text!r} is not a MAC address like 02:00:00:00:00:0a")


def parse_vlans(text: str) -> frozenset[int]:
    """Read a list such as `10, 20-30`."""
    vlans: set[int] = set()
    for part in re.split("[,;]", text.rstrip(",; ")):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-\N{EN DASH}]\s*([0-9]{1,9})\s*)?", part)
        if not match:
            raise ValueError(f"{part.strip()!r} is not a VLAN id or a range such as 20-30")
        first, last = int(match[1]), int(match[2] or match[1])
        if first not in VLAN_IDS or last not in VLAN_IDS:
            raise ValueError(f"{part.strip()!r} is outside the VLAN ids 1-4094")
        if first > last:
            raise ValueError(f"the range {part.strip()!r} runs backwards")
        vlans.update(range(first, last + 1))
    return frozenset(vlans)


def format_vlans(vlans: Iterable[int]) -> str:
    """Write a list such as `10,11,20-30`."""
    parts: list[str] = []
    for _, group in groupby(enumerate(sorted(vlans)), lambda pair: pair[1] - pair[0]):
        run = [str(vlan) for _, vlan in group]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return ",".join(parts)
