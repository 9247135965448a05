"""Splits a document's headings, paragraphs, lists and tables into requirements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from agents.requirements.found import (
    LeftOut,
    Requirement,
    RequirementList,
    context_of,
    ends_sentence,
    id_in,
)
from agents.requirements.tables import Table, read_table

STRUCK_OUT = "it is struck out"
COMMENT = "it is a comment"


@dataclass
class OutlinePart:
    """A part of a document. A heading holds its section, and any other part its bullets."""

    kind: Literal["heading", "paragraph", "item", "code", "table"]
    text: str
    source: str
    level: int = 0
    """Of a heading."""
    marker: str = "-"
    """Of an item: its bullet or its number."""
    is_struck_out: bool = False
    table: Table | None = None
    parts: list["OutlinePart"] = field(default_factory=list)

    @property
    def is_numbered(self) -> bool:
        return self.kind == "item" and self.marker != "-"

    @property
    def introduces(self) -> bool:
        return self.text.endswith((":", "\uff1a"))

    def has_id(self) -> bool:
        """Whether it, or anything in it, has an id."""
        if self.table:
            return any(row.id for row in read_table(self.table, ()).found)
        return bool(id_in(self.text)) or any(part.has_id() for part in self.parts)

    def lines(self) -> Iterator[str]:
        if self.table:
            yield from (f"| {' | '.join(row)} |" for _, row in self.table.all_rows())
        elif self.text:
            yield self.text
        for part in self.parts:
            for n, line in enumerate(part.lines()):
                if part.kind == "item":
                    yield f"  {line}" if n else f"{part.marker} {line}"
                else:
                    yield line


def split(parts: Sequence[OutlinePart], into: RequirementList) -> None:
    """Add the requirements of a document, whose parts are given in their order."""
    for part in _without_struck_out(_nested(parts), into):
        _add(part, (), into)


def _nested(parts: Sequence[OutlinePart]) -> list[OutlinePart]:
    """Put each part under its heading, and a list, code or table under its introduction."""
    headings = [OutlinePart("heading", "", "")]
    for part in parts:
        if part.kind == "heading":
            while headings[-1].level >= part.level:
                headings.pop()
        siblings = headings[-1].parts
        if siblings and _belongs_to(part, siblings[-1]):
            siblings = siblings[-1].parts
        siblings.append(part)
        if part.kind == "heading":
            headings.append(part)
    return headings[0].parts


def _belongs_to(part: OutlinePart, before: OutlinePart) -> bool:
    if before.kind != "paragraph" or part.kind in ("heading", "paragraph"):
        return False
    if before.parts:
        return part.kind == before.parts[-1].kind == "item"
    return before.introduces or bool(id_in(before.text))


def _without_struck_out(parts: list[OutlinePart], into: RequirementList) -> list[OutlinePart]:
    for part in parts:
        if part.is_struck_out:
            into.left_out.append(LeftOut("\n".join(part.lines()), part.source, STRUCK_OUT))
        else:
            part.parts = _without_struck_out(part.parts, into)
    return [part for part in parts if not part.is_struck_out]


def _add(part: OutlinePart, above: tuple[str, ...], into: RequirementList) -> None:
    if part.table:
        rows = read_table(part.table, above)
        into.found.extend(rows.found)
        into.left_out.extend(rows.left_out)
        return
    own = _own_parts(part)
    others = part.parts[len(own) :]
    text = "\n".join(OutlinePart(part.kind, part.text, part.source, parts=own).lines())
    is_title = part.kind == "heading" or part.introduces
    if others and is_title and not own and not (id_in(text) or ends_sentence(text)):
        reason = "it is a heading: the context of what is under it"
        into.left_out.append(LeftOut(text, part.source, reason))
    elif re.search(r"\w", text):
        into.found.append(Requirement(text, id_in(text), part.source, context_of(above)))
    for other in others:
        _add(other, (*above, part.text), into)


def _own_parts(part: OutlinePart) -> list[OutlinePart]:
    """Return the first parts under `part`, which make one requirement with it."""
    plain = list(takewhile(lambda one: not one.has_id(), part.parts))
    if part.kind == "heading":
        if not (id_in(part.text) or part.introduces):
            return []
        if part.introduces and not id_in(part.text):
            items = list(takewhile(lambda one: one.kind == "item", plain))
            return [] if _stand_alone(items) else items
        # Bullets straight under an id may be many requirements. Prose and steps describe one.
        return [] if plain and plain[0].kind == "item" and not plain[0].is_numbered else plain
    if part.kind == "paragraph" and not id_in(part.text) and _stand_alone(part.parts):
        return []
    return plain


def _stand_alone(parts: Sequence[OutlinePart]) -> bool:
    """Whether these are a table, or bullets that are whole sentences."""
    return all(
        part.table
        or (
            part.kind == "item"
            and not part.is_numbered
            and ends_sentence(part.text)
            and not re.match(r"[a-z]+\b", part.text)
        )
        for part in parts
    )
