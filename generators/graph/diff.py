"""How two versions of a graph differ, fact by fact."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from generators.graph.device_graph import read_nodes
from generators.graph.schema import BUILT_IN, PROPOSED, GraphNode
from generators.graph.show import title

_LONGEST_VALUE = 200


def read_version(location: str) -> Sequence[GraphNode]:
    return read_nodes(None if location == BUILT_IN else location)


def diff(old: Sequence[GraphNode], new: Sequence[GraphNode]) -> Iterator[str]:
    before, after = _by_key(old), _by_key(new)
    counts: Counter[str] = Counter()
    for key in sorted(before.keys() | after.keys()):
        if key in before and key in after:
            sign, node = "~", after[key]
            lines = list(changed_fields(_fields(before[key]), _fields(node)))
        else:
            sign, node = ("+", after[key]) if key in after else ("-", before[key])
            stated = node.fact.model_dump(mode="json", exclude_defaults=True, exclude={"evidence"})
            lines = [f"{name}: {_shown(value)}" for name, value in stated.items()]
        if lines or sign != "~":
            counts[sign] += 1
            yield f"{sign} {node.kind} {title(node)}"
            yield from (f"    {line}" for line in lines)
    yield f"{counts['+']} added, {counts['-']} removed, {counts['~']} changed"


def changed_fields(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            yield f"{name}: {_shown(old.get(name))} -> {_shown(new.get(name))}"


def _by_key(nodes: Sequence[GraphNode]) -> dict[str, GraphNode]:
    """Index the stated facts, so that a proposal has the key that it will have once approved."""
    keys = {node.key for node in nodes}
    return {
        node.key if (decided := node.key.removesuffix(PROPOSED)) in keys else decided: node
        for node in nodes
        if node.kind != "manual" and (node.kind, node.origin) != ("scenario", BUILT_IN)
    }


def _fields(node: GraphNode) -> dict[str, Any]:
    return dict(node.fact.model_dump(mode="json"))


def _shown(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = "none" if value is None else text
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
