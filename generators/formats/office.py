"""Opening Word and Excel files, within limits."""

import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from testbed.formats.files import BadContent

MOST_UNPACKED_BYTES = 50_000_000
MOST_ELEMENTS = 1_500_000
"""Of XML. Those of a worksheet's cells are read one by one, and count a third."""
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def office_file(content: bytes) -> BytesIO:
    """A Word or Excel file is a zip archive, which can unpack to any size."""
    if content.startswith(_OLE_SIGNATURE):
        raise BadContent("it is encrypted, or in Office's old format; save it without a password")
    try:
        with ZipFile(BytesIO(content)) as archive:
            _check_size(archive)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise BadContent("it is damaged, or not an Office file") from None
    return BytesIO(content)


def _check_size(archive: ZipFile) -> None:
    pictures = (".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf")
    parts = [(part, part.filename.lower()) for part in archive.infolist()]
    size = sum(part.file_size / (10 if name.endswith(pictures) else 1) for part, name in parts)
    if size > MOST_UNPACKED_BYTES:
        raise BadContent(f"it is too large: over {MOST_UNPACKED_BYTES // 10**6} MB unpacked")
    elements = 0.0
    for part, name in parts:
        if name.endswith((".xml", ".rels")):
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            is_cells = name.startswith(("xl/worksheets/", "xl/sharedstrings"))
            elements += (xml.count(b"<") - xml.count(b"</")) / (3 if is_cells else 1)
    if elements > MOST_ELEMENTS:
        raise BadContent(
            "it is too large: it has millions of paragraphs, cells or styles; split it"
        )
