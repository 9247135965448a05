"""Opens a manual, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from generators.manuals import markup
from generators.manuals.blocks import TextBlock
from generators.manuals.plain import read_plain
from testbed.formats.files import MAX_BYTES, BadContent, naming, read_bytes, read_text

MOST_BYTES = 100_000_000
"""Of a PDF or Word file, which is mostly pictures."""


@dataclass(frozen=True)
class Manual:
    name: str
    digest: str
    """Of the file's bytes."""
    blocks: tuple[TextBlock, ...]


def _read_pdf(content: bytes, name: str) -> Iterable[TextBlock]:
    try:
        from generators.manuals.pdf import read_pdf
    except ModuleNotFoundError:
        raise BadContent("PDF needs an extra: pip install 'switch-hil[pdf]'") from None
    return read_pdf(content, name)


_OF_TEXT = {
    ".md": markup.read_markdown,
    ".markdown": markup.read_markdown,
    ".rst": markup.read_rst,
    ".html": markup.read_html,
    ".htm": markup.read_html,
    ".xhtml": markup.read_html,
    ".xml": markup.read_xml,
    ".txt": read_plain,
}
SUFFIXES = (".pdf", ".docx", *_OF_TEXT)


def read_manual(path: Path) -> Manual:
    suffix = path.suffix.lower()
    with naming(path):
        if suffix == ".doc":
            raise BadContent("this is Word's old format; save it as .docx")
        if suffix not in SUFFIXES:
            raise BadContent(f"a manual's name ends in one of {', '.join(SUFFIXES)}")
        content = read_bytes(path, MAX_BYTES if suffix in _OF_TEXT else MOST_BYTES)
        try:
            blocks = tuple(_blocks(path, content)) if content.strip() else ()
        except RecursionError:
            raise BadContent("it is nested too deeply") from None
        if all(block.kind == "heading" for block in blocks):
            raise BadContent("it is empty: there is no text to read")
    return Manual(path.name, sha256(content).hexdigest(), blocks)


def _blocks(path: Path, content: bytes) -> Iterable[TextBlock]:
    if (suffix := path.suffix.lower()) in _OF_TEXT:
        return _OF_TEXT[suffix](read_text(path))
    return _read_pdf(content, path.name) if suffix == ".pdf" else markup.read_word(content)
