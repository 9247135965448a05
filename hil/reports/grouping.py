"""Groups failures by symptom, and by the conditions that they share and passed cases lack.

It looks for the shortest description of which cases failed, and how. A group costs the bits that
name its conditions, pick its cases from all that have those conditions, and give each its symptom.
Two groups are joined for as long as that saves bits. Nothing here knows a feature.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

SYMPTOM_BITS = 18.0
"""The price of each symptom that a group has after its first."""
FEW_GROUPS, CROWDING_BITS = 4, 8.0
"""A switch seldom has many faults at once, so each group after the first few has this price."""
LEAST_CONTRAST = 5
"""Failures with different symptoms are joined only if so many passed cases differ from them."""
MOST_CONDITIONS = 3
MOST_SINGLES, MOST_SEEDS = 40, 200
"""Every pair of groups is tried, so many failures start in groups: by family, or by symptom."""


class FailedCase(NamedTuple):
    symptom: str
    conditions: frozenset[str]
    family: str
    """Cases that were made alike, as from one rule."""


class Cluster(NamedTuple):
    members: tuple[int, ...]
    """Places in the list of failures."""
    symptoms: frozenset[str]
    shared: frozenset[str]
    telling: tuple[str, ...]
    """Those of the shared conditions that best tell its cases from the others."""
    passed: int
    """How many cases have the telling conditions, and passed."""
    bits: float


def cluster(failed: Sequence[FailedCase], passed: Sequence[frozenset[str]]) -> list[Cluster]:
    describer = _Describer(failed, passed)
    groups = dict(enumerate(map(describer.describe, _seeds(failed))))
    offers: list[tuple[float, int, int]] = []

    def offer(one: int, other: int) -> None:
        joined = describer.joined(groups[one], groups[other])
        if groups[one].symptoms & groups[other].symptoms or describer.stands_out(joined):
            change = joined.bits - groups[one].bits - groups[other].bits
            heapq.heappush(offers, (change, one, other))

    for pair in combinations(groups, 2):
        offer(*pair)
    while offers:
        change, one, other = heapq.heappop(offers)
        if one not in groups or other not in groups:
            continue
        if change >= (CROWDING_BITS if len(groups) > FEW_GROUPS else 0):
            break
        new = max(groups) + 1
        groups[new] = describer.joined(groups.pop(one), groups.pop(other))
        for old in groups.keys() - {new}:
            offer(old, new)
    return list(groups.values())


def _seeds(failed: Sequence[FailedCase]) -> Iterable[list[int]]:
    if len(failed) <= MOST_SINGLES:
        return [[index] for index in range(len(failed))]
    is_coarse = len({(one.symptom, one.family) for one in failed}) > MOST_SEEDS
    seeds = defaultdict(list)
    for index, one in enumerate(failed):
        seeds[one.symptom, "" if is_coarse else one.family].append(index)
    return seeds.values()


class _Describer:
    def __init__(self, failed: Sequence[FailedCase], passed: Sequence[frozenset[str]]) -> None:
        self._failed = failed
        self._passed = len(passed)
        self._holders: dict[str, int] = defaultdict(int)
        """For each condition, a bit for each case that has it: the failed first."""
        for index, conditions in enumerate([*(one.conditions for one in failed), *passed]):
            for condition in conditions:
                self._holders[condition] |= 1 << index
        self._showing: dict[str, int] = defaultdict(int)
        """Likewise for each symptom."""
        for index, one in enumerate(failed):
            self._showing[one.symptom] |= 1 << index
        self._all = (1 << len(failed) + len(passed)) - 1
        self._condition_bits = math.log2(len(self._holders) + 1)

    def describe(self, members: Sequence[int]) -> Cluster:
        shared = frozenset.intersection(*(self._failed[index].conditions for index in members))
        return self._group(tuple(members), shared)

    def joined(self, one: Cluster, other: Cluster) -> Cluster:
        return self._group(one.members + other.members, one.shared & other.shared)

    def stands_out(self, joined: Cluster) -> bool:
        """Whether enough passed cases lack its conditions for them to be more than chance."""
        return self._passed - joined.passed >= max(LEAST_CONTRAST, joined.passed)

    def _group(self, members: tuple[int, ...], shared: frozenset[str]) -> Cluster:
        size, holders = len(members), self._all
        symptoms = Counter(self._failed[index].symptom for index in members)
        alike = sum(self._showing[symptom] for symptom in symptoms)

        def picking_bits(among: int) -> float:
            """A case that failed in another way may hide this problem too, so it counts half."""
            passed = (among >> len(self._failed)).bit_count()
            others = passed + ((among & ~alike).bit_count() - passed) / 2
            nats = math.lgamma(size + others + 1) - math.lgamma(size + 1) - math.lgamma(others + 1)
            return nats / math.log(2)

        telling: list[str] = []
        bits = picking_bits(holders)
        while shared and len(telling) < MOST_CONDITIONS:
            fewer, best = min((picking_bits(holders & self._holders[one]), one) for one in shared)
            if bits - fewer <= (self._condition_bits if telling else 0):
                break
            bits, holders = fewer, holders & self._holders[best]
            telling.append(best)
        bits += sum(count * math.log2(size / count) for count in symptoms.values())
        bits += SYMPTOM_BITS * (len(symptoms) - 1)
        bits += self._condition_bits * max(1, len(telling))
        passed = (holders >> len(self._failed)).bit_count()
        return Cluster(members, frozenset(symptoms), shared, tuple(telling), passed, bits)
