"""The values at the edges of a parameter's range or capacity."""

from collections.abc import Sequence

from generators.graph.schema import GraphNode, ParameterFact
from testbed.profile import LIMITS

# A case names its distance from the capacity, so the same script suits any switch.
AROUND_CAPACITY = {
    "one_below": (-1, "one fewer than the capacity"),
    "at_limit": (0, "as many as the capacity"),
    "one_above": (1, "one more than the capacity"),
}


def with_boundaries(parameter: GraphNode, values: Sequence[GraphNode]) -> list[GraphNode]:
    """Return the stated values, and one for each boundary that none of them is at."""
    fact: ParameterFact = parameter.fact
    missing: dict[str, dict[str, object]] = {}
    for number in _edge_numbers(fact) - {value.fact.number for value in values}:
        says = (fact.says or parameter.name + " {}").replace("{}", str(number))
        name = f"{parameter.name}_{number}".replace("-", "minus_")
        missing[name] = {"says": says, "means": number, "number": number}
    if _has_capacity(parameter):
        missing |= {name: {"says": says, "means": n} for name, (n, says) in AROUND_CAPACITY.items()}
    named = {value.name for value in values}
    derived = [
        GraphNode(
            id=f"{parameter.id}.{name}",
            kind="value",
            origin=parameter.origin,
            fact=stated | {"source": fact.source},
        )
        for name, stated in missing.items()
        if name not in named
    ]
    return sorted([*values, *derived], key=lambda value: value.fact.number or 0)


def is_boundary(parameter: GraphNode, value: GraphNode) -> bool:
    at_capacity = _has_capacity(parameter) and value.name in AROUND_CAPACITY
    return at_capacity or value.fact.number in _edge_numbers(parameter.fact)


def is_inside(parameter: GraphNode, value: GraphNode) -> bool:
    fact, number = parameter.fact, value.fact.number
    if number is None:
        return True
    return number not in fact.reserved and (
        not fact.range or fact.range[0] <= number <= fact.range[1]
    )


def _edge_numbers(fact: ParameterFact) -> set[int]:
    if not fact.range:
        return set(fact.reserved)
    least, greatest = fact.range
    return {least - 1, least, greatest, greatest + 1, *fact.reserved}


def _has_capacity(parameter: GraphNode) -> bool:
    """Return whether a parameter states a capacity, or is one of a profile's limits."""
    return parameter.fact.capacity is not None or parameter.name in LIMITS
