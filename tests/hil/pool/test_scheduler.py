"""Whatever benches lack and whichever workers are lost, each case is accounted for once."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from hil.pool.bench_specs import BenchSpec
from hil.pool.scheduler import Scheduler
from testbed.lab import load_lab

MOCK = load_lab("mock")
POOL = [BenchSpec(name, MOCK.model_copy(update={"name": name})) for name in "abc"]
SOME = st.sets(st.sampled_from("abc"))


class Node:
    def __init__(self, bench):
        self.bench, self.queue, self.shutting_down = bench, [], False

    def send_runtest_some(self, indexes):
        assert not self.shutting_down
        self.queue += indexes

    def shutdown(self):
        self.shutting_down = True


@given(st.lists(st.tuples(SOME, SOME), max_size=12), st.randoms(use_true_random=False))
def test_every_case_is_accounted_for_once(lacks, random):
    """A case has the benches that its marker rules out, and those found lacking as it runs."""
    ids, ends, retired = [str(n) for n in range(len(lacks))], [], set()
    scheduler = Scheduler(POOL, lambda case: ends.append((int(case), "abandoned", None)))

    def start(bench):
        scheduler.expect(node := Node(bench.name), bench)
        scheduler.rule_out(node, {id for id in ids if bench.name in lacks[int(id)][0]})
        scheduler.add_node_collection(node, ids)

    for bench in POOL:
        start(bench)
    scheduler.schedule()
    while not scheduler.tests_finished:
        node = random.choice(scheduler.nodes)
        assert node.shutting_down or len(node.queue) > 1, "it would wait for ever"
        if not node.queue:
            scheduler.remove_node(node)
        elif random.randrange(10) == 9:
            ends.append((node.queue[0], "lost", node.bench))
            scheduler.remove_node(node, is_running_one=True)
            if random.randrange(2):
                retired.add(node.bench)
                scheduler.retire(node.bench)
        else:
            case = node.queue.pop(0)
            stated, found = lacks[case]
            assert node.bench not in stated or stated == set("abc")
            if node.bench not in stated | found:
                ends.append((case, "ran", node.bench))
            elif not scheduler.hand_on(node):
                ends.append((case, "skipped", node.bench))
            scheduler.mark_test_complete(node, case)
        for bench in POOL:
            if scheduler.needs_a_worker(bench.name):
                start(bench)
        scheduler.schedule()

    assert sorted(case for case, _, _ in ends) == list(range(len(lacks)))
    for case, how, _ in ends:
        able = set("abc").difference(*lacks[case])
        assert how in ("ran", "lost") or able <= retired


def test_a_case_for_another_bench_stays_there_and_goes_first():
    pool = [replace(POOL[0], foreign=frozenset({"test_2"})), POOL[1]]
    scheduler, nodes = Scheduler(pool, abandon=None), [Node("a"), Node("b")]
    for node, bench in zip(nodes, pool, strict=True):
        scheduler.expect(node, bench)
        scheduler.add_node_collection(node, [f"test_it.py::test_{n}" for n in range(3)])
    scheduler.schedule()
    assert [node.queue for node in nodes] == [[0, 1], [2]]
