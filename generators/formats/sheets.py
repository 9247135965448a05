"""Reads the rows of CSV and Excel files, within limits."""

import csv
import re
import warnings
from collections.abc import Iterable, Sequence
from io import StringIO
from itertools import islice
from typing import Any

from generators.formats.office import office_file
from testbed.formats.files import MAX_BYTES, BadContent

MOST_ROWS = 200_000
MOST_COLUMNS = 2_000
MOST_CELLS = 10_000_000
ROWS_ABOVE_HEADER = 20
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")
DELIMITERS = ",;\t|"

SheetRow = Sequence[str]


class StruckOut(str):
    """The text of a cell that is struck out."""


def column_names(row: SheetRow) -> list[str]:
    """Return a header's cells in lower case, without spaces or punctuation."""
    return [re.sub(r"[\W_]|custom field", "", cell.lower()) for cell in row]


def csv_top(text: str, delimiter: str) -> list[SheetRow]:
    """Return the rows in which a header may be, to try a delimiter on."""
    csv.field_size_limit(MAX_BYTES)
    return list(islice(csv.reader(StringIO(text), delimiter=delimiter), ROWS_ABOVE_HEADER))


def csv_rows(text: str, delimiter: str) -> list[SheetRow]:
    csv.field_size_limit(MAX_BYTES)
    rows: list[SheetRow] = []
    cells = 0
    try:
        for row in csv.reader(StringIO(text), delimiter=delimiter, strict=True):
            rows.append(row[:MOST_COLUMNS])
            _check_size(len(rows), cells := cells + len(rows[-1]))
    except csv.Error as error:
        raise BadContent(f"row {len(rows) + 1}: a quote is out of place: {error}") from None
    return rows


def excel_sheets(content: bytes) -> dict[str, list[SheetRow]]:
    """Return each sheet's rows, by the sheet's name."""
    import openpyxl

    file = office_file(content)
    sheets: dict[str, list[SheetRow]] = {}
    rows = cells = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles that it does not know.
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Exporters misstate them.
                sheets[sheet.title] = []
                for row in sheet.rows:
                    rows, cells = rows + 1, cells + len(row)
                    _check_size(rows, cells)
                    sheets[sheet.title].append(_texts(row[:MOST_COLUMNS]))
    except BadContent:
        raise
    except Exception as error:  # It lets its parsers' errors through.
        raise BadContent(f"it is damaged, or not an Excel file: {error}") from None
    return sheets


def _texts(cells: Iterable[Any]) -> SheetRow:
    return [
        "" if cell.value is None else (StruckOut if cell.font.strike else str)(cell.value)
        for cell in cells
    ]


def _check_size(rows: int, cells: int) -> None:
    if rows > MOST_ROWS:
        raise BadContent(f"it is too large: over {MOST_ROWS:,} rows; split it")
    if cells > MOST_CELLS:
        raise BadContent(f"it is too large: over {MOST_CELLS:,} cells; split it")
