"""Failures as problems, partial runs, and the line that runs a case again."""

import shlex
import shutil

from hypothesis import given
from hypothesis import strategies as st

from hil.reports.grouping import FailedCase, cluster
from hil.reports.problems import find_problems
from hil.results import CaseResult
from tests.hil.reports.sign_off import UPLINK
from tests.support import cases, hil, results, script


def test_the_same_problems_lead_every_report(sign_off, cli):
    problems = results(sign_off, "red")["problems"]
    assert [(one["count"], one["simplest"]) for one in problems] == [
        (1, f"test_it.py::{name}")
        for name in ("test_cheaper_way_wins", f"{UPLINK}[trunk]", "test_range")
    ]
    texts = [
        (sign_off / "red.txt").read_text(),
        (sign_off / "red/summary.md").read_text("utf-8"),
        cli("compare", sign_off / "green", sign_off / "red")[1],
        cli("compare", sign_off / "green", sign_off / "red/results.json", "--markdown")[1],
    ]
    for text in texts:
        places = [text.index(one["sentence"]) for one in problems]
        assert places == sorted(places)
    assert results(sign_off, "green")["problems"] == []


def test_compare_tells_new_problems_from_old(sign_off, cli):
    assert cli("compare", sign_off / "green", sign_off / "red")[1].count(". New.\n") == 3
    assert cli("compare", sign_off / "red", sign_off / "red")[1].count(". As before.\n") == 3


def test_one_symptom_is_parted_by_what_passed_cases_lack():
    def some(*conditions):
        return [FailedCase("missing", frozenset(conditions), f"{conditions}{n}") for n in range(8)]

    failed = [*some("broadcast", "trunk"), *some("broadcast", "range")]
    found = cluster(failed, [frozenset(["broadcast"])] * 40)
    assert sorted((one.telling, len(one.members)) for one in found) == [
        (("range",), 8),
        (("trunk",), 8),
    ]


CONDITIONS = st.frozensets(st.sampled_from("abcdef"))
FAILURES = st.builds(FailedCase, st.sampled_from("xyz"), CONDITIONS, st.sampled_from("1234"))


@given(st.lists(FAILURES, max_size=20), st.lists(CONDITIONS, max_size=20))
def test_each_failure_is_in_one_group_and_what_is_said_of_it_is_true(failed, passed):
    found = cluster(failed, passed)
    assert sorted(index for one in found for index in one.members) == list(range(len(failed)))
    for one in found:
        assert all(failed[index].conditions >= set(one.telling) for index in one.members)
        assert one.passed == sum(conditions >= set(one.telling) for conditions in passed)


def test_a_partial_run_says_so_in_the_terminal_and_the_summary(sign_off):
    scope = "Partial run (-m stp): 5 left out"
    assert f"1 passed on mock. {scope}\n" in (sign_off / "partial.txt").read_text()
    assert scope in (sign_off / "partial/summary.md").read_text().splitlines()[0]
    assert "Partial" not in (sign_off / "green.txt").read_text()


def test_cases_that_were_never_reached_are_told_from_skips(sign_off, tmp_path, cli):
    log = (sign_off / "green/events.jsonl").read_text()
    (tmp_path / "events.jsonl").write_text(log[: log.index("port 23]")])
    assert "Partial run: 3 never reached\n" in cli("report", tmp_path)[1]


def test_compare_says_first_that_most_cases_are_gone(sign_off, cli):
    runs = sign_off / "green", sign_off / "partial"
    warning = "Most cases are gone: 4 of 5. The second run chose its cases with -m stp."
    status, printed = cli("compare", *runs)
    assert (status, printed.splitlines()[0]) == (0, warning)
    assert cli("compare", *runs, "--markdown")[1].startswith(f"**{warning}**")
    assert cli("compare", *runs, "--same-cases")[0] == 3
    assert cli("compare", *reversed(runs), "--same-cases")[0] == 0


def test_the_again_line_runs_just_that_case_and_keeps_the_run(sign_off, tmp_path):
    folder = shutil.copytree(sign_off, tmp_path / "copy")
    before = results(folder, "red")
    for name in "test_range", f"{UPLINK}[trunk]":
        failed = cases(folder, "red")[name]
        assert hil(*shlex.split(failed["again"])[1:], cwd=folder).returncode == 1
        again = cases(folder, "red-again")
        assert {name: case["message"] for name, case in again.items()} == {name: failed["message"]}
    assert results(folder, "red") == before


def test_a_misspelt_case_is_refused(tmp_path):
    name = script(tmp_path, "def test_one(bench): pass")
    done = hil("run", name, "--case=test_one", "--case=test_oen", cwd=tmp_path)
    assert (done.returncode, "did you mean 'test_one'?" in done.stderr) == (2, True)


def test_a_sentence_has_only_the_fields_that_differ():
    message = "it sends a BPDU with root=1, cost=0, age=1.0, edge=True; expected a BPDU with {}"
    failed = CaseResult(id="a", status="failed", message=message.format("root=1, cost=5, age=1"))
    (problem,) = find_problems([failed])
    assert problem.sentence == "it sends a BPDU with cost=0; expected a BPDU with cost=5."


def test_unlike_failures_stay_apart_when_no_passed_case_tells_of_a_common_cause():
    failed = [
        CaseResult(id=message, status="failed", message=message, markers=["vlan"])
        for message in ("the name is wrong", "the counter stands still")
    ]
    assert len(find_problems(failed)) == 2


def test_an_acl_is_blamed_for_a_lost_frame_only_if_its_path_works(tmp_path):
    source = """
        @pytest.mark.parametrize("way", ["trunk", "access"])
        def test_it(bench, way):
            a, b = bench.ports(2)
            acl = Acl(a, "ipv4", [Permit(protocol="tcp", destination_port=(20, 23))])
            bench.configure(Access(a, 10), Trunk(b, [10]) if way == "trunk" else Access(b, 10), acl)
            packet = ipv4(protocol="tcp", destination_port=20 if way == "trunk" else 23)
            tag = Tagged(10) if way == "trunk" else Untagged()
            bench.send(a, broadcast(packet=packet)).arrives({b: tag})
    """
    faults = "--fault=trunks_are_mute", "--fault=acl_range_excludes_end"
    hil("run", script(tmp_path, source), *faults, cwd=tmp_path)
    assert [(case["status"], case.get("entry_fault")) for case in cases(tmp_path).values()] == [
        ("failed", None),
        ("failed", "dropped a frame that its ACL permits"),
    ]
