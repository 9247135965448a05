"""The bridge's VLAN decisions: classification, ingress and egress filtering, and tagging."""

from testbed.mock.base.pipeline import BaseBridge
from testbed.mock.frames import NULL_VID, MockFrame


class VlanBridge(BaseBridge):
    def classify(self, port: str, frame: MockFrame) -> int:
        return self.hardware.interfaces[port].untagged_vlan if frame.vid == NULL_VID else frame.vid

    def admits(self, port: str, frame: MockFrame, vlan: int) -> bool:
        """Whether a frame passes ingress filtering. VID 4095 never does, as it has no members."""
        takes_tags = (
            self.hardware.interfaces[port].is_trunking or self.policy.access_accepts_own_tag
        )
        is_admitted = (takes_tags or frame.vid == NULL_VID) and self.is_member(port, vlan)
        return is_admitted and super().admits(port, frame, vlan)

    def is_member(self, port: str, vlan: int) -> bool:
        return vlan in self.hardware.memberships[port]

    def may_transmit(self, port: str, vlan: int) -> bool:
        return self.is_member(port, vlan) and super().may_transmit(port, vlan)

    def tags(self, port: str, frame: MockFrame, vlan: int) -> bool:
        interface = self.hardware.interfaces[port]
        return interface.is_trunking and vlan != interface.native_vlan
