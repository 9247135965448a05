from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from generators.derive.paths import covering_paths

STATES = st.sampled_from("abcdef")
MACHINES = st.lists(st.tuples(STATES, STATES), unique=True, max_size=16)


@given(MACHINES, st.integers(0, 2))
def test_paths_are_real_and_cover_all_that_can_be_reached(machine, order):
    paths = ["".join(path) for path in covering_paths(machine, "a", order)]
    assert all(path[0] == "a" and set(pairwise(path)) <= set(machine) for path in paths)
    reached = {"a"}
    for _ in machine:
        reached |= {new for old, new in machine if old in reached}
    wanted = reached
    for _ in range(order):
        wanted = {part + new for part in wanted for old, new in machine if old == part[-1]}
    assert all(any(part in path for path in [*paths, "a"]) for part in wanted)


@given(MACHINES, st.randoms(), st.integers(0, 1))
def test_paths_ignore_the_order_of_lines_and_grow_with_the_depth(machine, random, order):
    fewer = covering_paths(machine, "a", order)
    random.shuffle(machine)
    assert covering_paths(machine, "a", order + 1)[: len(fewer)] == fewer


def test_a_cycle_is_not_walked_once_for_each_transition():
    cycle = list(pairwise("abcdea"))
    assert covering_paths(cycle, "a", 0) == [tuple("abcde")]
    assert len(covering_paths(cycle, "a", 1)) == 2
