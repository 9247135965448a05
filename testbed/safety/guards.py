"""What no test and no driver may do to a switch, whatever it asks for."""

import re
from dataclasses import dataclass

from testbed.config import Config, invalid_ids
from testbed.errors import BenchError, Lacking
from testbed.interfaces import Transport
from testbed.vocabulary import Port, format_vlans

SHARED_ACL_RULES = 64
"""More than this many rules count as filling the table."""
_LASTING = re.compile(r"\s*(do\s+)?(wr(i|it|ite)?|cop|copy|reload|erase|delete)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Scope:
    """What the lab file lets a run change on one switch."""

    ports: frozenset[Port]
    links: frozenset[Port]
    vlans: frozenset[int]
    dedicated: bool
    isolated: bool
    is_private: bool
    """Whether the switch ends with the run, and so needs no lock."""

    def require_dedicated(self, purpose: str) -> None:
        if not self.dedicated:
            raise Lacking(f"needs a switch that nobody else uses (`dedicated: true`), to {purpose}")

    def require_spanning_tree(self) -> None:
        if not self.isolated:
            raise Lacking("needs a lab with no path to a live network (`isolated: true`), for STP")
        self.require_dedicated("change its spanning tree")

    def guard(self, config: Config, in_use: frozenset[int]) -> None:
        named = *config.ports, *config.acls, *config.shut, *config.stp_ports
        for port in *named, *config.static_macs.values():
            if port not in self.ports:
                raise BenchError(f"{port} is not a port in the lab file")
        if taken := (wanted := vlans_of(config)) - self.vlans | wanted & in_use:
            raise BenchError(
                f"VLAN {format_vlans(taken)} is in use, reserved or not in the lab file; "
                "take VLANs from bench.vlans() or bench.vlan()"
            )
        if config.stp or config.stp_ports:
            self.require_spanning_tree()
        if config.ageing:
            self.require_dedicated("set the ageing time")
        if sum(len(acl.rules) for acl in config.acls.values()) > SHARED_ACL_RULES:
            self.require_dedicated("fill the ACL table")


def vlans_of(config: Config) -> frozenset[int]:
    """An invalid id is nobody's VLAN, and a case may want to see it refused."""
    on_ports = (vlan for mode in config.ports.values() for vlan in mode.vlans - invalid_ids(mode))
    others = [vlan for vlan, _ in config.static_macs] + ([config.stp.vlan] if config.stp else [])
    return config.vlans.union(on_ports, others)


@dataclass(frozen=True)
class Guarded:
    """A `Transport` that never saves, erases or reloads."""

    transport: Transport

    def send(self, line: str) -> str:
        if _LASTING.match(line):
            raise BenchError(f"not sent, as it would outlast the run: `{line}`")
        return self.transport.send(line)
