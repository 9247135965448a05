"""What is found in a file of requirements, and what is left out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

ID = r"(?:[A-Z][A-Za-z0-9]{0,15}[-_.]){0,4}[A-Z]{1,16}[-_]?[0-9]+(?:[-_.][0-9]+)*[a-z]?"
"""The shape of an id: R1, REQ-7, SW_L2_010, FR-3.2a."""

_LEADING_ID = re.compile(
    rf"(?:\[[ xX]\] |[0-9.]+ )?(?:[\[(【]({ID})[\])】]"
    rf"|({ID})(?: ?[:\uff1a]|[.)] | [-\u2013\u2014] )"
    rf"|(?=[A-Z]+[-_])({ID})(?:$| (?![a-z])))"
)
_TRAILING_ID = re.compile(rf"\[({ID})\]\W?$")
_SENTENCE_END = re.compile(r"[.!?。\uff01\uff1f।][\"')\u201d]?$")


@dataclass(frozen=True)
class Requirement:
    text: str
    """Word for word. Bullets, cells and steps are on lines of their own."""
    id: str | None
    """The author's id. The parts of one requirement share it."""
    source: str
    """The file's name and the place in it, such as `spec.md:12`."""
    context: str = ""
    """The headings above it, with ` > ` between them."""


@dataclass(frozen=True)
class LeftOut:
    text: str
    source: str
    reason: str


@dataclass(frozen=True)
class RequirementList:
    found: list[Requirement] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def id_in(text: str) -> str | None:
    """Return the id that starts the text's first line, or that ends it in square brackets."""
    line = text.partition("\n")[0]
    match = _LEADING_ID.match(line) or _TRAILING_ID.search(line)
    return match[match.lastindex or 0] if match else None


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def one_line(text: str) -> str:
    return " ".join(text.split())


def context_of(headings: Iterable[str]) -> str:
    return " > ".join(filter(None, headings))
