"""Short paths through a state machine that between them show its states, transitions or pairs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

import networkx as nx

StatePath = tuple[str, ...]
"""States, in the order in which they are taken."""

LONGEST = 7
"""A path goes on only up to this many transitions, so that a failure is easy to place."""


def reachable(transitions: Iterable[tuple[str, str]], start: str) -> set[str]:
    machine = nx.DiGraph(list(transitions))
    machine.add_node(start)
    return {start, *nx.descendants(machine, start)}


def covering_paths(
    transitions: Collection[tuple[str, str]], start: str, order: int
) -> list[StatePath]:
    """Cover the states (order 0), transitions (1) or pairs of them (2) that can be reached.

    The paths of each order begin with those of the order below.
    """
    # Sorted, so that the order of a file's lines does not change a case's id.
    machine = nx.DiGraph(sorted(transitions))
    machine.add_node(start)
    ways = cache(lambda state: nx.single_source_shortest_path(machine, state))
    targets: list[StatePath] = [(state,) for state in ways(start)]
    paths: list[StatePath] = []
    for size in range(1, order + 2):
        shown = {(start,), *(part for path in paths for part in parts(path, size))}
        wanted: dict[str, list[StatePath]] = defaultdict(list)
        for target in targets:
            if target not in shown:
                wanted[target[0]].append(target)

        def onward(
            path: StatePath, wanted: dict[str, list[StatePath]] = wanted
        ) -> StatePath | None:
            """The path, carried on through the nearest target. One may have begun already."""
            for target in wanted[path[-2]] if len(path) > 1 else ():
                if target[:2] == path[-2:]:
                    return path + target[2:]
            for state, way in ways(path[-1]).items():
                if wanted[state]:
                    # Prefer to end where there is more to do.
                    best = max(wanted[state], key=lambda target: len(wanted[target[-1]]))
                    return (*path, *way[1:], *best[1:])
            return None

        while path := onward((start,)):
            while True:
                for part in parts(path, size):
                    if part in wanted[part[0]]:
                        wanted[part[0]].remove(part)
                if not (longer := onward(path)) or len(longer) > LONGEST + 1:
                    break
                path = longer
            paths.append(path)
        targets = [(*target, state) for target in targets for state in machine[target[-1]]]
    return paths


def parts(path: StatePath, size: int) -> Iterator[StatePath]:
    return (path[index : index + size] for index in range(len(path) - size + 1))
