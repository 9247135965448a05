"""The BPDUs of IEEE 802.1D-2004 clause 9."""

import struct
from enum import IntEnum, IntFlag
from functools import lru_cache
from typing import NamedTuple

from testbed.mock import frames
from testbed.mock.frames import NULL_VID, MockFrame

_GROUP_ADDRESS = bytes.fromhex("0180c2000000")
_LLC = b"\x42\x42\x03"
_FIELDS = struct.Struct("!HBBBQIQH4Hx")
_TICKS_PER_SECOND = 256


class BpduType(IntEnum):
    CONFIGURATION = 0x00
    RST = 0x02
    TCN = 0x80


_SIZES: dict[int, int] = {BpduType.CONFIGURATION: 35, BpduType.RST: 36, BpduType.TCN: 4}


class BpduFlag(IntFlag):
    NONE = 0x00
    CHANGE = 0x01
    PROPOSAL = 0x02
    ALTERNATE = 0x04
    ROOT = 0x08
    DESIGNATED = 0x0C  # both bits of the role, so it is their mask too
    LEARNING = 0x10
    FORWARDING = 0x20
    AGREEMENT = 0x40
    CHANGE_ACK = 0x80


class Vector(NamedTuple):
    """A priority vector. The lesser is the better."""

    root: int = 0
    cost: int = 0
    bridge: int = 0
    port: int = 0


class BpduTimes(NamedTuple):
    message_age: float = 0
    max_age: float = 0
    hello_time: float = 0
    forward_delay: float = 0


class MockBpdu(NamedTuple):
    kind: BpduType
    flags: BpduFlag = BpduFlag.NONE
    vector: Vector = Vector()
    times: BpduTimes = BpduTimes()


def address_of(bridge_id: int) -> bytes:
    return bridge_id.to_bytes(8)[2:]


def payload(frame: MockFrame) -> bytes | None:
    """Return a frame's BPDU, without LLC header or padding, or None if it carries no BPDU."""
    if frame.destination != _GROUP_ADDRESS or frame.vid != NULL_VID:
        return None
    length, data = int.from_bytes(frame.body[:2]), frame.body[2:]
    return data[len(_LLC) : length] if length <= len(data) and data.startswith(_LLC) else None


def is_well_formed(data: bytes) -> bool:
    if len(data) < 4 or data[:2] != b"\0\0" or data[3] not in _SIZES or len(data) < _SIZES[data[3]]:
        return False
    kind, _, _, times = decode(data)
    return kind is BpduType.TCN or times.message_age < times.max_age


def decode(data: bytes) -> MockBpdu:
    """Decode any bytes. A missing field reads as zero, and an unknown type as a configuration."""
    _, _, code, bits, *fields = _FIELDS.unpack_from(data.ljust(_FIELDS.size, b"\0"))
    kind, flags = BpduType(code) if code in _SIZES else BpduType.CONFIGURATION, BpduFlag(bits)
    if kind is BpduType.TCN:
        return MockBpdu(kind)
    if kind is BpduType.CONFIGURATION:
        flags &= BpduFlag.CHANGE | BpduFlag.CHANGE_ACK
    times = BpduTimes(*(ticks / _TICKS_PER_SECOND for ticks in fields[4:]))
    return MockBpdu(kind, flags, Vector(*fields[:4]), times)


@lru_cache(maxsize=1024)  # a port says the same at every hello
def encode(bpdu: MockBpdu, source: bytes) -> bytes:
    version = 2 if bpdu.kind is BpduType.RST else 0
    ticks = (min(round(seconds * _TICKS_PER_SECOND), 0xFFFF) for seconds in bpdu.times)
    fields = _FIELDS.pack(0, version, bpdu.kind, bpdu.flags, *bpdu.vector, *ticks)
    data = _LLC + fields[: _SIZES[bpdu.kind]]
    return frames.encode(MockFrame(_GROUP_ADDRESS, source, len(data).to_bytes(2) + data), None)
