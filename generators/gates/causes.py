"""The gate that each claim rests on the cause that it names, and on no other."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from hil.scenario import Scenario
from hil.scenario.core_steps import Configure
from hil.scenario.fields import key_of
from hil.scenario.prediction import MissingTrait, predict
from hil.scenario.step import AnyStep, Check, Claim, Step
from testbed.documents import FieldError, first_problem
from testbed.features import feature_of


class Variant(NamedTuple):
    """A scenario with something changed, no claims, and only the steps that still make sense."""

    scenario: Scenario
    origins: list[int]
    """For each step, its index in the original."""


def claims_of(scenario: Scenario) -> Iterator[tuple[int, int, Claim[Any]]]:
    """Yield each claim under `claims`, after the index of its step and its own."""
    for at, step in enumerate(scenario.steps):
        if isinstance(step, Check):
            yield from ((at, index, claim) for index, claim in enumerate(step.claims))


def check_causes(scenario: Scenario) -> None:
    for at, index, claim in claims_of(scenario):
        try:
            _check_cause(scenario, at, claim)
        except ValueError as error:
            raise FieldError(str(error), "steps", at, "claims", index) from None
    if any(claim.cause for _, _, claim in claims_of(scenario)):
        _check_features_matter(scenario)


def without_cause(scenario: Scenario, at: int, claim: Claim[Any]) -> Variant:
    """Return the scenario with a claim's cause changed or taken out, or raise a `ValueError`."""
    index, *path = cause_path(claim)
    step = scenario.steps[at]
    is_own = index == at and path and isinstance(step, Check) and step.is_stimulus
    if not isinstance(index, int) or not (0 <= index < at or is_own):
        raise ValueError(f"the cause {claim.cause} is not in an earlier step")
    edited = _edited(scenario.steps[index].without_claims(), path, claim.otherwise)
    try:
        return _playable(scenario, {index: edited}, at)
    except FieldError as mistake:
        raise ValueError(
            f"with the cause changed, the scenario makes no sense ({mistake}): "
            "name a narrower cause, or give an `otherwise`"
        ) from None


def cause_path(claim: Claim[Any]) -> list[str | int]:
    """Return the keys and the indexes, from 0, that lead from the steps to a claim's cause."""
    parts = re.findall(r"\w+", (claim.cause or "").lower().removeprefix("steps"))
    if not parts:
        raise ValueError("name its `cause`, as a path such as 1/configure/2")
    return [int(part) - 1 if part.isdecimal() else part for part in parts]


def _check_cause(scenario: Scenario, at: int, claim: Claim[Any]) -> None:
    step = scenario.steps[at]
    if isinstance(step, Check) and not step.needs_cause:
        return
    if _holds_alike(scenario, without_cause(scenario, at, claim), at, claim):
        change = "without" if claim.otherwise is None else f"with {claim.otherwise!r} for"
        raise ValueError(
            f"the claim also holds {change} its cause {claim.cause}, so it does not show that cause"
        )


def _check_features_matter(scenario: Scenario) -> None:
    """A frame may be dropped for its VLAN while an idle ACL takes the credit."""
    claims = [(at, claim) for at, _, claim in claims_of(scenario)]
    steps = {at: step for at, step in enumerate(scenario.steps) if isinstance(step, Configure)}
    homes = {
        (at, "configure", index): feature_of(spec.kind)
        for at, step in steps.items()
        for index, spec in enumerate(step.configure)
    }
    causes = [tuple(cause_path(claim))[:3] for _, claim in claims if claim.cause]
    named = {home for place, home in homes.items() for c in causes if place[: len(c)] == c}
    for feature in sorted({*homes.values()} - named - {""}):
        edits: dict[int, Step[Any] | None] = {}
        for at, step in steps.items():
            left = tuple(spec for spec in step.configure if feature_of(spec.kind) != feature)
            edits[at] = step.model_copy(update={"configure": left}) if left else None
        try:
            variants = [(_playable(scenario, edits, at), at, claim) for at, claim in claims]
        except FieldError:
            continue
        if all(_holds_alike(scenario, *variant) for variant in variants):
            problem = f"every claim also holds without the {feature} settings: show what they do"
            raise FieldError(problem, "steps")


def _holds_alike(scenario: Scenario, variant: Variant, at: int, claim: Claim[Any]) -> bool:
    step, outcome, _ = predict(scenario).steps[at]
    prediction = predict(variant.scenario)
    other = prediction.steps[variant.origins.index(at)].outcome
    assert isinstance(step, Check)
    return not claim.denial(other, prediction.names) and step.times(other) == step.times(outcome)


def _edited(step: Step[Any], path: list[str | int], value: object) -> Step[Any] | None:
    if not path:
        if value is not None:
            raise ValueError("`otherwise` replaces one value, so `cause` must lead to a key")
        return None
    whole = step.model_dump(mode="json")
    data: Any = whole
    for depth, part in enumerate(path, 1):
        known = (
            data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
        )
        if part not in known:
            name = part + 1 if isinstance(part, int) else part
            raise ValueError(f"the cause leads nowhere: there is no {name!r} at that place")
        if depth < len(path):
            data = data[part]
    if value is None:
        if _is_leading_key(step, path):
            raise ValueError(
                f"`{path[-1]}` cannot be taken out alone: end the cause before it, "
                "or give an `otherwise`"
            )
        del data[path[-1]]
    else:
        data[path[-1]] = [value] if path[-1] == "tags" else value
    if whole.get("configure") == []:
        return None
    try:
        return _step_reader().validate_python(whole)
    except ValidationError as error:
        advice = "give an `otherwise`" if value is None else "give another `otherwise`"
        problem = first_problem(error)
        raise ValueError(
            f"with the cause changed, its step is invalid ({problem}): {advice}"
        ) from None


def _is_leading_key(step: Step[Any], path: list[str | int]) -> bool:
    """Return whether a path leads to the key that says which kind a step or a setting is."""
    match step, path:
        case Configure(), ["configure", int(index), key]:
            return key == key_of(type(step.configure[index]))
        case _:
            return path == [key_of(type(step))]


def _playable(scenario: Scenario, edits: Mapping[int, Step[Any] | None], at: int) -> Variant:
    """Leave out the checks before step `at`, and any step after it, that no longer make sense."""
    edited = {**dict(enumerate(scenario.steps)), **edits}
    steps = {index: step.without_claims() for index, step in edited.items() if step is not None}
    assumes = dict(scenario.assumes)
    while True:
        variant = scenario.model_copy(update={"steps": tuple(steps.values()), "assumes": assumes})
        try:
            predict(variant)
        except MissingTrait as missing:
            assumes[missing.trait] = False
        except FieldError as mistake:
            index = list(steps)[int(mistake.place[1])]
            if index == at or (index < at and steps[index].is_change):
                raise
            del steps[index]
        else:
            return Variant(variant, list(steps))


@cache
def _step_reader() -> TypeAdapter[Step[Any]]:
    return TypeAdapter(AnyStep)
