"""Faults of port isolation."""

from testbed.mock.faults import Bridge, fault
from testbed.mock.features.isolation.pipeline import IsolationBridge
from testbed.mock.features.isolation.settings import is_protected
from testbed.mock.frames import NULL_VID, MockFrame, is_group
from testbed.mock.settings import MockSettings

BROADCAST = b"\xff" * 6


@fault(
    "isolation_ignored",
    "isolation",
    "Send from one isolated port to another.",
    "https://github.com/openwrt/openwrt/issues/17366",
)
class Ignored(IsolationBridge, Bridge):
    """The setting is accepted, and isolated ports still reach each other."""

    def protects(self, port: str) -> bool:
        return False


@fault("isolation_only_floods", "isolation", "Send to a learned host on another isolated port.")
class OnlyFloods(IsolationBridge, Bridge):
    """A frame to a known address passes between isolated ports."""

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        is_flooded = self.port_of(vlan, frame.destination) is None
        return is_flooded and super().separates(ingress, egress, frame, vlan)


@fault("isolation_leaks_unknown", "isolation", "Send an unknown unicast from an isolated port.")
class LeaksUnknown(IsolationBridge, Bridge):
    """An unknown unicast is flooded to isolated ports too."""

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        is_unknown = not (is_group(frame.destination) or self.port_of(vlan, frame.destination))
        return not is_unknown and super().separates(ingress, egress, frame, vlan)


@fault("isolation_leaks_multicast", "isolation", "Send a multicast from an isolated port.")
class LeaksMulticast(IsolationBridge, Bridge):
    """A multicast passes between isolated ports, though a broadcast does not."""

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        is_multicast = is_group(frame.destination) and frame.destination != BROADCAST
        return not is_multicast and super().separates(ingress, egress, frame, vlan)


@fault("isolation_leaks_static", "isolation", "Send to a static address on another isolated port.")
class LeaksStatic(IsolationBridge, Bridge):
    """A frame to a static address passes between isolated ports."""

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        is_static = (vlan, frame.destination) in self.hardware.static_macs
        return not is_static and super().separates(ingress, egress, frame, vlan)


@fault("isolation_leaks_tagged", "isolation", "Send a tagged frame between two isolated trunks.")
class LeaksTagged(IsolationBridge, Bridge):
    """A tagged frame passes between isolated ports."""

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        return frame.vid == NULL_VID and super().separates(ingress, egress, frame, vlan)


@fault("isolation_one_way", "isolation", "Send both ways between two isolated ports.")
class OneWay(IsolationBridge, Bridge):
    """An isolated port still reaches those that come before it."""

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        return ingress < egress and super().separates(ingress, egress, frame, vlan)


@fault("isolation_only_two_ports", "isolation", "Isolate three ports, and send from each.")
class OnlyTwoPorts(IsolationBridge, Bridge):
    """Only the first two isolated ports are kept apart."""

    def protects(self, port: str) -> bool:
        protects = super().protects
        return port in [one for one in self.hardware.interfaces if protects(one)][:2]


@fault("isolation_blocks_uplink", "isolation", "Send from an ordinary port to an isolated one.")
class BlocksUplink(IsolationBridge, Bridge):
    """An isolated port gets no frames from ordinary ports either."""

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        return self.protects(egress)


@fault("isolation_stops_learning", "isolation", "Send a unicast to a host on an isolated port.")
class StopsLearning(IsolationBridge, Bridge):
    """An isolated port learns no address, so frames to its hosts are flooded."""

    def may_learn(self, port: str, vlan: int, address: bytes) -> bool:
        return not self.protects(port) and super().may_learn(port, vlan, address)


@fault("isolation_floods_blocked", "isolation", "Watch an ordinary port as a unicast is blocked.")
class FloodsBlocked(IsolationBridge, Bridge):
    """A unicast between isolated ports is flooded to the ordinary ports, not dropped."""

    def forward(self, ingress: str, frame: MockFrame, vlan: int) -> None:
        egress = self.port_of(vlan, frame.destination)
        if egress and self.separates(ingress, egress, frame, vlan):
            self.flood(ingress, frame, vlan)
        else:
            super().forward(ingress, frame, vlan)


@fault("isolation_never_lifted", "isolation", "End a port's isolation, then send from it.")
class NeverLifted(IsolationBridge, Bridge):
    """A port stays isolated until it changes its VLANs."""

    def program(self, settings: MockSettings) -> None:
        for port, vlans in settings.memberships.items():
            if self.protects(port) and vlans == self.hardware.memberships[port]:
                settings = settings.with_interface(port, protected=True)
        super().program(settings)


class _Forgetful(IsolationBridge, Bridge):
    """Loses a port's isolation at some change, until it is set again."""

    _lost: frozenset[str] = frozenset()

    def loses(self, port: str, old: MockSettings, new: MockSettings) -> bool:
        return False

    def apply_change(self, old: MockSettings, new: MockSettings) -> None:
        self._lost = frozenset(
            port
            for port, interface in old.interfaces.items()
            if is_protected(interface) and (port in self._lost or self.loses(port, old, new))
        )
        super().apply_change(old, new)

    def protects(self, port: str) -> bool:
        return port not in self._lost and super().protects(port)


@fault("isolation_lost_on_link_down", "isolation", "Shut an isolated port, and bring it up again.")
class LostOnLinkDown(_Forgetful):
    """A port is no longer isolated once its link has been down."""

    def loses(self, port: str, old: MockSettings, new: MockSettings) -> bool:
        return not new.interfaces[port].is_up or super().loses(port, old, new)


@fault("isolation_lost_on_mode_change", "isolation", "Make an isolated access port a trunk.")
class LostOnModeChange(_Forgetful):
    """A port is no longer isolated once its mode has changed."""

    def loses(self, port: str, old: MockSettings, new: MockSettings) -> bool:
        has_changed = old.interfaces[port].mode != new.interfaces[port].mode
        return has_changed or super().loses(port, old, new)
