"""The graph for one switch: of all that is known, the approved facts that hold for it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from generators.derive.boundaries import with_boundaries
from generators.graph.knowledge_files import built_in, overlaid
from generators.graph.schema import DEVICE, Fact, GraphNode, Statement
from generators.graph.statements import amend
from generators.graph.stores import is_yaml, open_store
from testbed.errors import InputError, unknown
from testbed.lab import Device


@dataclass(frozen=True)
class Graph:
    nodes: Mapping[str, GraphNode]
    """By id."""
    children: Mapping[str, Sequence[GraphNode]]
    notes: Sequence[str]
    """What was left out, so that nobody counts on it."""
    grounds: Mapping[str, Sequence[Statement]]
    """By the id of a fact, the statements of manuals that it rests on."""

    def of_kind(self, kind: str) -> list[GraphNode]:
        return [node for node in self.nodes.values() if node.kind == kind]

    def below(self, id: str) -> Sequence[GraphNode]:
        return self.children.get(id, ())

    def transitions(self, machine: GraphNode) -> dict[tuple[str, str], GraphNode]:
        return {(s.name, t.name): t for s in self.below(machine.id) for t in self.below(s.id)}


def read_nodes(location: str | None) -> Sequence[GraphNode]:
    """Return the built-in facts, those with a YAML file over them, or a store's."""
    if location is None:
        return built_in()
    if is_yaml(location):
        return overlaid(built_in(), [Path(location)])
    return open_store(location).read()


def graph_for(nodes: Sequence[GraphNode], device: Device | None = None) -> Graph:
    devices = dict.fromkeys(n.id.removeprefix(DEVICE) for n in nodes if n.kind == "device")
    if device and device.name not in devices:
        raise InputError(f"in the graph: {unknown('device', device.name, devices)}")
    nodes = [node for node in nodes if node.kind != "manual"]
    chosen: dict[str, GraphNode] = {}
    for node in nodes:
        if not node.fact.is_proposal and _holds(node.fact, device):
            rival = chosen.get(node.id, node)
            if len(node.fact.scope) >= len(rival.fact.scope):  # The narrower, or else the later.
                chosen[node.id] = node
    statements = [chosen.pop(id) for id in list(chosen) if chosen[id].kind == "statement"]
    chosen, grounds = amend(chosen, (one for one in statements if one.fact.status == "approved"))
    own = chosen.get(DEVICE + device.name) if device else None
    supported = own.fact.supports if own else None
    lacking = [
        id
        for id, node in chosen.items()
        if node.kind == "feature" and supported is not None and id not in supported
    ]
    children: dict[str, list[GraphNode]] = defaultdict(list)
    for node in chosen.values():
        if node.fact.status == "approved" and node.id not in lacking:
            children[node.owner].append(node)
    for node in chosen.values():
        if node.kind == "parameter":
            children[node.id] = with_boundaries(node, children[node.id])
    notes = [f"{feature} is not tested: the device does not support it" for feature in lacking]
    in_force = dict(_descend(children, ""))
    grounds = {id: some for id, some in grounds.items() if id in in_force}
    return Graph(in_force, children, [*notes, *_unused(nodes, device)], grounds)


def _descend(
    children: Mapping[str, Sequence[GraphNode]], id: str
) -> Iterator[tuple[str, GraphNode]]:
    for node in children.get(id, ()):
        yield node.id, node
        yield from _descend(children, node.id)


def _holds(fact: Fact, device: Device | None) -> bool:
    if device is None:
        return not fact.scope
    return (
        fact.device in (None, device.name)
        and fact.release in (None, device.release)
        and set(fact.conditions) <= set(device.conditions)
    )


def _unused(nodes: Sequence[GraphNode], device: Device | None) -> Iterator[str]:
    if pending := sum(node.fact.status == "pending" for node in nodes):
        yield f"{pending} fact(s) of the graph wait for review, and are not used"
    scopes = [
        ", ".join(node.fact.scope)
        for node in nodes
        if node.fact.status == "approved" and not _holds(node.fact, device)
        if device is None or node.fact.device in (None, device.name)
    ]
    if scopes:
        listed = "; ".join(dict.fromkeys(scopes))
        yield f"{len(scopes)} fact(s) are not used, as the lab's `device:` does not say: {listed}"
