"""What the writer is asked to show: an outline from the graph, or one from a requirement."""

import re
from typing import Any

from agents import files
from agents.authoring.goals.goal import Goal
from agents.authoring.goals.moments import Moment, moments
from agents.authoring.goals.terms import ANY_OUTCOME
from agents.authoring.precedents import brief_of, showing, stock, without_dead_ends
from agents.authoring.reading.requirement import Reading
from agents.workflow import Record
from generators.outlines import Outline
from hil.prediction import predict
from hil.scenario import Feature, Scenario
from hil.steps import Send

HIGHEST_VLANS = (4093, 4094)


class Assignment(Record):
    id: str
    feature: Feature
    goals: tuple[Goal, ...]
    """The scenario must show all of them."""
    requirement: str
    """The words that it comes from."""
    claim: str = ""
    """Empty unless a program has read all of it. The claim is then made from what is shown."""
    priority: int = 1
    is_further: bool = False
    """Planned beside what the requirement itself demands."""
    brief: tuple[str, ...] = ()
    """What the writer is told in place of the goals, which would be too many."""
    named_ports: tuple[str, ...] = ()
    vlan_ids: tuple[int, ...] = ()
    """The only numbers that it may use. Others would tie a case to some labs."""
    probes: tuple[dict[str, Any], ...] = ()
    """Steps that follow the writer's."""
    given: dict[str, Any] = {}
    """Keys of the scenario that are not the writer's to choose."""


def from_outline(outline: Outline, yardstick: Scenario) -> Assignment:
    """The recipe's scenario gives the goals. The writer never sees its steps."""
    shown = [moment for moment in moments(yardstick) if moment.terms & ANY_OUTCOME.keys()]
    goals = [Goal.of(m.terms) for m in shown if _is_essential(m, yardstick)]
    given = {"covers", "assumes", "switches", "links"}
    return Assignment(
        id=outline.id,
        feature=yardstick.feature,
        goals=tuple(dict.fromkeys(goals or [Goal.of(m.terms) for m in shown])),
        requirement=outline.claim,
        claim=outline.claim,
        brief=brief_of(outline),
        vlan_ids=predict(yardstick).exact_vlans,
        given=yardstick.model_dump(mode="json", include=given, exclude_defaults=True),
    )


def from_reading(text: str, reading: Reading, goals: tuple[Goal, ...]) -> Assignment:
    """Return the case for the requirement itself."""
    assignment = from_goals(name_for(text), text, reading, goals)
    if not reading.probes:
        return assignment
    modes = {
        term.partition("=")[2]: mode.partition("=")[2]
        for goal in reading.goals
        for side in ("into", "at")
        for term in goal.terms
        for mode in goal.terms
        if term.startswith(f"{side}=") and mode.startswith(f"{side}_mode=")
    }
    brief = [f"{port} is {modes[port]}." for port in reading.named_ports if port in modes]
    return assignment.but(claim=text, brief=(text, *brief), probes=reading.probes)


def from_goals(id: str, text: str, reading: Reading, goals: tuple[Goal, ...]) -> Assignment:
    goals = tuple(map(without_dead_ends, goals))
    terms = {term for goal in goals for term in goal.terms}
    numbers = {int(number) for number in re.findall(r"\b\d{1,4}\b", " ".join([text, *terms]))}
    for first, last in re.findall(r"\b(\d{1,4})-(\d{1,4})\b", " ".join(terms)):
        numbers |= set(range(int(first), int(last)))
    # Where switches differ, the case is for those on which the goal holds.
    precedents = [found[0].scenario for goal in goals if (found := showing(goal, stock()))]
    assumes = {trait: value for one in precedents for trait, value in one.assumes.items()}
    return Assignment(
        id=id,
        feature=reading.feature,
        goals=goals,
        requirement=text,
        named_ports=reading.named_ports,
        vlan_ids=sorted(numbers.union(HIGHEST_VLANS if "highest_vlan" in terms else ())),
        given={"assumes": assumes},
    )


def name_for(text: str) -> str:
    """Its first words, and a digest that tells it from a requirement which starts alike."""
    plain = "_".join(re.findall(r"[a-z0-9]+", text.lower())).lstrip("0123456789_")
    return f"{plain[:70].rstrip('_') or 'requirement'}_{files.digest(text)[:6]}"


def _is_essential(moment: Moment, scenario: Scenario) -> bool:
    """What a recipe is there to show: what it claims, and whatever follows a change."""
    step = scenario.steps[moment.step]
    if not isinstance(step, Send):
        return True
    if claimed := step.reaches + step.spares:
        return moment.port in (None, *claimed)
    past = scenario.steps[1 : moment.step]
    is_news = "arrives" in moment.terms or "other_vlan" not in moment.terms
    return is_news and any(not isinstance(one, Send) for one in past)
