"""The merger: one name for one thing, and a condition or a release for each side of a conflict."""

from collections.abc import Mapping
from contextlib import suppress

from agents.extraction import wording
from agents.extraction.ontology import ontology, words
from agents.model import Ask, Call, ModelFailure, Reply, one_line
from generators.graph.schema import Statement


class Comparison(Reply):
    same_subject: bool
    first_holds: str
    second_holds: str


def merge(
    new: Mapping[str, Statement], known: Mapping[str, Statement], ask: Ask
) -> dict[str, Statement]:
    """Return the new statements, by id. What cannot be settled is left for a person."""
    merged: dict[str, Statement] = {}
    for id, one in new.items():
        if id in known:
            continue
        with suppress(ModelFailure):
            if one.subject not in ontology().subjects:
                one = _under_known_name(one, [*known.values(), *merged.values()], ask)
            others = {**known, **merged}
            if rival := next((key for key in others if one.contradicts(others[key])), None):
                told = _compare(others[rival], one, ask)
                first = _narrowed(others[rival], told.first_holds)
                second = _narrowed(one, told.second_holds)
                if first.scope != second.scope:
                    one = second
                    merged |= {rival: first} if rival in merged else {}
        merged[id] = one
    return {**new, **merged}


def _under_known_name(one: Statement, others: list[Statement], ask: Ask) -> Statement:
    if any(other.subject == one.subject for other in others):
        return one
    alike = next((other for other in others if _may_be_alias(one, other)), None)
    if alike and _compare(alike, one, ask).same_subject:
        return one.model_copy(update={"subject": alike.subject})
    return one


def _may_be_alias(one: Statement, other: Statement) -> bool:
    """A small model says yes too readily, so it is asked only where the words agree."""
    if one.relation != other.relation or one.relation not in ("range", "default", "capacity"):
        return False
    (feature, *mine), (its_feature, *theirs) = words(one.subject), words(other.subject)
    a, b = ({word[:3] for word in name} for name in (mine, theirs))
    return feature == its_feature and (a <= b or b <= a or bool(a & b and one.value == other.value))


def _compare(first: Statement, second: Statement, ask: Ask) -> Comparison:
    task = {
        side: {"fact": one.says, "heading": one.evidence[0].heading, "quote": one.evidence[0].quote}
        for side, one in {"first": first, "second": second}.items()
    }
    return ask(Call("merger", Comparison, task))


def _narrowed(one: Statement, condition: str) -> Statement:
    """The condition must be in the manual's own words."""
    evidence, condition = one.evidence[0], one_line(condition, 80).lower()
    text = wording.plain(evidence.heading + evidence.quote)
    if not wording.is_condition(condition) or wording.plain(condition) not in text:
        return one
    release, conditions = wording.scope_in(condition)
    if release:
        return one.model_copy(update={"release": release})
    return one.model_copy(update={"conditions": (*one.conditions, *(conditions or [condition]))})
