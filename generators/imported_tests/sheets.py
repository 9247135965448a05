"""Reads cases from CSV or Excel, as TestRail, Jira, Xray and Zephyr export them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from generators.formats.sheets import (
    DELIMITERS,
    ROWS_ABOVE_HEADER,
    SUFFIXES,
    SheetRow,
    column_names,
    csv_rows,
    csv_top,
    excel_sheets,
)
from testbed.formats.files import BadContent, naming, read_bytes, read_text

# Columns' names, without spaces or punctuation. The first that a sheet has is taken.
_KEYS = "issuekey|key|testkey|caseid|testcaseid|tcid|testid|id|issueid|用例编号|编号"
_TITLES = (
    "title|summary|testsummary|testcasetitle|testtitle|casetitle|tctitle|testcasesummary"
    "|casesummary|testcasename|testname|casename|tcname|scenariotitle|scenarioname|testscenario"
    "|测试用例标题|用例标题|测试用例名称|用例名称|标题"
)
_VAGUE_TITLES = "name|testcase"
"""Beside one of those above, Name can be a person's and Test Case an id."""
_GROUP = re.compile("section(hierarchy)?$|folder|repositorypath|component|label|feature|模块")
_DETAIL = re.compile(
    "step|action|result|description|objective|precondition|data$|script|definition|goal|mission"
    "|references|covers|步骤|预期|前置"
)


@dataclass(frozen=True)
class ImportedTest:
    key: str
    """Its id where it is kept, or else its place in the file."""
    title: str
    groups: str
    """Its section, folder, components and labels."""
    details: str


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_cases(path: Path) -> list[ImportedTest]:
    with naming(path):
        if not (content := read_bytes(path)).strip():
            raise BadContent("it is empty")
        is_excel = path.suffix.lower().startswith(".xls")
        sheets = excel_sheets(content) if is_excel else {"": _csv(read_text(path))}
        headed = {name: rows for name, rows in sheets.items() if _header(rows) is not None}
        if not headed:
            raise BadContent("no column holds the cases' titles; name one Title, Summary or Name")
        if cases := [case for name, rows in headed.items() for case in _cases(name, rows)]:
            return cases
        raise BadContent("there are no cases under its header")


def _csv(text: str) -> list[SheetRow]:
    """The delimiter is the one that gives a header."""
    for delimiter in DELIMITERS:
        if _header(csv_top(text, delimiter)) is not None:
            return csv_rows(text, delimiter)
    return []


def _first(names: SheetRow, choices: str) -> list[int]:
    return [names.index(name) for name in choices.split("|") if name in names][:1]


def _title_column(names: SheetRow, rows: Sequence[SheetRow]) -> list[int]:
    """Of Name and Test Case, the title is the one with more words: the other is a name or an id."""
    vague = [n for n, name in enumerate(names) if re.fullmatch(_VAGUE_TITLES, name)]
    vague.sort(key=lambda n: -sum(len(_cells(row, [n]).split()) for row in rows[:100]))
    return _first(names, _TITLES) or vague[:1]


def _header(rows: Sequence[SheetRow]) -> int | None:
    """A line above the header can say Title or Summary too, but has fewer known columns."""
    known = {
        n: sum(
            bool(re.fullmatch(_KEYS, name) or _GROUP.search(name) or _DETAIL.search(name))
            for name in names
        )
        for n, names in enumerate(map(column_names, rows[:ROWS_ABOVE_HEADER]))
        if _first(names, f"{_TITLES}|{_VAGUE_TITLES}")
    }
    return max(known, key=known.__getitem__, default=None)


def _cases(sheet: str, rows: Sequence[SheetRow]) -> Iterator[ImportedTest]:
    """A row that has a further step repeats its case's key, or has neither key nor title."""
    top = _header(rows) or 0
    names = column_names(rows[top])
    key_column, title_column = _first(names, _KEYS), _title_column(names, rows[top + 1 :])
    groups = [n for n, name in enumerate(names) if _GROUP.search(name)]
    details = [n for n, name in enumerate(names) if _DETAIL.search(name) and "section" not in name]
    cases: dict[str, ImportedTest] = {}
    last = ""
    for number, row in enumerate(rows[top + 1 :], top + 2):
        place = f"{sheet} row {number}".strip()
        key, title, more = _cells(row, key_column), _cells(row, title_column), _cells(row, details)
        if not (title or more) or column_names(row) == names:
            continue
        last = key or (place if title else last)
        if case := cases.get(last):
            if title not in ("", case.title):
                raise BadContent(f"{place}: {key} is already the id of {case.title!r}")
            cases[last] = replace(case, details=f"{case.details} {more}")
        elif title:
            cases[last] = ImportedTest(last, title, f"{sheet} {_cells(row, groups)}", more)
        else:
            raise BadContent(f"{place}: this case has no title")
    yield from cases.values()


def _cells(row: SheetRow, columns: Sequence[int]) -> str:
    text = " ".join(" ".join(row[n] for n in columns if n < len(row)).split())
    return "".join(filter(str.isprintable, text)).strip()
