"""Built-in recipes, which turn an outline into a scenario without a model.

A recipe yields steps. Those that make a claim (`reaches`, `spares`, `refuse`) are the ones that
show the outline; the rest prepare or control them. Port `a` is the one under test.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from generators.derive.outlines import Outline
from generators.graph.schema import BUILT_IN
from generators.recipes import acl, fdb, networks, stp, together, vlan, walks
from generators.recipes.parts import CROWD, PORTS, VLANS, NeedsModel
from hil.scenario import Author, Scenario
from hil.scenario.prediction import predict
from testbed.errors import InputError, unknown
from testbed.features import features

RECIPES = {
    recipe.__name__: recipe
    for feature in (vlan, fdb, acl, stp, networks, walks, together)
    for recipe in feature.RECIPES
}


def follow_recipe(outline: Outline) -> Scenario:
    """Raise `NeedsModel` if no recipe can write it, and an `InputError` if its facts are wrong."""
    name = outline.rule.recipe
    if name is None:
        raise NeedsModel(f"no recipe shows {outline.covers[-1]}")
    if outline.feature not in features():
        raise NeedsModel(f"no recipe knows the feature {outline.feature}")
    # What the built-in facts give is put to the oracle when its script is written.
    theirs = [node for node in outline.facts if node.origin != BUILT_IN]
    try:
        if name not in RECIPES:
            raise ValueError(unknown("recipe", name, RECIPES))
        scenario = _scenario(outline, name)
        if theirs:
            predict(scenario)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        places = dict.fromkeys(f"{node.origin}: {node.id}" for node in theirs or outline.facts[:1])
        raise InputError(f"{', '.join(places)}: in {outline.id}, {_cause(name, error)}") from None
    return scenario


def _scenario(outline: Outline, recipe: str) -> Scenario:
    steps = list(RECIPES[recipe](outline))
    used = set(_words(steps))
    return Scenario(
        version=1,
        id=outline.id,
        feature=outline.feature,
        claim=outline.claim,
        author=Author(recipe=recipe),
        covers=outline.covers,
        assumes=outline.rule.assumes,
        **outline.values.get("topology", {"ports": [port for port in PORTS if port in used]}),
        vlans=[name for name in (*VLANS, *CROWD) if name in used],
        steps=steps,
    )


def _cause(recipe: str, error: Exception) -> str:
    """A value means whatever its recipe makes of it, so only the recipe can find it wrong."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg'].removeprefix('Value error, ')}"
    if isinstance(error, KeyError):
        return f"the recipe {recipe} misses or does not know {error}"
    if isinstance(error, ValueError):
        return str(error)
    return f"the recipe {recipe} cannot use data of this shape ({error})"


def _words(data: Any) -> Iterator[Any]:
    if isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _words(item)
    else:
        yield data
