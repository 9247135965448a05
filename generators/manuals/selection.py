"""Leaves out the chunks that are not worth a model's time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from generators.manuals.blocks import SECTION_NUMBER
from generators.manuals.chunking import Chunk

SELF_CONTAINED = 200
"""A shorter text, such as "The default is 2", takes its meaning from its headings."""

_CONTENTS = re.compile(r"(table of )?contents?|index|目\s*录", re.I)
_LEADER = re.compile(r"(?:\. ?){5}\s*\d+")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[a-z]+|[^\W\d]|[<>=≤≥%+]|-(?=\d)|!=")


@dataclass(frozen=True)
class Selection:
    kept: list[Chunk]
    irrelevant: list[Chunk]
    duplicates: list[Chunk]


def worth_reading(chunks: Iterable[Chunk], terms: Iterable[str]) -> Selection:
    """Keep the first of each chunk that has one of the terms in its text or its headings."""
    wanted = re.compile("|".join(_pattern(term) for term in terms if term.strip()) or "(?!)", re.I)
    selection, seen = Selection([], [], []), set()
    for chunk in chunks:
        if _is_contents(chunk) or not wanted.search("\n".join([*chunk.headings, chunk.text])):
            selection.irrelevant.append(chunk)
        elif (gist := _gist(chunk)) in seen:
            selection.duplicates.append(chunk)
        else:
            seen.add(gist)
            selection.kept.append(chunk)
    return selection


def _pattern(term: str) -> str:
    """A whole word or its plural, so that `acl` is not in `oracle`. Chinese has no spaces."""
    words = r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", term.strip())))
    return f"(?<![a-z]){words}(?:e?s)?(?![a-z])" if term.isascii() else words


def _is_contents(chunk: Chunk) -> bool:
    is_named = bool(chunk.headings and _CONTENTS.fullmatch(chunk.headings[-1]))
    has_sentence = re.search(r"[a-z]\.(\s|$)|\u3002", chunk.text)
    return not has_sentence and (is_named or len(_LEADER.findall(chunk.text)) > 2)


def _gist(chunk: Chunk) -> tuple[str, ...]:
    """Only case, spacing and punctuation may differ: one word or number can be the whole fact."""
    names = [h[n.end() :] if (n := SECTION_NUMBER.match(h)) else h for h in chunk.headings]
    headings = " ".join(names).lower()
    context = _WORD.findall(headings)
    if len(chunk.text) >= SELF_CONTAINED:
        context = [word for word in context if word[0].isdigit()]  # A model, or a release.
    return *context, "", *_WORD.findall(chunk.text.lower())
