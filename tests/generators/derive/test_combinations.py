"""Covering arrays, judged by a brute-force checker that shares no code with the generator."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.derive.combinations import covering_rows

Parameters = Mapping[str, Sequence[str]]
Rows = Sequence[Mapping[str, str]]

seeded = settings(max_examples=50, derandomize=True, database=None, deadline=None)


def model(*sizes: int) -> dict[str, list[str]]:
    return {f"p{index}": list("abcdefghij"[:size]) for index, size in enumerate(sizes)}


def valid_rows(parameters: Parameters, forbidden: Rows) -> Rows:
    rows = [dict(zip(parameters, values, strict=True)) for values in product(*parameters.values())]
    return [row for row in rows if not any(ban.items() <= row.items() for ban in forbidden)]


def tuples_in(rows: Rows, strength: int) -> set[frozenset[tuple[str, str]]]:
    return {frozenset(part) for row in rows for part in combinations(row.items(), strength)}


def check(parameters: Parameters, strength: int, forbidden: Rows = ()) -> None:
    valid = valid_rows(parameters, forbidden)
    if not valid:
        with pytest.raises(ValueError, match="no row is valid"):
            covering_rows(parameters, strength, forbidden)
        return
    rows = covering_rows(parameters, strength, forbidden)
    assert [row for row in rows if row not in valid] == []
    assert [row for row in rows if rows.count(row) > 1] == []
    assert tuples_in(rows, strength) == tuples_in(valid, strength)


models = st.lists(st.integers(1, 4), min_size=3, max_size=6).map(lambda sizes: model(*sizes))


@st.composite
def constrained_models(draw: st.DrawFn) -> tuple[Parameters, Rows]:
    parameters = model(*draw(st.lists(st.integers(2, 4), min_size=3, max_size=6)))
    forbidden = []
    for _ in range(draw(st.integers(1, 12))):
        names = draw(st.permutations(list(parameters)))[: draw(st.sampled_from([2, 2, 2, 3, 1]))]
        forbidden.append({name: draw(st.sampled_from(parameters[name])) for name in names})
    return parameters, forbidden


@pytest.mark.parametrize("strength", [1, 2, 3])
@seeded
@given(parameters=models)
def test_every_tuple_is_covered(strength: int, parameters: Parameters) -> None:
    check(parameters, strength)


@pytest.mark.parametrize("strength", [1, 2, 3])
@seeded
@given(case=constrained_models())
def test_every_feasible_tuple_is_covered_and_no_row_is_forbidden(
    strength: int, case: tuple[Parameters, Rows]
) -> None:
    parameters, forbidden = case
    check(parameters, strength, forbidden)


def test_a_pair_that_is_ruled_out_only_by_implication_is_left_out() -> None:
    forbidden = [{"p0": "a", "p2": "a"}, {"p1": "a", "p2": "b"}]
    check(model(2, 2, 2, 3), 2, forbidden)
    rows = covering_rows(model(2, 2, 2, 3), 2, forbidden)
    assert ("a", "a") not in [(row["p0"], row["p1"]) for row in rows]


def test_a_contradiction_is_found_without_trying_every_unrelated_choice() -> None:
    unrelated = [{f"p{i}": v, f"p{i + 1}": v} for i in range(40) for v in "abc"]
    contradiction = [{"p41": x, "p42": y} for x in "ab" for y in "ab"]
    with pytest.raises(ValueError, match="no row is valid"):
        covering_rows(model(*[3] * 41, 2, 2), 2, unrelated + contradiction)


def test_a_long_chain_of_constraints_is_solved() -> None:
    """No parameter exceeds the next, so exactly the ascending pairs are feasible."""
    parameters = model(*[5] * 20)
    descending = list(combinations("edcba", 2))
    forbidden = [{f"p{i}": x, f"p{i + 1}": y} for i in range(19) for x, y in descending]
    rows = covering_rows(parameters, 2, forbidden)
    ascending = set(product("abcde", repeat=2)) - set(descending)
    for a, b in combinations(parameters, 2):
        assert {(row[a], row[b]) for row in rows} == ascending


@pytest.mark.parametrize(("size", "count", "pict"), [(3, 4, 9), (3, 13, 18), (2, 100, 15)])
def test_no_more_rows_than_pict(size: int, count: int, pict: int) -> None:
    rows = covering_rows(model(*[size] * count), 2)
    assert len(rows) <= pict
    assert len(tuples_in(rows, 2)) == size**2 * count * (count - 1) // 2


def test_rows_do_not_depend_on_hash_order() -> None:
    arguments = (model(3, 4, 2, 3, 3), 2, [{"p0": "a", "p1": "b"}, {"p2": "a", "p4": "c"}])
    code = (
        f"from generators.derive.combinations import covering_rows; print(covering_rows{arguments})"
    )
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        assert printed.strip() == str(covering_rows(*arguments))


def test_a_strength_above_the_number_of_parameters_gives_every_valid_row() -> None:
    forbidden = [{"p0": "a", "p1": "b"}]
    assert covering_rows(model(2, 3), 5, forbidden) == valid_rows(model(2, 3), forbidden)


def test_a_model_with_no_choice_has_one_row() -> None:
    assert covering_rows(model(1, 1), 2) == [{"p0": "a", "p1": "a"}]
    assert covering_rows({}, 2) == [{}]


@pytest.mark.parametrize(
    ("parameters", "strength", "forbidden", "message"),
    [
        (model(2, 2), 0, [], "strength must be at least 1"),
        (model(2, 0), 2, [], "'p1' needs a list of distinct values"),
        ({"mode": ["on", "on"]}, 2, [], "'mode' needs a list of distinct values"),
        ({"mode": "on"}, 2, [], "'mode' needs a list of distinct values"),
        (model(2, 2), 2, [{"speed": "a"}], "there is no parameter 'speed'"),
        (model(2, 2), 2, [{"p0": "z"}], "'p0' has no value 'z'"),
        (model(2, 2), 2, [{"p0": "a"}, {"p0": "b"}], "no row is valid"),
        (model(2, 2), 2, [{}], "no row is valid"),
    ],
)
def test_a_bad_model_is_refused(
    parameters: Parameters, strength: int, forbidden: Rows, message: str
) -> None:
    with pytest.raises(ValueError, match=message):
        covering_rows(parameters, strength, forbidden)
