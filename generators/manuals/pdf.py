"""PDF, whose structure is in the sizes and places of its letters."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from math import inf
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page
from pdfplumber.table import Table
from pdfplumber.utils.text import extract_text

from generators.derive.suite import note
from generators.manuals.blocks import SECTION_NUMBER, TextBlock, table_row, unwrapped
from generators.manuals.pages import BULLET, Line, reflowed
from generators.manuals.pdf_limits import check_size
from testbed.formats.files import BadContent

MOST_RULES = 10_000
"""A page with more lines, or more places where they can cross, is not searched for tables."""
MARGIN = 0.12
"""The share of a page's height, at each end, in which headers and footers are sought."""
HEADING = 1.15
"""How much larger than the body a heading is, unless it has a number."""
_SPACING: dict[str, Any] = {"x_tolerance_ratio": 0.15}
_GUTTER = 1.15
"""The least gap between columns, in font sizes. No space between words is as wide."""
_RULES = {"snap_x_tolerance": 8}  # A shaded cell has a second edge, within its padding.

logging.getLogger("pdfminer").setLevel(logging.ERROR)


@dataclass(frozen=True, slots=True)
class _Printed:
    """A line, or a table, which has no size."""

    text: str
    top: float
    bottom: float
    left: float = 0
    right: float = 0
    size: float = 0
    is_bold: bool = False
    is_typed: bool = False
    cells: tuple[str, ...] = ()
    """If it has gaps as wide as a table's."""


@dataclass(frozen=True)
class _Sheet:
    printed: list[_Printed]
    width: float
    height: float
    is_picture: bool


@dataclass(frozen=True)
class _Body:
    """How ordinary text is set."""

    size: float
    indent: float
    gap: float


def read_pdf(content: bytes, name: str) -> Iterator[TextBlock]:
    sheets = _sheets(content)
    scanned = [n for n, sheet in enumerate(sheets, 1) if sheet.is_picture]
    if len(scanned) * 2 > len(sheets):
        raise BadContent(
            f"it is scanned: {len(scanned)} of {len(sheets)} pages are pictures with no text; "
            "run it through OCR first"
        )
    if scanned:
        note([f"{name}: pages of pictures are not read: {', '.join(map(str, scanned))}"])
    body = _body(sheets)
    return reflowed([line for n, sheet in enumerate(sheets, 1) for line in _lines(sheet, n, body)])


def _sheets(content: bytes) -> list[_Sheet]:
    try:
        check_size(content)
        with pdfplumber.open(BytesIO(content)) as pdf:
            return [_sheet(page) for page in pdf.pages]
    except BadContent:
        raise
    except Exception as error:  # A damaged file can make the parser raise anything.
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise BadContent("it is encrypted; save a copy without the password") from None
        raise BadContent(f"it is damaged, or not a PDF: {error}") from None


def _sheet(page: Page) -> _Sheet:
    printed, boxes = [], []
    for table in [] if _is_drawing(page) else page.find_tables(_RULES):
        rows = _rows(table)
        if rows and len(rows[0]) > 1:  # Or else it is a frame around a note.
            text = "\n".join(map(table_row, rows))
            printed.append(_Printed(text, table.bbox[1], table.bbox[3]))
            boxes.append(table.bbox)
    # Text on its side is a tab in the margin, or a figure's label.
    rest = page.filter(
        lambda it: it.get("upright", False) and not any(_within(it, b) for b in boxes)
    )
    printed += [_printed(line) for line in rest.extract_text_lines(**_SPACING)]
    printed = sorted((one for one in printed if one.text), key=lambda one: one.top)
    pictured = sum(image["width"] * image["height"] for image in page.images)
    little_text = sum(len(one.text) for one in printed) < 100
    is_picture = little_text and pictured > (page.width * page.height / 2 if printed else 0)
    page.close()  # It would keep every letter.
    return _Sheet(printed, page.width, page.height, is_picture)


def _is_drawing(page: Page) -> bool:
    """The search for tables takes time by the square of the crossings."""
    edges = page.edges
    columns = {edge["x0"] // 8 for edge in edges if edge["orientation"] == "v"}
    rows = {edge["top"] // 3 for edge in edges if edge["orientation"] == "h"}
    return max(len(edges), len(columns) * len(rows)) > MOST_RULES


def _rows(table: Table) -> list[tuple[str, ...]]:
    rows = [[cell or "" for cell in row] for row in table.extract(**_SPACING) if any(row)]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    return list(zip(*columns, strict=True))


def _within(thing: dict[str, Any], box: tuple[float, ...]) -> bool:
    x, y = (thing["x0"] + thing["x1"]) / 2, (thing["top"] + thing["bottom"]) / 2
    return bool(box[0] <= x <= box[2] and box[1] <= y <= box[3])


def _printed(line: dict[str, Any]) -> _Printed:
    letters = line["chars"]
    fonts = {str(letter["fontname"]).lower() for letter in letters}
    return _Printed(
        unwrapped(line["text"]),
        line["top"],
        line["bottom"],
        line["x0"],
        line["x1"],
        size=Counter(round(letter["size"] * 2) / 2 for letter in letters).most_common(1)[0][0],
        is_bold=all("bold" in font for font in fonts),
        is_typed=all(re.search("courier|mono|consol", font) for font in fonts),
        cells=_cells(letters),
    )


def _cells(letters: list[dict[str, Any]]) -> tuple[str, ...]:
    gaps = [
        n
        for n, (a, b) in enumerate(pairwise(letters), 1)
        if b["x0"] - a["x1"] > a["size"] * _GUTTER
    ]
    spans = pairwise([0, *gaps, len(letters)]) if gaps else ()
    return tuple(extract_text(letters[start:end], **_SPACING) for start, end in spans)


def _body(sheets: list[_Sheet]) -> _Body:
    lines = [one for sheet in sheets for one in sheet.printed if one.size]
    prose = [one for one in lines if not one.is_typed and not one.is_bold] or lines
    sizes: Counter[float] = Counter()
    for one in prose:
        sizes[one.size] += len(one.text)
    size = max(sizes, key=sizes.__getitem__, default=0)
    gaps = Counter(
        round(below.top - above.bottom)
        for above, below in pairwise(prose)
        if above.size == below.size == size and below.text[0].islower() and below.top > above.top
    )
    return _Body(
        size,
        indent=min((one.left for one in prose if one.size == size), default=0),
        gap=max(gaps, key=gaps.__getitem__, default=size / 2),
    )


def _lines(sheet: _Sheet, page: int, body: _Body) -> Iterator[Line]:
    printed = sheet.printed
    gaps = [inf, *(below.top - above.bottom for above, below in pairwise(printed)), inf]
    breaks = [n for n, gap in enumerate(gaps) if gap > body.gap + body.size * 0.6]
    for n, one in enumerate(printed):
        at_top = one.bottom < sheet.height * MARGIN and n < breaks[1] <= 2
        at_bottom = one.top > sheet.height * (1 - MARGIN) and n >= breaks[-2] >= len(printed) - 2
        is_apart = (at_top or at_bottom) and 0 < one.size < body.size * HEADING
        following = printed[n + 1].text if n + 1 < len(printed) else "something"
        word = len(following.split()[0]) if following[0].isascii() else 0
        letter = (one.right - one.left) / len(one.text)
        yield Line(
            _block(one, page, body.size),
            page,
            margin=round(one.top / 4) if is_apart else None,
            after_gap=gaps[n] > body.gap + max(one.size, body.size) * 0.3,
            is_full=one.right + (word + 4) * letter > sheet.width - body.indent,
        )


def _block(one: _Printed, page: int, body: float) -> TextBlock:
    pages = ((0, page),)
    if not one.size:
        return TextBlock("table", one.text, pages)
    number = SECTION_NUMBER.match(one.text)
    stands_out = one.size >= body * HEADING or (number and (one.is_bold or one.size > body))
    if stands_out and len(one.text) < 120 and not re.search("[.\u3002]$|\\.{4}", one.text):
        depth = (number[1] or "").count(".") if number else 0
        return TextBlock("heading", one.text, pages, level=depth - round(one.size * 20))
    if one.cells and not one.is_typed and not BULLET.fullmatch(f"{one.cells[0]} "):
        return TextBlock("table", table_row(one.cells), pages)
    return TextBlock("listing" if one.is_typed else "paragraph", one.text, pages)
