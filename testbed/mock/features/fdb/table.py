"""The table of learned MAC addresses: the port where each was last seen, in each VLAN."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from testbed.interfaces import Clock


class MacEntry(NamedTuple):
    vlan: int
    address: bytes
    port: str
    seen: float


class MockMacTable:
    """The dynamic addresses. They stay until `expire` or `flush` is called."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._entries: dict[tuple[int, bytes], MacEntry] = {}

    def learn(self, vlan: int, address: bytes, port: str, capacity: int) -> None:
        # Taking a known address out first keeps the entries in order of age.
        if self._entries.pop((vlan, address), None) or len(self._entries) < capacity:
            self._entries[vlan, address] = MacEntry(vlan, address, port, self._clock.now())

    def port_of(self, vlan: int, address: bytes) -> str | None:
        entry = self._entries.get((vlan, address))
        return entry.port if entry else None

    def entries(self) -> list[MacEntry]:
        """Return the entries, oldest first."""
        return list(self._entries.values())

    def expire(self, seconds: float) -> None:
        now = self._clock.now()
        for entry in list(takewhile(lambda e: e.seen + seconds <= now, self._entries.values())):
            del self._entries[entry.vlan, entry.address]

    def flush(self, is_removed: Callable[[MacEntry], bool]) -> None:
        for entry in list(filter(is_removed, self._entries.values())):
            del self._entries[entry.vlan, entry.address]


def learned_on(port: str, vlans: frozenset[int]) -> Callable[[MacEntry], bool]:
    return lambda entry: entry.port == port and entry.vlan in vlans
