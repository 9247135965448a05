"""xdist's session, for workers that each hold a bench: it logs and replaces them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from queue import Empty
from typing import Any

import pytest
from xdist.dsession import DSession

from hil.events import Event, Planned, Problem, Verdict, parse_event
from hil.plugin.runner import BROKEN_BENCH
from hil.pool.bench_specs import BenchSpec, distinct
from hil.pool.launcher import Launcher, WorkerHandle, interrupt
from hil.pool.relay import Relay
from hil.pool.remote import split_host
from hil.pool.scheduler import Scheduler, WorkerNode
from testbed.errors import BenchError


class Controller(DSession):  # type: ignore[misc]
    """Methods named `worker_*` are xdist's handlers of what workers send."""

    def __init__(
        self,
        config: pytest.Config,
        slots: Sequence[BenchSpec],
        log: Callable[[Event], None],
        out: Path,
    ) -> None:
        super().__init__(config)
        self._slots = slots
        self._benches = distinct(slots)
        self._log = log
        self._out = out
        self._scheduler = Scheduler(slots, self._abandon)
        self._handles: dict[WorkerNode, WorkerHandle] = {}
        self._plans: set[Planned] = set()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session, self.config.option.dist = session, "load"
        self._launcher = Launcher(self.config, self._slots, self.queue.put)
        self.nodemanager = self._launcher.manager

    def pytest_runtestloop(self) -> bool:
        """Start the workers only now: pytest never finishes a session that fails to start."""
        for slot in range(len(self._slots)):
            self._start(slot)
        self.shuttingdown = not self._handles
        return bool(super().pytest_runtestloop())

    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: object) -> Scheduler:
        return self._scheduler

    def pytest_sessionfinish(self) -> None:
        """After Ctrl-C, wait for every restore. xdist would kill the workers after 10 s."""
        for node in self._handles:
            interrupt(node)
        while self._handles:
            try:
                name, arguments = self.queue.get(timeout=1)
            except Empty:  # Ctrl-C may have come just as the news of a worker's end did.
                self._handles = {
                    n: handle for n, handle in self._handles.items() if not n.channel.isclosed()
                }
                continue
            if name == "message":
                self.worker_message(**arguments)
            elif name == "runtest_protocol_complete":
                self._handles[arguments["node"]].relay.conclude(lambda: False)
            elif name in ("workerfinished", "errordown"):
                gone = self._handles.pop(arguments["node"], None)
                if gone and name == "errordown" and gone.relay.has_begun:
                    self._warn_unrestored(gone, "its worker was lost")
        super().pytest_sessionfinish()

    def worker_message(
        self,
        node: WorkerNode,
        event: str | None = None,
        files: Mapping[str, bytes] | None = None,
        unmet: frozenset[str] = frozenset(),
    ) -> None:
        if node not in self._handles:  # It was lost, or never came up.
            return
        if event is None:
            self._scheduler.rule_out(node, unmet)
        elif not isinstance(received := parse_event(event), Planned):
            self._handles[node].relay.receive(received, files)
        elif received not in self._plans:
            self._plans.add(received)
            self._log(received)

    def worker_runtest_protocol_complete(
        self, node: WorkerNode, item_index: int, duration: float
    ) -> None:
        self._handles[node].relay.conclude(partial(self._scheduler.hand_on, node))
        self._scheduler.mark_test_complete(node, item_index)
        self._reschedule()

    def worker_internal_error(self, node: WorkerNode, formatted_error: str) -> None:
        """Log a crash of a worker's pytest. xdist then reports the worker as lost."""
        message = f"pytest broke down\n{formatted_error}"
        self._handles[node].relay.log(Problem(subject="run", message=message))

    def worker_workerfinished(self, node: WorkerNode) -> None:
        handle, output = self._handles[node], node.workeroutput
        ends = pytest.ExitCode.INTERRUPTED, pytest.ExitCode.USAGE_ERROR
        has_stopped = output["shouldfail"] or output["shouldstop"] or output["exitstatus"] in ends
        is_done = self.shuttingdown or self._scheduler.has_done_its_share(node)
        if handle.relay.was_interrupted or not (
            has_stopped or (is_done and not handle.relay.running_case)
        ):
            self.worker_errordown(node, "it was stopped")
            return
        del self._handles[node]
        self._scheduler.remove_node(node, is_running_one=bool(handle.relay.running_case))
        if output["shouldfail"] == BROKEN_BENCH and len(self._benches) > 1:
            output["shouldfail"] = False  # The other benches go on.
            self._scheduler.retire(handle.bench.name)
        super().worker_workerfinished(node)
        self._reschedule()

    def worker_errordown(self, node: WorkerNode, error: object) -> None:
        self._active_nodes.discard(node)
        if not (handle := self._handles.pop(node, None)):
            return
        self.config.hook.pytest_testnodedown(node=node, error=error)
        bench, case = handle.bench, handle.relay.running_case
        cause = str(error).strip().rpartition("\n")[2]
        lost = f"the worker of {bench.name} was lost"
        if cause != "Not properly terminated":
            lost += f" ({cause})"
        self._scheduler.remove_node(node, is_running_one=bool(case))
        if case:
            self._report_error(handle.relay.log, case, f"{lost} during this case", node)
        else:
            self._log(Problem(subject="worker", message=lost))
        if not handle.relay.has_begun:  # Its replacement would fare no better.
            self._give_up(handle, "its new worker was lost too")
        elif not bench.lab.is_virtual:
            self._start(handle.slot, restores_first=True)
        elif self._scheduler.has_work_for(bench.name) and not self.shuttingdown:
            self._start(handle.slot)
        self._reschedule()

    def _start(self, slot: int, restores_first: bool = False) -> None:
        bench = self._slots[slot]
        relay = Relay(bench.name if len(self._benches) > 1 else None, self._log, self._out)
        handle = WorkerHandle(slot, bench, relay, restores_first)
        try:
            node = self._launcher.launch(handle)
        except BenchError as error:
            self._log(Problem(subject="worker", message=f"none for {bench.name}: {error}"))
            self._give_up(handle, "no new worker could be started")
        else:
            self._handles[node] = handle
            self._active_nodes.add(node)
            self._scheduler.expect(node, bench)

    def _reschedule(self) -> None:
        for bench in [] if self.shuttingdown or self.shouldstop else self._benches:
            if self._scheduler.needs_a_worker(bench.name):
                self._start(self._slots.index(bench))
        self._scheduler.schedule()

    def _give_up(self, handle: WorkerHandle, why: str) -> None:
        if handle.restores_first:
            self._warn_unrestored(handle, f"its worker was lost, and {why}")
        if not self._scheduler.has_worker(handle.bench.name):
            self._scheduler.retire(handle.bench.name)

    def _warn_unrestored(self, handle: WorkerHandle, why: str) -> None:
        if not handle.bench.lab.is_virtual:
            host, lab = split_host(handle.bench.given)
            remedy = f"run `hil restore --lab {lab}`" + (f" on {host}" if host else "")
            message = f"{handle.bench.name} may not be as it was found: {why}; {remedy}"
            self._log(Problem(subject="restore", message=message))

    def _abandon(self, case: str) -> None:
        self._report_error(self._log, case, "not run: no bench that could run it is left")

    def _report_error(
        self, log: Callable[[Event], None], case: str, why: str, node: Any = None
    ) -> None:
        """Report a case as an error, to pytest too, where xdist would report a failure."""
        log(Verdict(case=case, status="error", message=why))
        path = case.partition("::")[0]
        report = pytest.TestReport(case, (path, None, path), {}, "failed", why, "setup")
        if node:
            self.worker_testreport(node, report)
        else:
            self.config.hook.pytest_runtest_logreport(report=report)
