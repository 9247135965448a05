"""The graph as YAML or GraphML, and a feature's state machines as a picture."""

import io
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import networkx as nx
import yaml

from generators.graph.device_graph import Graph
from generators.graph.schema import BUILT_IN, FORMAT, GraphNode, edges
from generators.graph.stores import is_yaml
from testbed.errors import InputError, unknown
from testbed.formats.outputs import OutputFolder, starts_like


def as_yaml(nodes: Sequence[GraphNode]) -> str:
    """Return a knowledge file of all facts but the stock cases, which follow from the rest."""
    entries = [
        {"id": n.id, "kind": n.kind, "fact": n.fact.model_dump(mode="json", exclude_defaults=True)}
        for n in nodes
        if (n.kind, n.origin) != ("scenario", BUILT_IN)
    ]
    return yaml.safe_dump(
        {"version": FORMAT, "nodes": entries}, sort_keys=False, allow_unicode=True
    )


def as_graphml(nodes: Sequence[GraphNode]) -> str:
    graph = nx.MultiDiGraph(version=FORMAT)
    for node in nodes:
        shown = {"label": node.id, "kind": node.kind, "origin": node.origin}
        graph.add_node(node.key, **shown, status=node.fact.status, fact=node.stored_fact())
    for number, edge in enumerate(edges(nodes)):
        graph.add_edge(edge.start, edge.end, number, relation=edge.relation, **edge.properties)
    nx.write_graphml_xml(graph, file := io.BytesIO())
    return file.getvalue().decode()


def as_dot(graph: Graph, subject: str | None) -> str:
    """Draw the machines of a feature, or one machine, or all."""
    every = graph.of_kind("machine")
    machines = [machine for machine in every if subject in (None, machine.id, machine.feature)]
    if not machines:
        known = dict.fromkeys(name for one in every for name in (one.feature, one.id))
        raise InputError(unknown("state machine", subject or "", known))
    lines = [line for machine in machines for line in _cluster(graph, machine)]
    return "\n".join(["digraph {", "edge [fontsize=10]", *lines, "}", ""])


def as_svg(dot: str) -> str:
    try:
        done = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, encoding="utf-8")
    except FileNotFoundError:
        raise InputError("SVG needs Graphviz: apt-get install graphviz, or export .dot") from None
    if done.returncode:
        raise InputError(f"Graphviz could not draw it: {done.stderr.strip()}")
    return done.stdout


def save_export(text: str, file: Path) -> None:
    """Replace an earlier export, and refuse to replace one that was edited, or any other file.

    An export that is in no record may have been edited, and is set aside.
    """
    lines = 6 if is_yaml(str(file)) else 2  # Enough to tell it from a file written by hand.
    start = "".join(text.splitlines(keepends=True)[:lines]).encode()
    if OutputFolder(file.parent, starts_like(re.escape(start))).users_files(file.name):
        raise InputError(f"{file} is not as hil wrote it; remove it, or give another name")
    OutputFolder(file.parent).write({file.name: text})


def _cluster(graph: Graph, machine: GraphNode) -> Iterator[str]:
    yield f'subgraph "cluster_{machine.id}" {{ label="{machine.id}"'
    for state in graph.below(machine.id):
        rings = 2 if state.name == machine.fact.start else 1
        yield f'  "{state.id}" [label="{state.name}", peripheries={rings}]'
    for (old, new), node in graph.transitions(machine).items():
        fact = node.fact
        words = [fact.trigger, fact.guard and f"[{fact.guard}]", fact.timer and f"({fact.timer})"]
        label = "\\n".join(_quoted(line) for line in words if line)
        yield f'  "{machine.id}.{old}" -> "{machine.id}.{new}" [label="{label}"]'
    yield "}"


def _quoted(text: str) -> str:
    """Escape a label. Graphviz reads entities and backslashes even between quotes."""
    return text.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
