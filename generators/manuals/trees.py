"""From a tree of HTML or XML elements to blocks."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from lxml.etree import _Element as Element

from generators.manuals.blocks import TextBlock, table_row, unwrapped, visible

MOST_SPANNED = 50

_UNREAD = re.compile(
    "head|script|style|nav|footer|template|svg|noscript|del|s"
    "|comment|substitution_definition|indexterm|toc"
)
_LISTING = re.compile("pre|screen|programlisting|literallayout|codeblock|literal_block")
_ITEM = re.compile("li|listitem|list_item")
_BLOCK = re.compile(
    r"p|para|paragraph|div|section|article|main|body|header|aside|blockquote|figure|figcaption"
    rf"|details|summary|caption|hr|[oud]l|d[dt]|h[1-6]|table|t[dhr]|{_LISTING.pattern}|{_ITEM.pattern}"
)
_NAMING = ("title", "name", "key")
_BOOKKEEPING = re.compile(r"\{.*|id|class|style|role|href|lang")


def html_blocks(root: Element) -> Iterator[TextBlock]:
    return _TreeReader(is_xml=False, attributes=False).blocks(root, 0)


def xml_blocks(root: Element, attributes: bool) -> Iterator[TextBlock]:
    """An element with a `<title>` is a section. With `attributes`, so is one that they name, and
    their values are text too."""
    return _TreeReader(is_xml=True, attributes=attributes).blocks(root, 0)


@dataclass(frozen=True)
class _TreeReader:
    is_xml: bool
    attributes: bool

    def blocks(self, element: Element, depth: int) -> Iterator[TextBlock]:
        tag = _tag(element)
        if re.fullmatch("h[1-6]", tag):
            level = depth + 1 if self.is_xml else int(tag[1])
            yield TextBlock("heading", unwrapped(self.text(element)).rstrip("¶# "), level=level)
        elif _LISTING.fullmatch(tag):
            if text := dedent(visible(self.text(element))).strip("\n").rstrip():
                yield TextBlock("listing", text)
        elif tag.endswith("table") and (rows := _rows(element)):
            for caption in (child for child in element if _tag(child) in ("caption", "title")):
                yield from _paragraph(self.text(caption))
            if text := "\n".join(self.table(rows)):
                yield TextBlock("table", text)
        elif _ITEM.fullmatch(tag):
            for n, block in enumerate(self.content(element, depth)):
                is_first = n == 0 and block.kind == "paragraph"
                yield TextBlock("paragraph", f"- {block.text}") if is_first else block
        elif self.is_xml and (title := self.title(element)):
            yield TextBlock("heading", title, level=depth + 1)
            yield from self.content(element, depth + 1)
            yield TextBlock("heading", "", level=depth + 1)
        else:
            yield from self.content(element, depth)

    def content(self, element: Element, depth: int) -> Iterator[TextBlock]:
        run = [element.text or ""]
        is_prose = _has_own_text(element) or _tag(element) in ("p", "para", "paragraph", "dt")
        if self.attributes:
            stated = {k: v for k, v in element.items() if not _BOOKKEEPING.fullmatch(k)}
            yield from _paragraph(
                "; ".join(f"{k}: {stated[k]}" for k in stated if k not in _NAMING)
            )
            if len(element) == 0 and _is_field(element):
                run.insert(0, f"{_tag(element)}: ")
        for child in element:
            tag = _tag(child)
            if _UNREAD.fullmatch(tag) or (self.is_xml and tag == "title"):
                pass
            elif tag and (_holds_block(child) or (self.is_xml and not is_prose)):
                yield from _paragraph("".join(run))
                yield from self.blocks(child, depth)
                run = []
            else:
                run.append(self.text(child))
            run.append(child.tail or "")
        yield from _paragraph("".join(run))

    def title(self, element: Element) -> str:
        titles = [self.text(child) for child in element if _tag(child) == "title"]
        names = [element.get(key, "") for key in _NAMING if self.attributes]
        return unwrapped(" ".join(titles or names))

    def text(self, element: Element) -> str:
        tag = _tag(element)
        if not tag:
            return _entity(element)
        if _UNREAD.fullmatch(tag):
            return ""
        inner = (element.text or "") + "".join(self.text(c) + (c.tail or "") for c in element)
        if self.attributes and not inner:  # A reference, such as <ref column="tag"/>.
            return " ".join(element.values())
        if tag in ("sup", "superscript"):  # Or 2 to the 12th would read as 212.
            return f"^{inner}"
        return f"{inner}\n" if tag == "br" or _BLOCK.fullmatch(tag) else inner

    def table(self, rows: list[Element]) -> Iterator[str]:
        """A cell that spans rows is repeated in each, so that each row can be quoted alone."""
        spanning: dict[tuple[int, int], str] = {}
        for y, row in enumerate(rows):
            cells: list[str] = []
            for cell in filter(_tag, row):
                while (y, len(cells)) in spanning:
                    cells.append(spanning.pop((y, len(cells))))
                across = [self.text(cell), *[""] * _more(cell, "colspan", "morecols")]
                for below in range(y + 1, y + 1 + _more(cell, "rowspan", "morerows")):
                    spanning |= {(below, x): text for x, text in enumerate(across, len(cells))}
                cells += across
            while (y, len(cells)) in spanning:
                cells.append(spanning.pop((y, len(cells))))
            if "".join(cells).strip():
                yield table_row(cells)


def _tag(element: Element) -> str:
    """Empty for an entity."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def _entity(reference: Element) -> str:
    """Only a short text that the file itself declares is put in, and is not expanded further."""
    written = reference.text or ""
    declared = reference.getroottree().docinfo.internalDTD
    for entity in declared.iterentities() if declared else ():
        if written == f"&{entity.name};" and entity.content and len(entity.content) < 200:
            return entity.content
    return html.unescape(written)


def _has_own_text(element: Element) -> bool:
    return any(text and text.strip() for text in [element.text, *(c.tail for c in element)])


def _is_field(element: Element) -> bool:
    """Whether its tag is all that says what its text means, as in <max>4094</max>."""
    is_short = 0 < len((element.text or "").split()) <= 3
    return is_short and not _BLOCK.fullmatch(_tag(element)) and element.get("name") is None


def _holds_block(element: Element) -> bool:
    return any(_BLOCK.fullmatch(_tag(one)) for one in element.iter())


def _rows(element: Element) -> list[Element]:
    """None for a table that only lays out a page."""
    if any(re.fullmatch("h[1-6]", _tag(one)) for one in element.iter()):
        return []
    rows = []
    for child in element:
        if _tag(child) in ("tr", "row", "sthead", "strow"):
            rows.append(child)
        elif _tag(child) in ("tgroup", "thead", "tbody", "tfoot"):
            rows += _rows(child)
    return rows


def _more(cell: Element, in_all: str, further: str) -> int:
    for attribute, own in (in_all, 1), (further, 0):
        if re.fullmatch("[0-9]{1,5}", number := cell.get(attribute, "")):
            return min(int(number) - own, MOST_SPANNED)
    return 0


def _paragraph(text: str) -> Iterator[TextBlock]:
    if line := unwrapped(text):
        yield TextBlock("paragraph", line)
