"""`hil compare`, and the terminal."""

import json
import re

import pytest
from markdown_it import MarkdownIt


@pytest.fixture
def changed(runs, tmp_path):
    """Write the sound run's results.json with one case changed."""

    def write(name, **fields):
        document = json.loads((runs / "sound/results.json").read_text())
        (case,) = [case for case in document["cases"] if case["id"].endswith(name)]
        case.update(fields)
        (tmp_path / "results.json").write_text(json.dumps(document))
        return tmp_path

    return write


def sections(printed):
    found = re.findall(r"(?m)^(\w[\w ]+) \(\d+\)\n((?:  .*\n)+)", printed)
    return {kind: re.findall(r"(?m)^  (\S.*)", lines) for kind, lines in found}


def test_it_names_exactly_what_the_fault_broke(runs, cli):
    status, printed = cli("compare", runs / "sound", runs / "faulty")
    assert status == 1
    assert sections(printed) == {
        "Newly failing": ["test_isolation: passed -> failed", "test_capacity: passed -> failed"],
        "New errors": ["test_errs: passed -> error"],
    }
    status, printed = cli("compare", runs / "faulty", runs / "sound")
    assert (status, list(sections(printed))) == (0, ["Newly passing"])


@pytest.mark.parametrize(
    ("name", "fields", "status", "expected"),
    [
        ("tree", {}, 0, {}),
        ("tree", {"status": "deviation"}, 1, {"Newly failing": "passed -> deviation"}),
        ("tree", {"status": "error"}, 3, {"New errors": "passed -> error"}),
        ("tree", {"status": "skipped"}, 0, {"Other verdicts": "passed -> skipped"}),
        ("tree", {"id": "a.py::b"}, 0, {"Added": "absent -> passed", "Gone": "passed -> absent"}),
        ("switch", {"observed": "more"}, 0, {"Failing differently": "failed -> failed"}),
        (
            "capacity",
            {"measures": {"ACL": [5, "rules"]}},
            1,
            {"Smaller capacities": "6 rules -> 5 rules"},
        ),
        (
            "capacity",
            {"measures": {"ACL": [7, "rules"]}},
            0,
            {"Larger capacities": "6 rules -> 7 rules"},
        ),
    ],
)
def test_each_kind_of_change(runs, cli, changed, name, fields, status, expected):
    ended, printed = cli("compare", runs / "sound", changed(name, **fields))
    found = {kind: line.partition(": ")[2] for kind, (line,) in sections(printed).items()}
    assert (ended, found) == (status, expected)


@pytest.mark.parametrize(("seconds", "is_shown"), [(8.5, False), (12, True)])
def test_a_timing_is_shown_once_it_is_more_than_noise(runs, cli, changed, seconds, is_shown):
    after = changed("tree", measures={"until port 1 designated forwarding": [seconds, "s"]})
    status, printed = cli("compare", runs / "sound", after)
    assert (status, "Changed timings" in printed) == (0, is_shown)


def test_markdown_keeps_text_as_text(runs, cli, changed):
    after = changed("tree", status="failed", message="a | <b> *c* [d](e) `f`")
    status, printed = cli("compare", runs / "sound", after, "--markdown")
    page = MarkdownIt().enable("table").render(printed)
    assert (status, page.startswith("<h2>1 regression</h2>")) == (1, True)
    assert "<td>test_tree</td>" in page
    assert "<td>a | &lt;b&gt; *c* [d](e) `f`</td>" in page


def test_no_color_is_plain_even_on_a_terminal(runs, cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in cli("compare", runs / "sound", runs / "faulty")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in cli("compare", runs / "sound", runs / "faulty")[1]


def test_a_summary_is_short_but_never_loses_a_failed_restore(changed, cli):
    path = changed("tree") / "results.json"
    ids = [*(f"a.py::test_{number}" for number in range(30)), "hil::restore"]
    cases = [
        {"id": id, "status": "error", "message": "trouble" + "!" * n} for n, id in enumerate(ids)
    ]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"cases": cases}))
    printed = cli("report", path.parent)[1]
    assert printed.startswith("31 problems\n  1. the run: trouble")
    assert (printed.count("ERROR "), "ERROR restore: trouble" in printed) == (10, True)
    assert "and 21 more in the report\n" in printed
