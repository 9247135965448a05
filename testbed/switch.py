"""The one way to change a switch: within what the lab file allows, and so that it can be undone."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from testbed.config import Config
from testbed.errors import BenchError, Unrestored
from testbed.interfaces import Clock
from testbed.platforms.base import Platform
from testbed.safety.claim import Claim
from testbed.safety.guards import Scope, vlans_of
from testbed.safety.journal import Journal
from testbed.safety.part import Part, RehearsedPart
from testbed.vocabulary import Port

Send = Callable[[Sequence[str]], None]


class Switch:
    """With `rehearse`, commands go there, and the switch is only read."""

    def __init__(
        self,
        platform: Platform,
        scope: Scope,
        journal: Journal,
        clock: Clock,
        rehearse: Send | None = None,
    ) -> None:
        self.name = platform.ports[0].switch
        self.platform = platform
        self.ports = platform.ports
        self.scope = scope
        self.journal = journal
        send, part = (rehearse, RehearsedPart) if rehearse else (platform.apply, Part)
        self._is_rehearsal = rehearse is not None
        self._claim = Claim(platform, journal, clock, send)
        self._vlans: frozenset[int] = frozenset()
        """Those that the switch may have from us."""
        *self._parts, self._links = (
            part(name, driver, journal, send) for name, driver in platform.drivers.items()
        )

    @cached_property
    def free_vlans(self) -> frozenset[int]:
        return self.scope.vlans - self.platform.vlans_in_use()

    @cached_property
    def _found_in_use(self) -> frozenset[int]:
        return self.scope.vlans - self.free_vlans

    def require_free(self) -> set[str]:
        """Raise if another run holds the switch. Return those that died holding it."""
        _ = self.free_vlans  # The first reading names a port that the switch does not have.
        return set() if self.scope.is_private else self._claim.require_free()

    def begin(self) -> None:
        if reason := self.platform.bars_vlan_changes():
            raise BenchError(f"{self.name} is left alone: {reason}")
        if self.scope.is_private:
            return
        self.journal.record.ports = [port.name for port in self.ports]
        self.journal.record.links = sorted(port.name for port in self.scope.links)
        # Switches that roll back one by one could close a loop between them.
        self._claim.take(with_timer=self.scope.dedicated and not self.scope.links)
        if not self._is_rehearsal:
            self._claim.confirm()

    def renew(self) -> None:
        """Keep the lock and the rollback timer from running out."""
        self._claim.renew()

    def apply(self, config: Config) -> list[str]:
        """Send, and return, the commands that take the switch from where it is to `config`."""
        in_use = self._found_in_use
        if not self.scope.dedicated and vlans_of(config) - self._vlans:
            in_use |= self.platform.vlans_in_use() - self._vlans  # A colleague may have been quick.
        self.scope.guard(config, in_use)
        parts = [*self._parts, self._links]
        wanted = [part.driver.settings(config) for part in parts]
        self.renew()
        self._vlans |= vlans_of(config)
        commands = [c for part, one in zip(parts, wanted, strict=True) for c in part.apply(one)]
        self._vlans = vlans_of(config)
        return commands

    def unmet(self) -> list[str]:
        """Read back the last change, ports' modes aside, and say what does not show yet."""
        return [line for part in [*self._parts[1:], self._links] for line in part.unmet()]

    def settle(self) -> None:
        """Call once the last change has been read back."""
        self._parts[0].forget_removed()

    def shut(self, ports: Collection[Port]) -> list[str]:
        """Shut these ports as well, and change nothing else."""
        self.scope.guard(config := Config(shut=frozenset(ports)), frozenset())
        return self._links.apply({**self._links.wanted, **self._links.driver.settings(config)})

    def restore(self) -> None:
        """Put back what the journal holds, and nothing else. One part's trouble stops no other."""
        problems = _troubles(*(part.restore for part in reversed(self._parts)))
        if not (problems and self.scope.links):  # Half restored, it could close a loop.
            problems += _troubles(self._links.restore)
        if not problems and self.journal.is_open:
            problems += _troubles(self._release)
        if problems:
            again = ""
            if self.journal.path:
                self._claim.bar_others()
                again = f"; `hil restore` tries again from {self.journal.path}"
            causes = "\n".join(dict.fromkeys(problems))
            raise Unrestored(f"{self.name} is not as it was found{again}: {causes}")
        self.journal.close()

    def _release(self) -> None:
        self._claim.release(self.ports if self._is_rehearsal else self._claim.marked_ports())
        if not self._is_rehearsal and self._claim.marked_ports():
            raise BenchError("the lock's marks are still on its ports")


def restore_all(switches: Sequence[Switch]) -> None:
    """With every link shut first, none comes up before both of its switches are restored."""
    for switch in switches:
        try:
            if switch.scope.links and any(switch.journal.record.parts.values()):
                switch.shut(switch.scope.links)
        except BenchError as error:
            raise Unrestored(
                f"nothing is restored, as the links of {switch.name} cannot be shut; "
                f"`hil restore` tries again: {error}"
            ) from None
    if problems := _troubles(*(switch.restore for switch in switches)):
        raise Unrestored("\n".join(problems))


def _troubles(*actions: Callable[[], None]) -> list[str]:
    """Try every one, and return what went wrong."""
    problems = []
    for action in actions:
        try:
            action()
        except BenchError as error:
            problems.append(str(error))
    return problems
