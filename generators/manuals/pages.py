"""Undoes what printing does to a text: headers, footers, broken lines and broken tables."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from generators.manuals.blocks import CHINESE, TextBlock, joined

BULLET = re.compile(r"([-*•▪●◦\uf0a7\uf0b7]|\(cid:127\)|\d{1,2}[.)])\s")
_PAGE_NUMBER = re.compile(r"\W*(page|第)?\W*(\d{1,4}|[ivx]{1,5})(\s*(of|/)\s*\d+)?\s*页?\W*", re.I)
_SENTENCE_END = re.compile("[.:!?\u3002\uff01\uff1a\uff1f]$")
_CHINESE = re.compile(f"[{CHINESE}]")


@dataclass(frozen=True, slots=True)
class Line:
    block: TextBlock
    """One line of text, or as much of a table as is on one page."""
    page: int
    margin: int | None
    """Its height on the page, if it stands apart at the top or the bottom."""
    after_gap: bool
    is_full: bool
    """Whether the next line's first word would not have fitted on it."""


def reflowed(lines: Sequence[Line]) -> Iterator[TextBlock]:
    group: list[Line] = []
    for line in _without_furniture(lines):
        if group and not _continues(group[-1], line):
            yield _block([one.block for one in group])
            group = []
        group.append(line)
    if group:
        yield _block([one.block for one in group])


def _without_furniture(lines: Sequence[Line]) -> Iterator[Line]:
    seen = Counter(shape for line in lines for shape in _shapes(line))
    for line in lines:
        is_number = line.margin is not None and _PAGE_NUMBER.fullmatch(line.block.text)
        if not is_number and all(seen[shape] < 2 for shape in _shapes(line)):
            yield line


def _shapes(line: Line) -> Iterator[tuple[object, ...]]:
    """A header comes again in the same place, the same but for a number that counts the pages."""
    if line.margin is not None:
        text = line.block.text
        yield line.margin, text
        for number in re.finditer(r"\d{1,5}", text):
            before, after = text[: number.start()], text[number.end() :]
            yield line.margin, before, int(number[0]) - line.page, after


def _continues(last: Line, line: Line) -> bool:
    before, block, turned = last.block, line.block, last.page != line.page
    if (before.kind, before.level) != (block.kind, block.level):
        return False
    if block.kind == "table":
        return _columns(before) == _columns(block)
    if block.kind == "listing":
        return turned or not line.after_gap
    if block.kind == "heading":
        return last.is_full and not turned and not line.after_gap and not block.text[0].isdigit()
    if BULLET.match(block.text):
        return False
    is_open = not _SENTENCE_END.search(before.text)
    runs_on = last.is_full or (is_open and block.text[0].islower())
    return runs_on and (is_open if turned else not line.after_gap)


def _columns(table: TextBlock) -> int:
    return table.text.partition("\n")[0].count(" | ")


def _block(parts: list[TextBlock]) -> TextBlock:
    if parts[0].kind == "table":
        header = parts[0].text.partition("\n")[0] + "\n"
        later = [
            p.part(len(header) * f"{p.text}\n".startswith(header), len(p.text)) for p in parts[1:]
        ]
        return joined([parts[0], *(part for part in later if part.text)], "\n")
    return joined(parts, "\n") if parts[0].kind == "listing" else joined([*_mended(parts)], "")


def _mended(lines: list[TextBlock]) -> Iterable[TextBlock]:
    """Each line, with the end that joins it to the next."""
    for line, following in pairwise(lines):
        text, start = line.text, following.text[0]
        if re.search(r"(?<![\w-])[A-Za-z][a-z]+-$", text) and start.islower():
            text = text[:-1]
        elif not re.search(r"\w-$", text) and not (
            _CHINESE.match(text[-1]) and _CHINESE.match(start)
        ):
            text += " "
        yield TextBlock(line.kind, text, line.pages, line.level)
    yield lines[-1]
