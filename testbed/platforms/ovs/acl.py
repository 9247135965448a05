"""ACLs as OpenFlow flows, above whatever else the bridge has in its first table."""

import re
import shlex
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

from testbed.config import Config
from testbed.errors import BenchError, Lacking
from testbed.features.acl import Acl, AclDriver, Deny, Permit, Ports, Rule, span
from testbed.platforms.base import Settings
from testbed.platforms.ovs.tools import OvsDriver
from testbed.platforms.parsing import Row
from testbed.vocabulary import Port

# A cookie is "hi", the port, and a checksum of the rule: it says whose a flow is, and which.
OURS, OURS_MASK = 0x6869 << 48, 0xFFFF << 48
FIRST_RULE, IMPLICIT_DENY = 65000, 40000
HIGHEST_PRIORITY = 65535


class OvsAcls(OvsDriver, AclDriver):
    def hits(self, acl: Acl) -> list[int]:
        packets = Counter[int]()
        for port, row in self._flows():
            if port == acl.port:
                packets[int(row["priority"])] += int(row["packets"])
        if len(packets) != len(acl.rules) + 1:
            raise BenchError(f"{acl.port} no longer has the flows that it was given")
        return [packets[priority] for priority in sorted(packets, reverse=True)[:-1]]

    def snapshot(self) -> Settings:
        cookies: dict[str, dict[str, str]] = defaultdict(dict)
        for port, row in self._flows():
            cookies[port.name][row["cookie"]] = ""
        return dict(cookies)

    def settings(self, config: Config) -> Settings:
        return {port.name: dict(self._entries(acl)) for port, acl in config.acls.items()}

    def render(self, old: Settings, new: Settings) -> list[str]:
        had, has = ({c: f for keys in one.values() for c, f in keys.items()} for one in (old, new))
        lines = [f"delete cookie={cookie}/-1" for cookie in had if cookie not in has]
        lines += [line for c, flows in has.items() if c not in had for line in flows.splitlines()]
        if not lines:
            return []
        # A bundle is all or nothing, so a full table leaves the earlier list as it was.
        load = self._tools.ofctl("--bundle", "add-flows", self._tools.bridge, "-")
        return [f"printf '%s\\n' {shlex.join(lines)} | {load}", self._tools.purge]

    def _entries(self, acl: Acl) -> Iterator[tuple[str, str]]:
        number = self._tools.numbers[acl.port]
        first, last = self._priorities(acl)
        ranked = [(first - index, rule) for index, rule in enumerate(acl.rules)]
        for priority, rule in [*ranked, (last, Deny())]:
            action = "NORMAL" if isinstance(rule, Permit) else "drop"
            flows = [
                ",".join([f"priority={priority},in_port={number}", *match, f"actions={action}"])
                for match in _matches(acl, rule)
            ]
            cookie = hex(OURS | number << 32 | zlib.crc32(str(flows).encode()))
            yield cookie, "\n".join(f"add cookie={cookie},{flow}" for flow in flows)

    def _priorities(self, acl: Acl) -> tuple[int, int]:
        """Return those of the first rule and of the implicit deny.

        They are above the port's other flows, since a flow replaces one of its priority and match.
        """
        tools = self._tools
        listed = tools.flows(f"table=0,in_port={tools.numbers[acl.port]}")
        theirs = (line for line in listed if not re.match(r"cookie=0x6869[0-9a-f]{12}\b", line))
        top = max(map(int, re.findall(r"\bpriority=(\d+)", "\n".join(theirs))), default=0)
        first, last = (
            (FIRST_RULE, IMPLICIT_DENY) if top < IMPLICIT_DENY else (HIGHEST_PRIORITY, top + 1)
        )
        if len(acl.rules) > first - last:
            raise Lacking(
                f"needs {len(acl.rules) + 1} OpenFlow priorities above the other flows of "
                f"{acl.port.name}, and {first - last + 1} are free"
            )
        return first, last

    def _flows(self) -> Iterator[tuple[Port, Row]]:
        tools = self._tools
        ports = {number: port for port, number in tools.numbers.items()}
        command = tools.ofctl("dump-flows", tools.bridge, f"cookie={OURS:#x}/{OURS_MASK:#x}")
        for row in tools.read("ovs_dump_flows", command, may_be_empty=True):
            if port := ports.get(int(row["cookie"], 16) >> 32 & 0xFFFF):
                yield port, row


def _matches(acl: Acl, rule: Rule) -> Iterator[list[str]]:
    """Yield the fields of each flow that a rule takes."""
    kind = {"mac": "", "ipv4": rule.protocol or "ip", "ipv6": f"{rule.protocol or 'ipv'}6"}
    prefix = {"mac": "dl", "ipv4": "nw", "ipv6": "ipv6"}[acl.family]
    ends = {"src": rule.source, "dst": rule.destination}
    fields = [kind[acl.family], *(f"{prefix}_{end}={at}" for end, at in ends.items() if at)]
    for ports in product(
        _masks("tp_src", rule.source_port), _masks("tp_dst", rule.destination_port)
    ):
        yield [field for field in (*fields, *ports) if field]


def _masks(field: str, ports: Ports | None) -> Iterator[str]:
    """OpenFlow has no ranges, so cover one with aligned blocks."""
    if ports is None:
        yield ""
        return
    start, stop = span(ports).start, span(ports).stop
    while start < stop:
        size = min(start & -start or 1 << 16, 1 << (stop - start).bit_length() - 1)
        yield f"{field}={start:#x}/{0x10000 - size:#x}"
        start += size
