"""Users' documents as bytes and text, within limits."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from io import BytesIO
from math import inf
from pathlib import Path
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

MOST_UNPACKED_BYTES = 50_000_000
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


class Unreadable(Exception):
    """Why a file is refused. Whoever knows its name makes an `InputError` of this."""


def read_limited(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise Unreadable(error.strerror) from None
    if len(content) > most:
        raise Unreadable(f"it is too large: over {most // 10**6} MB; split it")
    if not content.strip():
        raise Unreadable("it is empty")
    return content


def as_text(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # A short text passes for almost anything, so the choices are few.
    is_wide = content.count(0) > len(content) / 20 or content.startswith(
        (BOM_UTF16_LE, BOM_UTF16_BE)
    )
    choices = ["utf_16", "utf_16_le", "utf_16_be"] if is_wide else ["gb18030", "cp1252"]
    if not is_wide and content.decode(errors="ignore").encode() == content:
        choices = ["utf_8"]
    match = from_bytes(content, cp_isolation=choices, threshold=inf).best()
    if match is None or "\0" in (text := str(match)):
        raise Unreadable("it is not text in UTF-8, UTF-16, GB18030 or Windows-1252")
    return normalize("NFC", text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def office_file(content: bytes) -> BytesIO:
    """A Word or Excel file is a zip archive, which can unpack to any size."""
    if content.startswith(_OLE_SIGNATURE):
        raise Unreadable("it is encrypted, or in Office's old format; save it without a password")
    try:
        parts = ZipFile(BytesIO(content)).infolist()
    except BadZipFile:
        raise Unreadable("it is damaged, or not an Office file") from None
    pictures = (".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf")
    sizes = [(part.file_size, part.filename.lower().endswith(pictures)) for part in parts]
    if sum(size / 10 if is_picture else size for size, is_picture in sizes) > MOST_UNPACKED_BYTES:
        raise Unreadable(f"it is too large: over {MOST_UNPACKED_BYTES // 10**6} MB unpacked")
    return BytesIO(content)
