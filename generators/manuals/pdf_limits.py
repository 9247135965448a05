"""Refuses a PDF that would take far more time or memory to read than its size suggests.

The pages are run once on a device that only counts, before anything is laid out.
"""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any

from pdfminer import pdftypes
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, list_value, stream_value

from testbed.formats.files import BadContent

MOST_PAGES = 5_000
MOST_UNPACKED_BYTES = 300_000_000
MOST_GROWTH = 100
"""How many times its own size a file may unpack to, beyond `FREE_BYTES`."""
FREE_BYTES = 2_000_000
MOST_ON_A_PAGE = {"letters": 50_000, "parts of drawings": 250_000, "bytes of content": 5_000_000}
_FIGURE_PARTS = 10
"""What a picture or a reused drawing counts as."""


def check_size(content: bytes) -> None:
    most = min(FREE_BYTES + MOST_GROWTH * len(content), MOST_UNPACKED_BYTES)
    document = PDFDocument(_Parser(content, _Allowance(most)))
    pages = list(islice(PDFPage.create_pages(document), MOST_PAGES + 1))
    if len(pages) > MOST_PAGES:
        raise BadContent(f"it is too large: over {MOST_PAGES:,} pages; split it")
    _Allowance(most).spend(sum(_size(page.contents) for page in pages))  # Pages can share it.
    resources, drawn = PDFResourceManager(), _Allowance(most)
    for number, page in enumerate(pages, 1):
        _Interpreter(resources, _Counter(resources, number, drawn)).process_page(page)


class _Allowance:
    def __init__(self, most: int) -> None:
        self._most = self.left = most

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise BadContent(f"it is too large: over {self._most // 10**6} MB unpacked")


class _Stream(PDFStream):
    """Measures what each filter would give, before it is applied."""

    def __init__(self, stream: PDFStream, allowance: _Allowance) -> None:
        super().__init__(stream.attrs, stream.rawdata or b"", stream.decipher)
        self._allowance = allowance

    def decode(self) -> None:
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, options in self.get_filters():
            self._allowance.spend(_unpacked_size(name, data, self._allowance.left))
            data = PDFStream({"Filter": name, "DecodeParms": options}, data).get_data()
        self.data, self.rawdata = data, None


class _Parser(PDFParser):
    def __init__(self, content: bytes, allowance: _Allowance) -> None:
        super().__init__(BytesIO(content))
        self._allowance = allowance

    def push(self, *entries: Any) -> None:
        for place, it in entries:
            super().push((place, _Stream(it, self._allowance) if type(it) is PDFStream else it))


class _Counter(PDFDevice):
    """Counts what is on one page."""

    def __init__(self, resources: PDFResourceManager, page: int, drawn: _Allowance) -> None:
        super().__init__(resources)
        self._page, self._drawn, self._left = page, drawn, dict(MOST_ON_A_PAGE)

    def count_content(self, size: int) -> None:
        self._drawn.spend(size)
        self._count("bytes of content", size)

    def render_string(self, textstate: Any, seq: Any, *_: Any, **__: Any) -> None:
        strings = [part for part in seq if isinstance(part, bytes)]
        self._count("letters", sum(len(list(textstate.font.decode(one))) for one in strings))

    def paint_path(
        self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]
    ) -> None:
        self._count("parts of drawings", len(path))

    def begin_figure(self, *_: Any, **__: Any) -> None:
        self._count("parts of drawings", _FIGURE_PARTS)

    def _count(self, what: str, count: int) -> None:
        self._left[what] -= count
        if self._left[what] < 0:
            most = MOST_ON_A_PAGE[what]
            raise BadContent(f"it is too large: page {self._page} has over {most:,} {what}")


class _Interpreter(PDFPageInterpreter):
    device: _Counter

    def execute(self, streams: Sequence[object]) -> None:
        self.device.count_content(_size(streams))
        super().execute(streams)


def _size(streams: Sequence[object]) -> int:
    return sum(len(stream_value(stream).get_data()) for stream in list_value(streams))


def _unpacked_size(name: object, data: bytes, most: int) -> int:
    """Return the size, or any size above `most` as soon as that is passed."""
    size = 0
    if name in pdftypes.LITERALS_FLATE_DECODE:
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):
            while size <= most and (part := unpacker.decompress(data, 2**22)):
                size, data = size + len(part), unpacker.unconsumed_tail
    elif name in pdftypes.LITERALS_LZW_DECODE:
        parts = LZWDecoder(BytesIO(data)).run()
        while size <= most and (next_part := next(parts, None)) is not None:
            size += len(next_part)
    elif name in pdftypes.LITERALS_RUNLENGTH_DECODE:
        size = 64 * len(data)  # The most that it can give.
    return size
