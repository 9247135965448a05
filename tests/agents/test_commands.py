"""`hil write`, `generate`, `review` and `trace` as a user runs them."""

import json
import os
import pty
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from gherkin import Parser

from agents.authoring.drafts import as_draft
from agents.authoring.precedents import stock
from hil.scenario_files import load_scenario
from tests.agents.conftest import completion
from tests.agents.scripted import APART, ISOLATION, THREE_PORTS, Cast, review
from tests.support import HIL, hil, missing

RECORDED = Path(__file__).with_name("recordings")
ROLES = [f"--model={role}={role}" for role in (*Cast().left, "repairer")]
WRITE = "write", APART, "--out=out", *ROLES


def play(server, **replies):
    """Each role has a model of its own name, by which the server knows who is asking."""
    cast = Cast(**replies)
    server.answer = lambda request: completion(json.dumps(cast.reply(request["model"])))
    return cast


def authors(folder):
    return {file.stem: str(load_scenario(file).author) for file in folder.glob("*.yaml")}


def passes_and_catches(fault, folder):
    runs = [hil("run", "out", *more, cwd=folder) for more in ([], ["--fault", fault])]
    return [run.returncode for run in runs] == [0, 1]


def test_generate_follows_recipes_without_a_model(hil_here, tmp_path):
    done = hil_here("generate", "--out=out", "--lab=ovs", "-k", "own_tag", "--limit=1")
    assert done.out.endswith("by built-in recipes\nrun: hil run out --lab ovs\n")
    assert authors(tmp_path / "out") == {"own_tag_dropped_access_own": "recipe ingress"}


def test_generate_lists_a_failed_outline_and_no_recipe_stands_in(
    server, hil_here, tmp_path, few_faults
):
    first, second = [one.scenario for one in stock() if one.scenario.id.startswith("guard_")][:2]
    play(server, writer=[{"steps": as_draft(first)}])
    done = hil_here("generate", "--out=out", "-k", "guard_", "--limit=2", *ROLES)
    assert done.status == 3
    assert done.err.startswith(f"hil: {second.id}: rejected 3 times, last because no step shows")
    assert authors(tmp_path / "out") == {first.id: "model writer"}
    assert "recommendation: rework" in done.out


def test_write_goes_on_past_a_contradiction_and_stays_under_out(
    server, hil_here, tmp_path, few_faults
):
    play(server)
    (tmp_path / "wishes").write_text(f"# Lab\n- VLAN 10 on p1 must reach VLAN 20 on p2\n- {APART}")
    done = hil_here("write", "wishes", "--out=out", *ROLES)
    assert done.status == 2
    assert "contradicts IEEE 802.1Q" in done.err
    assert done.out.splitlines()[-4].split() == ["all", "7", "0", "700", "70"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "wishes"]
    assert not list(Path(os.environ["XDG_STATE_HOME"]).iterdir())
    assert not any(server.key in p.read_text() for p in tmp_path.rglob("*") if p.is_file())
    assert passes_and_catches("vlan_leak", tmp_path)
    assert "      1  read: untestable\n" in hil_here("trace", "out").out


def test_a_killed_run_resumes_without_paying_again(server, hil_here, tmp_path, few_faults):
    cast, at_the_writer = play(server), threading.Event()
    honest = server.answer
    server.answer = lambda r: at_the_writer.set() if r["model"] == "writer" else honest(r)
    with subprocess.Popen([HIL, *WRITE], cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        assert at_the_writer.wait(120)
        process.send_signal(signal.SIGKILL)
    assert cast.asked == ["analyst", "reviewer", "planner", "reviewer"]
    cast = play(server)
    assert hil_here(*WRITE).status == 0
    assert cast.asked == ["writer", "reviewer", "auditor"]


def test_a_recorded_run_replays_with_no_server(hil_here, monkeypatch, tmp_path, few_faults):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    arguments = "--out=out", "--single", "--replay", RECORDED
    done = hil_here("write", RECORDED / "requirements.txt", *arguments)
    assert done.status == 0, done.err
    assert list(authors(tmp_path / "out").values()) == ["model smollm2-1.7b"] * 3
    missed = hil_here("write", "p4 in VLAN 10 must not reach p5 in VLAN 20", *arguments)
    assert missed.status == 2
    assert '\n+  "p4 is an access port in VLAN 10.",\n' in missed.err


def test_without_a_terminal_a_case_stays_pending(server, hil_here, tmp_path, few_faults):
    play(server)
    hil_here(*WRITE)
    shown = subprocess.run(
        [HIL, "review", "out"], input="a\n", capture_output=True, text=True, env={"COLUMNS": "200"}
    ).stdout
    assert shown.endswith("1 still pending\n")
    assert any(
        "Given a is an access port" in n and "# Written by hil" in n for n in shown.splitlines()
    )
    assert hil_here("review", "out", "--approve", "a_broad*").out.endswith(": approved\n")
    assert hil_here("review", "out").out == "nothing is pending\n"

    hil_here("review", "out", "--export", "features")
    (path,) = tmp_path.glob("features/*.feature")
    (scenario,) = Parser().parse(path.read_text())["feature"]["children"]
    assert [step["text"] for step in scenario["scenario"]["steps"]][-2:] == [
        "one broadcast (untagged) enters a",
        "it leaves only b untagged",
    ]

    play(server)
    hil_here("write", "Broadcasts never leak.", "--out=out", "--single", *ROLES)
    assert json.loads(server.requests[-1]["messages"][2]["content"]) == {"steps": ISOLATION}


def test_a_case_that_is_sent_back_is_withdrawn_and_written_again(
    server, hil_here, tmp_path, few_faults
):
    play(server, writer=[{"steps": ISOLATION}, {"steps": [*ISOLATION, {"send": "c"}]}])
    hil_here(*WRITE)
    assert hil_here("review", "out", "--send-back=*").status == 2
    assert hil_here("review", "out", "--send-back=*", "--comment", "Send from c too.").status == 0
    assert authors(tmp_path / "out") == {}
    assert hil_here(*WRITE).status == 0
    (*_, rewrite) = [request for request in server.requests if request["model"] == "writer"]
    assert "Send from c too." in rewrite["messages"][-1]["content"]
    assert len(load_scenario(*tmp_path.glob("out/*.yaml")).steps) == 3


def test_a_person_settles_a_reading_that_no_program_can_check(
    server, hil_here, tmp_path, few_faults
):
    play(server)
    write = "write", "Keep the tenants to themselves.", "--out=out", *ROLES
    assert hil_here(*write).status == 2
    assert "Read as: When the frame is a broadcast and" in hil_here("review", "out").out
    assert hil_here("review", "out", "--approve=*").status == 0
    assert hil_here(*write).status == 0
    assert len(authors(tmp_path / "out")) == 1


def test_on_a_terminal_an_edit_must_pass_the_gates(server, hil_here, tmp_path, few_faults):
    play(server, writer=[{"steps": [THREE_PORTS]}], reviewer=[review(90)])
    hil_here(*WRITE)
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\ngrep -q flush "$1" && s="send: a" || s="flush: mac_table"\n')
    editor.write_text(editor.read_text() + 'echo "- {$s}" >> "$1"\n')
    editor.chmod(0o755)
    ours, theirs = pty.openpty()
    os.write(ours, b"a\ne\ne\n")
    environment = os.environ | {"VISUAL": str(editor), "COLUMNS": "60"}
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.PIPE, "text": True}
    done = subprocess.run([HIL, "review", "out"], env=environment, timeout=120, **terminal)
    os.close(ours)
    os.close(theirs)
    first, second = done.stderr.strip().splitlines()
    assert first.endswith("no draft has passed the gates; edit it or send it back")
    assert "nothing is checked" in second
    assert list(authors(tmp_path / "out").values()) == ["person in review"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["generate", "-k", "nonsense"], "no outline has 'nonsense' in its id"),
        (["write", "wishes.txt", "--model=any"], "wishes.txt: No such file or directory"),
        (["write", APART], "--model: the analyst has no model; give --model NAME"),
        (["write", APART, "--replay=none"], "--replay: none is not a folder"),
    ],
)
def test_bad_input(hil_here, tmp_path, arguments, said):
    done = hil_here(*arguments, "--out=out")
    assert (done.status, done.err) == (2, f"hil: {said}\n")
    assert not (tmp_path / "out").exists()


def test_write_with_a_live_model(hil_here, tmp_path, few_faults):
    model = os.environ.get("HIL_TEST_MODEL")
    if not model:
        missing("a model server", "run scripts/model-server -- make test")
    sentence = "VLAN 100 on p1 must be isolated from VLAN 101 on p3 and p4"  # Even 360M gets it.
    done = hil_here("write", sentence, "--out=out", "--single", "--model", model)
    assert done.status == 0, done.err
    assert passes_and_catches("vlan_leak", tmp_path)
