"""From a saved file to rows, or to an error that names the line."""

import re
from pathlib import Path

from testbed.errors import InputError, abridged
from testbed.parsers import json_replies
from testbed.parsers import truncation as wholeness
from testbed.parsers.catalogue import Show, dialect_of, find, show_for
from testbed.parsers.rows import finished
from testbed.parsers.saved import Output, output_in
from testbed.platforms.parsing import Row, Unreadable, parse
from testbed.platforms.tolerance import ERROR_REPLY


def read(platform: str, command: str, path: Path) -> tuple[list[Row], list[str]]:
    """Return the rows, and what is doubtful about them."""
    dialect = dialect_of(platform)
    show = show_for(dialect, command)
    output = output_in(path, lambda typed: find(dialect, typed) == show)
    if output.typed and "|" in output.typed and not find(dialect, output.typed):
        raise InputError(f"{path}: the filter in {output.typed!r} may have dropped lines")
    try:
        rows = _rows(dialect, show, output)
        doubts = wholeness.doubts(dialect, show, rows, output.text)
    except Unreadable as error:
        number, problem = _located(error, output)
        place = f"{path}:{number}" if number else path
        raise InputError(
            f"{place}: cannot read `show {show.name}` of {platform}: {problem}"
        ) from None
    if output.stops_mid_line and not re.search(r"(?:criterion: \d+|\})\s*\Z", output.text):
        doubts.append("the last line has no line break, so it may be cut short")
    return rows, doubts


def _rows(dialect: str, show: Show, output: Output) -> list[Row]:
    text = output.text
    if text.lstrip().startswith("{"):
        return json_replies.rows(dialect, show, text)
    if not text.strip() and not (output.typed and output.is_closed):
        raise Unreadable(show.name, "it is empty", text)
    may_be_empty = bool(re.search(show.if_empty, text.rstrip()))
    parsed = parse(show.template.format(dialect), show.name, text, may_be_empty=may_be_empty)
    try:
        rows = finished(show, parsed)
    except ValueError as error:
        raise Unreadable(show.name, str(error), text) from None
    wholeness.require(dialect, show, rows, text)
    return rows


def _located(error: Unreadable, output: Output) -> tuple[int | None, str]:
    for number, line in output.lines:
        if ERROR_REPLY.match(line):
            return number, f"the device answered {abridged(line.strip())!r}"
    return error.line and output.lines[error.line - 1][0], error.problem
