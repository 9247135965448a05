"""Places each case on a bench that meets its needs. It is a scheduler as xdist defines one."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hil.pool.bench_specs import BenchSpec

WorkerNode = Any
"""xdist's handle on a worker."""
DEPTH = 2
"""A worker begins a case only once it knows the next one, or that there is none."""


@dataclass
class _Worker:
    bench: BenchSpec
    unmet: Collection[str] = ()
    """The cases whose `needs` its lab file rules out."""
    collected: dict[str, int] | None = None
    given: list[str] = field(default_factory=list)


class Scheduler:
    def __init__(self, pool: Sequence[BenchSpec], abandon: Callable[[str], None]) -> None:
        """`abandon` is told of each case for which no bench is left."""
        self._abandon = abandon
        self._workers: dict[WorkerNode, _Worker] = {}
        self._queues: dict[str, OrderedDict[str, None]] = {one.name: OrderedDict() for one in pool}
        """By bench, the waiting cases that may run there. A case can be in several."""
        self._fits: dict[str, set[str]] = {}
        self._is_placed = False

    def expect(self, node: WorkerNode, bench: BenchSpec) -> None:
        self._workers[node] = _Worker(bench)

    def rule_out(self, node: WorkerNode, unmet: Collection[str]) -> None:
        self._workers[node].unmet = unmet

    def hand_on(self, node: WorkerNode) -> bool:
        """Take back the running case, which this bench cannot run, if another bench may."""
        return self._put_elsewhere(self._workers[node].given[0], self._workers[node])

    def retire(self, bench: str) -> None:
        for case in self._queues.pop(bench, ()):
            if not self._benches_for(case):
                self._abandon(case)

    def has_work_for(self, bench: str) -> bool:
        return bench in self._queues and (bool(self._queues[bench]) or not self._is_placed)

    def has_worker(self, bench: str) -> bool:
        return any(worker.bench.name == bench for worker in self._workers.values())

    def has_done_its_share(self, node: WorkerNode) -> bool:
        return self._workers[node].collected is not None and not self._workers[node].given

    def needs_a_worker(self, bench: str) -> bool:
        """Whether a case waits for a bench whose worker has ended, and no other can take it."""
        if not self._queues.get(bench) or self.has_worker(bench):
            return False
        working = {w.bench.name for node, w in self._workers.items() if not node.shutting_down}
        return working.isdisjoint(self._benches_for(next(iter(self._queues[bench]))))

    @property
    def nodes(self) -> list[WorkerNode]:
        return list(self._workers)

    @property
    def collection_is_completed(self) -> bool:
        return self._is_placed or all(w.collected is not None for w in self._workers.values())

    @property
    def tests_finished(self) -> bool:
        return not self._workers

    @property
    def has_pending(self) -> bool:
        return self._is_placed

    def add_node(self, node: WorkerNode) -> None:
        pass  # It is expected.

    def add_node_collection(
        self, node: WorkerNode, ids: Sequence[str], groups: object = None
    ) -> None:
        self._workers[node].collected = {case: index for index, case in enumerate(ids)}

    def mark_test_complete(self, node: WorkerNode, index: int, duration: float = 0) -> None:
        del self._workers[node].given[0]
        self.schedule()

    def remove_node(self, node: WorkerNode, is_running_one: bool = False) -> None:
        """Take back the cases that it has not begun."""
        for case in reversed(self._workers.pop(node).given[is_running_one:]):
            if not self._put_back(case):
                self._abandon(case)

    def schedule(self) -> None:
        if not self._workers or not self.collection_is_completed:
            return
        if not self._is_placed:
            self._place()
        ready = {
            node: worker
            for node, worker in self._workers.items()
            if worker.collected is not None and not node.shutting_down
        }
        for depth in range(DEPTH):  # In rounds, so that none is idle while another has two.
            for node, worker in ready.items():
                if len(worker.given) <= depth:
                    self._give(node, worker)
        for node, worker in ready.items():
            if len(worker.given) < DEPTH:
                node.shutdown()

    def _place(self) -> None:
        """Queue each case where it fits. One that fits nowhere goes to one bench, to skip."""
        self._is_placed = True
        workers = list(self._workers.values())
        for case in dict.fromkeys(case for one in workers for case in one.collected or ()):
            name = case.rpartition("::")[2]
            own = [
                w for w in workers if case in (w.collected or ()) and name not in w.bench.foreign
            ]
            able = [worker for worker in own if case not in worker.unmet]
            self._fits[case] = {worker.bench.name for worker in able or own[:1]}
        # Those with the least choice go first, and leave the others to even out the end.
        for case in sorted(self._fits, key=lambda case: len(self._fits[case]))[::-1]:
            if not self._put_back(case):
                self._abandon(case)

    def _give(self, node: WorkerNode, worker: _Worker) -> None:
        queue, collected = self._queues.get(worker.bench.name), worker.collected or {}
        while queue:
            case = next(iter(queue))
            for bench in self._benches_for(case):
                del self._queues[bench][case]
            if case in collected:
                worker.given.append(case)
                with suppress(OSError):  # The news of its loss is on the way.
                    node.send_runtest_some([collected[case]])
                return
            if not self._put_elsewhere(case, worker):
                self._abandon(case)

    def _put_elsewhere(self, case: str, worker: _Worker) -> bool:
        self._fits[case].discard(worker.bench.name)
        return self._put_back(case)

    def _put_back(self, case: str) -> bool:
        benches = self._benches_for(case)
        for bench in benches:
            self._queues[bench][case] = None
            self._queues[bench].move_to_end(case, last=False)
        return bool(benches)

    def _benches_for(self, case: str) -> set[str]:
        return self._fits[case] & self._queues.keys()
