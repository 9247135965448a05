"""Requirements in a table or a sheet: one for each row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from agents.requirements.found import (
    ID,
    LeftOut,
    Requirement,
    RequirementList,
    context_of,
    ends_sentence,
    id_in,
    one_line,
)
from generators.formats.sheets import ROWS_ABOVE_HEADER, SheetRow, StruckOut, column_names, csv_top

_ID_COLUMN = re.compile(
    "(req|requirement|test|case|testcase|tc|issue)?(id|key)|(req|requirement)(no|number)"
    "|identifier|(需求|用例)?(编号|id)"
)
_COUNTER_COLUMN = re.compile(r"#|no\.?|nr\.?|序号", re.IGNORECASE)
_SHORT_NAME = re.compile(r"(\S+ )?([A-Za-z]{1,4}\.|\w+\?)")
"""A column's name that ends as a sentence does: Req. No., Automated?"""
_LONGEST_COLUMN_NAME = 40

PlacedRow = tuple[str, SheetRow]
"""A row, after its source."""


@dataclass(frozen=True)
class Table:
    header: SheetRow
    rows: Sequence[PlacedRow]

    def all_rows(self) -> list[PlacedRow]:
        return [(source, row) for source, row in [("", self.header), *self.rows] if any(row)]


def delimiter_of(text: str) -> str:
    """Return the delimiter that splits most rows alike. Prose has commas, so they come last."""

    def rows_alike(delimiter: str) -> int:
        widths = Counter(len(row) for row in csv_top(text, delimiter) if len(row) > 1)
        return max(widths.values(), default=0)

    return max("\t;|,", key=rows_alike)


def read_sheet(rows: Sequence[PlacedRow], above: Sequence[str]) -> RequirementList:
    """Read rows that may have a title above their header, or no header."""
    rows = list(rows)
    while rows and not _filled(rows[-1][1]):
        rows.pop()
    top = _header_index([row for _, row in rows[:ROWS_ABOVE_HEADER]])
    if top is None:
        return read_table(Table((), rows), above)
    read = read_table(Table(rows[top][1], rows[top + 1 :]), above)
    unused = rows[:top] if read.found else rows[: top + 1]
    read.left_out[:0] = [
        LeftOut(", ".join(_filled(row)), source, "it is a title or a header")
        for source, row in unused
        if _filled(row)
    ]
    return read


def read_table(table: Table, above: Sequence[str]) -> RequirementList:
    read = RequirementList()
    header = [one_line(name) for name in table.header]
    id_column = _id_column(table)
    first_column = None
    for source, row in table.rows:
        cells = {n: one_line(cell) for n, cell in enumerate(row) if cell.strip()}
        if not cells or list(cells.values()) == _filled(header):
            reason = "it repeats the header" if cells else "the row is empty"
            read.left_out.append(LeftOut(", ".join(cells.values()), source, reason))
            continue
        whole = ", ".join(cells.values())
        struck = [n for n in cells if isinstance(row[n], StruckOut)]
        if id_column in struck or max(cells, key=lambda n: len(cells[n])) in struck:
            read.left_out.append(LeftOut(whole, source, "it is struck out"))
            continue
        read.left_out.extend(LeftOut(cells.pop(n), source, "it is struck out") for n in struck)
        key = cells.pop(id_column, None) if id_column is not None else None
        if header and _COUNTER_COLUMN.fullmatch(header[0]) and cells.get(0, "").isdigit():
            del cells[0]
        if not cells:
            read.left_out.append(LeftOut(whole, source, "the row has only an id"))
            continue
        last = read.found[-1] if read.found else None
        # A further step repeats its id, or leaves it and the first column empty.
        if last and last.id and (key == last.id or not (key or min(cells) <= (first_column or 0))):
            read.found[-1] = replace(last, text=f"{last.text}\n{_text(header, cells)}")
            continue
        first_column = min(cells)
        first = cells[first_column]
        if len(cells) == 1:  # The cell is the whole requirement, and its column a heading.
            text, headings = first, [*above, *header[first_column : first_column + 1]]
        else:
            text, headings = _text(header, cells), [*above]
        read.found.append(Requirement(text, key or id_in(first), source, context_of(headings)))
    return read


def _text(header: SheetRow, cells: dict[int, str]) -> str:
    if not any(header):
        return ", ".join(cells.values())
    names = dict(enumerate(header))
    return "\n".join(f"{names[n]}: {cell}" if names.get(n) else cell for n, cell in cells.items())


def _filled(row: SheetRow) -> list[str]:
    return [one_line(cell) for cell in row if cell.strip()]


def _id_column(table: Table) -> int | None:
    """Return the column that is named as ids are, or else a first one that holds only ids."""
    named = [n for n, name in enumerate(column_names(table.header)) if _ID_COLUMN.fullmatch(name)]
    if named:
        return min(named, key=lambda n: "req" not in table.header[n].lower())
    firsts = [row[0].strip() for _, row in table.rows if len(_filled(row)) > 1 and row[0].strip()]
    # Under a header of its own, P1 may well be a port.
    shape = rf"(?=R[0-9]|.*[-_]){ID}" if any(table.header) else ID
    return 0 if firsts and all(re.fullmatch(shape, cell) for cell in firsts) else None


def _header_index(rows: Sequence[SheetRow]) -> int | None:
    """Return the first row that fills most columns, if its cells look like names."""
    widest = max((len(_filled(row)) for row in rows), default=0)
    for n, row in enumerate(rows):
        cells = _filled(row)
        names_id = any(map(_ID_COLUMN.fullmatch, column_names(cells)))
        if names_id and len(cells) > 1 and all(map(_is_name, cells)):
            return n
        if len(cells) * 3 > widest * 2 and not _names_id_later(rows[n + 1 :]):
            if widest == 1 and not re.fullmatch(r"[A-Za-z]+( [A-Za-z]+)?|\w{2,4}", cells[0]):
                return None
            return n if all(map(_is_name, cells)) else None
    return None


def _names_id_later(rows: Sequence[SheetRow]) -> bool:
    return any(_ID_COLUMN.fullmatch(name) for row in rows for name in column_names(row[:1]))


def _is_name(cell: str) -> bool:
    is_sentence = ends_sentence(cell) and not _SHORT_NAME.fullmatch(cell)
    is_value = cell.isdigit() or re.fullmatch(rf"(?=R[0-9]|.*[-_]){ID}", cell)
    return len(cell) <= _LONGEST_COLUMN_NAME and not (is_sentence or is_value)
