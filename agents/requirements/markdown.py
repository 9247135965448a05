"""Requirements in Markdown, and in the HTML inside it."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from agents.requirements.found import ID, LeftOut, RequirementList, ends_sentence, id_in, one_line
from agents.requirements.outline import COMMENT, STRUCK_OUT, OutlinePart, split
from agents.requirements.tables import Table
from generators.formats.sheets import StruckOut
from generators.manuals.markup import FRONT_MATTER, escape_placeholders, read_html
from testbed.formats.files import BadContent

_DEEPEST = 100
_HIDDEN = re.compile(
    r"<!--(?P<comment>.*?)(?:-->|\Z)|<(del|s|strike)\b[^<>]*>(?P<struck>.*?)(?:</\2>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"<[^<>]*>")
_REMARK = re.compile(rf"\W*(?:\[[xX]\])?\W*(?:{ID})?\W*(?:[(\[][^()]*[)\]]\W*)?")
"""What may be left beside a requirement that is struck out: its id, and a remark in brackets."""


def read_markdown(text: str, name: str) -> RequirementList:
    document = _Document(name)
    if front := FRONT_MATTER.match(text):
        document.leave_out(front[0].strip("-\n"), f"{name}:1", "it is front matter")
        text = "\n" * front[0].count("\n") + text[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    if any(token.level >= _DEEPEST - 1 for token in tokens):  # The parser drops what is deeper.
        raise BadContent("it is nested too deeply")
    split(list(document.parts(Node(tokens).children)), document.read)
    return document.read


class _Document:
    """Turns Markdown's syntax tree into parts, and lists what it leaves out."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.read = RequirementList()

    def leave_out(self, text: str, source: str, reason: str) -> None:
        self.read.left_out.append(LeftOut(one_line(text), source, reason))

    def source(self, node: Node, lines_down: int = 0) -> str:
        return f"{self.name}:{(node.map or (0,))[0] + 1 + lines_down}"

    def parts(self, nodes: Sequence[Node], in_item: bool = False) -> Iterator[OutlinePart]:
        # An empty line ends a block of HTML, even in the middle of a table.
        for is_html, group in groupby(nodes, lambda node: node.type == "html_block"):
            if is_html:
                yield from self.html_parts(list(group))
            else:
                for node in group:
                    yield from self.block(node, in_item)

    def block(self, node: Node, in_item: bool) -> Iterator[OutlinePart]:
        source = self.source(node)
        match node.type:
            case "heading" | "paragraph":
                text = self.inline(node, source)
                if isinstance(text, StruckOut) or node.type == "heading" or in_item:
                    pieces = [(0, one_line(text))]
                else:
                    pieces = _sentences(text)
                for down, piece in pieces:
                    part = OutlinePart("paragraph", piece, self.source(node, down))
                    part.is_struck_out = isinstance(text, StruckOut)
                    if node.type == "heading":
                        part.kind, part.level = "heading", int(node.tag[1])
                    yield part
            case "list_item":
                inner = list(self.parts(node.children, in_item=True))
                has_text = inner and inner[0].kind in ("paragraph", "heading")
                item = inner.pop(0) if has_text else OutlinePart("item", "", source)
                item.kind, item.parts = "item", inner
                item.marker = f"{node.info}{node.markup}" if node.info else "-"
                yield item
            case "fence" | "code_block":
                yield OutlinePart("code", dedent(node.content).strip("\n").rstrip(), source)
            case "table":
                rows = [
                    (
                        self.source(row),
                        [self.inline(cell, self.source(row)) for cell in row.children],
                    )
                    for section in node.children
                    for row in section.children
                ]
                yield OutlinePart("table", "", source, table=Table(rows[0][1], rows[1:]))
            case _:
                yield from self.parts(node.children, in_item)

    def inline(self, node: Node, source: str) -> str:
        """Return the text without its markup, as `StruckOut` if all of it is struck out."""
        markup = "".join(self.markup(child, source) for child in node.children)
        struck = any(match["struck"] for match in _HIDDEN.finditer(markup))
        if struck and _REMARK.fullmatch(one_line(_plain(_HIDDEN.sub("", markup)))[:200]):
            return StruckOut(_plain(markup))
        return _plain(self.visible(markup, source))

    def markup(self, node: Node, source: str) -> str:
        """Return HTML, so that `~~` and `<del>` are treated alike."""
        if node.type == "html_inline":
            return escape_placeholders(node.content)
        if node.type in ("softbreak", "hardbreak"):
            return "\n"
        if node.type == "image":
            self.leave_out(node.content or str(node.attrs["src"]), source, "it is a picture")
            return ""
        if node.type != "inline" and node.token:
            return html.escape(node.content)
        inner = "".join(self.markup(child, source) for child in node.children)
        return f"<s>{inner}</s>" if node.type == "s" else inner

    def visible(self, markup: str, source: str) -> str:
        for match in _HIDDEN.finditer(markup):
            reason = COMMENT if match["struck"] is None else STRUCK_OUT
            self.leave_out(_plain(match["comment"] or match["struck"] or ""), source, reason)
        return _HIDDEN.sub("", markup)

    def html_parts(self, nodes: Sequence[Node]) -> Iterator[OutlinePart]:
        shown = [(self.source(n), self.visible(n.content, self.source(n))) for n in nodes]
        source = next((source for source, markup in shown if markup.strip()), "")
        markup = escape_placeholders("\n".join(markup for _, markup in shown))
        for block in read_html(markup) if source else ():
            if block.kind == "table":
                rows = [(source, line[2:-2].split(" | ")) for line in block.text.split("\n")]
                has_header = len(rows) > 1 and re.search(r"(?i)<th\b", markup)
                header = rows.pop(0)[1] if has_header else []
                yield OutlinePart("table", "", source, table=Table(header, rows))
            elif block.kind == "heading":
                yield OutlinePart("heading", block.text, source, level=block.level)
            elif block.text.startswith("- "):
                yield OutlinePart("item", block.text[2:], source)
            else:
                yield OutlinePart("paragraph", block.text, source)


def _plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", re.sub(r"(?i)<(br|li|p)\b[^<>]*>", " ", markup)))


def _sentences(paragraph: str) -> list[tuple[int, str]]:
    """Split a paragraph at each id, or at each line if all are whole sentences.

    Each piece comes after the index of its first line.
    """
    lines = [one_line(line) for line in paragraph.split("\n")]
    one_a_line = all(map(ends_sentence, lines)) and not any(map(id_in, lines))
    starts = [n for n, line in enumerate(lines) if n == 0 or one_a_line or id_in(line)]
    ends = [*starts[1:], len(lines)]
    pieces = [(n, one_line(" ".join(lines[n:end]))) for n, end in zip(starts, ends, strict=True)]
    return [(n, piece) for n, piece in pieces if piece]
