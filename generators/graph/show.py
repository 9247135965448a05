"""Everyday questions: what is in the graph, and what is known of one thing."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from generators.derive.outlines import derive_outlines
from generators.derive.suite import gaps
from generators.graph.device_graph import Graph
from generators.graph.schema import BUILT_IN, GraphNode, links
from testbed.errors import InputError, near_match


def overview(nodes: Sequence[GraphNode], graph: Graph) -> Iterator[str]:
    cases = Counter(outline.feature for outline in derive_outlines(graph))
    counts = Counter((node.feature, node.kind) for node in graph.nodes.values())
    kinds = "parameter", "value", "rule", "transition"
    yield f"{'':<16}" + "".join(f"{kind + 's':>13}" for kind in [*kinds, "outline"])
    for feature in graph.of_kind("feature"):
        row = [*(counts[feature.id, kind] for kind in kinds), cases[feature.id]]
        yield f"{feature.id:<16}" + "".join(f"{count:>13}" for count in row)
    yield from (node.id for node in graph.of_kind("device"))
    origins = Counter(node.origin for node in nodes if node.origin != BUILT_IN)
    yield from (f"{count} fact(s) from {origin}" for origin, count in origins.items())
    yield from (f"pending: {title(node)}" for node in nodes if node.fact.status == "pending")
    yield from (f"note: {gap}" for gap in gaps(graph))


def details(nodes: Sequence[GraphNode], graph: Graph, id: str) -> Iterator[str]:
    """Describe every fact with this id, in force or not, with its neighbours and its cases."""
    in_force = graph.nodes.get(id)
    facts = [node for node in nodes if node.id == id]
    if in_force and in_force not in facts:  # A boundary, or what a manual has amended.
        facts.append(in_force)
    if not facts:
        raise InputError(f"the graph has no {id!r}{near_match(id, (node.id for node in nodes))}")
    for node in facts:
        force = "in force" if node is in_force else "not in force"
        yield f"{node.kind} {title(node)}: {node.fact.status}, {force}, from {node.origin}"
        fields = node.fact.model_dump(exclude_defaults=True, exclude={"status"})
        for name, value in fields.items():
            yield f"  {name}: {value if isinstance(value, str) else json.dumps(value)}"
    yield from (f"rests on {one.says}, by {one.citation}" for one in graph.grounds.get(id, ()))
    lines = []
    for node in [*nodes, *graph.below(id)]:
        for link in links(node):
            start, end = (link.id, node.id) if link.inward else (node.id, link.id)
            if id in (start, end):
                lines.append(f"{start} {link.relation.lower().replace('_', ' ')} {end}")
    yield from dict.fromkeys(lines)
    for outline in derive_outlines(graph):
        if any(f"{covered}.".startswith(f"{id}.") for covered in outline.covers):
            yield f"outline {outline.id}"


def title(node: GraphNode) -> str:
    name = f"{node.id}: {node.fact.says}" if node.kind == "statement" else node.id
    return f"{name} ({', '.join(node.fact.scope)})" if node.fact.scope else name
