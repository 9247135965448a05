"""The blind review: a scenario's Given/When/Then among decoys, with none of its author's words."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from random import Random
from typing import NamedTuple, get_args

from agents import files
from agents.authoring.roles import Letter
from generators.derive.suite import by_recipes, stock_outlines
from generators.gates.causes import cause_path, claims_of, without_cause
from hil.scenario import Scenario
from hil.scenario.step import StoryLine
from hil.scenario.story import tell_steps, with_keywords
from hil.scenario.words import Aliases

LETTERS: tuple[Letter, ...] = get_args(Letter)
LONGEST_DECOY = 12

Story = list[list[StoryLine]]


class Lineup(NamedTuple):
    tests: dict[Letter, list[str]]
    real: Letter


def line_up(scenario: Scenario, key: object, taken: Letter | None = None) -> Lineup:
    """The same key gives the real test the same letter, so that a recorded choice stays right."""
    aliases: Aliases = {}
    real, rng = tell_steps(scenario, aliases), Random(files.digest(key))
    place = rng.choice([index for index, letter in enumerate(LETTERS) if letter != taken])
    tests = [_lines(real)]
    for story in chain(_near_misses(scenario, real, aliases), _unrelated(scenario, rng)):
        if _lines(story) not in tests:
            tests.append(_lines(story))
        if len(tests) == len(LETTERS):
            break
    decoys = rng.sample(tests[1:], len(tests) - 1)
    ordered = [*decoys[:place], tests[0], *decoys[place:]]
    return Lineup(dict(zip(LETTERS, ordered, strict=True)), LETTERS[place])


def _near_misses(scenario: Scenario, real: Story, aliases: Aliases) -> Iterator[Story]:
    """Yield the story with a wrong outcome, and with a set-up that lacks the outcome's cause."""
    for at, _, claim in claims_of(scenario):
        if not claim.cause or not getattr(scenario.steps[at], "needs_cause", True):
            continue
        variant = without_cause(scenario, at, claim)
        other = dict(zip(variant.origins, tell_steps(variant.scenario, aliases), strict=True))
        cause = int(cause_path(claim)[0])
        yield _with_step(real, at, when=real[at], then=other[at])
        yield _with_step(real, cause, when=other.get(cause, []), then=real[cause])
        return


def _with_step(
    story: Story, at: int, when: Sequence[StoryLine], then: Sequence[StoryLine]
) -> Story:
    step = [one for one in when if one[0] == "When"] + [one for one in then if one[0] == "Then"]
    return [*story[:at], step, *story[at + 1 :]]


def _unrelated(scenario: Scenario, rng: Random) -> Iterator[Story]:
    others = [one for one in _stock() if one.feature != scenario.feature]
    return (tell_steps(one, {}) for one in rng.sample(others, len(others)))


@cache
def _stock() -> list[Scenario]:
    scenarios, _ = by_recipes(stock_outlines(None, "smoke"))
    return [one for one in scenarios if len(one.steps) <= LONGEST_DECOY]


def _lines(story: Story) -> list[str]:
    return [" ".join(line) for line in with_keywords(story)]
