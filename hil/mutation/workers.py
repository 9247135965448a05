"""Tries mutants in forked processes: none pays for start-up, and none can stop another.

A worker opens its lab and proves the cables once. Each case then runs in a fork of the worker, on
switches that no other case has touched, so that no verdict depends on the order.
"""

import gc
import os
import signal
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe, wait
from typing import NamedTuple

from hil.mutation.suite import Suite, Trial
from testbed.errors import BenchError, InputError
from testbed.lab import Lab

MOST_LOSSES = 3
"""A mutant that has hung or crashed in so many cases is given up."""
BENCH = "hil::bench"


class MutantJob(NamedTuple):
    name: str
    lab: Lab
    cases: Sequence[str]
    limits: Mapping[str, int]
    """The seconds after which each case, and `BENCH`, counts as hung."""
    to_the_end: bool
    """Whether to go on after a failed case."""


def work_through(
    suite: Suite, jobs: Iterable[MutantJob], workers: int
) -> Generator[tuple[str, Trial | None]]:
    """Yield each job's trials as they come, and then None. A job is taken as late as can be."""
    if not hasattr(os, "fork"):
        raise InputError("seeding faults needs a system that can fork; on Windows, use WSL")
    gc.freeze()  # A collection in a fork would copy every page.
    waiting = iter(jobs)
    busy: dict[Connection, tuple[str, int]] = {}
    try:
        while True:
            while len(busy) < workers and (job := next(waiting, None)):
                reader, writer = Pipe(duplex=False)
                pid = _fork(partial(_work, suite, job, reader, writer))
                busy[reader] = job.name, pid
                writer.close()
            if not busy:
                return
            ready = wait(busy)
            for reader in [reader for reader in busy if reader in ready]:
                try:
                    yield busy[reader][0], reader.recv()
                except EOFError:
                    name, pid = busy.pop(reader)
                    reader.close()
                    if loss := _loss(pid):
                        yield name, Trial(BENCH, "error", loss)
                    yield name, None
    finally:
        for _, pid in busy.values():
            for kill in os.kill, os.killpg:  # It may not have made its group yet.
                with suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _work(suite: Suite, job: MutantJob, reader: Connection, writer: Connection) -> None:
    os.setpgid(0, 0)  # So that the case in hand can be ended with it.
    reader.close()
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(job.limits[BENCH])
    try:
        _open(suite, job.lab)
    except Exception as error:
        is_ours = isinstance(error, BenchError | InputError)
        writer.send(Trial(BENCH, "error", str(error) if is_ours else f"crashed: {error!r}"))
        return
    signal.alarm(0)
    losses = 0
    for case in job.cases:
        trial, is_lost = _try(suite, case, job.limits[case])
        writer.send(trial)
        losses += is_lost
        if losses == MOST_LOSSES or (trial.status == "failed" and not job.to_the_end):
            return


def _open(suite: Suite, lab: Lab) -> None:
    """A fault that breaks the links between switches can still meet the cases for one switch."""
    try:
        suite.open(lab)
    except BenchError:
        if not lab.links:
            raise
        suite.open(lab.model_copy(update={"links": ()}))


def _try(suite: Suite, case: str, limit: int) -> tuple[Trial, bool]:
    """Return the trial, and whether it took its process down."""
    reader, writer = Pipe(duplex=False)

    def run() -> None:
        signal.alarm(limit)
        writer.send(suite.run_last(case))

    with reader:
        with writer:
            pid = _fork(run)
        try:
            trial = reader.recv()
        except (EOFError, OSError):
            return Trial(case, "error", _loss(pid) or "crashed: its process ended"), True
    os.waitpid(pid, 0)
    return trial, False


def _fork(action: Callable[[], None]) -> int:
    if pid := os.fork():
        return pid
    try:
        action()
        os._exit(0)
    finally:
        os._exit(1)  # It must never return into its parent's pytest.


def _loss(pid: int) -> str | None:
    """Wait for a process to end, and say what went wrong, if anything did."""
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if code == -signal.SIGALRM:
        return "hung: no verdict in time; see --timeout"
    return f"crashed: its process ended with status {code}" if code else None
