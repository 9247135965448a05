"""Reads the access lists that someone else bound to the lab's ports, as `Permit` and `Deny`."""

import re
from collections.abc import Mapping, Sequence

from testbed.features.acl import Deny, Family, Permit, Ports
from testbed.parsers.acl_rules import MATCHES, entry
from testbed.platforms.as_found import FoundAcl, FoundRule
from testbed.platforms.ios_family.acl import SHOWN_AS
from testbed.platforms.ios_family.cli import IosCli
from testbed.platforms.parsing import Row
from testbed.vocabulary import IpProtocol, Port

_TRANSPORTS: dict[str, IpProtocol] = {"tcp": "tcp", "6": "tcp", "udp": "udp", "17": "udp"}
_PROTOCOLS: dict[Family, dict[str, IpProtocol]] = {
    "mac": {},
    "ipv4": _TRANSPORTS | {"icmp": "icmp", "1": "icmp"},
    "ipv6": _TRANSPORTS | {"icmp": "icmp", "icmpv6": "icmp", "58": "icmp"},
}
_OTHER_PROTOCOL = re.compile(r"[1-9]\d*|ahp|eigrp|esp|gre|igmp|ipinip|nos|ospf|pcp|pim|sctp|vrrp")
_GROUP = re.compile(r"\b(?:object-group|addrgroup) \S+")
_LAST_PORT = 65535


def bound_acls(cli: IosCli, lines: Mapping[Port, Sequence[str]]) -> dict[Port, dict[str, FoundAcl]]:
    """Return each port's inbound lists, by the line that binds them.

    A list that is empty or does not exist is left out, since switches differ on what it does.
    """
    lists = {}
    for command in cli.dialect.acl.shows:
        for row in cli.show("show_access_lists", command, may_be_empty=True):
            if family := SHOWN_AS.get(row["kind"].removeprefix("Standard ")):
                lists[family, row["name"]] = row
    found: dict[Port, dict[str, FoundAcl]] = {port: {} for port in lines}
    for port, line in ((one, line) for one in lines for line in lines[one]):
        for family, binding in cli.dialect.acl.bindings.items():
            bound = re.fullmatch(binding.format(r"(\S+)"), line)
            if bound and (shown := lists.get((family, bound[1]))):
                texts = (t for t in shown["entries"] if entry("", t)["action"] != "remark")
                if rules := [found_rule(family, shown["kind"], text) for text in texts]:
                    found[port][line] = FoundAcl(bound[1], port, family, rules)
    return found


def found_rule(family: Family, kind: str, shown: str) -> FoundRule:
    """Read one entry. Each part that a `Rule` cannot say is taken to match everything."""
    text = " ".join(MATCHES.sub("", shown).split())
    row = entry(kind, _GROUP.sub("any", text))
    action = Deny if row["action"] == "deny" else Permit
    named = re.search(r"(?:permit|deny) (\S+)", text)
    name = named[1] if named and family != "mac" and row["action"] in ("permit", "deny") else ""
    protocol = _PROTOCOLS[family].get(name)
    options = set(row["options"] or ()) - {"log", "log-input"}
    if options == {"established"} or (not protocol and _OTHER_PROTOCOL.fullmatch(name)):
        return FoundRule(text, None)
    if not row["source"]:
        return FoundRule(text, action(protocol=protocol))
    ends = {key: row[key] for key in ("source", "destination") if row[key] not in (None, "any")}
    given = [key for key in ("source_port", "destination_port") if row[key]]
    ports: Row = {key: one for key in given if protocol and (one := _ports(row[key])) is not None}
    is_exact = not (options or _GROUP.search(text)) and len(ports) == len(given)
    is_exact &= bool(protocol) or row["protocol"] in (None, "ip" if family == "ipv4" else "ipv6")
    return FoundRule(text, action(protocol=protocol, **ends | ports), is_exact)


def _ports(match: Row) -> Ports | None:
    match match["operator"], match["ports"]:
        case "eq", [int(port)]:
            return port
        case "range", [first, last] if first <= last:
            return first, last
        case "lt", [port] if port > 0:
            return 0, port - 1
        case "gt", [port] if port < _LAST_PORT:
            return port + 1, _LAST_PORT
    return None
