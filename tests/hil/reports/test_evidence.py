"""Each case's folder, and what becomes of --out between runs."""

import json
import re
import shutil

import pytest
from scapy.utils import RawPcapReader

from hil.reports.files import clear_reports
from testbed.mock import MockConsole, MockOptions, MockSwitch, VirtualClock
from tests.support import ROOT, command, hil, missing

OLD = ROOT / "tests/formats/version_1/run_without_evidence"
SCENARIO = """
version: 1
id: apart
feature: vlan
claim: Apart.
author: {person: a tester}
ports: [a, b]
steps:
  - configure: [{access: a, vlan: 10}, {access: b, vlan: 20}]
  - {send: a, spares: [b]}
"""


def tshark(capture, *fields):
    if not shutil.which("tshark"):
        missing("tshark", "apt-get install tshark")
    done = command("tshark", "-nr", capture, "-Tfields", *(f"-e{field}" for field in fields))
    assert done.returncode == 0, done.stderr
    return [line.split("\t") for line in done.stdout.splitlines()]


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_tshark_shows_the_ports_the_tags_and_the_comments(runs):
    capture = runs / "faulty/evidence/test_isolation/capture.pcapng"
    sent, *copies = tshark(capture, "frame.interface_name", "vlan.id", "frame.comment")[-20:-16]
    assert sent[:2] == ["sw1 Gi1/0/1", ""]
    assert sent[2].startswith("probe 1: broadcast into sw1 Gi1/0/1 (access, VLAN 10), sent at")
    assert "expected sw1 Gi1/0/2 tagged 10" in sent[2]
    assert copies[:2] == [
        ["sw1 Gi1/0/2", "10", "probe 1 out of sw1 Gi1/0/2"],
        ["sw1 Gi1/0/3", "", "probe 1 out of sw1 Gi1/0/3 <- leak"],
    ]


def test_a_capture_has_the_bpdus(runs):
    frames = tshark(runs / "sound/evidence/test_tree/capture.pcapng", "stp.hello", "frame.comment")
    assert ["2", "BPDU from the switch"] in frames


def test_a_failures_folder_stands_alone(runs):
    folder = runs / "faulty/evidence/test_isolation"
    note = (folder / "README.txt").read_text()
    for text in "sw1: HIL-MOCK, IOS 15.0(2)MOCK", "<- leak", "sw1 Gi1/0/2: trunk 10,20", "hil run":
        assert text in note
    assert "sw1# switchport trunk allowed vlan 10,20" in (folder / "transcript.txt").read_text()
    assert (folder / "script.py").read_text() == (runs / "test_it.py").read_text()
    assert "evidence: faulty/evidence/test_isolation\n" in (runs / "faulty.txt").read_text()
    assert not (runs / "sound/evidence/test_isolation/README.txt").exists()
    assert not (runs / "sound/evidence/test_skips").exists()


def test_the_vendors_folder_has_the_version_the_log_and_the_last_good_firmware(sign_off):
    folder = sign_off / "red/evidence/test_range"
    note = (folder / "README.txt").read_text()
    time = json.loads((sign_off / "green/results.json").read_text())["time"]
    assert f"firmware\n  HIL-MOCK, IOS 15.0(2)MOCK, which passed this case at {time}" in note
    assert "At fault: sw1 Gi1/0/1 let in a frame that its ACL denies." in note
    assert "Version 15.0(2)MOCK" in (folder / "version.txt").read_text()
    assert "Log Buffer" in (folder / "log.txt").read_text()


@pytest.mark.parametrize(("faults", "leaked"), [(["acl_range_excludes_end"], 1), ([], 0)])
def test_the_commands_and_the_capture_are_enough_to_repeat_a_failure(
    sign_off, tmp_path, faults, leaked
):
    """Follow reproduce.txt on a new switch, and pick the frames as it says."""
    folder = sign_off / "red/evidence/test_range"
    tshark(folder / "capture.pcapng", "frame.number")
    ports = [f"Gi1/0/{number}" for number in range(1, 7)]
    switch = MockSwitch("sw1", ports, MockOptions(faults=faults), clock := VirtualClock())
    console, seen = MockConsole(switch), []
    switch.listen(lambda port, data: seen.append((port, data)))
    sent = []
    for line in (folder / "reproduce.txt").read_text().partition("First type:")[2].splitlines():
        if line.startswith(" "):
            assert "Invalid" not in console.send(line.strip())
        elif found := re.search(r"send frames? (\S+) into sw1 (\S+)", line):
            clock.sleep(60)
            chosen, pcap = f"frame.number in {{{found[1]}}}", tmp_path / "chosen.pcap"
            command("tshark", "-nr", folder / "capture.pcapng", "-Y", chosen, "-Fpcap", "-w", pcap)
            with RawPcapReader(str(pcap)) as frames:
                for data, _ in frames:
                    sent.append(data)
                    switch.inject(found[2], data)
    clock.sleep(1)
    assert (len(sent), sum(data in sent for _, data in seen)) == (3, leaked)


def test_no_secret_is_left_even_if_the_switch_prints_it(runs):
    assert "community <secret>" in (runs / "faulty/evidence/test_errs/transcript.txt").read_text()
    for name in files(runs / "faulty"):
        data = (runs / "faulty" / name).read_bytes()
        assert b"planted-password" not in data, name
        assert b"s3cr3t" not in data, name


def test_a_new_run_clears_what_hil_wrote_and_nothing_else(faulty):
    evidence = faulty / "evidence"
    shutil.copytree(evidence / "test_errs", evidence / "sent")
    (evidence / "test_isolation/README.txt").write_text("Dear vendor")
    (evidence / "test_tree/notes.txt").write_text("mine")
    (faulty / "report.html").write_text("<p>Another tool's")
    copied = {f"evidence/sent/{name}" for name in files(evidence / "sent")}
    for_last_failed = {f".pytest_cache/{name}" for name in files(faulty / ".pytest_cache")}
    assert clear_reports(faulty) == [
        "report.html was edited after hil wrote it, and is now report-kept-1.html",
        "in evidence/, but not from this run: sent, test_isolation, test_tree",
    ]
    edited = {"evidence/test_isolation/README.txt", "evidence/test_tree/notes.txt"}
    assert files(faulty) == {"report-kept-1.html", *edited, *copied, *for_last_failed}


def test_evidence_never_joins_an_earlier_runs_and_is_not_collected(faulty):
    (faulty / "evidence/test_apart").mkdir()
    (faulty / "apart.yaml").write_text(SCENARIO)
    for _ in range(2):  # The second time, the first one's scenario.yaml is below the path.
        assert hil("run", ".", "--out", ".", cwd=faulty).returncode == 0
    (case,) = json.loads((faulty / "results.json").read_text())["cases"]
    assert case["folder"] == "evidence/test_apart-2"
    assert "claim: Apart." in (faulty / case["folder"] / "scenario.yaml").read_text()
    done = hil("run", f"{case['folder']}/script.py", "--out", ".", cwd=faulty)
    assert (done.returncode, "choose another --out" in done.stderr) == (2, True)


def test_report_rebuilds_the_same_files(runs, faulty, cli, monkeypatch):
    monkeypatch.chdir(faulty.parent)
    names = "junit.xml", "results.json", "report.html", "evidence/test_errs/README.txt"
    for name in names:
        (faulty / name).unlink()
    assert cli("report", "faulty")[0] == 0
    for name in names:
        assert (faulty / name).read_text() == (runs / "faulty" / name).read_text()


def test_report_shows_a_killed_run_as_unfinished(faulty, cli):
    log = (faulty / "events.jsonl").read_text()
    (faulty / "events.jsonl").write_text(log[: log.index("designated forwarding after")])
    status, printed = cli("report", faulty)
    assert status == 0
    assert "ERROR test_tree: the run ended in the middle of this case" in printed
    assert "the run did not finish" in (faulty / "report.html").read_text()
    assert json.loads((faulty / "results.json").read_text())["exit_status"] == 3


@pytest.mark.parametrize("name", ["events.jsonl", "results.json"])
def test_the_first_stored_formats_still_open(tmp_path, cli, name):
    shutil.copy(OLD / name, tmp_path)
    status, printed = cli("report", tmp_path)
    assert (status, "1 passed, 1 failed on mock" in printed) == (0, True)
    assert "&lt;- leak" in (tmp_path / "report.html").read_text()
    assert cli("compare", OLD, tmp_path)[0] == 0


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("other", "", "events.jsonl: No such file or directory; give the --out folder of a run"),
        ("events.jsonl", "{}\n", "events.jsonl:1: not an event of version 1"),
        ("results.json", '{"version": 1}', "results.json: not version 1 of a run's results"),
    ],
)
def test_report_explains_bad_input(tmp_path, cli, name, text, complaint):
    (tmp_path / name).write_text(text)
    status, printed = cli("report", tmp_path)
    assert (status, complaint in printed, files(tmp_path)) == (2, True, {name})
