"""Cuts a manual by heading, and a long section by topic. No cut depends on another section."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

from generators.manuals.blocks import Pages, TextBlock, joined
from generators.manuals.reading import Manual
from generators.manuals.topics import cohesion

# In UTF-8 bytes, which follow a model's tokens more closely than characters do in Chinese.
SIZE = 1_200
OVERLAP = 200
TABLE_SIZE = 6_000

_SENTENCE_END = re.compile(r"[.!?]\s+|[\u3002\uff01\uff1f]")
_SEAMS = [re.compile(r"\n+"), _SENTENCE_END, re.compile(r"\s+|[\uff0c\uff1b]")]


@dataclass(frozen=True)
class Chunk:
    document: str
    headings: tuple[str, ...]
    text: str
    digest: str
    """Of the headings and the text. It outlasts new page breaks, and a new title."""
    pages: Pages = ()

    def place(self, quote: str = "") -> str:
        """Where the quote stands, or else where the chunk does."""
        if not self.pages:
            return f"section {' > '.join(self.headings[-2:])}" if self.headings else "the opening"
        found = re.search(r"\s*".join(map(re.escape, "".join(quote.split()))), self.text, re.I)
        start, end = found.span() if found and found[0] else (0, len(self.text))
        pages = TextBlock("paragraph", self.text, self.pages).part(start, end).pages
        first, last = min(page for _, page in pages), max(page for _, page in pages)
        return f"page {first}" if first == last else f"pages {first}-{last}"


def chunks(manual: Manual) -> list[Chunk]:
    sections = list(_sections(manual.blocks))
    has_title = len({headings[0] for headings, _ in sections if headings}) == 1
    found = []
    for headings, blocks in sections:
        lasting = headings[1:] if has_title and headings[1:] else headings
        found += [
            Chunk(manual.name, headings, part.text, _digest(lasting, part), part.pages)
            for part in _parts(blocks)
        ]
    return found


def _digest(headings: Sequence[str], part: TextBlock) -> str:
    return sha256("\n".join([*headings, " ".join(part.text.split())]).encode()).hexdigest()


def _sections(blocks: Sequence[TextBlock]) -> Iterator[tuple[tuple[str, ...], list[TextBlock]]]:
    """A heading with no text only ends the sections at its level."""
    above: list[TextBlock] = []
    body: list[TextBlock] = []
    for block in [*blocks, TextBlock("heading", "")]:
        if block.kind != "heading":
            body.append(block)
            continue
        if body:
            yield tuple(heading.text[:OVERLAP] for heading in above if heading.text), body
        above, body = [*(heading for heading in above if heading.level < block.level), block], []


def _parts(blocks: Sequence[TextBlock]) -> Iterator[TextBlock]:
    if sum(_size(block) + 2 for block in blocks) <= SIZE:
        yield joined(blocks, "\n\n")
        return
    pieces = [piece for block in blocks for piece in _pieces(block)]
    start = 0
    while start < len(pieces):
        end = _cut(pieces, start)
        overlap = _last_words(pieces[start - 1]) if start else []
        yield joined([*overlap, *pieces[start:end]], "\n\n")
        start = end


def _cut(pieces: Sequence[TextBlock], start: int) -> int:
    """The weakest tie that leaves the chunk at least half full; of equal ones, the last."""
    size, ends = 0, []
    for end in range(start + 1, len(pieces) + 1):
        size += _size(pieces[end - 1]) + 2
        if end == len(pieces):
            return end
        if pieces[end].kind == "table" and size < SIZE / 2:  # It needs its introduction.
            continue
        is_last = size + _size(pieces[end]) > SIZE - OVERLAP
        if is_last or size >= SIZE / 2:
            ends.append(end)
        if is_last:
            break
    if len(ends) == 1:
        return ends[0]
    ties = cohesion([piece.text for piece in pieces[ends[0] - 1 : ends[-1] + 1]])
    return min(reversed(ends), key=lambda end: ties[end - ends[0]])


def _pieces(block: TextBlock) -> Iterator[TextBlock]:
    """Only a table that no small model could read is cut, and each part has the header."""
    if block.kind != "table":
        yield from _slices(block, SIZE - OVERLAP)
        return
    header = block.text.partition("\n")[0][:SIZE]
    for n, rows in enumerate(_slices(block, TABLE_SIZE)):
        yield joined([TextBlock("table", header, rows.pages[:1]), rows], "\n") if n else rows


def _slices(block: TextBlock, size: int) -> Iterator[TextBlock]:
    text, start = block.text, 0
    while start < len(text):
        window = text[start : start + size].encode()[:size].decode(errors="ignore")
        if start + len(window) < len(text):
            seams = (match.end() for seam in _SEAMS for match in [*seam.finditer(window)][-1:])
            window = window[: next(seams, None)]
        if window.strip():
            yield block.part(start, start + len(window.rstrip()))
        start += len(window)


def _last_words(block: TextBlock) -> list[TextBlock]:
    """The last sentence or line, if it is short. Part of one could say something else."""
    if block.kind == "table":
        return []
    seam = _SENTENCE_END if block.kind == "paragraph" else _SEAMS[0]
    starts = [match.end() for match in seam.finditer(block.text) if match.end() < len(block.text)]
    last = block.part(max(starts, default=0), len(block.text))
    return [last] if _size(last) <= OVERLAP - 2 else []


def _size(block: TextBlock) -> int:
    return len(block.text.encode())
