"""The words that a program understands in a requirement."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated

from testbed.documents import Document, Version, load


class Cue(Document):
    says: str
    means: str = ""
    allows: str = ""
    """Causes that may then be at work."""
    negated: str = ""
    implies: str = ""
    """A condition that goes with an outcome."""
    only_with: str = ""
    """Words that the requirement must have too."""


class Lexicon(Document):
    version: Annotated[int, Version(1)]
    words: dict[str, str]
    features: dict[str, str]
    beyond: str
    weighty: str
    conditions: dict[str, tuple[Cue, ...]]
    outcomes: dict[str, tuple[Cue, ...]]


@cache
def lexicon() -> Lexicon:
    return load(Lexicon, Path(__file__).with_suffix(".yaml"))


def cues(by_feature: dict[str, tuple[Cue, ...]], feature: str) -> list[Cue]:
    """Every feature has frames, so the words for VLANs come after its own."""
    return [cue for name in dict.fromkeys([feature, "vlan"]) for cue in by_feature[name]]


@cache
def pattern(text: str) -> re.Pattern[str]:
    spelt = re.sub(
        r"(?<!\?P)<([a-z]+)>", lambda name: lexicon().words[name[1]], text.replace("\n", "")
    )
    return re.compile(rf"(?<![\w-])(?:{spelt})(?![\w])", re.IGNORECASE)
