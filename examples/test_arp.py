"""Run with `hil run examples/test_arp.py --lab ovs`, or on any other lab."""

from scapy.layers.l2 import ARP, Ether

from hil import Access, Untagged

ASKER, OWNER = "02:00:00:00:00:0a", "02:00:00:00:00:0b"


def test_arp_stays_in_its_vlan(bench):
    """The request reaches the whole VLAN, and the reply only the host that asked."""
    asker, owner, bystander, outsider = bench.ports(4)
    red, blue = bench.vlans(2)
    bench.configure(*(Access(port, red) for port in (asker, owner, bystander)))
    bench.configure(Access(outsider, blue))

    request = Ether(src=ASKER) / ARP(op="who-has", psrc="192.0.2.10", pdst="192.0.2.11")
    bench.send(asker, request).arrives({owner: Untagged(), bystander: Untagged()})

    replies = bench.capture(asker, ARP)
    reply = ARP(op="is-at", psrc="192.0.2.11", hwdst=ASKER, pdst="192.0.2.10")
    bench.send(owner, Ether(src=OWNER, dst=ASKER) / reply).arrives({asker: Untagged()})

    (seen,) = replies.sees()
    assert seen[ARP].hwsrc == OWNER
