"""The VLAN case and the sweep in PTF, over one netmiko connection, with frames built beforehand.

`verify_packets` would wait out a window for each other port. These wait out one for them all.
"""

import ptf
from login import VLAN_CASE, logged_in, reset_ports, set_ports
from ptf.base_tests import BaseTest
from ptf.testutils import send_packet, simple_udp_packet, verify_no_other_packets, verify_packet
from stopwatch import lap


def broadcast(port: int, vlan: int = 0) -> bytes:
    addresses = {"eth_dst": "ff:ff:ff:ff:ff:ff", "eth_src": f"02:00:00:00:00:{port:02x}"}
    tag = {"dl_vlan_enable": True, "vlan_vid": vlan, "pktlen": 104} if vlan else {}
    return bytes(simple_udp_packet(**addresses, **tag))


class OnSwitch(BaseTest):
    def setUp(self) -> None:
        super().setUp()
        self.dataplane = ptf.dataplane_instance
        self.dataplane.flush()
        self.switch = self.enterContext(logged_in("linux"))


class VlanCase(OnSwitch):
    def runTest(self) -> None:
        untagged, red, blue = broadcast(1), broadcast(1, 100), broadcast(1, 101)
        lap()
        for _ in range(10):
            set_ports(self.switch, VLAN_CASE)
            send_packet(self, 1, untagged)
            verify_packet(self, red, 2)
            verify_no_other_packets(self)
            send_packet(self, 1, blue)
            verify_no_other_packets(self)
            reset_ports(self.switch, VLAN_CASE)
            lap()


class Sweep(OnSwitch):
    def runTest(self) -> None:
        frames = [broadcast(n + 1) for n in range(48)]
        pairs = {f"p{n + 1}": f"tag={100 + n // 2}" for n in range(48)}
        lap()
        set_ports(self.switch, pairs)
        for n, frame in enumerate(frames):
            send_packet(self, n + 1, frame)
            verify_packet(self, frame, (n ^ 1) + 1)
            verify_no_other_packets(self)
        reset_ports(self.switch, pairs)
        lap()
