"""ACLs in nftables. Each list is a bridge table of its own, beside whatever else the host has."""

import re
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from testbed.config import Config
from testbed.errors import BenchError
from testbed.features.acl import Acl, AclDriver, Deny, Permit, Rule, span
from testbed.platforms.base import Settings
from testbed.platforms.linux.replies import Ruleset
from testbed.platforms.linux.tools import LinuxDriver

# A table's name has the port and a checksum of the rules: it says whose a table is, and which.
OURS = re.compile(r"hil_(?P<port>.+)_[0-9a-f]{8}")
UNFINISHED = "unfinished"
# In a user namespace nft cannot enlarge its socket's buffer, which must hold a whole transaction.
RULES_PER_COMMAND = 100
# `meta protocol` looks behind a VLAN tag, as `ether type` does not.
FAMILIES = {"mac": "", "ipv4": "meta protocol ip", "ipv6": "meta protocol ip6"}
HEADERS = {"mac": "ether", "ipv4": "ip", "ipv6": "ip6"}
PROTOCOLS = {"icmp": 1, "tcp": 6, "udp": 17}
ICMPV6 = 58


class LinuxAcls(LinuxDriver, AclDriver):
    def hits(self, acl: Acl) -> list[int]:
        table, _ = _table(acl)
        listed = self._tools.read(Ruleset, "nft", "list", "chain", "bridge", table, "rules")
        rules = [item.rule for item in listed.nftables if item.rule]
        packets = [part.counter.packets for rule in rules for part in rule.expr if part.counter]
        if len(packets) != len(acl.rules) + 1:
            raise BenchError(
                f"the nftables table {table} no longer has the rules that it was given"
            )
        return packets[:-1]

    def snapshot(self) -> Settings:
        listed = self._tools.read(Ruleset, "nft", "list", "chains", "bridge")
        chains = [item.chain for item in listed.nftables if item.chain]
        hooked = {chain.table for chain in chains if chain.hook}
        tables: dict[str, dict[str, str]] = defaultdict(dict)
        for chain in chains:
            if ours := OURS.fullmatch(chain.table):
                tables[ours["port"]][chain.table] = "" if chain.table in hooked else UNFINISHED
        return dict(tables)

    def settings(self, config: Config) -> Settings:
        return {port.name: dict([_table(acl)]) for port, acl in config.acls.items()}

    def render(self, old: Settings, new: Settings) -> list[str]:
        """Fill new tables out of the way of frames, then swap them in with one transaction."""
        had, has = ({t: r for keys in one.values() for t, r in keys.items()} for one in (old, new))
        steps: list[list[str]] = []
        swap = [f"delete table bridge {table}" for table in had if table not in has]
        for port, tables in new.items():
            for table, rules in tables.items():
                # A table that a killed run left behind has no rules here to be made from.
                if had.get(table, UNFINISHED) == UNFINISHED and rules not in ("", UNFINISHED):
                    steps += _filling(table, rules.splitlines())
                    swap += _hooking(table, port)
        return [
            self._tools.shell.command("nft", "; ".join(step)) for step in [*steps, swap] if step
        ]

    def is_mix_of(
        self, section: str, shown: Mapping[str, str], states: Sequence[Mapping[str, str]]
    ) -> bool:
        """Whether each table, finished or not, has a name that is in one of `states`."""
        return all(any(table in state for state in states) for table in shown)


def _filling(table: str, rules: list[str]) -> list[list[str]]:
    chain = f"bridge {table} rules"
    lines = [f"add table bridge {table}", f"add chain {chain}", f"flush chain {chain}"]
    lines += [f"add rule {chain} {rule}" for rule in rules]
    return [lines[at : at + RULES_PER_COMMAND] for at in range(0, len(lines), RULES_PER_COMMAND)]


def _hooking(table: str, port: str) -> list[str]:
    return [
        f"add chain bridge {table} entry {{ type filter hook prerouting priority filter; }}",
        f'add rule bridge {table} entry iifname "{port}" jump rules',
    ]


def _table(acl: Acl) -> tuple[str, str]:
    """Return the name of a list's table, and its rules, the implicit deny included."""
    rules = "\n".join(_rule(acl, rule) for rule in [*acl.rules, Deny()])
    return f"hil_{acl.port.name}_{zlib.crc32(rules.encode()):08x}", rules


def _rule(acl: Acl, rule: Rule) -> str:
    words = [FAMILIES[acl.family]]
    for field, address in ("saddr", rule.source), ("daddr", rule.destination):
        if address:
            value = address if acl.family == "mac" else acl.network(address)
            words.append(f"{HEADERS[acl.family]} {field} {value}")
    if rule.protocol:
        is_icmpv6 = (acl.family, rule.protocol) == ("ipv6", "icmp")
        words.append(f"meta l4proto {ICMPV6 if is_icmpv6 else PROTOCOLS[rule.protocol]}")
    for field, ports in ("sport", rule.source_port), ("dport", rule.destination_port):
        if ports is not None:
            first, last = span(ports)[0], span(ports)[-1]
            words.append(f"{rule.protocol} {field} {first}" + f"-{last}" * (last > first))
    return " ".join([*words, "counter", "accept" if isinstance(rule, Permit) else "drop"]).strip()
