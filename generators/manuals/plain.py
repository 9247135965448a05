"""Plain text, whose structure is in its layout. A form feed starts a page."""

import re
from collections.abc import Iterator

from generators.manuals.blocks import SECTION_NUMBER, TextBlock, unwrapped, visible
from generators.manuals.pages import Line, reflowed

_UNDERLINE = re.compile(r"\s*([=\-~])\1{2,}\s*")
_COLUMNS = re.compile(r"[^\s.:?!]( {3,}|\t)\s*\S|\|.*\||\+-+\+")


def read_plain(text: str) -> Iterator[TextBlock]:
    pages = visible(text).split("\f")
    lines = [
        line for n, page in enumerate(pages, 1) for line in _lines(page, n, paged=len(pages) > 1)
    ]
    return reflowed(lines)


def _lines(page: str, number: int, paged: bool) -> Iterator[Line]:
    rows = ["", *page.strip("\n").rstrip().split("\n"), ""]
    pages = ((0, number),) if paged else ()
    for n, (above, row, below) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        text = unwrapped(row)
        if not text or _UNDERLINE.fullmatch(row):
            continue
        after_gap, before_gap = not above.strip(), not below.strip()
        if _COLUMNS.search(row):
            block = TextBlock("listing", row.rstrip(), pages)
        elif level := _level(text, below, after_gap):
            block = TextBlock("heading", text, pages, level)
        else:
            block = TextBlock("paragraph", text, pages)
        at_edge = paged and after_gap and before_gap and n in (0, len(rows) - 3)
        margin = min(n, 1) if at_edge else None
        yield Line(block, number, margin, after_gap, is_full=block.kind == "paragraph")


def _level(text: str, below: str, after_gap: bool) -> int:
    if len(text) > 80 or re.search("[.,;:\u3002\uff0c\uff1b\uff1a]$", text):
        return 0
    underline, number = _UNDERLINE.fullmatch(below), SECTION_NUMBER.match(text)
    if number and not text[number.end() :][:1].islower():
        depth = (number[1] or "").count(".") + 1
        if underline or (after_gap and (depth > 1 or not below.strip())):
            return depth
    return "=-~".index(underline[1]) + 1 if underline else 0
