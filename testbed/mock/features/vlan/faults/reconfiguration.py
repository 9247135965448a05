"""Faults of VLANs that show only after a change."""

from functools import cached_property

from testbed.mock.faults import Bridge, fault
from testbed.mock.frames import NULL_VID, MockFrame
from testbed.mock.settings import MockSettings


@fault(
    "stale_tagging",
    "vlan",
    "Make a trunk's tagged VLAN its native one, then check the tags there.",
    "https://github.com/bisdn/basebox/issues/266",
)
class StaleTagging(Bridge):
    """A trunk that has sent a VLAN tagged goes on tagging it once it is the native one."""

    @cached_property
    def _tagged(self) -> set[tuple[str, int]]:
        return set()

    def program(self, settings: MockSettings) -> None:
        self._tagged.difference_update(
            [pair for pair in self._tagged if not settings.interfaces[pair[0]].is_trunking]
        )
        super().program(settings)

    def tags(self, port: str, frame: MockFrame, vlan: int) -> bool:
        if super().tags(port, frame, vlan):
            self._tagged.add((port, vlan))
        return (port, vlan) in self._tagged


@fault(
    "former_trunk_has_no_pvid",
    "vlan",
    "Make a trunk an access port, then send untagged into it.",
    "https://github.com/sonic-net/sonic-buildimage/issues/8465",
)
class FormerTrunkHasNoPvid(Bridge):
    """A trunk that becomes an access port drops untagged frames, until its VLAN next changes.
    (Reported of a routed port, which no test configures.)"""

    @cached_property
    def _without_pvid(self) -> set[str]:
        return set()

    def program(self, settings: MockSettings) -> None:
        for port, new in settings.interfaces.items():
            old = self.hardware.interfaces[port]
            if old.is_trunking and new.is_up and not new.is_trunking:
                self._without_pvid.add(port)
            elif new.is_trunking or old.access_vlan not in (1, new.access_vlan):
                self._without_pvid.discard(port)
        super().program(settings)

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        is_lost = frame.vid == NULL_VID and port in self._without_pvid and vlan != 1
        return not is_lost and super().admits(port, frame, vlan)


class _RemembersTrunks(Bridge):
    """Keeps the VLANs that each trunk had when a frame last came."""

    @cached_property
    def _used(self) -> dict[str, frozenset[int]]:
        return {}

    def receive(self, port: str, data: bytes) -> None:
        for name, interface in self.hardware.interfaces.items():
            if interface.is_trunking:
                self._used.setdefault(name, self.hardware.memberships[name])
        super().receive(port, data)

    def program(self, settings: MockSettings) -> None:
        for port, interface in settings.interfaces.items():
            if not interface.is_trunking:
                self._used.pop(port, None)
        super().program(settings)


@fault(
    "pruned_vlan_still_leaves",
    "vlan",
    "Take a VLAN off a trunk in use, then broadcast in it from another port.",
)
class PrunedVlanStillLeaves(_RemembersTrunks):
    """A trunk in use goes on sending a VLAN that is taken off it."""

    def may_transmit(self, port: str, vlan: int) -> bool:
        return vlan in self._used.get(port, ()) or super().may_transmit(port, vlan)


@fault(
    "pruned_vlan_still_enters",
    "vlan",
    "Take a VLAN off a trunk in use, then send its tag into the trunk.",
)
class PrunedVlanStillEnters(_RemembersTrunks):
    """A trunk in use goes on admitting a VLAN that is taken off it."""

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        return vlan in self._used.get(port, ()) or super().admits(port, frame, vlan)


@fault("added_vlan_is_not_carried", "vlan", "Add a VLAN to a trunk in use, then send in it.")
class AddedVlanIsNotCarried(_RemembersTrunks):
    """A VLAN that is added to a trunk in use is not carried."""

    def is_member(self, port: str, vlan: int) -> bool:
        return vlan in self._used.get(port, (vlan,)) and super().is_member(port, vlan)


@fault("shut_port_transmits", "vlan", "Shut a port, then broadcast in its VLAN.")
class ShutPortTransmits(Bridge):
    """A port that is shut down still sends floods."""

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        for port, interface in self.hardware.interfaces.items():
            if interface.shutdown and interface.access_vlan == vlan:
                self.transmit(port, frame, vlan)

    def has_link(self, port: str) -> bool:
        return self.hardware.interfaces[port].shutdown or super().has_link(port)


@fault(
    "flapped_port_misses_floods",
    "vlan",
    "Shut a port and bring it back, then broadcast in its VLAN.",
)
class FlappedPortMissesFloods(Bridge):
    """A port that comes back up gets no floods, until its VLAN changes."""

    @cached_property
    def _flapped(self) -> set[str]:
        return set()

    def program(self, settings: MockSettings) -> None:
        for port, new in settings.interfaces.items():
            old = self.hardware.interfaces[port]
            if old.shutdown and not new.shutdown:
                self._flapped.add(port)
            elif old.access_vlan != new.access_vlan:
                self._flapped.discard(port)
        super().program(settings)

    def transmit(self, port: str, frame: MockFrame, vlan: int) -> None:
        if port not in self._flapped or self.port_of(vlan, frame.destination):
            super().transmit(port, frame, vlan)
