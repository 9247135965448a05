"""Wrong access lists: the first or the last rule left out, or inverted."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from hil.frames import BROADCAST, DEFAULT_PACKETS, Frame
from hil.mutation.feature import Alterations, ConfigEntry, FeatureMutation
from testbed.config import Config
from testbed.features.acl import Acl, Deny, Permit, Rule, span
from testbed.vocabulary import Port


def _altered(config: Config, entry: ConfigEntry, acl: Acl) -> Alterations:
    port, family, rules = acl.port, acl.family, acl.rules
    for index in sorted({0, len(rules) - 1}):
        head, rule, tail = rules[:index], rules[index], rules[index + 1 :]
        if head or tail:
            yield f"rule {index + 1} left out", Acl(port, family, [*head, *tail])
        opposite = (Deny if isinstance(rule, Permit) else Permit)(**vars(rule))
        if opposite not in rules:
            yield f"rule {index + 1} inverted", Acl(port, family, [*head, opposite, *tail])


def _frames(port: Port, one: Config, other: Config) -> Iterator[Frame]:
    acls = [config.acls[port] for config in (one, other) if port in config.acls]
    if one.acls.get(port) != other.acls.get(port):
        shared = set(acls[0].rules) & set(acls[1].rules) if len(acls) == 2 else set()
        # The rules that differ come first: in a long list, they settle it at once.
        rules = [(acl, rule) for acl in acls for rule in (Rule(), *acl.rules)]
        rules.sort(key=lambda pair: pair[1] in shared)
    else:
        rules = [(acl, rule) for acl in acls[:1] for rule in acl.rules[:2]]
    for acl, rule in rules:
        yield from _corners(acl, rule)


def _corners(acl: Acl, rule: Rule) -> Iterator[Frame]:
    """Yield frames with the lowest and the highest value of each field that the rule matches."""
    if acl.family == "mac":
        yield Frame(rule.destination or BROADCAST, source=rule.source)
        return
    usual = DEFAULT_PACKETS[acl.family]
    for end, protocol in product(
        [0, -1], [rule.protocol] if rule.protocol else ["udp", "tcp", "icmp"]
    ):
        given = {name: value for name, value in vars(rule).items() if value is not None}
        headers = {
            name: span(value)[end] if name.endswith("port") else str(acl.network(value)[end])
            for name, value in given.items()
            if name != "protocol"
        }
        yield Frame(BROADCAST, packet=replace(usual, protocol=protocol, **headers))  # type: ignore[arg-type]


MUTATION = FeatureMutation(members={"acls": "ACL of {}"}, altered=_altered, frames=_frames)
