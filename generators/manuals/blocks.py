"""What every format is read into: headings, paragraphs, listings and tables."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

CHINESE = "\u3000-\u303f\u3400-\u9fff\uff00-\uffef"
SECTION_NUMBER = re.compile(
    r"(\d{1,2}(\.\d{1,2})*)\.?\s+|(Chapter\s+\d+|第\s*[\d一二三四五六七八九十]+\s*章)\W*"
)
Pages = tuple[tuple[int, int], ...]
"""For each page that a text is on: the offset at which it starts, and its number."""

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_PLAIN = str.maketrans(_LIGATURES | {"\xa0": " "})
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ud800-\udfff\ufeff]"
)
_BREAK_IN_CHINESE = re.compile(f"(?<=[{CHINESE}])[ \t]*\n\\s*(?=[{CHINESE}])")


@dataclass(frozen=True, slots=True)
class TextBlock:
    kind: Literal["heading", "paragraph", "listing", "table"]
    text: str
    pages: Pages = ()
    level: int = 0
    """Of a heading: the lower, the more it holds."""

    def part(self, start: int, end: int) -> "TextBlock":
        first = [(0, page) for offset, page in self.pages if offset <= start][-1:]
        later = [(offset - start, page) for offset, page in self.pages if start < offset < end]
        return replace(self, text=self.text[start:end], pages=(*first, *later))


def joined(blocks: Sequence[TextBlock], between: str) -> TextBlock:
    """One block, of the first one's kind."""
    pages: list[tuple[int, int]] = []
    start = 0
    for block in blocks:
        for offset, page in block.pages:
            if not pages or pages[-1][1] != page:
                pages.append((start + offset, page))
        start += len(block.text) + len(between)
    return replace(blocks[0], text=between.join(b.text for b in blocks), pages=tuple(pages))


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text).translate(_PLAIN)


def unwrapped(text: str) -> str:
    return " ".join(_BREAK_IN_CHINESE.sub("", visible(text)).split())


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(unwrapped, cells))} |"
