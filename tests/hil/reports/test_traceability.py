"""Requirements in requirements.csv, junit.xml and summary.md."""

import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from xmlschema import XMLSchema

from tests.hil.reports.sign_off import UPLINK


def table(folder):
    with (folder / "requirements.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["requirement"]: row for row in csv.DictReader(file)}


def properties(element):
    return {one.get("name"): one.get("value") for one in element.findall("properties/property")}


@pytest.fixture
def green(sign_off, tmp_path):
    return shutil.copytree(sign_off / "green", tmp_path / "green")


def test_a_requirement_fails_with_one_of_its_two_cases(sign_off):
    assert table(sign_off / "red")["HR-1"] == {
        "requirement": "HR-1",
        "text": "Guests reach the uplink.",
        "source": "list.csv:2",
        "link": "judged",
        "verdict": "failed",
        "results": "1 passed, 1 failed",
        "cases": f"{UPLINK}[trunk]\n{UPLINK}[access]",
    }
    assert table(sign_off / "green")["HR-1"]["verdict"] == "passed"
    assert table(sign_off / "partial")["HR-1"]["verdict"] == "left out"


def test_junit_has_the_verdict_in_the_suite_and_in_each_case(sign_off):
    XMLSchema(Path(__file__).with_name("junit.xsd")).validate(sign_off / "red/junit.xml")
    suite = ElementTree.parse(sign_off / "red/junit.xml").find("testsuite")
    assert properties(suite)["requirement.HR-1"] == "failed"
    assert properties(suite)["requirement.HR-9"] == "no test"
    cases = {case.get("name"): properties(case) for case in suite.iter("testcase")}
    assert cases[f"{UPLINK}[access]"] == {
        "requirement": "HR-1",
        "requirement.HR-1": "failed",
        "requirement.HR-1.source": "list.csv:2",
    }
    assert cases["test_range_too"]["requirement.vlan.port_vlan.source"].startswith("IEEE 802.1Q")


def test_text_stays_text_in_a_spreadsheet_and_in_markdown(sign_off):
    rows = table(sign_off / "red")
    assert (rows["HR-3"]["text"], rows["HR-3"]["source"]) == ('\'=HYPERLINK("x") <b>', "'@spec")
    assert rows["HR-9"]["text"] == "Gäste bleiben unter sich."
    page = MarkdownIt().enable("table").render((sign_off / "red/summary.md").read_text("utf-8"))
    assert "<td>=HYPERLINK(&quot;x&quot;) &lt;b&gt;</td>" in page


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ids.txt", "HR-1\nHR-7\n"),
        ("spec.md", "# Guests\n\n- HR-1: They reach the uplink.\n- HR-7: They stay apart.\n"),
    ],
)
def test_a_list_can_be_given_after_the_run(green, cli, name, text):
    (listed := green.parent / name).write_text(text)
    status, printed = cli("report", green, "--requirements", listed)
    assert (status, "requirements: 1 with no test, 3 passed (1 in part)" in printed) == (0, True)
    assert table(green)["HR-7"]["verdict"] == "no test"


def test_a_listed_requirement_with_no_id_is_found_by_its_text(green, cli):
    (listed := green.parent / "spec.txt").write_text('=HYPERLINK("x") <b>\n\nIt never crashes.\n')
    cli("report", green, "--requirements", listed)
    untested = [row["text"] for row in table(green).values() if row["verdict"] == "no test"]
    assert untested == ["It never crashes."]


def test_a_rule_cites_the_pages_of_manuals(green, cli):
    log = (green / "events.jsonl").read_text()
    cited = '"statements":{"vlan.port_vlan":["it is so, by guide.pdf, page 7"]}'
    (green / "events.jsonl").write_text(log.replace('"statements":{}', cited))
    cli("report", green)
    assert table(green)["vlan.port_vlan"]["source"].endswith("\nit is so, by guide.pdf, page 7")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("nothing.csv", "there is no such file"), ("requirements.csv", "a report goes there")],
)
def test_a_list_that_is_missing_or_in_the_way_is_refused(green, cli, name, complaint):
    status, printed = cli("report", green, "--requirements", green / name)
    assert (status, f"{name}: {complaint}" in printed) == (2, True)
