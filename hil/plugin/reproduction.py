"""reproduce.txt: how to repeat a case with only the switch's console and the capture."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import indent
from typing import NamedTuple

from hil.bench.data_plane import CapturedFrame
from hil.reports.folders import CAPTURE

HEADING = f"""\
To repeat this without hil, cable a Linux host to the ports that are named below. Type the
commands, and send the frames of {CAPTURE} in this order. This sends frames 3 and 4:

  tshark -r {CAPTURE} -Y 'frame.number in {{3,4}}' -F pcap -w - | tcpreplay -i INTERFACE -

Times are in seconds from the start of the case. After each change, wait until the ports forward.
Lines with # say what was seen, or name a step to do by hand, such as a flush of the MAC table.
README.txt says what should have happened.
"""


class Action(NamedTuple):
    """Commands that were typed, or a step that ended."""

    time: float
    frames_before: int
    text: str
    is_typed: bool


def reproduction(
    baseline: Sequence[str],
    actions: Sequence[Action],
    frames: Sequence[CapturedFrame],
    case: str,
    began: float,
) -> str:
    """`baseline` holds the commands that set the ports up as every case finds them."""
    lines = [HEADING, "First type:", indent("\n".join(baseline), " " * 13), ""]
    done = 0
    for action in actions:
        lines += _sending(frames, range(done, action.frames_before), case, began)
        done = action.frames_before
        if action.is_typed:
            lines += [f"[{action.time:8.3f}] type:", indent(action.text, " " * 13)]
        else:
            lines.append(f"[{action.time:8.3f}] # {action.text}")
    lines += _sending(frames, range(done, len(frames)), case, began)
    return "\n".join(lines) + "\n"


def _sending(
    frames: Sequence[CapturedFrame], some: range, case: str, began: float
) -> Iterator[str]:
    """Frames that prove the cables are not the case's own, and are left out."""
    sent = [
        (index + 1, frame)
        for index in some
        if (frame := frames[index]).is_sent and (not frame.original or frame.original.case == case)
    ]
    for (port, _), group in groupby(sent, lambda one: (one[1].port, int(one[1].time - began))):
        numbers, same_second = zip(*group, strict=True)
        listed = ("frames " if numbers[1:] else "frame ") + ",".join(map(str, numbers))
        yield f"[{same_second[0].time - began:8.3f}] send {listed} into {port}"
