"""Users' files: reading them within limits, and writing to their folders. Nothing else decodes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes

from testbed.errors import InputError

MAX_BYTES = 20_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030"]
"""A short text passes for almost anything, so the choices are few."""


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
        if path.stat().st_size > most:
            raise too_large(path, most)
        with path.open("rb") as file:  # A pipe states no size.
            content = file.read() if path.is_file() else file.read(most + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > most:
        raise too_large(path, most)
    return content


def too_large(path: Path, most: int) -> InputError:
    return InputError(f"{path}: it is too large: over {most // 10**6} MB")


def read_text(path: Path, *, verbatim: bool = False, allow_nul: bool = False) -> str:
    """Read a text file. Unless `verbatim`, normalise line ends, spaces, accents and colours."""
    text = _decoded(read_bytes(path))
    if text is None or ("\0" in text and not allow_nul):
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
    """Return the likeliest reading. UTF-8 comes first, or a password could change its letters."""
    readings = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False
    )
    utf8 = (one for one in readings if "utf_8" in one.could_be_from_charset)
    best = next((one for one in utf8 if "\0" not in str(one)), readings.best())
    return None if best is None else str(best)
