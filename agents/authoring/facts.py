"""The facts of the graph that a role is told beside its task."""

from collections.abc import Iterable

from generators.derive.outlines import Outline
from generators.gates.mock_runs import word_overlap

FACTS = 5


def facts_near(text: str, outlines: Iterable[Outline]) -> list[str]:
    """Return one claim for each of the rules that share most words with a text."""
    near: dict[str, str] = {}
    for outline in sorted(outlines, key=lambda one: -word_overlap(text, one.claim)):
        if outline.claim != text and word_overlap(text, outline.claim):
            near.setdefault(outline.covers[0], f"{outline.claim} ({outline.rule.source})")
    return list(near.values())[:FACTS]
