"""Users' documents as bytes and text, within limits."""

from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

MOST_UNPACKED_BYTES = 50_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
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

    # Tables drawn in characters look like noise to the default threshold.
    match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in (text := str(match)):
        raise Unreadable("it is not text in UTF-8, UTF-16, GB18030 or Windows-1252")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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
