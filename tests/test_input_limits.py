"""A file past a stated limit is refused before it takes much memory or time."""

import sys
import zipfile
import zlib

import pytest

from generators.imported_tests.sheets import read_cases
from generators.manuals import read_manual
from hil.reports.files import read_results
from testbed.errors import InputError
from testbed.formats.files import read_text
from tests.support import command

TEXT = b"BT /F 10 Tf 50 700 Td (An ACL holds 9 rules.) Tj ET\n"
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from hil.cli import main
main()
"""


def pdf(content, pages=1, packings=1, form=b""):
    """Return a PDF whose pages share their content, which can draw a form with `/X Do`."""
    for _ in range(packings):
        content = zlib.compress(content)
    kids = b" ".join(b"%d 0 R" % (5 + n) for n in range(pages))
    stream = b"<</Length %d%s>>stream\n%s\nendstream"
    page = b"<</Type/Page/MediaBox[0 0 612 792]/Contents 3 0 R/Resources<</XObject<</X 4 0 R>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]>>" % kids,
        stream % (len(content), b"/Filter[%s]" % (b"/FlateDecode" * packings), content),
        stream % (len(form), b"/Subtype/Form/BBox[0 0 612 792]", form),
        *[page + b"/Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>>"] * pages,
    ]
    file, table = b"%PDF-1.4\n", b"xref\n1 %d\n" % len(objects)
    for number, one in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, one)
    return file + table + b"trailer\n<</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % len(file)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(TEXT * 3_000), "page 1 has over 50,000 letters"),
        (lambda: pdf(b"/X Do " * 60, form=TEXT * 50), "page 1 has over 50,000 letters"),
        (lambda: pdf(bytes(9_000_000), packings=2), "over 2 MB unpacked"),
        (lambda: pdf(TEXT + b" " * 900_000, pages=9), "over 2 MB unpacked"),
        (lambda: pdf(b" " * 5_000_001, packings=0), "page 1 has over 5,000,000 bytes"),
    ],
)
def test_a_pdf_past_a_limit_is_refused(tmp_path, make, cause):
    (path := tmp_path / "a.pdf").write_bytes(make())
    with pytest.raises(InputError, match=f"a.pdf: it is too large: {cause}"):
        read_manual(path)


def test_the_text_beside_a_dense_drawing_is_read(tmp_path):
    grid = b"".join(b"%d 0 m %d 9000 l S 0 %d m 9000 %d l S " % ((9 * n,) * 4) for n in range(999))
    (path := tmp_path / "a.pdf").write_bytes(pdf(TEXT + grid))
    assert [block.text for block in read_manual(path).blocks] == ["An ACL holds 9 rules."]


@pytest.mark.parametrize(
    ("name", "part", "count", "read"),
    [
        ("a.docx", "word/document.xml", 1_600_000, read_manual),
        ("a.xlsx", "xl/styles.xml", 1_600_000, read_cases),
        ("a.xlsx", "xl/worksheets/sheet1.xml", 4_600_000, read_cases),
    ],
)
def test_an_office_file_of_too_many_parts_is_refused(tmp_path, name, part, count, read):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(part, b"<a>" + b"<p/>" * count + b"</a>")
    with pytest.raises(InputError, match="it is too large: it has millions of"):
        read(tmp_path / name)


def test_a_csv_file_of_too_many_cells_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("Title\nVLAN\n" + ("," * 1999 + "\n") * 5001)
    with pytest.raises(InputError, match="over 10,000,000 cells"):
        read_cases(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("events.jsonl", 200_000_001, "too large: over 200 MB"),
        ("results.json", 200_000_001, "too large: over 200 MB"),
        ("events.jsonl", 21_000_000, "a line of over 20 MB"),
    ],
)
def test_a_huge_run_is_refused(tmp_path, name, size, cause):
    with (tmp_path / name).open("wb") as file:
        file.truncate(size)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_results(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("name", "make", "words", "cause"),
    [
        ("a.pdf", lambda: pdf(TEXT * 60_000), "graph ingest --dry-run a.pdf", "it is too large"),
        ("a.yaml", lambda: b"\n" * 2_000_000 + b"steps: 1", "run .", "a.yaml:2000001:"),
    ],
)
def test_a_refusal_comes_under_a_cap_on_memory_and_time(tmp_path, name, make, words, cause):
    (tmp_path / name).write_bytes(make())
    done = command(sys.executable, "-c", CAPPED, *words.split(), cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("password", ["!ßc€ßfeä", "ÄÖÜß", "é # coding: gb18030"])
def test_utf_8_is_never_taken_for_another_encoding(tmp_path, password):
    (path := tmp_path / "lab.yaml").write_text(text := f"password: {password}\n", "utf-8")
    assert read_text(path) == text
