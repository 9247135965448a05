"""Covering arrays: few rows that between them hold every feasible combination of t values."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from random import Random

# Values are numbered across all parameters, in order, so rows and combinations are ascending.
ArrayRow = list[int]
Combination = tuple[int, ...]

# Effort is counted, never timed, so that every machine gives the same rows.
LOOKUPS_PER_COMBINATION, MAX_LOOKUPS = 40, 2_000_000  # For all repairs together.
STEPS_PER_VALUE = 5  # For one repair.
TABU_STEPS = 3  # A changed cell rests for this long, so that the search does not just undo it.


def covering_rows(
    parameters: Mapping[str, Sequence[str]],
    strength: int,
    forbidden: Sequence[Mapping[str, str]] = (),
) -> list[dict[str, str]]:
    """Rows that hold every combination of `strength` values that some valid row could hold.

    A valid row contains no assignment in `forbidden`; a model without one is a ValueError.
    A strength above the number of parameters gives every valid row. The result depends only
    on the arguments, the order of parameters and values included.
    """
    _check(parameters, strength, forbidden)
    named = [(name, value) for name, values in parameters.items() for value in values]
    number = {pair: index for index, pair in enumerate(named)}
    columns = [[number[name, value] for value in values] for name, values in parameters.items()]
    bans = [{number[pair] for pair in ban.items()} for ban in forbidden]
    array = _Array(columns, min(strength, len(columns)), bans)
    if not all(forbidden) or array.row_with(()) is None:
        raise ValueError("no row is valid: the forbidden combinations rule out every one")
    array.grow()
    return [dict(named[value] for value in row) for row in sorted(array.shrunk())]


def _check(
    parameters: Mapping[str, Sequence[str]], strength: int, forbidden: Sequence[Mapping[str, str]]
) -> None:
    if strength < 1:
        raise ValueError(f"strength must be at least 1, not {strength}")
    for name, values in parameters.items():
        if isinstance(values, str) or not values or len(set(values)) < len(values):
            raise ValueError(f"parameter {name!r} needs a list of distinct values, not {values!r}")
    for ban in forbidden:
        for name, value in ban.items():
            if name not in parameters:
                raise ValueError(f"forbidden {dict(ban)}: there is no parameter {name!r}")
            if value not in parameters[name]:
                raise ValueError(f"forbidden {dict(ban)}: {name!r} has no value {value!r}")


class _Array:
    def __init__(self, columns: list[list[int]], strength: int, bans: list[set[int]]) -> None:
        self.columns, self.strength = columns, strength
        self.column_of = [index for index, values in enumerate(columns) for _ in values]
        self.bans_on = [[ban - {v} for ban in bans if v in ban] for v in range(len(self.column_of))]
        self.rows: list[ArrayRow] = []
        groups = combinations(columns, strength)
        self.holders = {c: 0 for group in groups for c in product(*group)}  # Rows that hold each.
        self.lookups_left = min(LOOKUPS_PER_COMBINATION * len(self.holders), MAX_LOOKUPS)
        self.missing = dict.fromkeys(self.holders)  # A set, but with a defined order.
        self.random = Random(0).random  # The one method whose sequence Python promises to keep.

    def grow(self) -> None:
        """Build a row around each missing combination; one that fits in no row is infeasible."""
        for combination in list(self.missing):
            if combination in self.missing and (row := self.row_with(combination)) is not None:
                self.rows.append(row)
                self._count(combinations(row, self.strength), +1)
        self.missing.clear()

    def row_with(self, combination: Combination) -> ArrayRow | None:
        row = list(combination)
        if any(self._ban_broken(value, row) is not None for value in row):
            return None
        taken = {self.column_of[value] for value in row}
        free = [values for column, values in enumerate(self.columns) if column not in taken]
        # The hardest first: constrained columns, so that dead ends show early, then the widest.
        free.sort(key=lambda values: (not any(self.bans_on[v] for v in values), -len(values)))
        return sorted(row) if self._fill(row, free) is None else None

    def _fill(self, row: ArrayRow, free: list[list[int]]) -> set[int] | None:
        """Give `row` a value from each free column, or return its values that prevent that."""
        if not free:
            return None
        culprits: set[int] = set()
        gain = {value: self._gain(self._joining(value, row)) for value in free[0]}
        for value in sorted(gain, key=lambda value: (-gain[value], self.random())):
            blame = self._ban_broken(value, row)
            if blame is None:
                row.append(value)
                if (blame := self._fill(row, free[1:])) is None:
                    return None
                row.pop()
                if value not in blame:  # No other value here can help, so jump further back.
                    return blame
            culprits |= blame - {value}
        for value in culprits:  # An implied ban: remember it, or chains take exponential time.
            self.bans_on[value].append(culprits - {value})
        return culprits

    def shrunk(self) -> list[ArrayRow]:
        """Drop the least useful row and repair the rest, for as long as the repair succeeds."""
        shapes = Counter(tuple(self.column_of[v] for v in c) for c, n in self.holders.items() if n)
        fewest_possible = max(shapes.values())
        while len(complete := [row.copy() for row in self.rows]) > fewest_possible:
            spare = min(self.rows, key=lambda row: self._loss(combinations(row, self.strength)))
            self.rows.remove(spare)
            self._count(combinations(spare, self.strength), -1)
            if not self._repair():
                break
        return complete

    def _repair(self) -> bool:
        """Tabu search: change the one cell that covers a missing combination at the least cost."""
        frozen_until: dict[tuple[int, int], int] = {}
        for step in range(STEPS_PER_VALUE * len(self.column_of)):
            if not self.missing or self.lookups_left <= 0:
                break
            wanted = list(self.missing)[int(self.random() * len(self.missing))]
            moves = []
            for index, row in enumerate(self.rows):
                absent = [value for value in wanted if row[self.column_of[value]] != value]
                new, column = absent[0], self.column_of[absent[0]]
                if len(absent) > 1 or frozen_until.get((index, column), 0) > step:
                    continue
                rest = row[:column] + row[column + 1 :]
                if self._ban_broken(new, rest) is None:
                    lost, won = self._joining(row[column], rest), self._joining(new, rest)
                    cost = self._loss(lost) - self._gain(won)
                    moves.append((cost, self.random(), index, column, new, lost, won))
                    self.lookups_left -= len(lost) + len(won)
            if moves:
                *_, index, column, new, lost, won = min(moves)
                self.rows[index][column] = new
                self._count(lost, -1)
                self._count(won, +1)
                frozen_until[index, column] = step + 1 + TABU_STEPS
        return not self.missing

    def _joining(self, value: int, others: ArrayRow) -> list[Combination]:
        return [tuple(sorted((value, *part))) for part in combinations(others, self.strength - 1)]

    def _gain(self, won: Iterable[Combination]) -> int:
        return sum(combination in self.missing for combination in won)

    def _loss(self, lost: Iterable[Combination]) -> int:
        return sum(self.holders[combination] == 1 for combination in lost)

    def _ban_broken(self, value: int, others: ArrayRow) -> set[int] | None:
        return next((rest for rest in self.bans_on[value] if rest.issubset(others)), None)

    def _count(self, held: Iterable[Combination], change: int) -> None:
        for combination in held:
            self.holders[combination] += change
            if self.holders[combination]:
                self.missing.pop(combination, None)
            else:
                self.missing[combination] = None
