"""`hil write`, `generate`, `review` and `trace` as a user runs them."""

import csv
import json
import os
import pty
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from gherkin import Parser

from agents.authoring.study import Study
from agents.authoring.workspace import Workspace
from hil.scenario.files import load_scenario
from tests.agents.conftest import completion
from tests.agents.scripted import (
    APART,
    CROSSING,
    ISOLATION,
    Cast,
    access,
    answer,
    configure,
    draft,
    isolation,
)
from tests.support import HIL, ROOT, hil, missing

ROLES = [f"--model={role}={role}" for role in (*Cast().left, "repairer")]
WRITE = "write", APART, "--out=out", *ROLES


def play(server, **replies):
    """Each role has a model of its own name, by which the server knows who is asking."""
    cast = Cast(**replies)
    server.answer = lambda request: completion(
        json.dumps(cast.reply(request["model"], request["messages"]))
    )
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


def test_generate_gives_the_writer_an_outline_as_data_and_no_recipe_stands_in(
    server, hil_here, tmp_path, few_faults
):
    cast = play(server, writer=[isolation("b", quote="no one else"), answer("unclear")])
    done = hil_here("generate", "--out=out", "-k", "flooding_", "--limit=2", *ROLES)
    assert done.status == 2
    assert cast.asked == ["writer", "reviewer", "reviewer", "writer", "auditor"]
    assert '"facts":["vlan.flooding",' in cast.prompts["writer"]
    (path,) = tmp_path.glob("out/*.yaml")
    assert str(load_scenario(path).author) == "model writer"
    assert load_scenario(path).covers[0] == "vlan.flooding"
    assert "recommendation: rework" in done.out


def test_write_goes_on_past_a_contradiction_and_stays_under_out(
    server, hil_here, tmp_path, few_faults
):
    leak = isolation("b", arrives=True)
    play(server, writer=[leak, answer("contradiction"), answer("not a requirement"), ISOLATION])
    (tmp_path / "spec.md").write_text(f"# Lab\n- {CROSSING}\n- Ask Bo.\n- HR-1: {APART}")
    done = hil_here("write", "spec.md", "--out=out", *ROLES)
    assert done.status == 2
    assert f"hil: {CROSSING}: possible contradiction. The oracle: " in done.err
    assert "note: Ask Bo.: not a requirement" in done.err
    assert done.out.splitlines()[-4].split() == ["all", "11", "0", "1,100", "110"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "spec.md"]
    assert not list(Path(os.environ["XDG_STATE_HOME"]).iterdir())
    assert not any(server.key in p.read_text() for p in tmp_path.rglob("*") if p.is_file())
    (script,) = tmp_path.glob("out/test_*.py")
    assert """"HR-1",\n    text="HR-1: A broadcast""" in script.read_text()
    assert passes_and_catches("vlan_leak", tmp_path)
    assert "      1  write: contradiction\n" in hil_here("trace", "out").out


def test_a_person_overrules_a_contradiction_and_approval_never_does(
    server, hil_here, tmp_path, few_faults
):
    cast = play(server, writer=[isolation("b", arrives=True), answer("contradiction"), ISOLATION])
    assert hil_here(*WRITE).status == 2
    assert "possible contradiction" in hil_here("review", "out").out
    assert hil_here("review", "out", "--overrule=*").status == 0
    assert hil_here(*WRITE).status == 0
    assert "a person has ruled that the requirement is sound" in cast.prompts["writer"]
    assert hil_here("review", "out", "--overrule=*").status == 2

    play(server, writer=[isolation("b", arrives=True), ISOLATION])
    assert hil_here("write", CROSSING, "--out=flipped", "--single", *ROLES).status == 2
    assert "stays without a test" in hil_here("review", "flipped", "--approve=*").out
    assert authors(tmp_path / "flipped") == {}


def test_code_in_a_name_is_refused_and_in_a_text_stays_text(server, hil_here, tmp_path, few_faults):
    code = '"""); open("owned", "w") #\\'
    sly = json.loads(json.dumps(ISOLATION))
    sly["scenario"] |= {"claim": code, "left_out": [{"words": code, "reason": f"\n{code}"}]}
    named = [draft(configure(access("a")), ports=["a", name]) for name in ("b=open('x')", "bench")]
    play(server, writer=[*named, sly])
    assert hil_here("write", f"{APART} {code}", "--out=out", "--single", *ROLES).status == 0
    assert "ports/2: 'bench' means something else" in server.requests[2]["messages"][1]["content"]
    assert hil("run", "out", cwd=tmp_path).returncode == 0
    assert not list(tmp_path.rglob("owned"))


def test_a_killed_run_resumes_without_paying_again(server, hil_here, tmp_path, few_faults):
    cast, at_the_writer = play(server), threading.Event()
    honest = server.answer
    server.answer = lambda r: at_the_writer.set() if r["model"] == "writer" else honest(r)
    with subprocess.Popen([HIL, *WRITE], cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        assert at_the_writer.wait(120)
        process.send_signal(signal.SIGKILL)
    assert cast.asked == ["analyst"]
    cast = play(server)
    assert hil_here(*WRITE).status == 0
    assert cast.asked == ["writer", "reviewer", "reviewer", "planner", "auditor"]


def test_a_recording_outlives_a_change_of_the_reference_and_the_graph(
    server, hil_here, monkeypatch, tmp_path, few_faults
):
    play(server)
    assert hil_here(*WRITE, "--record=replies").status == 0
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setattr("agents.authoring.roles._reference", lambda: "Other steps.")
    monkeypatch.setattr("agents.authoring.facts.FACTS", 1)
    assert hil_here("write", APART, "--out=again", "--replay=replies").status == 0
    first, again = ([p.read_text() for p in tmp_path.glob(f"{f}/*.py")] for f in ("out", "again"))
    assert first == again != []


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
    assert 'link="approved"' in next(tmp_path.glob("out/test_*.py")).read_text()

    hil_here("review", "out", "--export", "features")
    (path,) = tmp_path.glob("features/*.feature")
    (scenario,) = Parser().parse(path.read_text())["feature"]["children"]
    assert [step["text"] for step in scenario["scenario"]["steps"]][-2:] == [
        "one broadcast frame (untagged, not IP) enters a",
        "it leaves only b (untagged)",
    ]

    cast = play(server, writer=[answer("unclear")])
    hil_here("write", "Broadcasts never leak from VLAN 7.", "--out=out", "--single", *ROLES)
    assert '"quote":"a port in another VLAN"' in cast.prompts["writer"]
    assert "`left_out`: 7" in cast.prompts["writer"]


def test_a_case_that_is_sent_back_is_withdrawn_and_written_again(
    server, hil_here, tmp_path, few_faults
):
    play(server, writer=[ISOLATION, isolation("b", steps=[{"send": "c"}])])
    hil_here(*WRITE)
    assert hil_here("review", "out", "--send-back=*").status == 2
    assert hil_here("review", "out", "--send-back=*", "--comment", "Send from c too.").status == 0
    assert authors(tmp_path / "out") == {}
    assert hil_here(*WRITE).status == 0
    (*_, rewrite) = [request for request in server.requests if request["model"] == "writer"]
    assert "Send from c too." in rewrite["messages"][-1]["content"]
    assert len(load_scenario(*tmp_path.glob("out/*.yaml")).steps) == 3


def test_on_a_terminal_an_edit_must_pass_the_gates(server, hil_here, tmp_path, few_faults):
    play(server, writer=[draft(configure(access("a"), access("b")))])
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
        (["write", "Caf\udce9 is shut."], "the requirement is not text in UTF-8; put it in a file"),
        (["write", APART], "--model: the analyst has no model; give --model NAME"),
        (["write", APART, "--replay=none"], "--replay: none is not a folder"),
    ],
)
def test_bad_input(hil_here, tmp_path, arguments, said):
    done = hil_here(*arguments, "--out=out")
    assert (done.status, done.err) == (2, f"hil: {said}\n")
    assert not (tmp_path / "out").exists()


def test_a_live_server_takes_the_schema_and_the_budget_stops_the_run(
    hil_here, tmp_path, few_faults
):
    model = os.environ.get("HIL_TEST_MODEL")
    if not model:
        missing("a model server", "run scripts/model-server -- make test")
    limits = "--max-reply-tokens=60", "--max-tokens=1"
    done = hil_here("write", CROSSING, "--out=out", "--model", model, *limits)
    assert (done.status, authors(tmp_path / "out")) == (3, {})
    assert "the budget of 1 tokens is spent" in done.err
    (study,) = Workspace(tmp_path / "out").kept(Study)
    assert study.behaviours or study.ideas or "cut off" in study.problem


def test_the_example_replays_with_no_server(hil_here, monkeypatch, tmp_path, few_faults):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    requirements, replies = ROOT / "examples/requirements.md", ROOT / "examples/replies"
    done = hil_here("write", requirements, "--replay", replies, "--out=out")
    assert done.status == 0, done.err
    assert "links to requirements: 7 judged" in done.out
    assert hil("run", "out", "--fault=acl_ignores_destination_port", cwd=tmp_path).returncode == 1
    rows = csv.reader((tmp_path / "hil-out/requirements.csv").open(encoding="utf-8-sig"))
    verdicts = {row[0]: {"passed", "failed"} & {*row} for row in rows}
    assert (verdicts["AS-1"], verdicts["AS-2"]) == ({"passed"}, {"failed"})


def test_of_two_duplicates_the_first_is_kept_however_slow(server, hil_here, tmp_path, few_faults):
    def writer(prompt):
        for _ in range(600 if "Slowly" in prompt else 0):
            done = tmp_path.glob("out/.agents/work/quickly*.json")
            if any('"single agent"' in path.read_text() for path in done):
                break
            time.sleep(0.1)
        return ISOLATION

    play(server, writer=[writer])
    (tmp_path / "wishes.txt").write_text(f"Slowly: {APART}\nQuickly: {APART}\n")
    done = hil_here("write", "wishes.txt", "--out=out", "--single", "--concurrency=2", *ROLES)
    assert done.status == 0, done.err
    assert [name.partition("_")[0] for name in authors(tmp_path / "out")] == ["slowly"]
