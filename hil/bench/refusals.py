"""Decides whose fault it is when a switch refuses a valid setting.

It is the switch's if it takes the same command with another value. Otherwise the command itself
may be wrong for this switch, which is the bench's mistake.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from hil.bench.case import Case
from hil.features import declared
from testbed.config import Config
from testbed.errors import Rejected, abridged
from testbed.features import feature_of
from testbed.setting import Setting

VALUE = re.compile(r"(?=.*[\d.:])[\da-fx.:/-]+", re.IGNORECASE)
"""A number, a range, or an address of any family."""
ORDINARY_MAC = 0x0268696C0500


@dataclass(frozen=True)
class FeatureRefusals:
    """What a feature declares as `REFUSALS` in its `refusals` module, if it has one."""

    ordinary: Callable[[Setting], Setting]
    """A setting that takes the same commands, with values that no switch should mind."""
    surely_fits: Callable[[Case, Config], bool] = lambda case, config: True
    """Whether the switch is known to have room for a configuration."""


def judge_refusal(case: Case, changes: Sequence[Setting], refusal: Rejected) -> None:
    """Fail the case if the switch is to blame for refusing these changes, or else raise."""
    __tracebackhide__ = True
    links, before = case.session.links, case.config
    switch, wanted = links.addressed, before.changed(*changes)
    accepted = links.accepted[switch]
    earlier = accepted.copy()
    if refusal.command in earlier:  # So it is not the value that the switch minds.
        raise refusal
    fits = all(
        one.surely_fits(case, wanted) for one in declared("refusals", FeatureRefusals).values()
    )
    like = _of_same_form(refusal.command, earlier) if fits else None
    if not like and (control := before.changed(*map(_ordinary, changes))) != wanted:
        case.log(f"{refusal}; try ordinary values")
        accepted.clear()
        with suppress(Rejected):
            case.apply(before)
            case.apply(control)
            like = _of_same_form(refusal.command, accepted - {refusal.command})
        accepted |= earlier
    if not like:
        raise refusal
    observed = f"`{abridged(refusal.command)}` was refused"
    case.fail(f"{refusal}\n  yet it accepts `{abridged(like)}`", observed, is_certain=True)
    case.apply(before)


def _of_same_form(command: str, others: Iterable[str]) -> str | None:
    form = _form(command)
    return min((other for other in others if _form(other) == form), default=None)


def _form(command: str) -> frozenset[str]:
    """Return the words of a command, with all its values as one. A list may have any length."""
    words = re.findall(r"""[^\s,='"\[\]]+""", command)
    return frozenset("" if VALUE.fullmatch(word) else word for word in words)


def _ordinary(setting: Setting) -> Setting:
    feature = declared("refusals", FeatureRefusals).get(feature_of(type(setting)))
    return feature.ordinary(setting) if feature else setting


def ordinary_mac(number: int) -> str:
    """Return one of a series of MAC addresses that no switch should mind."""
    return (ORDINARY_MAC + number).to_bytes(6).hex(":")
