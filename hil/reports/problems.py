"""A run's red cases as a few problems, each with a sentence and its simplest case."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hil.events import Status
from hil.reports.grouping import Failed, Group, group
from hil.results import CaseResult

LONGEST_SYMPTOM = 160
FAULTS = {
    "leak": "frames leave ports that they must not",
    "missing": "frames do not arrive",
    "duplicate": "frames arrive more than once",
    "wrong tag": "frames leave with the wrong tag",
    "damaged": "frames arrive damaged",
}
"""Words for the faults in a table of ports. Any other is shown as it is."""


@dataclass(frozen=True)
class Problem:
    sentence: str
    cases: Sequence[CaseResult]
    """The simplest first."""
    shared: Sequence[str] = ()
    """The conditions that best tell its cases from the others."""
    passed: int = 0
    """How many cases have those conditions, and passed."""

    @property
    def simplest(self) -> CaseResult:
        return self.cases[0]

    @property
    def status(self) -> Status:
        return self.simplest.status

    @property
    def contrast(self) -> str:
        """What its cases share, and how many passed cases have that too."""
        if not self.shared:
            return ""
        who = "It has" if len(self.cases) == 1 else "All have"
        if not self.passed:
            return f"{who} {_listed(self.shared)}. No case with that passed."
        return f"{who} {_listed(self.shared)}. With that, {self.passed} more passed."


def find_problems(cases: Sequence[CaseResult]) -> list[Problem]:
    """Return trouble with the run itself, then the switch's problems, then the bench's."""
    failed = [case for case in cases if case.status == "failed"]
    groups = group(
        [Failed(_symptom(case), _conditions(case), _family(case)) for case in failed],
        [_conditions(case) for case in cases if case.status == "passed"],
    )
    errors = defaultdict(list)
    for case in cases:
        if case.status == "error" and not case.is_of_the_run:
            errors[_pattern(case.headline)].append(case)
    return [
        *(Problem(case.headline, [case]) for case in cases if case.is_of_the_run and case.is_red),
        *_largest_first([_of_failures(one, failed) for one in groups]),
        *_largest_first([Problem(same[0].headline, same) for same in errors.values()]),
    ]


def _largest_first(problems: Sequence[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: (-len(problem.cases), problem.simplest.id))


def _of_failures(found: Group, failed: Sequence[CaseResult]) -> Problem:
    cases = [failed[index] for index in sorted(found.members)]
    symptoms = Counter(map(_symptom, cases))
    cases.sort(key=lambda c: (-symptoms[_symptom(c)], len(_conditions(c)), len(c.steps)))
    return Problem(_sentence(cases), cases, found.telling, found.passed)


def _faults(case: CaseResult) -> list[str]:
    return sorted({row.fault for row in case.rows if row.fault})


def _symptom(case: CaseResult) -> str:
    return ", ".join(_faults(case)) or _pattern(case.observed or case.headline)


def _pattern(text: str) -> str:
    """Return the text without the numbers, ports and addresses that differ from case to case."""
    return re.sub(r"[^\s,;]*\d[^\s,;]*", "#", text)[:LONGEST_SYMPTOM]


def _family(case: CaseResult) -> str:
    """Cases of one rule, or of one test function."""
    return case.covers[0] if case.covers else case.id.partition("[")[0]


def _conditions(case: CaseResult) -> frozenset[str]:
    return frozenset(
        [
            *case.conditions,
            *(f"the fact `{fact}`" for fact in case.covers),
            *(f"the marker `{marker}`" for marker in case.features),
            *(f"the requirement `{one.id}`" for one in case.requirements),
            *([f"the bench `{case.bench}`"] if case.bench else []),
        ]
    )


def _sentence(cases: Sequence[CaseResult]) -> str:
    return cases[0].headline


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
