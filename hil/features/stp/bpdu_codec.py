"""BPDUs as bytes. scapy is imported late: it is slow to load, and most cases have no BPDUs."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from hil.bench.codec import padded
from hil.features.stp.bpdu import Bpdu
from testbed.features.stp import FORWARD_DELAY, HELLO, MAX_AGE

BRIDGE_GROUP = "01:80:c2:00:00:00"
NEIGHBOURS = "02:68:69:6c:04"
HEADER_BYTES, LLC_BYTES = 17, 3
CONFIGURATION, RAPID, NOTIFICATION = 0x00, 0x02, 0x80
CHANGE, PROPOSAL, AS_ROOT, AS_DESIGNATED, AGREEMENT, ACKNOWLEDGEMENT = 1, 2, 8, 12, 64, 128
LEARNING, FORWARDING = 16, 32
SIZES = {CONFIGURATION: 35, RAPID: 36, NOTIFICATION: 4}
"""The least. Open vSwitch's RSTP sends each at 36."""
ROLES = {4: "alternate", AS_ROOT: "root", AS_DESIGNATED: "designated"}


@dataclass(frozen=True)
class DecodedBpdu:
    """A BPDU from the switch, in the terms in which a test expects one."""

    root: int | None
    """Its priority, or None for the switch itself."""
    cost: int
    legacy: bool
    priority: int
    port_priority: int
    max_age: float = MAX_AGE
    forward_delay: float = FORWARD_DELAY
    age: float | None = None
    role: str | None = None
    acknowledges: bool | None = None
    agrees: bool | None = None
    proposes: bool | None = None
    forwards: bool | None = None
    changes: bool | None = None

    @property
    def path(self) -> tuple[int | None, int]:
        return self.root, self.cost

    def satisfies(self, wanted: "DecodedBpdu") -> bool:
        """Whether it has every field that `wanted` states. 802.1D only estimates the age."""
        asked = {name: value for name, value in vars(wanted).items() if value is not None}
        if wanted.legacy and wanted.age and wanted.age - 1 < (self.age or 0) <= wanted.age + 1:
            del asked["age"]
        return self.root == wanted.root and asked.items() <= vars(self).items()

    def __str__(self) -> str:
        stated = (f"{name}={value}" for name, value in vars(self).items() if value is not None)
        root = "itself as root, " if self.root is None else ""
        return f"a BPDU with {root}{', '.join(stated)}"


def encode(bpdu: Bpdu, rapid: bool, answering: bytes = b"") -> bytes:
    """Return a BPDU's frame. An agreement repeats the root of the proposal it is `answering`."""
    from scapy.layers.l2 import LLC, STP, Dot3

    layer = STP(
        rootid=bpdu.root,
        rootmac=_mac(bpdu.root),
        pathcost=bpdu.cost,
        bridgeid=bpdu.sender,
        bridgemac=_mac(bpdu.sender),
        portid=bpdu.port_id,
        age=bpdu.max_age if bpdu.flaw == "expired" else bpdu.age,
        maxage=bpdu.max_age,
        hellotime=HELLO,
        fwddelay=bpdu.forward_delay,
        bpduflags={"change": CHANGE, "acknowledgement": ACKNOWLEDGEMENT}.get(bpdu.purpose, 0),
        proto=bpdu.flaw == "protocol",
    )
    if rapid:
        layer.version, layer.bpdutype = 2, RAPID
        layer.bpduflags |= AS_DESIGNATED | {"proposal": PROPOSAL, "dispute": LEARNING}.get(
            bpdu.purpose, 0
        )
    if bpdu.purpose == "agreement":
        proposal = _dissected(answering)
        layer.rootid, layer.rootmac = proposal.rootid, proposal.rootmac
        layer.pathcost, layer.bpduflags = proposal.pathcost + 100, AS_ROOT | AGREEMENT
    if bpdu.flaw == "type":
        layer.bpdutype = 0x7F
    body = bytes(layer) + (b"\0" if rapid else b"")
    if bpdu.purpose == "notification":
        body = bytes([0, 0, 0, NOTIFICATION])
    body = body[:-1] if bpdu.flaw == "short" else body + bytes(40 if bpdu.longer else 0)
    header = Dot3(dst=BRIDGE_GROUP, src=_mac(bpdu.sender)) / LLC(dsap=0x42, ssap=0x42, ctrl=3)
    return padded(bytes(header / body))


def decode(data: bytes) -> DecodedBpdu | None:
    """Decode a configuration or RST BPDU. Return None for any other or malformed frame."""
    if _type(data) not in (CONFIGURATION, RAPID):
        return None
    layer = _dissected(data)
    is_root = (layer.rootid, layer.rootmac) == (layer.bridgeid, layer.bridgemac)
    # A message that does not age would circle for ever.
    if layer.hellotime != HELLO or is_root == bool(layer.age) or not port_number(data):
        return None
    return DecodedBpdu(
        root=None if is_root else int(layer.rootid),
        cost=layer.pathcost,
        legacy=layer.bpdutype == CONFIGURATION,
        priority=int(layer.bridgeid) & 0xF000,
        port_priority=int(layer.portid) >> 8 & 0xF0,
        max_age=layer.maxage,
        forward_delay=layer.fwddelay,
        age=layer.age,
        role=ROLES.get(layer.bpduflags & AS_DESIGNATED),
        acknowledges=bool(layer.bpduflags & ACKNOWLEDGEMENT),
        agrees=bool(layer.bpduflags & AGREEMENT),
        proposes=bool(layer.bpduflags & PROPOSAL),
        forwards=layer.bpduflags & (LEARNING | FORWARDING) == LEARNING | FORWARDING,
        changes=bool(layer.bpduflags & CHANGE),
    )


def is_notification(data: bytes) -> bool:
    return _type(data) == NOTIFICATION


def port_number(data: bytes) -> int:
    return int(_dissected(data).portid) & 0xFFF


def is_from_tester(data: bytes) -> bool:
    return data[6:11].hex(":") == NEIGHBOURS


@lru_cache(maxsize=1024)  # A port says the same at every hello.
def _dissected(data: bytes) -> Any:
    from scapy.layers.l2 import STP

    return STP(data[HEADER_BYTES:])


def _type(data: bytes) -> int | None:
    """Return a BPDU's type, or None if its source, version or length is wrong."""
    if data[6] & 1 or data[14:19] != b"\x42\x42\x03\0\0" or len(data) < HEADER_BYTES + 4:
        return None
    (version, kind), size = data[19:21], int.from_bytes(data[12:14]) - LLC_BYTES
    is_whole = kind in SIZES and SIZES[kind] <= size <= len(data) - HEADER_BYTES
    return kind if is_whole and (version >= 2 if kind == RAPID else version == 0) else None


def _mac(priority: int) -> str:
    return f"{NEIGHBOURS}:{priority >> 12:02x}"
