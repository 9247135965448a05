"""A run's red cases as a few problems, each with a sentence and its simplest case."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

from hil.events import Status
from hil.reports.grouping import Cluster, FailedCase, cluster
from hil.results import CaseResult, plural
from testbed.stp import Role, State

LONGEST_SYMPTOM = 160
FILTERS = "ACL", "VLAN"
"""To let in too much and to let in too little are one symptom of such a filter."""
PORT_STATES = {*get_args(Role), *get_args(State)}
FIELD = re.compile(r"\b(\w+)=([^\s,;]+?)(?:\.0)?(?:, |$)")
FAULTS = {
    "leak": "frames leave ports that they must not",
    "missing": "frames do not arrive",
    "duplicate": "frames arrive more than once",
    "wrong tag": "frames leave with the wrong tag",
    "damaged": "frames arrive damaged",
    "wrong role": "ports take the wrong role or state in spanning tree",
    "wrong state": "ports take the wrong role or state in spanning tree",
}
"""Words for the faults in a table of ports. Any other is shown as it is."""


@dataclass(frozen=True)
class FailureGroup:
    """One problem: red cases that seem to have one cause."""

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
    def size(self) -> str:
        return "the run" if self.simplest.is_of_the_run else plural(len(self.cases), "case")


def find_problems(cases: Sequence[CaseResult]) -> list[FailureGroup]:
    """Return trouble with the run itself, then the switch's problems, then the bench's."""
    failed = [case for case in cases if case.status == "failed"]
    clusters = cluster(
        [FailedCase(_symptom(case), _conditions(case), _family(case)) for case in failed],
        [_conditions(case) for case in cases if case.status == "passed"],
    )
    errors = defaultdict(list)
    for case in cases:
        if case.status == "error" and not case.is_of_the_run:
            errors[_pattern(case.headline)].append(case)
    return [
        *(FailureGroup(case.headline, [case]) for case in cases if case.is_of_the_run),
        *_largest_first([_of_failures(one, failed) for one in clusters]),
        *_largest_first([FailureGroup(same[0].headline, same) for same in errors.values()]),
    ]


def _largest_first(problems: Sequence[FailureGroup]) -> list[FailureGroup]:
    return sorted(problems, key=lambda problem: (-len(problem.cases), problem.simplest.id))


def _of_failures(found: Cluster, failed: Sequence[CaseResult]) -> FailureGroup:
    """The simplest case has the commonest symptom, and the least to read before it fails."""
    cases = [failed[index] for index in sorted(found.members)]
    symptoms = Counter(map(_symptom, cases))
    cases.sort(key=lambda case: (-symptoms[_symptom(case)], sum(map(len, case.steps))))
    return FailureGroup(_sentence(cases, found), cases, found.telling, found.passed)


def _faults(case: CaseResult) -> list[str]:
    return sorted({FAULTS.get(row.fault, row.fault) for row in case.rows if row.fault})


def _symptom(case: CaseResult) -> str:
    """Return the kind of failure, without the details that one fault changes from case to case."""
    if filters := [name for name in FILTERS if name in (case.entry_fault or "")]:
        return filters[0]
    if faults := _faults(case):
        return ", ".join(faults)
    if _gist(case.headline) != case.headline:
        return "wrong fields"
    words = re.findall(r"[^\W\d]+", _pattern(case.observed or case.headline))
    return " ".join(dict.fromkeys(word for word in words if word not in PORT_STATES))


def _gist(headline: str) -> str:
    """Of the `name=value` fields that were seen and expected, keep only those that differ."""
    seen, between, expected = headline.partition("; expected ")
    found, wanted = (dict(FIELD.findall(text)) for text in (seen, expected))
    if not wanted:
        return headline
    wrong = {name for name in wanted if found and found.get(name) != wanted[name]}
    texts = (FIELD.sub(lambda f: f[0] if f[1] in wrong else "", text) for text in (seen, expected))
    return between.join(text.rstrip(", ").removesuffix(" with") for text in texts)


def _pattern(text: str) -> str:
    """Return the text without the numbers, ports and addresses that differ from case to case."""
    return re.sub(r"[^\s,;=]*\d[^\s,;]*", "#", text)[:LONGEST_SYMPTOM]


def _family(case: CaseResult) -> str:
    """Return the rule that the case was derived from, or else its test function."""
    return case.covers[0] if case.covers else case.id.partition("[")[0]


def _conditions(case: CaseResult) -> frozenset[str]:
    return frozenset(
        [
            *case.conditions,
            *(f"the fact {fact}" for fact in case.covers),
            *(f"the feature {feature}" for feature in case.features),
            *(f"the requirement {one.id}" for one in case.requirements),
            *([f"the bench {case.bench}"] if case.bench else []),
        ]
    )


def _sentence(cases: Sequence[CaseResult], found: Cluster) -> str:
    simplest = cases[0]
    if all(case.entry_fault for case in cases):
        symptom = f"A port {_commonest(case.entry_fault or '' for case in cases)}"
    elif _faults(simplest):
        symptom = _commonest(fault for case in cases for fault in _faults(case))
        symptom = symptom[0].upper() + symptom[1:]
    else:
        symptom = _gist(simplest.headline).rstrip(".")
    if len(cases) == 1 or not found.telling:
        return f"{symptom}."
    others = plural(found.passed, "such case") if found.passed else "no such case"
    return f"{symptom}, in cases with {' and '.join(found.telling)}; {others} passed."


def _commonest(phrases: Iterable[str]) -> str:
    """Return the commonest phrase, with the next if that is not rare beside it."""
    counts = Counter(phrases).most_common(2)
    return ", or ".join(phrase for phrase, count in counts if count * 4 >= counts[0][1])
