"""Faults in which ports a VLAN's frames reach, and with what tags."""

from dataclasses import replace
from functools import cached_property, partial

from testbed.mock.faults import Bridge, fault
from testbed.mock.frames import NULL_VID, MockFrame, decode, encode, is_group
from testbed.mock.settings import MockSettings
from testbed.vocabulary import DEFAULT_VLAN


def _outsiders(bridge: Bridge, ingress: str, vlan: int) -> list[str]:
    ports = bridge.hardware.interfaces
    return [port for port in ports if port != ingress and not bridge.is_member(port, vlan)]


@fault("vlan_leak", "vlan", "Broadcast in one VLAN, and watch a port of another.")
class VlanLeak(Bridge):
    """Floods reach the ports of other VLANs too."""

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        for port in _outsiders(self, ingress, vlan):
            self.transmit(port, frame, vlan)


@fault(
    "late_leak",
    "vlan",
    "Keep watching the ports of other VLANs for over a second after a broadcast.",
)
class LateLeak(Bridge):
    """Floods reach the ports of other VLANs, a second after the proper copies."""

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        for port in _outsiders(self, ingress, vlan):
            self.clock.call_later(1.0, partial(self.transmit, port, frame, vlan))


@fault("no_ingress_filter", "vlan", "Send a frame tagged for a VLAN that the port does not carry.")
class NoIngressFilter(Bridge):
    """A port admits frames of VLANs that it does not carry."""

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        return super().admits(port, frame, vlan) or not self.is_member(port, vlan)


@fault(
    "keeps_tag_on_access",
    "vlan",
    "Send a tagged frame into a trunk, and check the tags at an access port.",
)
class KeepsTagOnAccess(Bridge):
    """A frame that came with a VLAN tag still has it when it leaves an access port."""

    def tags(self, port: str, frame: MockFrame, vlan: int) -> bool:
        is_access = not self.hardware.interfaces[port].is_trunking
        return super().tags(port, frame, vlan) or (is_access and frame.vid != NULL_VID)


@fault("duplicates_floods", "vlan", "Count the copies of a broadcast.")
class DuplicatesFloods(Bridge):
    """Every flooded frame leaves twice."""

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        super().flood(ingress, frame, vlan)


@fault("corrupts_payload", "vlan", "Compare the bytes of a large frame.")
class CorruptsPayload(Bridge):
    """The last byte is inverted in frames of over 1,000 bytes, their outer tag aside."""

    def transmit(self, port: str, frame: MockFrame, vlan: int) -> None:
        if len(encode(frame, None)) > 1000:
            frame = replace(frame, body=frame.body[:-1] + bytes([frame.body[-1] ^ 0xFF]))
        super().transmit(port, frame, vlan)


@fault("drops_priority", "vlan", "Send a frame with a priority, and check it at a trunk.")
class DropsPriority(Bridge):
    """Every tag leaves with priority 0."""

    def transmit(self, port: str, frame: MockFrame, vlan: int) -> None:
        super().transmit(port, replace(frame, priority=0), vlan)


@fault("stale_membership", "vlan", "Move an access port, then broadcast in its old VLAN.")
class StaleMembership(Bridge):
    """An access port gets the floods of its previous VLAN, until it is moved again."""

    @cached_property
    def _previous_vlans(self) -> dict[str, int]:
        return {}

    def program(self, settings: MockSettings) -> None:
        for port, old in self.hardware.interfaces.items():
            if not old.is_trunking and old.access_vlan != settings.interfaces[port].access_vlan:
                self._previous_vlans[port] = old.access_vlan
        super().program(settings)

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        for port in _outsiders(self, ingress, vlan):
            if self._previous_vlans.get(port) == vlan:
                self.transmit(port, frame, vlan)


@fault(
    "stale_native",
    "vlan",
    "Change the native VLAN of a live trunk, then send untagged into it.",
    "https://github.com/kernelkit/infix/issues/349",
)
class StaleNative(Bridge):
    """A change of native VLAN on a live trunk does not reach forwarding."""

    def program(self, settings: MockSettings) -> None:
        for port, old in self.hardware.interfaces.items():
            if old.is_trunking and settings.interfaces[port].is_trunking:
                settings = settings.with_interface(port, native_vlan=old.native_vlan)
        super().program(settings)


@fault(
    "deleted_vlan_forwards", "vlan", "Delete a VLAN that ports still name, then broadcast in it."
)
class DeletedVlanForwards(Bridge):
    """A deleted VLAN goes on carrying frames."""

    def program(self, settings: MockSettings) -> None:
        super().program(settings.with_vlans(self.hardware.vlan_names))


@fault(
    "stale_mac_entry",
    "fdb",
    "Learn an address, take its port out of the VLAN, then send to it.",
    "https://github.com/sonic-net/sonic-buildimage/issues/7538",
)
class StaleMacEntry(Bridge):
    """Addresses outlive their port's place in a VLAN, so frames to them are lost, not flooded."""

    def leave(self, port: str, vlans: frozenset[int]) -> None:
        pass


@fault("accepts_vlan_4095", "vlan", "Send a frame tagged 4095.")
class AcceptsVlan4095(Bridge):
    """A tag with the reserved VID is taken for a priority tag."""

    def classify(self, port: str, frame: MockFrame) -> int:
        return super().classify(port, self._misread(frame))

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        return super().admits(port, self._misread(frame), vlan)

    def _misread(self, frame: MockFrame) -> MockFrame:
        return replace(frame, vid=NULL_VID) if frame.vid == 4095 else frame


@fault("forwards_reserved", "vlan", "Send to a reserved group address.")
class ForwardsReserved(Bridge):
    """Frames to 01:80:c2:00:00:00-0f are flooded like any multicast."""

    def is_for_bridge(self, frame: MockFrame) -> bool:
        return False


@fault("trunks_are_mute", "vlan", "Send any frame through a trunk.")
class TrunksAreMute(Bridge):
    """Trunk ports neither send nor receive."""

    def has_link(self, port: str) -> bool:
        return super().has_link(port) and not self.hardware.interfaces[port].is_trunking


@fault(
    "access_floods_foreign_tag",
    "vlan",
    "Send a frame tagged for another VLAN into an access port.",
    "https://github.com/sonic-net/sonic-sairedis/pull/2058",
)
class AccessFloodsForeignTag(Bridge):
    """An access port takes a frame with a foreign tag into its own VLAN."""

    def receive(self, port: str, data: bytes) -> None:
        frame, interface = decode(data), self.hardware.interfaces[port]
        is_foreign = not interface.is_trunking and frame.vid not in (
            NULL_VID,
            interface.access_vlan,
        )
        super().receive(port, encode(frame, None) if is_foreign else data)


@fault(
    "vlan_1_lingers",
    "vlan",
    "Broadcast in VLAN 1, and watch an access port of another VLAN.",
    "https://github.com/kernelkit/infix/issues/198",
)
class Vlan1Lingers(Bridge):
    """An access port of another VLAN is still a member of VLAN 1."""

    def is_member(self, port: str, vlan: int) -> bool:
        lingers = vlan == DEFAULT_VLAN and not self.hardware.interfaces[port].is_trunking
        return lingers or super().is_member(port, vlan)


@fault(
    "orphan_joins_vlan_1",
    "vlan",
    "Delete the VLAN of two access ports, then broadcast into one.",
    "https://github.com/sonic-net/sonic-buildimage/issues/2658",
)
class OrphanJoinsVlan1(Bridge):
    """An access port whose VLAN is deleted forwards in VLAN 1. (Reported of a port taken out of
    its VLAN, which this CLI cannot say.)"""

    def program(self, settings: MockSettings) -> None:
        for port, interface in settings.interfaces.items():
            if interface.access_vlan not in settings.vlan_names:
                settings = settings.with_interface(port, access_vlan=DEFAULT_VLAN)
        super().program(settings)


@fault(
    "priority_tag_joins_vlan_1",
    "vlan",
    "Send a frame tagged with VID 0, and check its VLAN at a trunk.",
    "https://github.com/sonic-net/sonic-swss/issues/4831",
)
class PriorityTagJoinsVlan1(Bridge):
    """A priority-tagged frame is put in VLAN 1, not in the port's."""

    def receive(self, port: str, data: bytes) -> None:
        frame = decode(data)
        is_priority_tagged = data[12:14] == b"\x81\x00" and frame.vid == NULL_VID
        super().receive(port, encode(frame, DEFAULT_VLAN) if is_priority_tagged else data)


@fault(
    "trunk_admits_any_vlan",
    "vlan",
    "Send a frame into a trunk, tagged for a VLAN that it does not allow.",
)
class TrunkAdmitsAnyVlan(Bridge):
    """A trunk filters what it sends, but not what it receives."""

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        return self.hardware.interfaces[port].is_trunking or super().admits(port, frame, vlan)


@fault(
    "trunk_sends_any_vlan",
    "vlan",
    "Broadcast in a VLAN that a trunk does not allow, and watch the trunk.",
)
class TrunkSendsAnyVlan(Bridge):
    """A trunk filters what it receives, but not what it sends."""

    def may_transmit(self, port: str, vlan: int) -> bool:
        is_stray = self.hardware.interfaces[port].is_trunking and not self.is_member(port, vlan)
        return is_stray or super().may_transmit(port, vlan)


@fault(
    "native_leaves_tagged", "vlan", "Broadcast in a trunk's native VLAN, and check the tags there."
)
class NativeLeavesTagged(Bridge):
    """A trunk tags its native VLAN too."""

    def tags(self, port: str, frame: MockFrame, vlan: int) -> bool:
        return self.hardware.interfaces[port].is_trunking


@fault("native_tag_is_refused", "vlan", "Send a frame into a trunk, tagged for its native VLAN.")
class NativeTagIsRefused(Bridge):
    """A trunk drops frames that are tagged for its native VLAN."""

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        native = self.hardware.interfaces[port].native_vlan
        return frame.vid != native and super().admits(port, frame, vlan)


@fault(
    "trunk_guesses_native", "vlan", "Send an untagged frame into a trunk that has no native VLAN."
)
class TrunkGuessesNative(Bridge):
    """A trunk with no native VLAN puts untagged frames in its lowest."""

    def classify(self, port: str, frame: MockFrame) -> int:
        vlan = super().classify(port, frame)
        if frame.vid == NULL_VID and not self.is_member(port, vlan):
            return min(self.hardware.memberships[port], default=vlan)
        return vlan


@fault(
    "own_tag_policy_inverted", "vlan", "Send a frame into an access port, tagged for its own VLAN."
)
class OwnTagPolicyInverted(Bridge):
    """An access port treats its own tag the opposite way to its manual."""

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        interface = self.hardware.interfaces[port]
        is_own = not interface.is_trunking and frame.vid == interface.access_vlan
        return super().admits(port, frame, vlan) != is_own


@fault("vid_loses_top_bit", "vlan", "Send frames of a VLAN above 2047 through a trunk.")
class VidLosesTopBit(Bridge):
    """A received VID is read as 11 bits."""

    def classify(self, port: str, frame: MockFrame) -> int:
        return super().classify(port, replace(frame, vid=frame.vid & 0x7FF))


@fault("vlan_4094_is_dead", "vlan", "Send frames in the highest VLAN.")
class Vlan4094IsDead(Bridge):
    """VLAN 4094 carries nothing."""

    def is_member(self, port: str, vlan: int) -> bool:
        return vlan != 4094 and super().is_member(port, vlan)


@fault("trunk_holds_eight_vlans", "vlan", "Allow many VLANs on one trunk, and send in the last.")
class TrunkHoldsEightVlans(Bridge):
    """A trunk carries only the lowest eight of its VLANs."""

    def is_member(self, port: str, vlan: int) -> bool:
        return vlan in sorted(self.hardware.memberships[port])[:8]


@fault("flood_reflects", "vlan", "Watch the port that a broadcast came in by.")
class FloodReflects(Bridge):
    """A trunk gets its own floods back."""

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        if self.hardware.interfaces[ingress].is_trunking:
            self.transmit(ingress, frame, vlan)


@fault(
    "unknown_unicast_leaks", "vlan", "Send to an unknown address, and watch a port of another VLAN."
)
class UnknownUnicastLeaks(Bridge):
    """Unknown unicast is flooded to other VLANs too."""

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        for port in () if is_group(frame.destination) else _outsiders(self, ingress, vlan):
            self.transmit(port, frame, vlan)


@fault("one_port_leaks", "vlan", "Give every port a turn as the outsider.")
class OnePortLeaks(Bridge):
    """The second port alone gets the floods of other VLANs."""

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        if (port := list(self.hardware.interfaces)[1]) in _outsiders(self, ingress, vlan):
            self.transmit(port, frame, vlan)


@fault("one_port_never_tags", "vlan", "Give every port a turn as the trunk.")
class OnePortNeverTags(Bridge):
    """The fourth port alone sends every VLAN untagged."""

    def tags(self, port: str, frame: MockFrame, vlan: int) -> bool:
        return port not in list(self.hardware.interfaces)[3:4] and super().tags(port, frame, vlan)


@fault(
    "leaks_now_and_then", "vlan", "Send many broadcasts while a port of another VLAN is watched."
)
class VlanLeaksNowAndThen(Bridge):
    """Every 50th flood reaches the ports of other VLANs."""

    _floods = 0

    def flood(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        super().flood(ingress, frame, vlan)
        self._floods += 1
        for port in () if self._floods % 50 else _outsiders(self, ingress, vlan):
            self.transmit(port, frame, vlan)
