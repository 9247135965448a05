"""Requirements from a sentence, or from a file: Markdown, Gherkin, or one a line."""

import os.path
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from gherkin import Compiler, Parser
from gherkin.errors import ParserError
from markdown_it import MarkdownIt

from generators.suite import note
from testbed.errors import InputError, abridged
from testbed.files import read_text

_DEMANDS = re.compile(r"\b(?:must|shall|should|cannot|never)\b", re.IGNORECASE)


def requirements_in(argument: str) -> list[str]:
    # Unlike Path.exists, this does not raise on a sentence that is too long for a file's name.
    if len(argument.split()) != 1 and not os.path.isfile(argument):  # noqa: PTH113
        found = [argument]
    else:
        path = Path(argument)
        reader = {".md": _markdown, ".feature": _gherkin}.get(path.suffix.lower(), _lines)
        found = list(reader(read_text(path), path))
    requirements = dict.fromkeys(" ".join(one.split()) for one in found if one.strip())
    if not requirements:
        raise InputError(f"{argument.strip() or 'the text'}: there is no requirement in it")
    return list(requirements)


def _lines(text: str, _: Path) -> Iterator[str]:
    lines = (re.sub(r"^(?:[-*]|\d+[.)]) ", "", line.strip()) for line in text.splitlines())
    return (line for line in lines if not line.startswith("#"))


def _markdown(text: str, path: Path) -> Iterator[str]:
    """Each list item, and each paragraph or table cell that demands something."""
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    for opening, token in pairwise(tokens):
        if token.type != "inline" or opening.type in ("heading_open", "th_open"):
            continue
        parts = ("\n" if "break" in one.type else one.content for one in token.children or ())
        lines = "".join(parts).splitlines()
        if all(map(_DEMANDS.search, lines)):
            yield from lines
        elif (opening.level and opening.type != "td_open") or _DEMANDS.search(token.content):
            yield " ".join(lines)
        elif opening.map:
            note([f"{path}:{opening.map[0] + 1}: left out, as it demands nothing"])


def _gherkin(text: str, path: Path) -> Iterator[str]:
    """Each scenario, with its background and for each row of its examples."""
    try:
        document = Parser().parse(text)
    except ParserError as error:
        cause = abridged(str(error).removeprefix("Parser errors:\n").splitlines()[0])
        raise InputError(f"{path}: not Gherkin: {cause}") from None
    # Gherkin would pass over such a step, as part of its scenario's description.
    heading, step = r"(?:Scenario|Background|Example)[\w ]*:.*", r"(?i:given|when|then)"
    if lost := re.search(rf"{heading}\s+(?!Given |When |Then )({step})\b", text):
        line = text.count("\n", 0, lost.end()) + 1
        raise InputError(f"{path}:{line}: write {lost[1]!r} as {lost[1].title()!r}, then a space")
    for scenario in Compiler().compile({**document, "uri": str(path)}):
        given = [step["text"] for step in scenario["steps"] if step.get("type") != "Outcome"]
        then = [step["text"] for step in scenario["steps"] if step.get("type") == "Outcome"]
        if not (given and then):
            raise InputError(f"{path}: {scenario['name']!r} needs a Given or a When, and a Then")
        yield f"When {' and '.join(given).replace(', ', ' and ')}, {'; '.join(then)}"
