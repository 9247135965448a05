"""Rows and CPU time of pairwise covering arrays, beside PICT's published row counts.

Run `python benchmarks/covering.py`. It exits with 1 if a model is incomplete or misses a target.
"""

import sys
from itertools import combinations
from time import process_time

from generators.derive.combinations import covering_rows

# "4^15 3^17" is 15 parameters of 4 values and 17 of 3.
PICT_ROWS = {
    "3^4": 9,
    "3^13": 18,
    "4^15 3^17 2^29": 37,
    "4^1 3^39 2^35": 27,
    "2^100": 15,
    "10^20": 210,
}
MAX_SECONDS = 10


def parameters_of(model: str) -> dict[str, list[str]]:
    terms = [term.split("^") for term in model.split()]
    sizes = [int(size) for size, count in terms for _ in range(int(count))]
    return {f"p{index}": [str(value) for value in range(size)] for index, size in enumerate(sizes)}


def is_complete(parameters: dict[str, list[str]], rows: list[dict[str, str]]) -> bool:
    return all(
        {(row[a], row[b]) for row in rows} == {(x, y) for x in parameters[a] for y in parameters[b]}
        for a, b in combinations(parameters, 2)
    )


def main() -> int:
    print(f"{'model':<16}{'rows':>5}{'PICT':>6}{'CPU s':>8}  complete")
    passed = True
    for model, pict in PICT_ROWS.items():
        parameters = parameters_of(model)
        started = process_time()
        rows = covering_rows(parameters, 2)
        seconds = process_time() - started
        complete = is_complete(parameters, rows)
        print(f"{model:<16}{len(rows):>5}{pict:>6}{seconds:>8.3f}  {'yes' if complete else 'NO'}")
        passed &= complete and len(rows) <= pict and seconds < MAX_SECONDS
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
