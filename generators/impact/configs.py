"""Saved IOS, NX-OS and EOS configurations, and the lines in which two differ."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from testbed.formats.files import BadContent, naming, read_text

# EOS states its model and release only in a comment.
_NOISE = re.compile(
    r"(!(?! device:| boot system).*|end|exit|Building configuration.*|Current configuration ?:.*"
    r"|Using \d+ out of .*|ntp clock-period \d+|[\w.()-]+[#>] ?(sh.*|term.*|exit)?)?"
)
_BANNER = re.compile(r"banner [\w-]+(?: (\^C|.)(.*))?")
_OPENS_SECTION = re.compile(r"interface |(ip|ipv6|mac) access-list ")


@dataclass(frozen=True)
class ConfigLine:
    path: tuple[str, ...]
    """The sections that it is in, and then itself."""
    place: str


def read_config(path: Path) -> list[ConfigLine]:
    with naming(path):
        rows = read_text(path).expandtabs().split("\n")
        lines = list(_nested(list(_commands(rows)), str(path)))
        if not lines:
            raise BadContent("it holds no configuration")
    return lines


def differences(
    old: Sequence[ConfigLine], new: Sequence[ConfigLine], in_order: Callable[[ConfigLine], bool]
) -> Iterator[tuple[str, ConfigLine]]:
    """Yield each line that was removed or added, and the first that moved in each ordered list."""
    counts = [Counter(line.path for line in lines) for lines in (old, new)]
    orders: list[dict[tuple[str, ...], list[ConfigLine]]] = []
    for verb, lines in ("removed", old), ("added", new):
        shared = counts[0] & counts[1]
        orders.append(defaultdict(list))
        for line in lines:
            shared[line.path] -= 1
            if shared[line.path] < 0:
                yield verb, line
            elif in_order(line):
                orders[-1][line.path[:-1] or tuple(line.path[0].split()[:2])].append(line)
    for key, after in orders[1].items():
        moved = [
            now for was, now in zip(orders[0][key], after, strict=True) if was.path != now.path
        ]
        yield from (("moved", line) for line in moved[:1])


def _commands(rows: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each command's line number, indent and text. A whole banner is one command."""
    numbered = enumerate(rows, 1)
    for number, row in numbered:
        text = " ".join(row.split())
        if "--More--" in text:
            raise BadContent(f"line {number}: a pager cut in; save it after `terminal length 0`")
        if banner := _BANNER.fullmatch(text):
            end, rest = banner[1] or "EOF", banner[2] or ""
            while end not in rest:
                if (following := next(numbered, None)) is None:
                    raise BadContent(f"line {number}: this banner never ends")
                rest = following[1]
                text += f" {rest.strip()}"
        if not _NOISE.fullmatch(text):
            yield number, len(row) - len(row.lstrip()), text


def _nested(commands: Sequence[tuple[int, int, str]], file: str) -> Iterator[ConfigLine]:
    is_flat = len({indent for _, indent, _ in commands}) == 1
    above: list[tuple[int, str]] = []
    for number, indent, text in commands:
        if is_flat:  # Pasting has lost the indents.
            in_section = above and _OPENS_SECTION.match(above[0][1])
            indent = 1 if in_section and not _OPENS_SECTION.match(text) else 0
        above = [*(outer for outer in above if outer[0] < indent), (indent, text)]
        yield ConfigLine(tuple(text for _, text in above), f"{file}:{number}")
