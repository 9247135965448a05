"""Approved scenarios, as evidence of what the standard allows."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from agents.authoring.goals.goal import Goal
from agents.authoring.goals.moments import Moment, moments
from generators.outlines import Outline
from generators.suite import by_recipes, stock_outlines
from hil.scenario import Scenario


class Precedent(NamedTuple):
    scenario: Scenario
    moments: Sequence[Moment]
    source: str
    """Where its claim comes from."""
    brief: tuple[str, ...]
    """The task that it would answer."""


def precedent(scenario: Scenario) -> Precedent:
    return Precedent(scenario, moments(scenario), scenario.id, (scenario.claim,))


def brief_of(outline: Outline) -> tuple[str, ...]:
    """Its claim, and what the graph means by each of its words. The graph keeps numbers as text."""
    spelt = {name: json.dumps(one, separators=(",", ":")) for name, one in outline.values.items()}
    bare = [re.sub(r'"(-?\d+|true|false)"', r"\1", f"{name}: {one}") for name, one in spelt.items()]
    return outline.claim, *bare


@cache
def stock() -> tuple[Precedent, ...]:
    """For every value of every trait, so that whatever some switch may do has a precedent."""
    outlines = {outline.id: outline for outline in stock_outlines(None)}
    return tuple(
        Precedent(one, moments(one), str(outlines[one.id].rule.source), brief_of(outlines[one.id]))
        for one in by_recipes(outlines.values())[0]
    )


def showing(goal: Goal, among: Iterable[Precedent]) -> list[Precedent]:
    """Return those that show a goal, its values aside: the most portable and shortest first."""
    general = goal.without_values()
    found = [one for one in among if general.first_in(one.moments)]
    return sorted(found, key=lambda one: (len(one.scenario.assumes), size(one.scenario)))


def without_dead_ends(goal: Goal) -> Goal:
    """Leave out each choice that no precedent makes, if another has one."""
    general = goal.without_values()
    seen = {t for one in stock() for m in filter(general.is_shown_at, one.moments) for t in m.terms}
    *given, then = [
        tuple(term for term in group if term in seen) or group for group in (*goal.given, goal.then)
    ]
    return goal.but(given=tuple(dict.fromkeys(given)), then=then)


def contradiction(goal: Goal) -> str | None:
    """Say what the oracle makes of a goal's conditions, if that is never the goal's outcome.

    It cites a standard rather than a bug report, where it can.
    """
    if showing(goal, stock()):
        return None
    for outcome in goal.then:
        denial = goal.without_values().but(then=_OPPOSITES.get(outcome, ()))
        for one in sorted(showing(denial, stock()), key=lambda one: "://" in one.source):
            moment = denial.first_in(one.moments)
            assert moment
            return f"{denial.as_at(moment)} See {one.source}."
    return None


def size(scenario: Scenario) -> int:
    return len(scenario.model_dump_json(include={"steps"}, exclude_defaults=True))


_RIVALS = [
    ("arrives", "stopped"),
    ("arrives", "refused"),
    ("flooded", "stopped"),
    ("only_to_host", "flooded"),
    ("arrives_tagged", "arrives_untagged"),
    ("arrives_tagged", "stopped"),
    ("arrives_untagged", "stopped"),
    ("listed", "not_listed"),
    ("root_port", "blocks"),
    ("root_port", "designated_port"),
    ("root_port", "is_shut"),
    ("root_port", "root_bridge"),
    ("designated_port", "blocks"),
    ("designated_port", "is_shut"),
    ("forwards", "blocks"),
    ("forwards", "is_shut"),
    ("forwards", "stopped"),
    ("sends_bpdus", "sends_no_bpdus"),
]
_OPPOSITES = {
    term: tuple(other for pair in _RIVALS if term in pair for other in pair if other != term)
    for pair in _RIVALS
    for term in pair
}
