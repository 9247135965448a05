"""Opening Word and Excel files, within limits."""

from io import BytesIO
from zipfile import BadZipFile, ZipFile

from testbed.files import BadContent

MOST_UNPACKED_BYTES = 50_000_000
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def office_file(content: bytes) -> BytesIO:
    """A Word or Excel file is a zip archive, which can unpack to any size."""
    if content.startswith(_OLE_SIGNATURE):
        raise BadContent("it is encrypted, or in Office's old format; save it without a password")
    try:
        parts = ZipFile(BytesIO(content)).infolist()
    except BadZipFile:
        raise BadContent("it is damaged, or not an Office file") from None
    pictures = (".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf")
    sizes = [(part.file_size, part.filename.lower().endswith(pictures)) for part in parts]
    if sum(size / 10 if is_picture else size for size, is_picture in sizes) > MOST_UNPACKED_BYTES:
        raise BadContent(f"it is too large: over {MOST_UNPACKED_BYTES // 10**6} MB unpacked")
    return BytesIO(content)
