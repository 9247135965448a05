"""A run that was stored with a named case, and what that printed and recorded."""

from pathlib import Path

import pytest

from hil.reports.files import read_results

SAMPLE = Path(__file__).with_name("version_2") / "run_with_output"


@pytest.mark.parametrize("name", ["events.jsonl", "results.json"])
def test_it_opens_whole(name):
    results = read_results(SAMPLE / name)
    (case,) = results.cases
    assert (case.output, case.properties) == ("slot 3", (("serial", "A17"),))
    assert results.run.chosen_by == "test_it.py::test_it"
