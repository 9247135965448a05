"""Outlines: what to show. They come from rules, from state machines, and from boundaries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, pairwise, product
from math import prod
from typing import Any, get_args

from generators.derive.boundaries import is_boundary, is_inside
from generators.derive.combinations import covering_rows
from generators.derive.paths import covering_paths, reachable
from generators.graph.device_graph import Graph
from generators.graph.schema import PLACEHOLDER, GraphNode, RuleFact
from hil.options import Depth
from testbed.errors import InputError
from testbed.profile import TRAITS

LONGEST_ID = 120
MOST_ROWS = 100_000
Choices = Mapping[str, Mapping[str, GraphNode]]
"""By parameter and name, the values that a rule applies to."""


@dataclass(frozen=True)
class Outline:
    id: str
    feature: str
    claim: str
    facts: tuple[GraphNode, ...]
    """The rule and each of its values, or the machine and each transition."""
    rule: RuleFact
    values: Mapping[str, Any]
    """What the chosen value of each parameter means."""

    @property
    def covers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.id for node in self.facts))


def derive_outlines(graph: Graph, depth: Depth = "standard") -> list[Outline]:
    """Return a graph's outlines. Each depth has all those of the one before it."""
    level = get_args(Depth).index(depth)
    outlines: dict[str, Outline] = {}
    for outline in chain(
        *(_of_rule(graph, rule, level) for rule in graph.of_kind("rule")),
        *(_of_machine(graph, machine, level) for machine in graph.of_kind("machine")),
        _of_unruled_boundaries(graph),
        _of_stated_defaults(graph),
    ):
        if (other := outlines.setdefault(outline.id, outline)) is not outline:
            one, two = other.facts[0], outline.facts[0]
            raise InputError(
                f"{one.id} ({one.origin}) and {two.id} ({two.origin}) "
                f"both give a case the id {outline.id}; rename one"
            )
    return list(outlines.values())


def unreachable_states(graph: Graph) -> Iterator[str]:
    for machine in graph.of_kind("machine"):
        if start := machine.fact.start:
            steps = graph.transitions(machine)
            states = {state for step in steps for state in step} - reachable(steps, start)
            yield from (f"{machine.id}.{state}" for state in sorted(states))


def _of_rule(graph: Graph, node: GraphNode, level: int) -> Iterator[Outline]:
    rule: RuleFact = node.fact
    choices = _choices(graph, node)
    if rule.combine == "all" and (count := prod(map(len, choices.values()))) > MOST_ROWS:
        raise InputError(f"{node.origin}: {node.id}: {count:,} cases; say `combine: pairs`")
    rows = _rows(rule, choices, _forbidden(graph, rule, choices), level)
    if level == 0:
        at_capacity = any("at_limit" in values for values in choices.values())
        rows = [] if at_capacity else rows[:1]  # Filling a table is slow.
    for row in rows:
        chosen = {parameter: choices[parameter][row[parameter]] for parameter in choices}
        words = PLACEHOLDER.split(rule.claim)
        words[1::2] = [chosen[parameter].fact.says for parameter in words[1::2]]
        means = {parameter: value.fact.means for parameter, value in chosen.items()}
        names = [value.name for value in chosen.values()]
        yield _outline(node, names, "".join(words), list(chosen.values()), means, rule)


def _choices(graph: Graph, rule: GraphNode) -> Choices:
    choices = {}
    for name, chosen in rule.fact.applies_to.items():
        if (parameter := graph.nodes.get(id := rule.resolve(name))) is None:
            values = []
        elif isinstance(chosen, list):
            values = [graph.nodes[f"{id}.{one}"] for one in chosen if f"{id}.{one}" in graph.nodes]
        else:
            sides = {"all": (True, False), "inside": (True,), "outside": (False,)}[chosen]
            values = [value for value in graph.below(id) if is_inside(parameter, value) in sides]
        choices[name] = {value.name: value for value in values}
    return choices


def _forbidden(graph: Graph, rule: RuleFact, choices: Choices) -> list[dict[str, str]]:
    """Return the combinations that the rule excludes, or that their features rule out."""
    values = [
        (parameter, value) for parameter, named in choices.items() for value in named.values()
    ]
    bans = [ban for ban in rule.excludes if all(v in choices[p] for p, v in ban.items())]
    for parameter, value in values:
        feature = graph.nodes[value.feature].fact
        if not value.fact.idle and (feature.depends_on or feature.incompatible_with):
            bans += [
                {parameter: value.name, other: its.name}
                for other, its in values
                if other != parameter
                if its.feature
                in (feature.depends_on if its.fact.idle else feature.incompatible_with)
            ]
    return bans


def _rows(
    rule: RuleFact, choices: Choices, forbidden: Sequence[Mapping[str, str]], level: int
) -> list[dict[str, str]]:
    names = {parameter: list(values) for parameter, values in choices.items()}
    if rule.combine == "all" or len(names) < 3 or not all(names.values()):
        rows = (dict(zip(names, row, strict=True)) for row in product(*names.values()))
        return [row for row in rows if not any(ban.items() <= row.items() for ban in forbidden)]
    try:
        pairs = covering_rows(names, 2, forbidden)
    except ValueError:  # Every row is ruled out, and `coverage` lists the rule as untested.
        return []
    triples = covering_rows(names, 3, forbidden) if level == 2 else []
    return pairs + [row for row in triples if row not in pairs]


def _of_machine(graph: Graph, machine: GraphNode, level: int) -> Iterator[Outline]:
    """Yield paths through a machine, and an outline with no recipe for each transition left."""
    fact, steps = machine.fact, graph.transitions(machine)
    playable = [step for step, node in steps.items() if node.fact.play]
    can_walk = fact.start and fact.recipe
    subject = machine.name.replace("_", " ")
    for path in covering_paths(playable, fact.start, level) if can_walk else ():
        taken = [steps[step] for step in pairwise(path)]
        claim = f"The {subject} goes from {' to '.join(path)}."
        values = {"given": fact.given, "path": path, "plays": [node.fact.play for node in taken]}
        rule = RuleFact(claim=claim, source=fact.source, recipe=fact.recipe)
        yield _outline(machine, path, claim, taken, values, rule)
    reached = reachable(playable, fact.start) if can_walk else set()
    for (old, new), node in steps.items():
        if not node.fact.play or old not in reached:
            claim = f"The {subject} goes from {old} to {new} when {node.fact.trigger}."
            yield _outline(machine, [old, "to", new], claim, [node], {})


def _of_unruled_boundaries(graph: Graph) -> Iterator[Outline]:
    ruled = {
        value.id
        for rule in graph.of_kind("rule")
        for values in _choices(graph, rule).values()
        for value in values.values()
    }
    for value in graph.of_kind("value"):
        if value.id not in ruled and is_boundary(parameter := graph.nodes[value.owner], value):
            inside = is_inside(parameter, value) and value.name != "one_above"
            claim = f"{parameter.name}: {value.fact.says} {'works' if inside else 'does no harm'}."
            yield _outline(parameter, [value.name], claim, [value], {})


def _of_stated_defaults(graph: Graph) -> Iterator[Outline]:
    """Yield an outline for each default that a manual states. A trait's only selects cases."""
    for id, statements in graph.grounds.items():
        parameter = graph.nodes[id]
        if parameter.name not in TRAITS and any(one.relation == "default" for one in statements):
            claim = f"{parameter.name} is {parameter.fact.default} until it is set."
            yield _outline(parameter, ["default"], claim, [parameter], {})


def _outline(
    subject: GraphNode,
    names: Sequence[str],
    claim: str,
    facts: Sequence[GraphNode],
    values: Mapping[str, Any],
    rule: RuleFact | None = None,
) -> Outline:
    """Return an outline whose id spells its values, so that no other fact can change it."""
    id = "_".join([subject.name, *names])
    if len(id) > LONGEST_ID:
        id = f"{id[: LONGEST_ID - 9]}_{sha256(id.encode()).hexdigest()[:8]}"
    rule = rule or RuleFact.model_construct(claim=claim, source=facts[0].fact.source)
    claim = claim[0].upper() + claim[1:]
    return Outline(id, subject.feature, claim, (subject, *facts), rule, values)
