"""Opens a manual, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from generators.files import Unreadable, as_text, read_limited
from generators.manuals import markup
from generators.manuals.blocks import Block
from generators.manuals.plain import read_plain
from testbed.errors import InputError

MOST_TEXT_BYTES = 20_000_000
MOST_BYTES = 100_000_000


@dataclass(frozen=True)
class Manual:
    name: str
    digest: str
    """Of the file's bytes."""
    blocks: tuple[Block, ...]


def _read_pdf(content: bytes, name: str) -> Iterable[Block]:
    try:
        from generators.manuals.pdf import read_pdf
    except ModuleNotFoundError:
        raise Unreadable("PDF needs an extra: pip install 'switch-hil[pdf]'") from None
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
    try:
        if suffix == ".pdf":
            content = read_limited(path, MOST_BYTES)
            blocks = tuple(_read_pdf(content, path.name))
        elif suffix == ".docx":
            content = read_limited(path, MOST_BYTES)
            blocks = tuple(markup.read_word(content))
        elif suffix in _OF_TEXT:
            content = read_limited(path, MOST_TEXT_BYTES)
            blocks = tuple(_OF_TEXT[suffix](as_text(content)))
        elif suffix == ".doc":
            raise Unreadable("this is Word's old format; save it as .docx")
        else:
            raise Unreadable(f"a manual's name ends in one of {', '.join(SUFFIXES)}")
        if all(block.kind == "heading" for block in blocks):
            raise Unreadable("it is empty: there is no text to read")
    except Unreadable as cause:
        raise InputError(f"{path}: {cause}") from None
    except RecursionError:
        raise InputError(f"{path}: it is nested too deeply") from None
    return Manual(path.name, sha256(content).hexdigest(), blocks)
