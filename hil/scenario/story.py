"""A scenario as Given, When and Then, with the oracle's expectations."""

from collections.abc import Iterable

from hil.scenario.model import Scenario
from hil.scenario.prediction import predict
from hil.scenario.step import StoryLine
from hil.scenario.words import Aliases, Words


def tell_steps(scenario: Scenario, aliases: Aliases | None = None) -> list[list[StoryLine]]:
    """Return each step's lines. With `aliases`, they hold none of the author's names."""
    prediction = predict(scenario)
    words = Words(prediction.names, aliases, keep=scenario.named_ports)
    cables = [
        " is cabled to ".join(words.port(prediction.names.port(end)) for end in link)
        for link in scenario.links
    ]
    first, *later = (list(step.story(outcome, words)) for step, outcome, _ in prediction.steps)
    return [[*(("When", cable) for cable in cables), *first], *later]


def with_keywords(steps: Iterable[Iterable[StoryLine]]) -> list[tuple[str, str]]:
    """Start with Given, and say And where a keyword repeats."""
    lines: list[tuple[str, str]] = []
    last = ""
    for index, step in enumerate(steps):
        for kind, text in step:
            keyword = "Given" if kind == "When" and index == 0 else kind
            lines.append(("And" if keyword == last else keyword, text))
            last = keyword
    return lines


def as_gherkin(scenario: Scenario) -> str:
    lines = [f"@{scenario.feature}", f"Feature: {scenario.id}", "", f"  Scenario: {scenario.claim}"]
    lines += [f"    {keyword} {text}" for keyword, text in with_keywords(tell_steps(scenario))]
    return "\n".join(lines) + "\n"
