"""Decides whose fault it is when a switch refuses a valid setting.

It is the switch's if it takes the same command with another value. Otherwise the command itself
may be wrong for this switch, which is the bench's mistake.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_network

from hil.bench.case import Case
from hil.features.acl.capacity import known_limit
from testbed.acl import Acl, Ports, Rule
from testbed.config import Ageing, Change, Config, StaticMac
from testbed.errors import Rejected, abridged
from testbed.stp import BridgePriority, SpanningTree, StpPort

VALUE = re.compile(r"(?=.*[\d.:])[\da-fx.:/-]+", re.IGNORECASE)
"""A number, a range, or an address of any family."""
ORDINARY_MAC = 0x0268696C0500
ORDINARY_NETWORKS = {4: ip_network("10.0.0.0/8"), 6: ip_network("2001:db8::/32")}


def judge_refusal(case: Case, changes: Sequence[Change], refusal: Rejected) -> None:
    """Fail the case if the switch is to blame for refusing these changes, or else raise."""
    __tracebackhide__ = True
    links, before = case.session.links, case.config
    switch, wanted = links.addressed, before.changed(*changes)
    accepted = links.accepted[switch]
    earlier = accepted.copy()
    if refusal.command in earlier:  # So it is not the value that the switch minds.
        raise refusal
    like = _of_same_form(refusal.command, earlier) if _surely_fits(case, wanted) else None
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


def _surely_fits(case: Case, config: Config) -> bool:
    """A full table refuses any rule, and rightly."""
    return sum(len(acl.rules) for acl in config.acls.values()) <= (known_limit(case.session) or 0)


def _of_same_form(command: str, others: Iterable[str]) -> str | None:
    form = _form(command)
    return min((other for other in others if _form(other) == form), default=None)


def _form(command: str) -> frozenset[str]:
    """Return the words of a command, with all its values as one. A list may have any length."""
    words = re.findall(r"""[^\s,='"\[\]]+""", command)
    return frozenset("" if VALUE.fullmatch(word) else word for word in words)


def _ordinary(change: Change) -> Change:
    """Return a change that takes the same commands, with values that no switch should mind."""
    match change:
        case Acl():
            rules = [_ordinary_rule(change, rule, n) for n, rule in enumerate(change.rules, 1)]
            return Acl(change.port, change.family, rules)
        case Ageing():
            return Ageing(600)
        case StaticMac():
            return replace(change, mac=_mac(0))
        case SpanningTree() | BridgePriority():
            return replace(change, priority=16384)
        case StpPort():
            return replace(change, cost=200, priority=64)
    return change


def _ordinary_rule(acl: Acl, rule: Rule, number: int) -> Rule:
    def address(given: str | None) -> str | None:
        if given is None or acl.family == "mac":
            return given and _mac(number)
        network = acl.network(given)
        if not network.prefixlen:
            return given
        first = ORDINARY_NETWORKS[network.version][number << (network.max_prefixlen // 4)]
        is_host = network.num_addresses == 1
        return str(first + 1) if is_host else f"{first}/{network.max_prefixlen * 3 // 4}"

    def ports(given: Ports | None) -> Ports | None:
        first = 20000 + 2 * (number % 20000)
        if isinstance(given, tuple) and given[0] != given[1]:
            return first, first + 1
        return None if given is None else first

    return replace(
        rule,
        source=address(rule.source),
        destination=address(rule.destination),
        source_port=ports(rule.source_port),
        destination_port=ports(rule.destination_port),
    )


def _mac(number: int) -> str:
    return (ORDINARY_MAC + number).to_bytes(6).hex(":")
