"""Formats that mark their structure. Each becomes a tree, and none may fetch or include a file."""

import html
import re
from collections.abc import Iterator

from lxml import etree

from generators.formats.office import office_file
from generators.manuals.blocks import TextBlock
from generators.manuals.trees import html_blocks, xml_blocks
from testbed.formats.files import BadContent

FRONT_MATTER = re.compile(r"\A---\n\w+:.*\n(?:.+\n)*?---\n")
_TAG = re.compile(r"</?([^\s/>]*)")
_TAGS_IN_MARKDOWN = re.compile(
    r"!--.*|a|b|blockquote|br|caption|center|code|d[dlt]|details|div|em|font|h[1-6r]|i|img|kbd|li"
    r"|[ou]l|p|pre|s|script|span|strong|style|su[bp]|summary|t[dhr]|table|tbody|tfoot|thead|tt|u"
    r"|del|ins|strike|col|colgroup"
)


def read_html(text: str) -> Iterator[TextBlock]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    if fatal := parser.error_log.filter_from_fatals():  # The rest of the text would be lost.
        raise BadContent(f"line {fatal[0].line}: {fatal[0].message}")
    return iter(()) if root is None else html_blocks(root)


def read_markdown(text: str) -> Iterator[TextBlock]:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    tokens = markdown.parse(FRONT_MATTER.sub("", text))
    for token in [inner for outer in tokens for inner in (outer, *(outer.children or ()))]:
        if token.type in ("html_inline", "html_block"):
            token.content = escape_placeholders(token.content)
    return read_html(markdown.renderer.render(tokens, markdown.options, {}))


def escape_placeholders(markup: str) -> str:
    """Escape what only looks like a tag, as in `vlan <id>`."""
    return _TAG.sub(_keep_placeholder, markup)


def _keep_placeholder(tag: re.Match[str]) -> str:
    return tag[0] if _TAGS_IN_MARKDOWN.fullmatch(tag[1].lower()) else html.escape(tag[0])


def read_rst(text: str) -> Iterator[TextBlock]:
    from docutils import nodes
    from docutils.core import publish_doctree

    settings = {
        "file_insertion_enabled": False,
        "raw_enabled": False,
        "_disable_config": True,
        "report_level": 5,
        "halt_level": 5,
        "doctitle_xform": False,
        "syntax_highlight": "none",
        "line_length_limit": len(text) + 10_000,
    }
    document = publish_doctree(text, settings_overrides=settings)
    for message in list(document.findall(nodes.system_message)):
        # Sphinx's directives are unknown to docutils, and their text still counts.
        is_error = message["level"] > 2
        message.parent.replace(message, message.children[1:] if is_error else [])
    return xml_blocks(_parse_xml(document.asdom().toxml()), attributes=False)


def read_xml(text: str) -> Iterator[TextBlock]:
    root = _parse_xml(text)
    if etree.QName(root).localname == "html":
        return read_html(text)
    return xml_blocks(root, attributes=True)


def _parse_xml(text: str) -> etree._Element:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(re.sub("[\0-\x08\x0b-\x1f]", " ", text).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise BadContent(f"it is not XML: {error.msg}") from None


def read_word(content: bytes) -> Iterator[TextBlock]:
    import mammoth

    file = office_file(content)
    try:
        converted = mammoth.convert_to_html(
            file,
            style_map="\n".join(f"p[style-name='toc {n}'] => !" for n in range(1, 10)),
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda image: [],
        )
    except Exception as error:  # It has no errors of its own, and lets its parsers' through.
        raise BadContent(f"it is damaged, or not a Word file: {error}") from None
    return read_html(converted.value)
