"""Loads a large graph into each store, and generates a suite from it, at two sizes.

    scripts/neo4j-server -- python benchmarks/graph.py

It replaces the graph on the server at HIL_TEST_NEO4J. Without that, it measures SQLite alone.
"""

import gc
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from generators.derive.outlines import derive_outlines
from generators.derive.suite import by_recipes
from generators.graph.device_graph import graph_for
from generators.graph.schema import GraphNode, edges
from generators.graph.stores import Store, open_store

SIZES = 5_000, 50_000
ROUNDS = 3


def facts(count: int) -> list[GraphNode]:
    """Groups of 25 nodes and 50 edges. Each gives cases from its rule, and paths of its machine."""
    return [
        GraphNode(id="vlan", kind="feature", fact={}),
        GraphNode(id="stp", kind="feature", fact={}),
        GraphNode(id="vlan.size", kind="parameter", fact={}),
        *(node for number in range(count // 25) for node in _group(number)),
    ]


def _group(n: int) -> Iterator[GraphNode]:
    sizes = [f"s{n}_{index}" for index in range(14)]
    for index, size in enumerate(sizes):
        fact = {"says": f"{50 + index} bytes", "means": 50 + index}
        yield GraphNode(id=f"vlan.size.{size}", kind="value", fact=fact)
    rule = {"claim": "{size} arrive.", "recipe": "ingress", "then": "red"}
    yield GraphNode(id=f"vlan.r{n}", kind="rule", fact=rule | {"applies_to": {"size": sizes}})
    given = {"mode": "stp", "watch": "role", "ports": {"a": {}}}
    machine = {"start": "designated", "recipe": "walk", "given": given}
    yield GraphNode(id=f"stp.m{n}", kind="machine", fact=machine)
    for state in "designated", "root", "disabled":
        yield GraphNode(id=f"stp.m{n}.{state}", kind="state", fact={})
    for step, event in {
        "designated.root": {"hear": {"a": {}}},
        "root.designated": {"hear": {"a": None}},
        "root.disabled": {"link": False, "hear": {"a": None}},
        "designated.disabled": {"link": False},
        "disabled.designated": {"link": True},
    }.items():
        yield GraphNode(
            id=f"stp.m{n}.{step}", kind="transition", fact={"trigger": "t", "play": [event]}
        )
    yield GraphNode(id=f"vlan.c{n}", kind="command", fact={"text": "c", "sets": ["size"]})


def timed(action: Callable[[], object]) -> tuple[float, float]:
    gc.collect()
    wall, cpu = time.monotonic(), time.process_time()
    action()
    return time.monotonic() - wall, time.process_time() - cpu


def measure(store: Store, nodes: list[GraphNode]) -> tuple[float, ...]:
    def generate() -> None:
        scenarios, unwritten = by_recipes(derive_outlines(graph_for(store.read())))
        assert scenarios
        assert not unwritten

    store.update(lambda _: [])
    return *timed(lambda: store.update(lambda _: nodes)), *timed(generate)


def main() -> None:
    with TemporaryDirectory() as folder:
        places = {"SQLite": str(Path(folder) / "graph.db"), "Neo4j": os.getenv("HIL_TEST_NEO4J")}
        print(f"least of {ROUNDS} rounds; CPU time is this process's, without the server's")
        for name, store in {name: open_store(at) for name, at in places.items() if at}.items():
            totals = []
            for nodes in map(facts, SIZES):
                rounds = [measure(store, nodes) for _ in range(ROUNDS)]
                load, load_cpu, make, make_cpu = map(min, zip(*rounds, strict=True))
                totals.append((load + make, load_cpu + make_cpu))
                cases = len(derive_outlines(graph_for(nodes)))
                print(
                    f"{name}: {len(nodes)} nodes, {len(list(edges(nodes)))} edges, {cases} cases: "
                    f"load {load:.2f} s (CPU {load_cpu:.2f}), "
                    f"generate {make:.2f} s (CPU {make_cpu:.2f})",
                    flush=True,
                )
            wall, cpu = (large / small for small, large in zip(*totals, strict=True))
            print(f"{name}: ten times the size takes {wall:.1f} times as long (CPU {cpu:.1f})")


if __name__ == "__main__":
    main()
