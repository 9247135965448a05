"""Facts from YAML files, each file laid over what is already known."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import ValidationError

from generators.features import knowledge_files
from generators.graph import schema
from generators.graph.schema import BUILT_IN, DEVICE, KINDS, PROPOSED, Fact, GraphNode, links
from hil.scenario import Identifier
from testbed.documents import FieldError, Version, load
from testbed.errors import unknown
from testbed.formats.yaml_reader import Place
from testbed.platforms.base import Name

PROVENANCE = set(Fact.model_fields)


class ParameterEntry(schema.ParameterFact):
    values: dict[Identifier, schema.ValueFact] = {}


class TransitionEntry(schema.TransitionFact):
    old: Identifier
    new: Identifier


class MachineEntry(schema.MachineFact):
    transitions: tuple[TransitionEntry, ...] = ()


class Knowledge(schema.FeatureFact):
    """A file. Its source, device, conditions, release and status hold for all that is in it."""

    version: Annotated[int, Version(1)]
    devices: dict[Name, schema.DeviceFact] = {}
    feature: Identifier | None = None
    commands: dict[Identifier, schema.CommandFact] = {}
    parameters: dict[Identifier, ParameterEntry] = {}
    machines: dict[Identifier, MachineEntry] = {}
    rules: dict[Identifier, schema.RuleFact] = {}
    scenarios: dict[Identifier, schema.ScenarioFact] = {}
    nodes: tuple[GraphNode, ...] = ()
    """Facts of any feature, as `hil graph export` writes them."""


@cache
def built_in() -> tuple[GraphNode, ...]:
    """Return the facts of every installed feature."""
    return tuple(overlaid([], knowledge_files().values()))


def overlaid(nodes: Iterable[GraphNode], paths: Iterable[Path]) -> list[GraphNode]:
    known = {node.key: node for node in nodes}
    for path in paths:
        origin = BUILT_IN if path in knowledge_files().values() else path.name
        load(Knowledge, path, check=partial(_take, known, origin))
    return list(known.values())


def refreshed(stored: Iterable[GraphNode]) -> list[GraphNode]:
    """Return a store's own facts over the built-in ones of this version of hil."""
    known = {node.key: node for node in built_in()}
    for node in stored:
        if node.origin != BUILT_IN:
            _add(known, node)
    return list(known.values())


def _take(known: dict[str, GraphNode], origin: str, knowledge: Knowledge) -> None:
    stated = list(_nodes(knowledge, origin))
    kinds = {node.id: node.kind for node in known.values()}
    seen = set()
    for node, place in stated:
        if kinds.setdefault(node.id, node.kind) != node.kind:
            raise FieldError(f"a {kinds[node.id]} already has this name", *place)
        if node.key in seen and not _is_mention(node):
            raise FieldError(f"this {node.kind} is given twice", *place)
        if not _is_mention(node):
            seen.add(node.key)
        _add(known, node)
    for node, place in stated:
        for link in links(node):
            if kinds.get(link.id) != link.kind:
                owner, _, name = link.id.rpartition(".")
                siblings = [id.rpartition(".") for id, kind in kinds.items() if kind == link.kind]
                choices = [one for parent, _, one in siblings if parent == owner]
                raise FieldError(unknown(link.kind, name, choices), *place)


def _add(known: dict[str, GraphNode], node: GraphNode) -> None:
    old = known.get(node.key)
    if not (old and (_is_mention(node) or old.fact == node.fact)):
        known[node.key] = node
    if not node.fact.is_proposal and not _is_mention(node):
        known.pop(node.key + PROPOSED, None)  # It has been decided.


def _is_mention(node: GraphNode) -> bool:
    """Return whether a node only names a fact, and so must not replace it."""
    return not node.fact.model_dump(exclude={"source"}, exclude_defaults=True)


def _nodes(knowledge: Knowledge, origin: str) -> Iterator[tuple[GraphNode, Place]]:
    for kind, id, chain, place in _entries(knowledge):
        stated: dict[str, Any] = {"source": origin}
        for outer in chain:
            stated |= outer.model_dump(include=PROVENANCE, exclude_unset=True)
        fields = KINDS[kind][0].model_fields.keys() - PROVENANCE
        own = chain[-1].model_dump(include=fields, exclude_defaults=True)
        if device := stated.get("device"):
            yield GraphNode(id=DEVICE + device, kind="device", origin=origin, fact={}), place
        if not own and (kind in ("feature", "state") or chain[-1].status != "retired"):
            stated = {"source": stated["source"]}
        try:
            yield GraphNode(id=id, kind=kind, origin=origin, fact=stated | own), place
        except ValidationError as error:
            raise FieldError(str(error.errors()[0]["ctx"]["error"]), *place) from None
    for index, node in enumerate(knowledge.nodes):
        yield node.model_copy(update={"origin": origin}), ("nodes", index)


def _entries(file: Knowledge) -> Iterator[tuple[str, str, list[Fact], Place]]:
    """Yield each fact's kind, its id, all that encloses it down to itself, and its place."""
    for name, device in file.devices.items():
        yield "device", DEVICE + name, [file, device], ("devices", name)
    if file.feature:
        yield "feature", file.feature, [file], ("feature",)
    for kind in "command", "parameter", "machine", "rule", "scenario":
        for name, entry in getattr(file, kind + "s").items():
            id, place = f"{file.feature}.{name}", (kind + "s", name)
            if not file.feature:
                raise FieldError("say which `feature` this belongs to", *place)
            yield kind, id, [file, entry], place
            for name, value in entry.values.items() if kind == "parameter" else ():
                yield "value", f"{id}.{name}", [file, entry, value], (*place, "values", name)
            for index, step in enumerate(entry.transitions if kind == "machine" else ()):
                chain, at = [file, entry, step], (*place, "transitions", index)
                yield "state", f"{id}.{step.old}", chain, at
                yield "state", f"{id}.{step.new}", chain, at
                yield "transition", f"{id}.{step.old}.{step.new}", chain, at
