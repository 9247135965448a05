"""What no test and no driver may do to a switch, whatever it asks for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from testbed.config import Config
from testbed.errors import BenchError, Lacking
from testbed.interfaces import Transport
from testbed.setting import Right, Setting
from testbed.vocabulary import Port, format_vlans

_RIGHTS: Mapping[Right, str] = {
    "dedicated": "a switch that nobody else uses",
    "isolated": "a lab with no path to a live network",
}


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

    def require_rights(self, rights: Mapping[Right, str]) -> None:
        """Raise `Lacking` unless the lab file gives these rights, each named with its purpose."""
        for right, purpose in rights.items():
            if not getattr(self, right):
                raise Lacking(f"needs {_RIGHTS[right]} (`{right}: true`), {purpose}")

    def require_dedicated(self, purpose: str) -> None:
        self.require_rights({"dedicated": f"to {purpose}"})

    def guard(self, config: Config, in_use: frozenset[int]) -> None:
        """Refuse a port or VLAN outside the lab. Raise `Lacking` for a right that is not given."""
        settings = list(config.settings())
        for setting in settings:
            require_in_lab(setting, self.ports)
        if taken := (wanted := config.touched_vlans()) - self.vlans | wanted & in_use:
            raise BenchError(
                f"VLAN {format_vlans(taken)} is in use, reserved or not in the lab file; "
                "take VLANs from bench.vlans() or bench.vlan()"
            )
        for setting in settings:
            self.require_rights(setting.rights_in(config))


def require_in_lab(setting: Setting, ports: frozenset[Port]) -> None:
    if outside := setting.touched_ports() - ports:
        raise BenchError(f"{min(outside, key=str)} is not a port in the lab file")


@dataclass(frozen=True)
class Guarded:
    """A `Transport` that refuses its platform's forbidden commands."""

    transport: Transport
    forbids: Callable[[str], bool]

    def send(self, line: str) -> str:
        require_allowed(line, self.forbids)
        return self.transport.send(line)


def require_allowed(line: str, forbids: Callable[[str], bool]) -> None:
    if forbids(line):
        raise BenchError(f"not sent, as it would outlast the run: `{line}`")
