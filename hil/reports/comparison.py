"""What changed from one run to another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hil.events import Measure
from hil.reports.problems import FailureGroup, find_problems
from hil.results import NOT_RUN, CaseResult, Exit, Results, plural

# A timing has changed if it moved by more than both. Less is the noise of polling.
LEAST_SECONDS, LEAST_SHARE = 0.5, 0.2

NEWLY_FAILING, SMALLER = "Newly failing", "Smaller capacities"
REGRESSIONS = NEWLY_FAILING, SMALLER
KINDS = (
    *REGRESSIONS,
    NEW_ERRORS := "New errors",
    DIFFERENT := "Failing differently",
    NEWLY_PASSING := "Newly passing",
    LARGER := "Larger capacities",
    TIMINGS := "Changed timings",
    OTHER := "Other verdicts",
    ADDED := "Added",
    GONE := "Gone",
)


class Difference(NamedTuple):
    kind: str
    case: str
    before: str
    after: str
    detail: str = ""


@dataclass(frozen=True)
class RunComparison:
    before: Results
    after: Results
    needs_every_case: bool = False
    """Whether it is an error that a case is gone."""

    @cached_property
    def problems(self) -> list[FailureGroup]:
        """Those of the second run, as its own reports show them."""
        return find_problems(self.after.cases)

    def new_cases(self, problem: FailureGroup) -> int:
        """Count the cases of a problem that had another verdict in the first run, or none."""
        earlier = {(case.id, case.status) for case in self.before.cases}
        return sum((case.id, case.status) not in earlier for case in problem.cases)

    @property
    def gone(self) -> int:
        """How many cases were judged in the first run, and are absent or skipped in the second."""
        return sum(
            _is_judged(old) and (new is None or new.status == "skipped") for old, new in self._pairs
        )

    @property
    def judged_before(self) -> int:
        return sum(map(_is_judged, self.before.cases))

    @cached_property
    def changes(self) -> dict[str, list[Difference]]:
        """By kind, the gravest first."""
        found = [change for old, new in self._pairs for change in self._changes(old, new)]
        groups = {kind: [one for one in found if one.kind == kind] for kind in KINDS}
        return {kind: group for kind, group in groups.items() if group}

    @property
    def regressions(self) -> int:
        return len({one.case for kind in REGRESSIONS for one in self.changes.get(kind, [])})

    @property
    def doubt(self) -> str | None:
        """Why a regression could have gone unseen."""
        if any(case.status == "error" or case.message == NOT_RUN for case in self.after.cases):
            return "the second run has errors, or stopped early"
        if self.needs_every_case and self.gone:
            return f"the second run lacks {plural(self.gone, 'case')} of the first"
        return None if self.judged_in_both else "no case was judged in both runs"

    @property
    def judged_in_both(self) -> int:
        return sum(_is_judged(old) and _is_judged(new) for old, new in self._pairs)

    @property
    def exit_status(self) -> Exit:
        if self.regressions:
            return Exit.FAILED
        return Exit.BENCH_ERROR if self.doubt else Exit.PASSED

    @cached_property
    def _pairs(self) -> list[tuple[CaseResult | None, CaseResult | None]]:
        old, new = ({case.id: case for case in run.cases} for run in (self.before, self.after))
        return [(old.get(id), new.get(id)) for id in new | old]

    @cached_property
    def _labels(self) -> dict[str, str]:
        """A case's file goes without saying, unless two have the same name."""
        names = {case.id: case.name for case in [*self.before.cases, *self.after.cases]}
        uses = Counter(names.values())
        return {id: name if uses[name] == 1 else id for id, name in names.items()}

    def _changes(self, old: CaseResult | None, new: CaseResult | None) -> Iterator[Difference]:
        if old and new:
            name = self._labels[new.id]
            if kind := _verdict_change(old, new):
                yield Difference(kind, name, old.status, new.status, new.headline)
            for what, now in new.measures.items():
                if (then := old.measures.get(what)) and (kind := _measure_change(then, now)):
                    yield Difference(kind, name, str(then), str(now), what)
        elif new:
            kind = NEW_ERRORS if new.is_of_the_run else ADDED
            yield Difference(kind, self._labels[new.id], "absent", new.status, new.headline)
        elif old and not old.is_of_the_run:
            yield Difference(GONE, self._labels[old.id], old.status, "absent")


def _is_judged(case: CaseResult | None) -> bool:
    return case is not None and case.status not in ("skipped", "error")


def _verdict_change(old: CaseResult, new: CaseResult) -> str | None:
    if old.status == new.status:
        return DIFFERENT if new.status == "failed" and old.observed != new.observed else None
    if new.status == "failed" or (old.status, new.status) == ("passed", "deviation"):
        return NEWLY_FAILING
    return {"error": NEW_ERRORS, "passed": NEWLY_PASSING}.get(new.status, OTHER)


def _measure_change(old: Measure, new: Measure) -> str | None:
    difference = new.value - old.value
    if new.unit == "s":
        return TIMINGS if abs(difference) > max(LEAST_SECONDS, LEAST_SHARE * old.value) else None
    return None if not difference else LARGER if difference > 0 else SMALLER
