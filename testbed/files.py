"""Users' files: reading them within limits, and writing to their folders. Nothing else decodes."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from unicodedata import normalize

from testbed.errors import InputError

MAX_BYTES = 20_000_000


class BadContent(Exception):
    """Why a file is refused, from code that does not know its name."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except BadContent as cause:
        raise InputError(f"{path}: {cause}") from None


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > most:
        raise InputError(f"{path}: it is too large: over {most // 10**6} MB")
    return content


def read_text(path: Path, *, verbatim: bool = False) -> str:
    """Unless it is `verbatim`, line ends, spaces and accents have one form, and colours none."""
    text = _decoded(read_bytes(path))
    if text is None or ("\0" in text and not verbatim):
        raise InputError(f"{path}: it is not text in UTF-8, UTF-16, GB18030 or Windows-1252")
    text = text.lstrip("\ufeff")
    if verbatim:
        return text
    text = re.sub(r"\x1b\[[0-9;]*m", "", normalize("NFC", text)).replace("\xa0", " ")
    return re.sub(r"\r\n?", "\n", text)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Make an output folder, and explain it if that or a write inside fails."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to {error.filename or folder}: {cause}") from None


def _decoded(content: bytes) -> str | None:
    is_wide = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or content.count(0) * 10 > len(
        content
    )
    if not is_wide:
        with suppress(UnicodeDecodeError):
            return content.decode()
    from charset_normalizer import from_bytes  # Slow to load, and seldom needed.

    # A short text passes for almost anything, so the choices are few.
    choices = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"] if is_wide else ["cp1252", "gb18030"]
    match = from_bytes(content, cp_isolation=choices, threshold=inf).best()
    return None if match is None else str(match)
