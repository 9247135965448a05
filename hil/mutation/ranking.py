"""Which cases to try first against a fault. The order changes the cost, and never the score."""

import re
from collections import Counter
from collections.abc import Mapping
from math import hypot, log

from hil.mutation.suite import Test
from testbed.mock.faults import Fault

WordCounts = Mapping[str, float]
"""A unit vector, in which rare words weigh most."""

STEM = 4
ANY_CASE = 0.02
OTHER_FEATURE = 0.05


class Ranking:
    """A case comes early if its chance is high for its cost."""

    def __init__(
        self, tests: Mapping[str, Test], seconds: Mapping[str, float], faults: Mapping[str, Fault]
    ) -> None:
        self._tests, self._seconds, self._faults = tests, seconds, faults
        self._of_case = _weighed({case: _text(tests[case]) for case in seconds})
        self._of_fault = _weighed({n: f"{n} {f.says} {f.hint}" for n, f in faults.items()})
        self._kills: dict[str, list[str]] = {case: [] for case in seconds}

    def learn(self, fault: str, killer: str) -> None:
        self._kills[killer].append(fault)

    def order(self, fault: str) -> list[str]:
        return sorted(self._seconds, key=lambda c: self._seconds[c] / self._chance(c, fault))

    def _chance(self, case: str, fault: str) -> float:
        words = self._of_fault[fault]
        related = (ANY_CASE + _likeness(words, self._of_fault[one]) for one in self._kills[case])
        evidence = ANY_CASE + _likeness(words, self._of_case[case]) + max(related, default=0)
        is_on_topic = self._faults[fault].feature in self._tests[case].markers
        return evidence**2 * (1 if is_on_topic else OTHER_FEATURE)


def _text(test: Test) -> str:
    return " ".join([test.planned.id.partition("::")[2], test.planned.claim, *test.planned.covers])


def _weighed(texts: Mapping[str, str]) -> dict[str, WordCounts]:
    stems = {
        key: {word[:STEM] for word in re.findall(r"[a-z0-9]+", text.lower())}
        for key, text in texts.items()
    }
    uses = Counter(stem for some in stems.values() for stem in some)
    rarity = {stem: log((1 + len(texts)) / count) for stem, count in uses.items()}
    lengths = {key: hypot(*(rarity[stem] for stem in some)) for key, some in stems.items()}
    return {key: {stem: rarity[stem] / lengths[key] for stem in stems[key]} for key in stems}


def _likeness(one: WordCounts, other: WordCounts) -> float:
    return sum(one[stem] * other[stem] for stem in one.keys() & other.keys())
