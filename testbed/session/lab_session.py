"""The lab as one transaction: finish an earlier run's restore, take every switch, put all back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

from testbed.interfaces import Clock, Tester, Transport
from testbed.lab import Lab
from testbed.platforms import platform_named
from testbed.safety.guards import Guarded, Scope
from testbed.safety.journal import Journal
from testbed.safety.recovery import review_all
from testbed.safety.signals import never_killed_outright, uninterruptible
from testbed.session.switch import SendCommands, Switch, restore_all
from testbed.vocabulary import Port


@dataclass(frozen=True)
class Connections:
    """The ways to a lab, by switch."""

    transports: Mapping[str, Transport]
    journals: Mapping[str, Journal]
    clock: Clock
    open_tester: Callable[[], Tester]
    unrecorded: Mapping[str, Transport] | None = None
    """The same connections without a transcript, for reading a whole configuration."""


class LabSession:
    """With `rehearse`, that is given each switch's name and commands, and nothing is changed."""

    def __init__(
        self,
        lab: Lab,
        reach: Connections,
        rehearse: Callable[[str, Sequence[str]], None] | None = None,
    ) -> None:
        self.clock = reach.clock
        self.notes: list[str] = []
        """What a person should know: of earlier runs and, after the restore, of this one."""
        self._lab = lab
        self._reach = reach
        self._rehearse = rehearse
        self._is_held = False
        self.switches = [
            self._switch(name, lab.tester_ports(name), lab.link_ports(name)) for name in lab.in_use
        ]

    @cached_property
    def tester(self) -> Tester:
        return self._reach.open_tester()

    @property
    def unrestored(self) -> list[str]:
        """The switches for which an earlier run has left a journal."""
        return [name for name, journal in self._reach.journals.items() if journal.is_open]

    def recover(self, force: bool = False) -> None:
        """Finish an earlier run's restore, on the ports that its own lab file had.

        Without `force`, a switch that has changed since is left alone, and `Unrestored` says how.
        """
        earlier = []
        for name in self.unrestored:
            record = self._reach.journals[name].record
            ports = [Port(name, port) for port in record.ports if port not in record.links]
            earlier.append(self._switch(name, ports, [Port(name, end) for end in record.links]))
        review_all(earlier, force)
        outcomes = list(map(_outcome, earlier))
        with uninterruptible():
            restore_all(earlier, force)
        self.notes[:0] = outcomes

    @contextmanager
    def held(self) -> Iterator[Self]:
        if not self._rehearse:
            self.recover()
            _ = self.tester  # If it cannot be opened, no switch need be touched.
        for switch in self.switches:
            self.notes += [
                f"the run of {holder} died on {switch.name}; its owner must run `hil restore`"
                for holder in sorted(switch.require_free())
            ]
        with never_killed_outright():
            self._is_held = True
            try:
                for switch in self.switches:
                    switch.begin()
                yield self
            finally:
                self.restore()

    def restore(self) -> None:
        """Tries once. What it cannot undo stays in the journals."""
        if self._is_held:
            with uninterruptible():
                self._is_held = False
                review_all([switch for switch in self.switches if switch.has_lost_lock()])
                restore_all(self.switches)

    def _switch(self, name: str, ports: Sequence[Port], links: Sequence[Port]) -> Switch:
        lab, spec = self._lab, self._lab.switches[name]
        kind, every = platform_named(spec.platform), [*ports, *links]
        platform = unrecorded = kind(Guarded(self._reach.transports[name]), every, spec.options)
        if self._reach.unrecorded:
            unrecorded = kind(Guarded(self._reach.unrecorded[name]), every, spec.options)
        vlans = spec.vlans - spec.profile().reserved_vlans
        rights = lab.dedicated, lab.isolated, lab.is_virtual
        scope = Scope(frozenset(every), frozenset(links), vlans, *rights)
        rehearse: SendCommands | None = partial(self._rehearse, name) if self._rehearse else None
        journal = Journal() if rehearse else self._reach.journals[name]
        return Switch(platform, scope, journal, self.clock, rehearse, self._note, unrecorded)

    def _note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def _outcome(switch: Switch) -> str:
    """Say what the restore of a switch that has been reviewed will come to."""
    journal = switch.journal
    if not journal.is_unproved:
        return f"{switch.name} is restored after the run of {journal.record.holder}"
    said = f"{switch.name} has nothing left of the run of {journal.record.holder}"
    if journal.may_be_anothers:
        return (
            f"{said}; {journal.path} may be of a switch behind another jump host, "
            "and stays until `hil restore --force`"
        )
    return f"{said}, whose journal is closed"
