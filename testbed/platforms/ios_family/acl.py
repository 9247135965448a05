"""Named access lists, bound to ports."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from testbed.config import Config
from testbed.features.acl import Acl, AclDriver, Family, Permit, Ports, Rule, span
from testbed.platforms.base import Settings
from testbed.platforms.ios_family.cli import IosDriver, configuring
from testbed.platforms.ios_family.dialect import AclSyntax

SHOWN_AS: dict[str, Family] = {
    **dict.fromkeys(["Extended MAC", "MAC"], "mac"),
    **dict.fromkeys(["Extended IP", "IP", "IPV4"], "ipv4"),
    **dict.fromkeys(["IPv6", "IPV6"], "ipv6"),
}
STEP = 10
# (4 matches), [match=4], [match 4, 0:00:05 ago], [match 256 bytes in 4 packets, 0:00:05 ago]
HITS = re.compile(r"\((\d+) match(?:es)?\)|\[match[= ](?:\d+ bytes in )?(\d+)[^]]*]")


class _Entry(NamedTuple):
    rule: str
    number: int
    hits: int


class IosAcls(IosDriver, AclDriver):
    """A list's keys are its rules, with their numbers. A port's are its lists, by family."""

    @property
    def _syntax(self) -> AclSyntax:
        return self._cli.dialect.acl

    def hits(self, acl: Acl) -> list[int]:
        return [entry.hits for entry in self._lists().get(self._section(acl), [])]

    def snapshot(self) -> Settings:
        return {
            section: {entry.rule: str(entry.number) for entry in entries}
            for section, entries in self._lists().items()
        } | {
            f"interface {port.name}": {
                family: bound[1]
                for line in self._cli.running(port)
                for family, binding in self._syntax.bindings.items()
                if (bound := re.fullmatch(binding.format(r"(\S+)"), line))
            }
            for port in self._cli.ports
        }

    def settings(self, config: Config) -> Settings:
        settings: dict[str, dict[str, str]] = {}
        for port, acl in config.acls.items():
            rules = enumerate(acl.rules, 1)
            settings[self._section(acl)] = {self._line(acl, r): str(n * STEP) for n, r in rules}
            settings[f"interface {port.name}"] = {acl.family: _name(acl)}
        return settings

    def render(self, old: Settings, new: Settings) -> list[str]:
        """Render the changes to lists and their bindings.

        A list is whole before it is bound, and unbound before it goes."""
        lines = []
        for section in sorted(new, key=_is_interface):
            edit = self._rebind if _is_interface(section) else self._rewrite
            if changes := list(edit(old.get(section, {}), new[section])):
                lines += [section, *changes, "exit"]
        return configuring([*lines, *(f"no {section}" for section in old if section not in new)])

    def unmet(self, shown: Settings, wanted: Settings) -> list[str]:
        """Rules are reworded as they are shown (`eq www`), so count them. Frames check the rest."""

        def gist(settings: Settings, section: str) -> object:
            keys = settings.get(section, {})
            return dict(keys) if _is_interface(section) else f"{len(keys)} rules"

        return [
            f"{section}: set to {gist(wanted, section)}, shows {gist(shown, section)}"
            for section in {**wanted, **shown}
            if gist(wanted, section) != gist(shown, section)
        ]

    def is_mix_of(
        self, section: str, shown: Mapping[str, str], states: Sequence[Mapping[str, str]]
    ) -> bool:
        if _is_interface(section):
            return super().is_mix_of(section, shown, states)
        return set(shown.values()) <= {number for state in states for number in state.values()}

    def adopted(self, sections: Collection[str]) -> dict[str, str]:
        everywhere = self._cli.send("show running-config | include HIL-").split()
        ours = " ".join(line for port in self._cli.ports for line in self._cli.running(port))
        names = {section: section.split()[-1] for section in sections}
        return {
            section: "it is in use outside the lab's ports"
            for section, name in names.items()
            if everywhere.count(name) > ours.split().count(name) + 1  # One is its own heading.
        }

    def _lists(self) -> dict[str, list[_Entry]]:
        lists = {}
        for command in self._syntax.shows:
            for row in self._cli.show("show_access_lists", command, may_be_empty=True):
                if family := SHOWN_AS.get(row["kind"]):
                    lists[f"{self._syntax.lists[family]} {row['name']}"] = self._entries(row)
        return lists

    def _entries(self, row: Mapping[str, list[str]]) -> list[_Entry]:
        entries = []
        for place, text in enumerate(row["entries"], 1):
            hits = HITS.search(text)
            number = text.split()[0]
            rule = re.sub(r"^\d+ |sequence \d+$", "", HITS.sub("", text))
            entries.append(
                _Entry(
                    " ".join(rule.split()),
                    int(number) if self._syntax.is_numbered else place * STEP,
                    int(hits[1] or hits[2]) if hits else 0,
                )
            )
        return entries

    def _section(self, acl: Acl) -> str:
        return f"{self._syntax.lists[acl.family]} {_name(acl)}"

    def _rebind(self, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
        for family, binding in self._syntax.bindings.items():
            if family in new and new[family] != old.get(family):
                yield binding.format(new[family])
        for family, binding in self._syntax.bindings.items():
            if family in old and family not in new:
                yield f"no {binding.format(old[family])}"

    def _rewrite(self, old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
        """Some lists have no sequence numbers: keep what the two start with, and redo the rest."""
        had, has = (sorted((int(n), rule) for rule, n in one.items()) for one in (old, new))
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(had, has, strict=False))))
        if self._syntax.counting and has and not kept:
            yield self._syntax.counting
        for number, rule in reversed(had[kept:]):
            yield f"no {number if self._syntax.is_numbered else rule}"
        for number, rule in has[kept:]:
            yield f"{number} {rule}" if self._syntax.is_numbered else rule

    def _line(self, acl: Acl, rule: Rule) -> str:
        protocol = rule.protocol or {"mac": "", "ipv4": "ip", "ipv6": "ipv6"}[acl.family]
        if (acl.family, protocol) == ("ipv6", "icmp"):
            protocol = self._syntax.icmpv6
        words = ["permit" if isinstance(rule, Permit) else "deny", protocol]
        words += [self._address(acl, rule.source), _ports(rule.source_port)]
        words += [self._address(acl, rule.destination), _ports(rule.destination_port)]
        return " ".join(filter(None, words))

    def _address(self, acl: Acl, address: str | None) -> str:
        if address is None:
            return "any"
        if acl.family == "mac":
            return self._syntax.mac(address)
        network = acl.network(address)
        return self._syntax.network(network) if network.prefixlen else "any"


def _is_interface(section: str) -> bool:
    return section.startswith("interface ")


def _name(acl: Acl) -> str:
    return re.sub(r"\W", "-", f"HIL-{acl.family}-{acl.port.name}")


def _ports(ports: Ports | None) -> str:
    if ports is None:
        return ""
    first, last = span(ports)[0], span(ports)[-1]
    return f"eq {first}" if first == last else f"range {first} {last}"
