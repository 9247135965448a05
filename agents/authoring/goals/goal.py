"""A goal: under these conditions, this outcome."""

from collections.abc import Iterable, Sequence

from agents.authoring.goals.moments import Moment
from agents.authoring.goals.terms import ANY_OUTCOME, CAUSES, kind_of, says
from agents.workflow import Record

AnyOf = tuple[str, ...]


class Goal(Record):
    given: tuple[AnyOf, ...]
    then: AnyOf
    allows: AnyOf = ()
    """Further causes that may be at work."""

    @classmethod
    def of(cls, terms: Iterable[str]) -> "Goal":
        """Return the goal that asks for all of these terms, one outcome or more among them."""
        conditions = sorted(set(terms) - ANY_OUTCOME.keys())
        *outcomes, last = sorted(ANY_OUTCOME.keys() & set(terms))
        return cls(given=tuple((term,) for term in conditions + outcomes), then=(last,))

    @property
    def terms(self) -> set[str]:
        return {term for group in self.given for term in group}

    def applies_at(self, moment: Moment) -> bool:
        is_met = all(not moment.terms.isdisjoint(group) for group in self.given)
        return is_met and moment.terms & CAUSES <= {*self.terms, *self.allows}

    def is_shown_at(self, moment: Moment) -> bool:
        return not moment.terms.isdisjoint(self.then) and self.applies_at(moment)

    def first_in(self, moments: Sequence[Moment]) -> Moment | None:
        return next(filter(self.is_shown_at, moments), None)

    def as_at(self, moment: Moment) -> "Goal":
        """Return it with each choice made as at a moment, and with that moment's values."""

        def chosen(group: AnyOf) -> AnyOf:
            alike = (t for t in sorted(moment.terms) if kind_of(t) in map(kind_of, group))
            return (next((term for term in group if term in moment.terms), None) or next(alike),)

        causes = [(cause,) for cause in sorted(moment.terms & CAUSES)]
        given = dict.fromkeys([*map(chosen, self.given), *causes])
        return Goal(given=tuple(given), then=chosen(self.then))

    def without_values(self) -> "Goal":
        return self.but(given=tuple(group for group in self.given if "=" not in "".join(group)))

    def also(self, term: str) -> "Goal":
        return self.but(given=(*(group for group in self.given if term not in group), (term,)))

    def as_text(self) -> dict[str, object]:
        """A bar stands between choices."""
        return {"given": ["|".join(group) for group in self.given], "then": "|".join(self.then)}

    def __str__(self) -> str:
        *others, last = [" or ".join(map(says, group)) for group in self.given] or [""]
        conditions = f"{', '.join(others)} and {last}" if others else last
        outcome = " or ".join(map(says, self.then))
        return f"When {conditions}, {outcome}." if conditions else f"{outcome.capitalize()}."
