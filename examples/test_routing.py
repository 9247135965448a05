"""Run with `hil run examples/test_routing.py --lab ovs`."""

from scapy.layers.inet import IP, UDP
from scapy.layers.l2 import Ether

from hil import Access, Cli, Rewritten

ROUTER, NEXT_HOP = "02:00:00:00:00:01", "02:00:00:00:00:0b"


def test_a_packet_is_routed_between_vlans(bench):
    """It leaves with new MAC addresses and a lower TTL, unless its TTL has run out."""
    inside, outside = bench.ports(2)
    red, blue = bench.vlans(2)
    route = f"priority=100,in_port={inside.name},dl_dst={ROUTER},ip,nw_dst=198.51.100.0/24"
    actions = f"dec_ttl,mod_dl_src:{ROUTER},mod_dl_dst:{NEXT_HOP},output:{outside.name}"
    bench.configure(
        Access(inside, red),
        Access(outside, blue),
        Cli(
            f"ovs-ofctl add-flow br0 {route},actions={actions}",
            undo=f"ovs-ofctl --strict del-flows br0 {route}",
        ),
    )

    packet = Ether(dst=ROUTER) / IP(src="192.0.2.10", dst="198.51.100.7", ttl=64) / UDP()
    routed = Rewritten({"Ether.src": ROUTER, "Ether.dst": NEXT_HOP, "IP.ttl": 63})
    bench.send(inside, packet).arrives({outside: routed})

    packet[IP].ttl = 1
    bench.send(inside, packet).is_dropped()
