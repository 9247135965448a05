"""The gates that hold a scenario to its requirement's own words and numbers, in any language."""

import json
import re
import unicodedata
from collections.abc import Iterator
from ipaddress import ip_interface

from generators.gates.causes import claims_of
from hil.scenario import Scenario
from hil.scenario.step import Check
from hil.scenario.story import tell_steps
from testbed.documents import FieldError
from testbed.vocabulary import as_mac

_TOKEN = re.compile(
    r"(?<![a-z0-9_])(?:"
    r"(?P<mac>(?:[0-9a-f]{2}[:-]){5}[0-9a-f]{2}|(?:[0-9a-f]{4}\.){2}[0-9a-f]{4})"
    r"|(?P<ip>(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?:/[0-9]+)?|[0-9a-f]{1,4}:[0-9a-f]*:[0-9a-f:]*(?:/[0-9]+)?)"
    r"|(?P<hex>0x[0-9a-f]{1,16})"
    r"|802\.[0-9]+[a-z]*(?:-[0-9]{4})?"  # The name of a standard.
    r"|(?!vlan[0-9])[a-z]+[0-9][a-z0-9_/.]*"  # A name, such as IPv4 or Gi1/0/1.
    r"|(?:vlan)?(?P<number>[0-9]{1,3}(?:,000)+|[0-9]{1,18}(?:\.[0-9]+)*)"
    r")"
)
_ITEM_NUMBER = re.compile(r"(?<!\S)([0-9]{1,2})[.)]\s")


def squeezed(text: str) -> str:
    """Return a text's letters and digits, so that spaces, case and punctuation do not count."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def numbers_in(text: str) -> list[str]:
    """Return a text's numbers and addresses, each once and in one spelling."""
    return list(dict.fromkeys(_numbers(unicodedata.normalize("NFKC", text).lower())))


def required_numbers(text: str, id: str | None) -> list[str]:
    """Return a requirement's numbers, less those of its id and of its numbered items."""
    items = 0

    def unless_next_item(match: re.Match[str]) -> str:
        nonlocal items
        if int(match[1]) != items + 1:
            return match[0]
        items += 1
        return " "

    return numbers_in(_ITEM_NUMBER.sub(unless_next_item, text.replace(id, " ") if id else text))


def check_quotes(scenario: Scenario) -> None:
    """Each claim quotes the requirement, and there is at least one."""
    if scenario.requirement is None:
        return
    text, claims = squeezed(scenario.requirement.text), list(claims_of(scenario))
    for step, index, claim in claims:
        if not (quote := squeezed(claim.quote or "")) or quote not in text:
            problem = "`quote` must be an unbroken run of the requirement's own words"
            raise FieldError(problem, "steps", step, "claims", index)
    checks = [step for step in scenario.steps if isinstance(step, Check)]
    if not claims and not any(True for step in checks for _ in step.short_claims()):
        raise FieldError("no step has `claims`, so nothing shows the requirement", "steps")


def check_numbers(scenario: Scenario) -> None:
    """Each of the requirement's numbers is in a step or a claim, or is listed as left out."""
    if (requirement := scenario.requirement) is None:
        return
    told = [text for step in tell_steps(scenario, {}) for _, text in step]
    claimed = [
        claim.model_dump(exclude={"quote", "cause", "otherwise"}, exclude_none=True)
        for _, _, claim in claims_of(scenario)
    ]
    left_out = [omission.words for omission in requirement.left_out]
    used = numbers_in(" ".join([*told, json.dumps(claimed), *left_out]))
    if lost := [n for n in required_numbers(requirement.text, requirement.id) if n not in used]:
        problem = f"the requirement has {', '.join(lost)}: use each, or list it in `left_out`"
        raise FieldError(problem, "requirement")


def _numbers(text: str) -> Iterator[str]:
    for match in _TOKEN.finditer(text):
        if match["mac"]:
            yield as_mac(match["mac"])
        elif match["hex"]:
            yield str(int(match["hex"], 16))
        elif match["ip"]:
            yield _as_ip(match["ip"])
        elif number := match["number"]:
            yield number if "." in number else str(int(number.replace(",", "")))


def _as_ip(text: str) -> str:
    try:
        address = ip_interface(text)
    except ValueError:
        return text
    return str(address.ip if address.network.num_addresses == 1 else address)
