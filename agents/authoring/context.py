"""What a role is told beside its task: the nearest facts of the graph, and approved scenarios."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from agents.authoring.assignments import Assignment
from agents.authoring.drafts import as_draft
from agents.authoring.goals.goal import Goal
from agents.authoring.goals.moments import Moment, moments
from agents.authoring.goals.terms import kind_of
from agents.authoring.precedents import Precedent, size
from agents.authoring.reading.values import MAC
from generators.outlines import Outline
from hil.scenario import Scenario

FACTS = 3
EXAMPLES = 2


class Example(NamedTuple):
    task: list[str]
    steps: list[dict[str, Any]]


def facts_near(text: str, feature: str, outlines: Iterable[Outline]) -> list[dict[str, str]]:
    """Return one claim for each of the rules that share most words with a text."""
    near: dict[str, dict[str, str]] = {}
    for one in sorted(outlines, key=lambda one: -likeness(text, one.claim)):
        if one.feature == feature and likeness(text, one.claim):
            near.setdefault(one.covers[0], {"id": one.covers[0], "says": one.claim})
    return list(near.values())[:FACTS]


def likeness(one: str, other: str) -> float:
    ours, theirs = (
        {word[:4] for word in re.findall(r"[a-z]{3,}", t.lower())} for t in (one, other)
    )
    return len(ours & theirs) / (len(ours | theirs) or 1)


def task_of(assignment: Assignment) -> list[str]:
    return list(assignment.brief) or [f"Show: {goal}" for goal in assignment.goals]


def examples_for(assignment: Assignment, approved: Sequence[Precedent]) -> list[Example]:
    """The most similar first. An outline is never given its own recipe's scenario."""
    others = [one for one in approved if one.scenario.id != assignment.id]
    if assignment.probes:
        return []
    if assignment.brief:
        covers = {*assignment.given.get("covers", ())}
        others.sort(key=lambda one: -len(covers & {*one.scenario.covers}))
        return [Example(list(one.brief), as_draft(one.scenario)) for one in others[:EXAMPLES]]
    assignment = assignment.but(goals=tuple(map(_of_either_protocol, assignment.goals)))
    ranked = sorted(others, key=lambda one: _distance(assignment, one))
    return [_cut_down(assignment.goals, one) for one in ranked[:EXAMPLES]]


def _of_either_protocol(goal: Goal) -> Goal:
    either = ("by_tcp", "by_udp")
    return goal.but(given=tuple(either if {*one} <= {*either} else one for one in goal.given))


def _distance(assignment: Assignment, one: Precedent) -> tuple[int, ...]:
    """By the goals that it shows, its kind of list, the terms shared, its author and length."""
    if one.scenario.feature != assignment.feature and assignment.feature != "vlan":
        return (1,)
    shown = sum(bool(goal.without_values().first_in(one.moments)) for goal in assignment.goals)
    shared = sum(max(_shared(goal, m) for m in one.moments) for goal in assignment.goals)
    is_stock = one.scenario.author.recipe is not None
    is_akin = any(_kind_of_list(assignment.goals) in m.terms for m in one.moments)
    is_astray = assignment.feature == "acl" and not is_akin
    return -shown, is_astray, -shared, is_stock, len(one.scenario.assumes), size(one.scenario)


def _kind_of_list(goals: Sequence[Goal]) -> str:
    """The one that the goals name or have an address for, and else IPv4."""
    terms = " ".join(term for goal in goals for term in goal.terms)
    if "mac_acl" in terms or re.search(MAC, terms):
        return "mac_acl"
    return "ipv6_acl" if "ipv6_acl" in terms or ":" in terms else "ipv4_acl"


def _shared(goal: Goal, moment: Moment) -> int:
    """Any scenario can be given a port's name or a VLAN's number, so those do not count."""
    kinds = {kind_of(term) for term in moment.terms} - {"port=", "vlan=", "trunk=", "native="}
    return sum(any(kind_of(t) in kinds for t in group) for group in (*goal.given, goal.then))


def _cut_down(goals: Sequence[Goal], one: Precedent) -> Example:
    """Keep only the steps that show the goals, and state those with the example's own values."""
    analogues = list(_analogues(goals, one.moments))
    if not analogues:
        return Example(list(one.brief), as_draft(one.scenario))
    scenario = one.scenario
    for index in reversed(range(1, len(scenario.steps))):
        steps = scenario.steps[:index] + scenario.steps[index + 1 :]
        if _shows(shorter := scenario.model_copy(update={"steps": steps}), analogues):
            scenario = shorter
    return Example([f"Show: {goal}" for goal in analogues], as_draft(scenario))


def _analogues(goals: Sequence[Goal], shown: Sequence[Moment]) -> Iterator[Goal]:
    for goal in goals:
        if found := list(filter(goal.without_values().is_shown_at, shown)):
            moment = max(found, key=lambda moment: _shared(goal, moment))
            kinds = set(map(kind_of, moment.terms))
            given = tuple(group for group in goal.given if kinds & set(map(kind_of, group)))
            yield goal.but(given=given).as_at(moment)


def _shows(scenario: Scenario, goals: Sequence[Goal]) -> bool:
    with suppress(ValueError):
        shown = moments(scenario)
        return all(goal.first_in(shown) for goal in goals)
    return False
