"""Opens a sentence or a file of requirements, whatever its format."""

import os.path
import re
from pathlib import Path

from agents.requirements.features import read_gherkin
from agents.requirements.found import LeftOut, Requirement, RequirementList, id_in, one_line
from agents.requirements.markdown import read_markdown
from agents.requirements.plain import read_plain
from agents.requirements.tables import delimiter_of, read_sheet
from generators.derive.suite import note
from generators.formats.sheets import csv_rows, excel_sheets
from testbed.errors import InputError, abridged
from testbed.formats.files import BadContent, naming, read_bytes, read_text
from testbed.formats.yaml_reader import YamlReader

MAX_FILE_CHARACTERS = 2_000_000
MAX_LINES = 50_000
MAX_REQUIREMENTS = 10_000
MAX_CHARACTERS = 20_000
"""Of one requirement with its context."""

_EXCEL = (".xlsx", ".xlsm", ".xls")
_UNREAD = (".pdf", ".doc", ".docx", ".odt", ".ods", ".rtf")


def read_requirements(argument: str) -> RequirementList:
    """Read the requirements in a file, or take the argument itself as one."""
    if _names_a_file(argument):
        path = Path(argument)
        with naming(path):
            read = _read_file(path)
    else:
        if re.search(r"[\ud800-\udfff]", argument):  # As Python gives bytes that it cannot decode.
            raise InputError("the requirement is not text in UTF-8; put it in a file")
        text = one_line(argument)
        read = RequirementList([Requirement(text, id_in(text), "command line")] if text else [])
    if not read.found:
        why = "".join(f"; {one.source} is left out: {one.reason}" for one in read.left_out[:1])
        raise InputError(f"{argument.strip() or 'the text'}: there is no requirement in it{why}")
    if len(read.found) > MAX_REQUIREMENTS:
        raise InputError(f"{argument}: it has over {MAX_REQUIREMENTS:,} requirements; split it")
    for one in read.found:
        if len(one.text) + len(one.context) > MAX_CHARACTERS:
            raise InputError(f"{one.source}: a requirement has over {MAX_CHARACTERS:,} characters")
    read = _without_repeats(read)
    if not argument.lower().endswith(".feature"):  # There, scenarios often share a tag.
        _note_shared_ids(read)
    return read


def _names_a_file(argument: str) -> bool:
    # Unlike Path.exists, this does not raise on a sentence that is too long for a file's name.
    if os.path.exists(argument):  # noqa: PTH110
        return True
    suffixes = "|".join(suffix[1:] for suffix in (*_OF_TEXT, *_EXCEL, *_UNREAD))
    text = argument.strip()
    if re.search(rf"(?i)\.({suffixes})$", text) or re.match(r"[.~]{0,2}/|[A-Za-z]:\\", text):
        return True
    # A sentence in Chinese or Japanese is one word too.
    return len(text.split()) == 1 and (text.isascii() or bool(re.search(r"\.[a-z]+$", text)))


def _read_file(path: Path) -> RequirementList:
    suffix = path.suffix.lower()
    if suffix in _EXCEL:
        return _read_excel(read_bytes(path), path.name)
    if suffix in _UNREAD and path.exists():
        raise BadContent("save it as Markdown, Gherkin, text, CSV, Excel or YAML")
    text = read_text(path)
    if len(text) > MAX_FILE_CHARACTERS or text.count("\n") > MAX_LINES:
        limits = f"{MAX_FILE_CHARACTERS:,} characters or {MAX_LINES:,} lines"
        raise BadContent(f"it is too large: over {limits}; split it")
    try:
        return _OF_TEXT.get(suffix, read_plain)(text, path.name)
    except RecursionError:
        raise BadContent("it is nested too deeply") from None


def _read_csv(text: str, name: str) -> RequirementList:
    rows = csv_rows(text, delimiter_of(text))
    return read_sheet([(f"{name}:{n}", row) for n, row in enumerate(rows, 1)], ())


def _read_excel(content: bytes, name: str) -> RequirementList:
    read = RequirementList()
    sheets = excel_sheets(content)
    for title, rows in sheets.items():
        placed = [(f"{name}:{title}:{n}", row) for n, row in enumerate(rows, 1)]
        sheet = read_sheet(placed, [title] if len(sheets) > 1 else [])
        read.found.extend(sheet.found)
        read.left_out.extend(sheet.left_out)
    return read


def _read_yaml(text: str, name: str) -> RequirementList:
    reader = YamlReader(name)
    items = reader.read(text)
    if not isinstance(items, list):
        raise reader.error((), "expected a list, with `text` and an optional `id` in each item")
    read = RequirementList()
    for n, item in enumerate(items):
        keys = {k.lower(): v for k, v in item.items()} if isinstance(item, dict) else {"text": item}
        words, key = keys.get("text"), keys.get("id") or ""
        if not (isinstance(words, str) and words.strip() and isinstance(key, str)):
            raise reader.error((n,), "expected `text: the requirement`, and an optional `id`")
        words, source = one_line(words), f"{name}:{reader.line((n,))}"
        read.found.append(Requirement(words, one_line(key) or id_in(words), source))
    return read


_OF_TEXT = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".feature": read_gherkin,
    ".txt": read_plain,
    ".csv": _read_csv,
    ".tsv": _read_csv,
    ".yaml": _read_yaml,
    ".yml": _read_yaml,
}


def _without_repeats(read: RequirementList) -> RequirementList:
    """The same words under another heading, or with another id, are another requirement."""
    firsts: dict[tuple[str, str | None, str], Requirement] = {}
    repeats = []
    for one in read.found:
        first = firsts.setdefault((one.text, one.id, one.context), one)
        if first is not one:
            repeats.append(LeftOut(one.text, one.source, f"it repeats {first.source}"))
    left_out = sorted([*read.left_out, *repeats], key=_place)
    return RequirementList(list(firsts.values()), left_out)


def _place(one: LeftOut) -> tuple[str, int]:
    file, _, line = one.source.rpartition(":")
    return file, int(line)


def _note_shared_ids(read: RequirementList) -> None:
    sources: dict[str, list[str]] = {}
    for one in read.found:
        if one.id:
            sources.setdefault(one.id, []).append(one.source)
    note(
        [
            f"{key} is the id at {abridged(' and '.join(places))}: they count as one requirement"
            for key, places in sources.items()
            if len(places) > 1
        ]
    )
