"""Requirements in plain text: one on each line, with the bullets under it."""

import re

from agents.requirements.found import LeftOut, RequirementList, ends_sentence, id_in, one_line
from agents.requirements.outline import COMMENT, OutlinePart, split

_MARKER = re.compile(r"(?:[-*+•·\u2013]|([0-9]+[.)]|[a-z]\))) ")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_DEEPEST = 20


def read_plain(text: str, name: str) -> RequirementList:
    read = RequirementList()
    parts: list[OutlinePart] = []
    open_parts: list[
        tuple[int, OutlinePart]
    ] = []  # Those that a line may be under, with their indents.
    lines = text.expandtabs().split("\n")
    for number, raw in enumerate(lines, 1):
        line, source = one_line(raw), f"{name}:{number}"
        if line.startswith("#"):
            read.left_out.append(LeftOut(line, source, COMMENT))
        elif _UNDERLINE.fullmatch(line):
            if parts and parts[-1].source == f"{name}:{number - 1}":
                parts[-1].kind, parts[-1].level = "heading", 1 if "=" in line else 2
            open_parts.clear()
        elif line:
            indent = len(raw) - len(raw.lstrip())
            while open_parts and (open_parts[-1][0] >= indent or len(open_parts) > _DEEPEST):
                open_parts.pop()
            part = OutlinePart("paragraph", line, source)
            if marker := _MARKER.match(line):
                part = OutlinePart("item", line[marker.end() :], source, marker=marker[1] or "-")
            parent = open_parts[-1][1] if open_parts else None
            if parent and (parent.introduces or (marker and parent.kind == "item")):
                parent.parts.append(part)
            elif parent and not marker and _is_continued(parent, line):
                parent.text += f" {line}"
                continue
            else:
                parts.append(part)
            open_parts.append((indent, part))
    split(parts, read)
    return read


def _is_continued(part: OutlinePart, indented_line: str) -> bool:
    """Whether an indented line is the rest of an item, or of a line with an id."""
    hangs = part.kind == "item" or bool(id_in(part.text))
    return hangs and not (part.parts or id_in(indented_line) or ends_sentence(part.text))
