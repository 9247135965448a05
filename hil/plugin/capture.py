"""A case's frames as pcapng, with an interface for each port and a comment on each frame.

scapy's writer would leave out a port that stayed silent, which is often the finding.
"""

import struct
from collections.abc import Iterator, Sequence

from hil.bench.case import Case
from hil.bench.data_plane import CapturedFrame
from hil.bench.probe import Probe, compared, describe_expected, is_right
from testbed.lab import Lab
from testbed.vocabulary import Port

SECTION, INTERFACE, PACKET = 0x0A0D0D0A, 1, 6
BYTE_ORDER, ETHERNET = 0x1A2B3C4D, 1
COMMENT, NAME, DESCRIPTION, FLAGS, APPLICATION = 1, 2, 3, 2, 4
INBOUND, OUTBOUND = 1, 2
LONGEST_OPTION = 0xFFFF


def capture(lab: Lab, frames: Sequence[CapturedFrame], case: Case | None, epoch: float) -> bytes:
    """`epoch` is the Unix time at which the bench's clock read zero."""
    ports = [port for name in lab.in_use for port in lab.tester_ports(name)]
    numbers = {port: number for number, port in enumerate(ports)}
    header = struct.pack("<IHHq", BYTE_ORDER, 1, 0, -1)
    blocks = [_block(SECTION, header, _option(APPLICATION, b"hil"))]
    for port in ports:
        cable = f"{port}, at the tester's {lab.switches[port.switch].ports[port.name]}"
        names = _option(NAME, str(port).encode()) + _option(DESCRIPTION, cable.encode())
        blocks.append(_block(INTERFACE, struct.pack("<HHI", ETHERNET, 0, 0), names))
    for frame, comment in zip(frames, _comments(frames, case), strict=True):
        high, low = divmod(round((epoch + frame.time) * 1e6), 1 << 32)
        size = len(frame.data)
        body = struct.pack("<5I", numbers[frame.port], high, low, size, size) + _padded(frame.data)
        way = _option(FLAGS, struct.pack("<I", OUTBOUND if frame.is_sent else INBOUND))
        blocks.append(_block(PACKET, body, _option(COMMENT, comment.encode()) + way))
    return b"".join(blocks)


def _comments(frames: Sequence[CapturedFrame], case: Case | None) -> Iterator[str]:
    probes = {
        id(probe.sent): (number, probe, _faults(probe))
        for number, probe in enumerate(case.probes if case else [], 1)
    }
    for frame in frames:
        if frame.original is None:
            yield f"{frame.protocol} from the {'tester' if frame.is_sent else 'switch'}"
        elif id(frame.original) not in probes:
            yield "proof of the cables"
        else:
            number, probe, faults = probes[id(frame.original)]
            if frame.is_sent:
                wrong = "".join(f" <- {fault} on {port}" for port, fault in faults.items())
                yield f"probe {number}: {probe}, sent at {probe.origin}; {_expected(probe)}{wrong}"
            else:
                wrong = f" <- {faults[frame.port]}" if frame.port in faults else ""
                yield f"probe {number} out of {frame.port}{wrong}"


def _faults(probe: Probe) -> dict[Port, str]:
    if not probe.allowed or is_right(probe):
        return {}
    return {row.port: row.fault for row in compared(probe, [])}


def _expected(probe: Probe) -> str:
    return f"expected {describe_expected(probe, str)}" if probe.allowed else ""


def _block(kind: int, body: bytes, options: bytes) -> bytes:
    length = struct.pack("<I", len(body) + len(options) + 16)
    return b"".join([struct.pack("<I", kind), length, body, options, bytes(4), length])


def _option(code: int, value: bytes) -> bytes:
    value = value[:LONGEST_OPTION]
    return struct.pack("<HH", code, len(value)) + _padded(value)


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
