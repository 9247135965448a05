"""Manuals in every format become the same clean chunks, and bad files are refused."""

import sys
import zipfile
from textwrap import dedent

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

from generators.manuals import SUFFIXES, chunks, read_manual, topics, worth_reading
from testbed.errors import InputError
from tests.support import SHARED, missing

LIMIT = "A list holds 2,000 rules."
ROWS = [["Timer", "Default"], ["Hello", "2"]]
EXPECTED = [
    (("Guide", "1 ACLs"), LIMIT),
    (("Guide", "2 Timers"), "| Timer | Default |\n| Hello | 2 |"),
]
SOURCES = {
    "md": "---\ntitle: x\n---\n# Guide\n## 1 ACLs\nA list holds\n**2,000** rules.<!-- 9 -->\n"
    "## 2 Timers\nTimer | Default\n--|--\nHello | 2\n",
    "rst": "=====\nGuide\n=====\n\n.. a comment\n\n1 ACLs\n------\n\n"
    "A list holds\n*2,000* rules.\n\n"
    "2 Timers\n--------\n\n===== =======\nTimer Default\n===== =======\nHello 2\n===== =======\n",
    "html": "<title>x</title><nav>Home</nav><h1>Guide</h1><div><h2>1 ACLs</h2>A list&nbsp;holds "
    "<b>2,000</b> rules.<script>9</script></div><h2>2 Timers</h2>"
    "<table><tr><th>Timer<th>Default<tr><td><p>Hello<td>2</table><footer>Acme</footer>",
    "xml": '<!DOCTYPE book [<!ENTITY most "2,000">]><book><title>Guide</title><section id="a">'
    "<title>1 ACLs</title><para>A list holds <literal>&most;</literal> rules.</para></section>"
    "<section><title>2 Timers</title><table><tgroup><tbody><row><entry>Timer</entry><entry>Default"
    "</entry></row><row><entry>Hello</entry><entry>2</entry></row></tbody></tgroup></table>"
    "</section></book>",
}
CHINESE = "# 访问控制\n\n每个访问控制列表最多支持2000条规则,超过\n上限的规则将被拒绝。\n"
STYLES = getSampleStyleSheet()
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


@pytest.fixture(autouse=True)
def by_paragraph(monkeypatch):
    monkeypatch.setenv("HIL_TOPIC_MODEL", "none")


@pytest.fixture
def cut(tmp_path):
    def write_and_cut(text, suffix="md", encoding="utf-8"):
        (path := tmp_path / f"guide.{suffix}").write_bytes(text.encode(encoding))
        return chunks(read_manual(path))

    return write_and_cut


def printed(path, *story, **options):
    def furnish(canvas, document):
        canvas.setFont("Helvetica", 10)
        canvas.drawString(72, 800, "Acme 100 Configuration Guide")
        canvas.drawString(72, 40, f"Acme confidential, sheet {document.page + 6}")

    story = [Paragraph(part) if isinstance(part, str) else part for part in story]
    document = SimpleDocTemplate(str(path), **options)
    document.build(story, onFirstPage=furnish, onLaterPages=furnish)
    return path


def heading(text, level=2):
    return Paragraph(text, STYLES[f"Heading{level}"])


def prose(count, start=0):
    return " ".join(f"Port {n} carries frames for its VLAN." for n in range(start, start + count))


def outline(found):
    return [(chunk.headings, chunk.text) for chunk in found]


@pytest.mark.parametrize("suffix", SOURCES)
def test_each_markup_gives_the_same_chunks(cut, suffix):
    found = cut(SOURCES[suffix], suffix)
    assert outline(found) == EXPECTED
    assert (found[0].document, found[0].place()) == (f"guide.{suffix}", "section Guide > 1 ACLs")


def test_word_gives_them_too(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Acme confidential"
    document.add_heading("Guide", 1)
    document.add_heading("1 ACLs", 2)
    document.add_paragraph(LIMIT)
    document.add_heading("2 Timers", 2)
    for row, texts in zip(document.add_table(2, 2).rows, ROWS, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    document.save(tmp_path / "guide.docx")
    assert outline(chunks(read_manual(tmp_path / "guide.docx"))) == EXPECTED


def test_pdf_gives_them_too_without_its_headers_and_footers(tmp_path):
    story = heading("Guide", 1), heading("1 ACLs"), LIMIT, PageBreak(), heading("2 Timers")
    found = chunks(read_manual(printed(tmp_path / "a.pdf", *story, Table(ROWS, style=GRID))))
    assert outline(found) == EXPECTED
    assert [chunk.place() for chunk in found] == ["page 1", "page 2"]


def test_a_quote_has_its_own_page_and_a_digest_has_none(tmp_path):
    story = [heading("1 VLANs"), prose(24)]
    (whole,) = chunks(read_manual(printed(tmp_path / "a.pdf", *story, PageBreak(), Spacer(1, 1))))
    (split,) = chunks(read_manual(printed(tmp_path / "b.pdf", Spacer(1, 615), *story)))
    assert (whole.text, whole.digest) == (prose(24), split.digest)
    quotes = "Port 0 carries", "port 23\n carries", ""
    assert [split.place(quote) for quote in quotes] == ["page 1", "page 2", "pages 1-2"]


@pytest.mark.parametrize("style", [GRID, []], ids=["ruled", "unruled"])
def test_a_table_over_two_pages_is_whole(tmp_path, style):
    rows = [["VLAN", "Use"], *([str(n), "reserved"] for n in range(60))]
    table = Table(rows, style=style, repeatRows=1)
    (chunk,) = chunks(read_manual(printed(tmp_path / "a.pdf", "These are taken:", table)))
    assert chunk.text == "These are taken:\n\n" + "\n".join(f"| {a} | {b} |" for a, b in rows)
    assert chunk.place("| 59 | reserved |") == "page 2"


def test_chinese_in_a_pdf_is_mended(tmp_path):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    title, body = (
        ParagraphStyle("", fontName="STSong-Light", fontSize=size, wordWrap="CJK")
        for size in (16, 10)
    )
    text = "每个访问控制列表最多支持两千条规则。" * 6
    path = printed(
        tmp_path / "a.pdf",
        Paragraph("第3章 访问控制", title),
        Spacer(1, 20),
        Paragraph(text, body),
        PageBreak(),
        Spacer(1, 1),
    )
    assert outline(chunks(read_manual(path))) == [(("第3章 访问控制",), text)]


def test_a_fact_at_the_top_of_each_page_is_not_a_header(cut):
    pages = [f"A list holds {n} rules.\n\nMore.\n\n- {n // 100} -\n" for n in (100, 200)]
    (chunk,) = cut("\f".join(pages), "txt")
    assert chunk.text == "A list holds 100 rules.\n\nMore.\n\nA list holds 200 rules.\n\nMore."


def test_text_has_headings_tables_and_mended_lines(cut):
    text = """\
        3 Switching
        ===========

        3.2 VLANs

        The switch sup-
        ports VLANs 1-
        4094.

        Timer    Default
        Hello    2
        """
    (chunk,) = cut(dedent(text), "txt")
    assert chunk.place() == "section 3 Switching > 3.2 VLANs"
    assert chunk.text == "The switch supports VLANs 1-4094.\n\nTimer    Default\nHello    2"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("text", [CHINESE, SOURCES["md"].replace("list", "“list”")])
def test_the_encoding_makes_no_difference(cut, encoding, text):
    assert cut(text.replace("\n", "\r\n"), encoding=encoding) == cut(text)


@pytest.mark.parametrize(
    ("text", "encoding"), [("ok", "utf-8"), ("The port\u2019s “own” tag, at 5 °C.", "cp1252")]
)
def test_a_short_text_is_not_taken_for_chinese(cut, text, encoding):
    assert cut(text, encoding=encoding)[0].text == text


def test_chinese_lines_join_without_a_space(cut):
    assert "超过上限" in cut(CHINESE)[0].text


@pytest.mark.parametrize(
    ("suffix", "source", "text"),
    [
        ("md", "Type vlan <id> now.", "Type vlan <id> now."),
        ("html", "<p>2<sup>12</sup> <del>1</del>VLANs", "2^12 VLANs"),
        ("html", "<table><tr><td rowspan=2>A<td>1<tr><td>2</table>", "| A | 1 |\n| A | 2 |"),
        ("xml", '<a><b name="n" max="9">See <ref to="c"/>.</b></a>', "max: 9\n\nSee c."),
        ("xml", "<vlan><least>1</least><most>4094</most></vlan>", "least: 1\n\nmost: 4094"),
        ("rst", ".. versionadded:: 2\n   Up to 8.", ".. versionadded:: 2\n   Up to 8."),
    ],
)
def test_markup_keeps_its_meaning(cut, suffix, source, text):
    assert [chunk.text for chunk in cut(source, suffix)] == [text]


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("rst", "Text.\n\n.. include:: {}\n"),
        ("rst", "Text.\n\n.. raw:: html\n   :file: {}\n"),
        ("rst", "Text.\n\n.. csv-table::\n   :file: {}\n"),
        ("xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "{}">]><a>Text. &e;</a>'),
        ("xml", '<!DOCTYPE a SYSTEM "{}"><a>Text. &other;</a>'),
    ],
)
def test_no_other_file_is_read(cut, tmp_path, suffix, source):
    (tmp_path / "other").write_text('<!ENTITY other "elsewhere">')
    (chunk,) = cut(source.format(tmp_path / "other"), suffix)
    assert chunk.text.startswith("Text.")
    assert "elsewhere" not in chunk.text


def scanned(path):
    canvas = Canvas(str(path))
    canvas.drawInlineImage(Image.new("L", (8, 8)), 0, 0, 595, 842)
    canvas.drawString(9, 9, "Scanned by Acme")
    canvas.save()


def swollen(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(51_000_000))


def huge(path):
    with path.open("wb") as file:
        file.truncate(20_000_001)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", scanned, "it is scanned: 1 of 1 pages"),
        ("a.pdf", lambda path: printed(path, LIMIT, encrypt="word"), "it is encrypted"),
        ("a.pdf", lambda path: Canvas(str(path)).save(), "it is empty"),
        ("a.pdf", b"%PDF-1.4 and no more", "it is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "it is encrypted"),
        ("a.docx", swollen, "it is too large: over 50 MB unpacked"),
        ("a.docx", lambda path: zipfile.ZipFile(path, "w").close(), "it is damaged"),
        ("a.doc", b"x", "save it as .docx"),
        ("a.txt", huge, "it is too large: over 20 MB"),
        ("a.txt", bytes(range(256)), "it is not text"),
        ("a.md", b"# Only a title", "it is empty"),
        ("a.html", b"<!-- nothing -->", "it is empty"),
        ("a.html", b"<div>" * 1500 + b"text", "nested too deeply"),
        ("a.xml", b"<a>\n<b></a>", "not XML: .*line 2"),
        ("a.md", lambda path: None, "No such file"),
        ("a.epub", b"x", "ends in one of .pdf"),
        *((f"a{suffix}", b"", "it is empty") for suffix in SUFFIXES),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, cause):
    path = tmp_path / name
    content(path) if callable(content) else path.write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_manual(path)


def test_a_missing_extra_names_its_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "generators.manuals.pdf", None)
    with pytest.raises(InputError, match=r"pip install 'switch-hil\[pdf\]'"):
        read_manual(printed(tmp_path / "a.pdf", LIMIT))


def test_a_revision_changes_only_its_own_section(cut):
    def manual(release, middle):
        sections = f"## A\n{prose(90)}\n## B\n{middle}\n## C\n{prose(90, 100)}"
        return cut(f"# Guide to release {release}\n{sections}")

    known = {chunk.digest for chunk in manual(1, prose(40))}
    changed = {c.headings[-1] for c in manual(2, LIMIT + prose(70)) if c.digest not in known}
    assert changed == {"B"}


def test_neighbours_overlap_by_a_sentence(cut):
    first, second = cut(prose(50))
    assert first.text.endswith(f". {second.text.splitlines()[0]}")


def test_a_table_too_long_for_a_model_repeats_its_header(cut):
    found = cut("Port | Use\n--|--\n" + "".join(f"{n} | uplink\n" for n in range(500)))
    rows = [chunk.text.splitlines() for chunk in found]
    assert [some[0] for some in rows] == ["| Port | Use |"] * 2
    assert rows[0][1:] + rows[1][1:] == [f"| {n} | uplink |" for n in range(500)]


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.sampled_from(["w{} ", "w{}. ", "规{}。"]), st.integers(1, 300)),
        min_size=1,
        max_size=8,
    )
)
def test_chunks_are_small_and_lose_no_word(tmp_path_factory, shapes):
    paragraphs = [
        [word.format(f"{p}x{n}x") for n in range(count)] for p, (word, count) in enumerate(shapes)
    ]
    path = tmp_path_factory.getbasetemp() / "words.md"
    path.write_text("\n\n".join(map("".join, paragraphs)), encoding="utf-8")
    texts = [chunk.text for chunk in chunks(read_manual(path))]
    assert max(len(text.encode()) for text in texts) <= 1200
    whole = "\n".join(texts)
    assert all(word.strip() in whole for words in paragraphs for word in words)


@settings(max_examples=150)
@given(
    st.sampled_from([*SOURCES, "txt"]),
    st.integers(0, 200),
    st.integers(0, 20),
    st.text("<>&|=-#.:`\n\f\t 1a规\x01", max_size=12),
)
def test_damaged_markup_is_read_or_refused(tmp_path_factory, suffix, at, lost, put):
    source = SOURCES.get(suffix, SOURCES["rst"])
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    path.write_text(source[:at] + put + source[at + lost :], encoding="utf-8")
    try:
        found = chunks(read_manual(path))
    except InputError:
        return
    assert all(chunk.text.strip() and chunk.place(put) for chunk in found)


def test_the_model_cuts_where_the_topic_turns(cut, monkeypatch):
    trees = [
        f"Spanning tree bridge {n} sends BPDUs to elect the root bridge, " * 2 for n in range(6)
    ]
    fans = [
        f"Replace power supply {n} and its cooling fan with a screwdriver, " * 2 for n in range(6)
    ]
    text = "\n\n".join(trees + fans)
    assert "fan" in cut(text)[0].text
    monkeypatch.delenv("HIL_TOPIC_MODEL")
    try:
        first = cut(text)[0]
    except InputError as error:
        missing("the topic model, from Hugging Face", error)
    assert first.text == "\n\n".join(map(str.strip, trees))


def test_a_topic_model_that_is_missing_is_explained(cut, monkeypatch, tmp_path, capsys):
    text = "\n\n".join([prose(3)] * 14)
    monkeypatch.setenv("HIL_TOPIC_MODEL", str(tmp_path))
    with pytest.raises(InputError, match="cannot load the topic model"):
        cut(text)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert len(cut(text)) == 2
    assert "pip install 'switch-hil[topics]'" in capsys.readouterr().err
    topics._load.cache_clear()


def test_only_new_and_relevant_chunks_are_worth_reading(cut):
    sections = {
        "Contents": "ACLs\n\nVLANs",
        "1 Limits": f"ACLs: {prose(9)}",
        "2 Again": f"acls - {prose(9)}",
        "3 One number differs": f"ACLs: {prose(9).replace('8', '80')}",
        "4 One word differs": f"ACLs: {prose(9).replace('carries', 'never carries', 1)}",
        "5 Model 200": f"ACLs: {prose(9)}",
        "6 Spanning-tree hello": "The default is 2.",
        "7 Spanning-tree hold": "The default is 2.",
        "8 Fans": "Ask the oracle.",
        "9 中文": "配置ACL规则",
    }
    found = cut("".join(f"# {title}\n{text}\n" for title, text in sections.items()))
    selection = worth_reading(found, ["acl", "spanning tree"])
    starts = {k: "".join(c.headings[0][0] for c in some) for k, some in vars(selection).items()}
    assert starts == {"kept": "1345679", "irrelevant": "C8", "duplicates": "2"}


@pytest.mark.parametrize(
    ("name", "quote", "place"),
    [
        ("ocp_sai_v0.9.1.pdf", "| sai_vlan_api_t | VLAN management |", "page 9"),
        ("ovs_vswitch.xml", '"minInteger": 1, "maxInteger": 10}', "stp-hello-time"),
        ("ovs_faq_vlan.rst", "Independent VLAN Learning", "section VLANs"),
        ("sonic_pvst_hld.md", "255 STP instances", "1.3 Scalability Requirements"),
        ("sonic_command_reference.md", "config vlan add", "VLAN Config commands"),
    ],
)
def test_real_manuals_are_read(name, quote, place):
    if not (path := SHARED / "manuals" / name).exists():
        pytest.skip("needs the public manuals in ../shared")
    found = chunks(read_manual(path))
    assert any(place in chunk.place(quote) for chunk in found if quote in chunk.text)
    assert not any("Page | " in chunk.text for chunk in found)
