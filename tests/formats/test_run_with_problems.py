"""A run that was stored with its selection, requirements, baseline and conditions."""

import shutil
from pathlib import Path

import pytest

from hil.reports.files import read_results, write_reports
from tests.support import results

SAMPLE = Path(__file__).with_name("version_2") / "run_with_problems"


@pytest.mark.parametrize("name", ["events.jsonl", "results.json"])
def test_its_reports_are_rebuilt(tmp_path, name):
    shutil.copy(SAMPLE / name, tmp_path)
    write_reports(run := read_results(tmp_path), tmp_path)
    assert [one["count"] for one in results(tmp_path, ".")["problems"]] == [1, 1, 1]
    assert len(run.run.baseline.passed) == 5
    table = (tmp_path / "requirements.csv").read_text("utf-8-sig")
    assert '"HR-1","Guests reach the uplink.","list.csv:2","judged","failed"' in table
