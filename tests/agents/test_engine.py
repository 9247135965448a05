"""The state machine, on a workflow that only counts."""

import threading

import pytest

from agents.coverage import coverage, never_used
from agents.model import ModelFailure
from agents.workflow import NO_REPLY, Job, Stage, Workflow, concurrently, run, step
from testbed.errors import InputError


class Count(Job):
    stage: str = "add"
    total: int = 0


def decide(job, number):
    total = job.total + number
    return "enough" if total >= 3 else "more", job.but(total=total)


def act(_, hands):
    if isinstance(number := hands.world.pop(0), BaseException):
        raise number
    return number


COUNTING = Workflow(
    {"add": Stage(act, decide, {"more": "add", "enough": "end", NO_REPLY: "off"})}, ()
)


def test_a_step_depends_only_on_the_job_and_the_outcome():
    job = Count(id="one")
    assert step(COUNTING, job, 5) == step(COUNTING, job, 5)
    assert (step(COUNTING, job, 5).stage, step(COUNTING, job, 1).stage) == ("end", "add")
    assert job == Count(id="one")


def test_an_interrupted_job_goes_on_from_its_last_step(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(COUNTING, Count(id="one"), [2, KeyboardInterrupt()], None, tmp_path)
    assert run(COUNTING, Count(id="one"), [1], None, tmp_path).total == 3
    assert run(COUNTING, Count(id="one"), [], None, tmp_path).stage == "end"


def test_a_stage_without_a_reply_is_tried_again_by_the_next_run(tmp_path):
    job = run(COUNTING, Count(id="one"), [2, ModelFailure("busy")], None, tmp_path)
    assert (job.stage, job.problem) == ("off", "busy")
    assert never_used(coverage(COUNTING, job.trace)) == ["add: enough"]
    job = run(COUNTING, Count(id="one"), [1], None, tmp_path)
    assert (job.stage, job.problem, job.total) == ("end", "", 3)


def test_a_checkpoint_of_a_later_version_is_refused(tmp_path):
    (tmp_path / "one.json").write_text('{"version": 2, "id": "one"}')
    with pytest.raises(InputError, match=r"one\.json: version: this hil reads version 1"):
        run(COUNTING, Count(id="one"), [], None, tmp_path)


def test_concurrency_is_used_and_bounded():
    three_at_once = threading.Barrier(3, timeout=30)
    threads = set()

    def work(number):
        threads.add(threading.get_ident())
        three_at_once.wait()
        return number

    assert list(concurrently(work, range(9), 3)) == list(range(9))
    assert len(threads) == 3
