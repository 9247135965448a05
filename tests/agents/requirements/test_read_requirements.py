"""Requirements as people write them."""

import csv
import io

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font

from agents.requirements import Requirement, read_requirements
from testbed.errors import InputError

on_one_file = settings(
    max_examples=60, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return read_requirements(str(tmp_path / name))

    return read


def texts(read):
    return [one.text for one in read.found]


SPEC = """\
# Edge

| ID | Setup | Expected |
|---|---|---|
| R1 | p1 in VLAN 10 | It floods |
| R2 | ~~p2 is a trunk with no native VLAN~~ | It drops |

An ACL drops:
- TCP to port 23
- UDP to port 69

## REQ-7: A trunk tags VLAN 30

- ~~A trunk drops untagged frames.~~ (withdrawn)
- [HR-1] `vlan <id>` takes **VLAN** ~~10~~ 20
  at most.

<!-- p1 reaches p3 -->

<table><tr><td>p5 is alone</td></tr></table>

    p7 is alone

> 广播不得离开本 VLAN。
"""


def test_markdown_keeps_rows_bullets_ids_and_headings(read):
    spec, under = read("spec.md", SPEC), "Edge > REQ-7: A trunk tags VLAN 30"
    assert spec.found == [
        Requirement("Setup: p1 in VLAN 10\nExpected: It floods", "R1", "spec.md:5", "Edge"),
        Requirement("An ACL drops:\n- TCP to port 23\n- UDP to port 69", None, "spec.md:8", "Edge"),
        Requirement("REQ-7: A trunk tags VLAN 30", "REQ-7", "spec.md:12", "Edge"),
        Requirement("[HR-1] vlan <id> takes VLAN 20 at most.", "HR-1", "spec.md:15", under),
        Requirement("p5 is alone", None, "spec.md:20", under),
        Requirement("p7 is alone", None, "spec.md:22", under),
        Requirement("广播不得离开本 VLAN。", None, "spec.md:24", under),
    ]
    assert [(one.source, one.text) for one in spec.left_out] == [
        ("spec.md:1", "Edge"),
        ("spec.md:6", "R2, p2 is a trunk with no native VLAN, It drops"),
        ("spec.md:14", "A trunk drops untagged frames. (withdrawn)"),
        ("spec.md:15", "10"),
        ("spec.md:18", "p1 reaches p3"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.txt",
            "# note\nOne  thing\n\n- Two\n3) Three\nOne thing",
            ["One thing", "Two", "Three"],
        ),
        ("a.txt", "It drops:\n- TCP\n- UDP\nNext", ["It drops:\n- TCP\n- UDP", "Next"]),
        ("a.txt", "Title\n=====\n- It drops\n  all\n  - TCP", ["It drops all\n- TCP"]),
        ("a.md", "It floods.\nIt learns.", ["It floods.", "It learns."]),
        ("a.md", "It floods\nand learns.", ["It floods and learns."]),
        ("a.md", "R1: It floods\nall\nR2: It learns", ["R1: It floods all", "R2: It learns"]),
        ("a.md", "We need:\n- It floods.\n- It learns.", ["It floods.", "It learns."]),
        ("a.md", "Steps:\n1. Send.\n2. Look.", ["Steps:\n1. Send.\n2. Look."]),
        ("a.md", "# TC-1 Ageing\nWait.\n## Result\nGone.", ["TC-1 Ageing\nWait.\nResult\nGone."]),
        ("a.md", "- All\n  - R1: One\n  - R2: Two", ["All", "R1: One", "R2: Two"]),
        ("a.md", "It takes:\n```\nvlan 10\n```", ["It takes:\nvlan 10"]),
        ("a.md", "---\ntitle: x\n---\n# ~~Old~~\nGone\n# It floods", ["It floods"]),
        ("a.md", "| Id | Need |\n|-|-|\n| R3 | It drops. |", ["It drops."]),
        ("a.md", "| Port | VLAN ID |\n|-|-|\n| P1 | 10 |", ["Port: P1\nVLAN ID: 10"]),
        ("a.md", "<table><tr><th>A<th>B\n\n<tr><td>1<td>2</table>", ["A: 1\nB: 2"]),
        ("a.csv", "If full, it floods.\nIt learns.", ["If full, it floods.", "It learns."]),
        ("a.csv", "Requirement\nIt floods\nIt learns", ["It floods", "It learns"]),
        ("a.csv", "R1;It floods\nR2;It learns", ["It floods", "It learns"]),
        ("a.csv", "ID,Title,Step\nC1,Tag,Send\n,,Look", ["Title: Tag\nStep: Send\nStep: Look"]),
        ("a.yaml", "- {id: 7, text: It floods, kind: x}\n- It learns", ["It floods", "It learns"]),
    ],
)
def test_structure_alone_splits_a_file(read, name, text, expected):
    assert texts(read(name, text)) == expected


FEATURE = """\
Feature: Trunks
  Background:
    Given a trunk
  # Later: QinQ
  @smoke @REQ-9
  Scenario Outline: Foreign tags
    when it is up
    When a frame tagged <vlan> enters
    Then it is dropped
    Examples:
      | vlan |
      | 30   |
      | 40   |
"""


def test_gherkin_gives_each_example_with_its_background(read):
    feature = read("t.feature", FEATURE)
    text = (
        "Background:\nGiven a trunk\nScenario Outline: Foreign tags\nwhen it is up\n"
        "When a frame tagged {} enters\nThen it is dropped"
    )
    assert feature.found == [
        Requirement(text.format(30), "REQ-9", "t.feature:12", "Trunks"),
        Requirement(text.format(40), "REQ-9", "t.feature:13", "Trunks"),
    ]
    assert [one.text for one in feature.left_out] == ["# Later: QinQ"]


def test_excel_names_the_sheet_and_row_and_leaves_out_what_is_struck_out(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Our needs"], [], ["Req. ID", "Text"], [1, "It floods"], [], [2, "It is a hub"]:
        book.active.append(row)
    book.active["B6"].font = Font(strike=True)
    book.save(tmp_path / "a.xlsx")
    sheet = read_requirements(str(tmp_path / "a.xlsx"))
    assert sheet.found == [Requirement("It floods", "1", "a.xlsx:Sheet:4", "Text")]
    assert [one.reason for one in sheet.left_out] == [
        "it is a title or a header",
        "the row is empty",
        "it is struck out",
    ]


def test_a_repeated_id_is_shared_and_noted(read, capsys):
    assert [one.id for one in read("a.txt", "R1: One\nR1: Two").found] == ["R1", "R1"]
    assert "R1 is the id at a.txt:1 and a.txt:2" in capsys.readouterr().err


@pytest.mark.parametrize("sentence", ["p1 must not reach Gi1/0/2", "广播不得离开VLAN", "a b" * 200])
def test_a_sentence_is_one_requirement(sentence):
    assert texts(read_requirements(f" {sentence}\n")) == [sentence]


@pytest.mark.parametrize("name", ["spec", "my spec.md", "./my specs", "需求.xlsx", "our plan.docx"])
def test_a_missing_file_is_not_taken_for_a_sentence(name):
    with pytest.raises(InputError, match="No such file"):
        read_requirements(name)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.md", "<!-- all -->", "no requirement in it; a.md:1 is left out: it is a comment"),
        ("a.md", ">" * 200 + " deep", "nested too deeply"),
        ("a.feature", "Scenario: x", r"not Gherkin: \(1:1\)"),
        ("a.yaml", "- text: One\n- txt: Two", r"a.yaml:2: \[1\]: expected `text"),
        ("a.csv", 'ID,Text\n1,"open\n', "row 2: a quote is out of place"),
        ("a.docx", "x", "save it as Markdown"),
        ("a.txt", "\n" * 50_001, "50,000 lines"),
        ("a.txt", "a\n" * 10_001, "over 10,000 requirements"),
        ("a.txt", "a" * 20_001, "a.txt:1: a requirement has over 20,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_refused_with_its_cause(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


STARTS = ["", "", "# ", "## R1: ", "- ", "  - ", "1. ", "> ", "    ", "R2: ", "| a | ", "<p>"]
FORMS = ["{}", "{}.", "{}:", "~~{}~~", "<!-- {} -->", "**{}**", "{}\n", "{} |\n|-|-|\n| b | c |"]


@on_one_file
@given(
    st.sampled_from(["a.md", "a.txt", "a.csv"]),
    st.lists(st.tuples(st.sampled_from(STARTS), st.sampled_from(FORMS)), max_size=8),
)
def test_no_word_is_lost(read, name, lines):
    body = [start + form.format(f"word{n}x") for n, (start, form) in enumerate(lines)]
    result = read(name, "\n".join(["It floods, always.", "", *body]))
    kept = str(result)
    assert [n for n in range(len(lines)) if f"word{n}x" not in kept] == []


@on_one_file
@given(
    st.lists(st.text('ab ,;|"é中', min_size=1).map(lambda s: f"x{s}x"), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["", "Our needs\n\n"]),
)
def test_a_sheet_reads_alike_with_any_separator(read, cells, delimiter, title):
    rows = [["ID", "Text"], *([f"R{n}", cell] for n, cell in enumerate(cells))]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    found = read("a.csv", title + file.getvalue()).found
    assert [[one.id, one.text] for one in found] == [[k, " ".join(c.split())] for k, c in rows[1:]]
