"""The bridge's decision about protected ports: no frame passes from one to another."""

from testbed.mock.base.pipeline import BaseBridge
from testbed.mock.features.isolation.settings import is_protected
from testbed.mock.frames import MockFrame


class IsolationBridge(BaseBridge):
    def protects(self, port: str) -> bool:
        return is_protected(self.hardware.interfaces[port])

    def separates(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        """Whether protection keeps this frame from going from one port to the other."""
        return self.protects(ingress) and self.protects(egress)

    def may_forward(self, ingress: str, egress: str, frame: MockFrame, vlan: int) -> bool:
        is_allowed = super().may_forward(ingress, egress, frame, vlan)
        return is_allowed and not self.separates(ingress, egress, frame, vlan)
