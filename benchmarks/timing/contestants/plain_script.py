"""The VLAN case as one would write it with netmiko and scapy alone."""

import time
from threading import Event

from login import VLAN_CASE, logged_in, reset_ports, set_ports
from scapy.all import AsyncSniffer, Dot1Q, Ether, Packet, sendp
from stopwatch import lap

QUIET = 0.1
HEADER = Ether(dst="ff:ff:ff:ff:ff:ff", src="02:00:00:00:00:01")


def copies(frame: Packet) -> list[tuple[str, int | None]]:
    """Send a frame into the first port, and return where it came out, and in which VLAN."""
    started = Event()
    sniffer = AsyncSniffer(iface=[f"t{n}" for n in range(2, 7)], started_callback=started.set)
    sniffer.start()
    started.wait()
    sendp(frame, iface="t1", verbose=False)
    time.sleep(QUIET)
    seen = [one for one in sniffer.stop() if one.src == HEADER.src]
    return [(one.sniffed_on, one[Dot1Q].vlan if Dot1Q in one else None) for one in seen]


lap()
with logged_in("linux") as switch:
    set_ports(switch, VLAN_CASE)
    try:
        assert copies(HEADER / bytes(46)) == [("t2", 100)]
        assert copies(HEADER / Dot1Q(vlan=101) / bytes(46)) == []
    finally:
        reset_ports(switch, VLAN_CASE)
lap()
