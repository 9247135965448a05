"""`bench.acl(port)`: an ACL's counters, and its capacity, which only traffic can show."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from ipaddress import IPv4Address
from itertools import takewhile

from hil.bench.case import Case
from hil.bench.checks import Checks
from hil.bench.probe import Failure, is_right
from hil.events import Measure
from hil.frames import UNKNOWN_UNICAST, ipv4
from testbed.acl import Acl, Deny, Permit, Rule
from testbed.errors import BenchError, Rejected
from testbed.transport.clock import attempts
from testbed.vocabulary import Port

COUNTER_SECONDS = 20
SEARCH_BOUND = 8192
BENCHMARK_ADDRESSES = IPv4Address("198.18.0.0")
UNMATCHED = "203.0.113.1"
ONE_MORE = Permit(destination="203.0.113.254")


def distinct_rules(count: int) -> list[Rule]:
    """Return rules that no switch can merge, each of which some frame tells from its absence.

    They come in pairs: deny one host, and permit the rest of its subnet, which is the control.
    """
    rules: list[Rule] = []
    for pair in range((count + 1) // 2):
        # With a parity bit, any two subnets differ in two bits, so no mask covers just them.
        subnet = BENCHMARK_ADDRESSES + 4 * (2 * pair + pair.bit_count() % 2)
        if count - len(rules) > 1:
            rules.append(Deny(destination=str(subnet + 1)))
        rules.append(Permit(destination=f"{subnet}/30"))
    return rules


class PortAcl(Checks):
    def __init__(self, case: Case, port: Port) -> None:
        super().__init__(case)
        self._port = port

    def has_hits(self, hits: Sequence[int]) -> None:
        """Each rule of the list has counted this many frames."""
        __tracebackhide__ = True
        case, acl = self._case, self._loaded()
        case.settle()
        for _ in attempts(case.session.data_plane, COUNTER_SECONDS):
            if (shown := case.session.switches[acl.port.switch].platform.acls.hits(acl)) == list(
                hits
            ):
                break
        case.log(f"ACL of {self._port}: hits {shown}")
        if shown != list(hits):
            message = f"the ACL of {self._port} has the hits {shown}; expected {list(hits)}"
            case.fail(message, observed=f"hits {shown}")

    def holds(self, count: int) -> None:
        """The switch takes a list of `count` rules, and enforces every one."""
        __tracebackhide__ = True
        case, port = self._case, self._port
        if not (rejection := _load(case, port, distinct_rules(count))):
            self._probe_every_rule()
            return
        if not (fitted := _most_that_fit(case, port, count - 1)):
            raise rejection  # With no rule accepted, the command may be our mistake.
        _load(case, port, distinct_rules(fitted))
        headline = f"the ACL of {port} held {fitted} rules; {count} should fit"
        case.fall_short("ACL", Measure(fitted, "rules"), headline)
        case.fail(str(rejection), f"{count} rules were refused", is_certain=True)

    def enforces_or_refuses_one_more(self) -> None:
        """After `holds`: one more rule is enforced too, or refused with the list left whole."""
        __tracebackhide__ = True
        rules = self._loaded().rules
        rejection = _load(self._case, self._port, [*rules, ONE_MORE])
        self._case.log(f"rule {len(rules) + 1} was {'refused' if rejection else 'accepted'}")
        # Before any repair, so that a refusal which spoilt the list is seen.
        self._probe_every_rule()
        if rejection:
            self._probe(str(ONE_MORE.destination), False, "the refused rule")

    def _loaded(self) -> Acl:
        if self._port not in self._case.config.acls:
            raise ValueError(f"{self._port} has no ACL yet")
        return self._case.config.acls[self._port]

    def _probe_every_rule(self) -> None:
        __tracebackhide__ = True
        case, rules = self._case, self._loaded().rules
        first = len(case.probes)
        try:
            for number, rule in enumerate(rules, 1):
                address = str(rule.destination).partition("/")[0]
                self._probe(address, isinstance(rule, Permit), f"rule {number} of {len(rules)}")
            self._probe(UNMATCHED, False, "the implicit deny")
            case.settle()
        except Failure:
            right = len(list(takewhile(is_right, case.probes[first:][: len(rules)])))
            headline = f"the ACL of {self._port} enforced its first {right} rules, of {len(rules)}"
            case.fall_short("ACL", Measure(right, "rules"), headline)
            case.judge()
            raise
        self._case.log(f"each of {len(rules)} rules is enforced")
        self._case.measure("ACL", Measure(len(rules), "rules"))

    def _probe(self, destination: str, permitted: bool, origin: str) -> None:
        __tracebackhide__ = True
        flood, delivery = self._case.flood_of(self._port)
        if not delivery:
            raise ValueError(f"{self._port} needs another port in its VLAN, to show what passes")
        frame = replace(flood, to=UNKNOWN_UNICAST, packet=ipv4(destination=destination))
        probe = self._case.send(self._port, frame, origin, logged=False)
        probe.arrives(delivery if permitted else {})


def find_acl_limit(case: Case) -> int:
    """Find by bisection the most rules that the switch takes, up to a bound."""
    if not case.config.ports:
        raise ValueError("configure a port first: the ACL limit is not stated, and is found on one")
    before, port = case.config, next(iter(case.config.ports))
    limit = _most_that_fit(case, port, SEARCH_BOUND)
    case.apply(before)
    if limit < 2:
        raise BenchError(f"cannot find the ACL limit: {port} does not even take 2 rules")
    bound = ", which is as far as the search goes" * (limit == SEARCH_BOUND)
    case.log(f"the ACL limit is not stated; the switch takes {limit} rules{bound}")
    return limit


def _most_that_fit(case: Case, port: Port, bound: int) -> int:
    return bisect_left(
        range(1, bound + 1),
        True,
        key=lambda count: _load(case, port, distinct_rules(count)) is not None,
    )


def _load(case: Case, port: Port, rules: Sequence[Rule]) -> Rejected | None:
    __tracebackhide__ = True
    case.session.scope.require_dedicated("fill the ACL table")
    acl = Acl(port, "ipv4", rules)
    case.settle()
    try:
        case.apply(case.config.changed(acl))
    except Rejected as rejection:
        return rejection
    except Failure:  # It took the commands, and shows another list.
        shown = len(case.session.switches[port.switch].platform.acls.hits(acl))
        headline = f"the ACL of {port} held {shown} rules, of {len(rules)} that it accepted"
        case.fall_short("ACL", Measure(shown, "rules"), headline)
        case.judge()
        raise
    return None
