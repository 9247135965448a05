"""Links an imported test to the features and facts that its words name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from generators.derive.boundaries import is_boundary
from generators.derive.suite import note
from generators.features import declared
from generators.graph.device_graph import Graph, graph_for
from generators.graph.schema import GraphNode
from generators.imported_tests.sheets import ImportedTest, read_cases

_AROUND_CAPACITY = {
    "one_below": r"(below|under|fewer than|less than) (\w+ ){0,3}(limit|capacity|maximum|max)",
    "one_above": r"(above|over|beyond|more than|exceed\w*) (\w+ ){0,3}(limit|capacity|maximum|max)"
    r"|overflow|超过",
    "at_limit": r"(at|up to) (\w+ ){0,3}(limit|capacity|maximum|max)|maximum number|最大",
}
_LITTLE_WORDS = {"a", "after", "and", "from", "has", "in", "is", "its", "on", "per", "to"}


def with_cases(nodes: Sequence[GraphNode], path: Path) -> list[GraphNode]:
    """Return the nodes with a file's tests, in place of those from an earlier file of its name."""
    graph = graph_for(nodes)
    linked = [(case, list(_nodes(graph, case, path))) for case in read_cases(path)]
    unlinked = [case.key for case, some in linked if not some]
    said = (
        f"{path.name}: {len(linked) - len(unlinked)} of {len(linked)} cases are linked to features"
    )
    shown = ", ".join(unlinked if len(unlinked) <= 10 else [*unlinked[:10], "..."])
    note([f"{said}; left out, as they name none: {shown}" if unlinked else said])
    kept = [node for node in nodes if (node.kind, node.origin) != ("scenario", path.name)]
    return list({node.key: node for node in kept + [n for _, ns in linked for n in ns]}.values())


def checklist(graph: Graph, feature: str) -> list[GraphNode]:
    """Return what a suite should have a case for: rules, boundaries and transitions."""
    return [
        node
        for node in graph.nodes.values()
        if node.feature == feature
        if node.kind in ("rule", "transition")
        or (node.kind == "value" and is_boundary(graph.nodes[node.owner], node))
    ]


def _nodes(graph: Graph, case: ImportedTest, path: Path) -> Iterator[GraphNode]:
    """Yield a node for each feature that a test names.

    Nearly every test sets up a VLAN, so its steps count only if nothing else names a feature.
    """
    features = [feature.id for feature in graph.of_kind("feature")]
    written = f"{case.title} {case.groups} {case.details}"
    ids = set(re.findall(r"[a-z]\w*(?:\.\w+)+", written)) & graph.nodes.keys()
    text = _plain(written)
    named = [f for f in features if _is_about(f, _plain(f"{case.title} {case.groups}"))]
    named = named or [feature for feature in features if _is_about(feature, text)]
    for feature in dict.fromkeys([*named, *sorted(graph.nodes[id].feature for id in ids)]):
        facts = [n for n in checklist(graph, feature) if n.id in ids or _names(n, case, text)]
        steps = [node for node in facts if node.kind == "transition"]
        fact = {
            "claim": case.title,
            "source": f"{path.name}, {case.key}",
            "covers": [node.id for node in facts],
            "involves": sorted({state for step in steps for state in _states(step)}),
        }
        id = f"{feature}.{_name(case, path)}"
        yield GraphNode(id=id, kind="scenario", origin=path.name, fact=fact)


def _name(case: ImportedTest, path: Path) -> str:
    readable = "_".join(re.findall("[a-z0-9]+", case.key.lower()))[:40]
    return f"old_{readable}_{sha256(f'{path.name} {case.key}'.encode()).hexdigest()[:6]}"


def _states(transition: GraphNode) -> Iterable[str]:
    return transition.owner, f"{transition.owner.rpartition('.')[0]}.{transition.name}"


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]+", " ", re.sub("[-=]+>|→", " to ", text.lower()))


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(f"(?<![a-z])(?:{pattern})s?(?![a-z])", text))


def _is_about(feature: str, text: str) -> bool:
    """Return whether a text has one of a feature's keywords or, if it has none, its name."""
    return _has(declared("keywords", "KEYWORDS").get(feature, _plain(feature)), text)


def _names(fact: GraphNode, case: ImportedTest, text: str) -> bool:
    if fact.kind == "transition":
        _, machine, old, new = map(_plain, fact.id.split("."))
        variants = declared("keywords", "VARIANT_KEYWORDS").get(fact.feature, {}).items()
        is_its_variant = all(
            machine.startswith(one) == _has(words, text) for one, words in variants
        )
        return is_its_variant and _has(f"{old} (state |port )?(to|then) {new}", text)
    if fact.kind == "rule":
        words = set(fact.name.split("_")) - _LITTLE_WORDS
        stems = (re.sub("(?<=...)(ing|ed|es|e|s)$", "", word) for word in words)
        return all(_has(f"{stem}(e|ed|ing)?", _plain(case.title)) for stem in stems)
    if fact.fact.number is None:
        return _has(_AROUND_CAPACITY[fact.name], text)
    # A bare 0 or 1 is more often a step or a port.
    before = r"(?<![a-z0-9./])" if fact.fact.number > 99 else f"(?:{fact.feature}|id) ?"
    return bool(re.search(rf"{before}{fact.fact.number}(?!\d|\.\d)", text))
