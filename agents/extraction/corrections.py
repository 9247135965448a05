"""What people have corrected, as examples for the model."""

from collections.abc import Iterable
from typing import Any

from agents.extraction.ontology import words
from agents.extraction.rules import Passage
from generators.graph.schema import Statement

MOST_EXAMPLES = 3


def examples_for(passage: Passage, statements: Iterable[Statement]) -> list[dict[str, Any]]:
    """Those whose quotes share the most words with the passage come first."""
    own = set(words(passage.whole))
    corrected = [one for one in statements if one.extracted or one.comment]
    corrected.sort(key=lambda one: -len(own & set(words(one.evidence[0].quote))))
    return [
        {"quote": one.evidence[0].quote, "wrong": (one.extracted or one).says}
        | ({"why": one.comment} if one.comment else {"right": one.says})
        for one in corrected[:MOST_EXAMPLES]
    ]
