"""junit.xml, as CI systems read it."""

import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from junitparser import JUnitXml
from xmlschema import XMLSchema

from hil.reports import junit
from hil.reports.files import read_results
from hil.results import CaseResult
from tests.support import command, script


@pytest.fixture(scope="module")
def schema():
    return XMLSchema(Path(__file__).with_name("junit.xsd"))


@pytest.fixture(scope="module")
def results(runs):
    return read_results(runs / "faulty")


def test_it_is_valid_and_counts_right_whatever_the_switch_printed(runs, schema):
    schema.validate(runs / "faulty/junit.xml")
    (suite,) = JUnitXml.fromfile(str(runs / "faulty/junit.xml"))
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (6, 3, 1, 1)
    messages = {case.name: case.result[0].message for case in suite if case.result}
    assert messages["test_errs"].endswith(r"% Invalid \x1b[31m \x00 ]]> 交换机 <secret>")
    properties = {one.name: one.value for one in suite.properties()}
    assert (properties["model"], properties["firmware"]) == ("HIL-MOCK", "IOS 15.0(2)MOCK")
    assert re.fullmatch("[0-9a-f]{12}", properties["seed"])
    assert properties["facts"] == "stp.alone vlan.isolation"
    assert properties["limit.acl_rules"] == "4 (lab file)"


def test_a_failure_says_what_went_wrong_how_to_repeat_it_and_where_the_evidence_is(runs):
    (suite,) = JUnitXml.fromfile(str(runs / "faulty/junit.xml"))
    case = next(iter(suite))
    (failure,) = case.result
    assert failure.message == (
        "leak on sw1 Gi1/0/3, sw1 Gi1/0/4: broadcast into sw1 Gi1/0/1 (access, VLAN 10)"
    )
    assert re.search(r"Gi1/0/3 +access 20 +nothing +untagged +<- leak", failure.text)
    assert failure.text.endswith(
        "again: hil run test_it.py --lab lab.yaml --case test_isolation --out faulty-again"
    )
    attached = re.findall(r"(?m)^\[\[ATTACHMENT\|(.*)\]\]$", case.system_out)
    assert attached[0] == "faulty/evidence/test_isolation/capture.pcapng"
    assert all((runs / path).is_file() for path in attached)


@settings(max_examples=30)
@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1))
def test_any_text_stays_text_and_names_stay_unique(results, schema, text):
    cases = [
        CaseResult(id=f"{file}::{text}", status="failed", message=text, steps=[text])
        for file in ("a/b.py", "a.b.py")
    ]
    schema.validate(junit.as_junit(replace(results, cases=cases), Path()))


def test_its_size_is_bounded(results, monkeypatch):
    monkeypatch.setattr(junit, "LARGEST", 100_000)
    long = "first line\n" + "<" * 50_000
    cases = [CaseResult(id=f"a.py::{n}", status="failed", message=long) for n in range(20)]
    text = junit.as_junit(replace(results, cases=cases), Path())
    assert len(text) <= 100_000
    assert text.count('message="first line"') == 20


def test_plain_pytest_reports_a_frame_that_comes_after_its_case(tmp_path, schema):
    source = """
        def test_apart(bench):
            a, b = bench.ports(2)
            bench.configure(Access(a, 10), Access(b, 20))
            bench.send(a, broadcast()).is_dropped()
    """
    options = "--lab=mock", "--hil-fault=late_leak", "--junitxml=new/own.xml"
    done = command(sys.executable, "-m", "pytest", script(tmp_path, source), *options, cwd=tmp_path)
    assert (done.returncode, "1 passed" in done.stdout) == (1, True)
    schema.validate(tmp_path / "new/own.xml")
    assert JUnitXml.fromfile(str(tmp_path / "new/own.xml")).failures == 1
    evidence = tmp_path / "hil-out/evidence/test_apart"
    assert b"probe 1 out of sw1 Gi1/0/2 <- leak" in (evidence / "capture.pcapng").read_bytes()
    assert "in the end, broadcast into" in (evidence / "README.txt").read_text()
