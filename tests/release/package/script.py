"""A test script for hil 0.1.0 that uses the whole bench API. Never rewrite it."""

import pytest

from hil import (
    Access,
    Acl,
    Ageing,
    Bpdu,
    BridgePriority,
    DeleteVlan,
    Deny,
    Frame,
    Link,
    Permit,
    RemoveAcl,
    SpanningTree,
    StaticMac,
    StpPort,
    Tagged,
    Trunk,
    Untagged,
    broadcast,
    ipv4,
    ipv6,
    multicast,
    unicast,
    unknown_unicast,
)

STATIC = "02:00:00:00:00:0a"


def in_one_vlan(bench, count):
    ports = bench.ports(count)
    (red,) = bench.vlans(1)
    bench.configure(*(Access(port, red) for port in ports))
    return red, *ports


@pytest.mark.vlan
@pytest.mark.needs(ports=2, named_ports=["p3"], vlans=1, vlan_ids=[20])
@pytest.mark.scenario(author="person Acme", covers=[])
def test_trunks(bench):
    other, blue = bench.port("p3"), bench.vlan(20)
    host, uplink = bench.ports(2)
    (red,) = bench.vlans(1)
    bench.configure(Access(host, red), Trunk(uplink, [blue], native=red), Trunk(other, [red]))

    bench.send(host, broadcast()).arrives({uplink: Untagged(), other: Tagged(red)})
    bench.send(host, multicast(size=200)).arrives({}, {uplink: Untagged(), other: Tagged(red)})
    bench.send(other, unicast(host, Tagged(red, priority=5))).arrives({host: Untagged()})
    bench.send(host, Frame("01:80:c2:00:00:0e")).is_dropped()
    bench.refuses(Access(host, 4096))
    bench.configure(DeleteVlan(red))
    bench.send(host, broadcast()).is_dropped()


@pytest.mark.fdb
def test_learning(bench):
    red, a, b, c = in_one_vlan(bench, 3)
    bench.configure(Ageing(10))

    bench.send(a, unknown_unicast()).arrives({b: Untagged(), c: Untagged()})
    bench.mac_table.lists(a, red, on=a)
    bench.mac_table.ages_out(a, red)
    bench.configure(Link(c, up=False))
    bench.send(b, broadcast()).arrives({a: Untagged()})
    bench.mac_table.flush()
    bench.mac_table.lists(b, red, on=None)


@pytest.mark.fdb
def test_static_address(bench):
    red, a, b, _ = in_one_vlan(bench, 3)
    bench.configure(StaticMac(STATIC, red, b))

    bench.send(a, Frame(STATIC)).arrives({b: Untagged()})


@pytest.mark.fdb
def test_table_size(bench):
    _, a, b, _ = in_one_vlan(bench, 3)
    bench.mac_table.holds(min(bench.limits.mac_entries, 8), on=a, asked_from=b)


@pytest.mark.acl
def test_access_list(bench):
    _, a, b = in_one_vlan(bench, 2)
    telnet = broadcast(packet=ipv4(protocol="tcp", destination_port=23))
    bench.configure(Acl(a, "ipv4", [Deny(protocol="tcp", destination_port=23), Permit()]))

    bench.send(a, telnet).is_dropped()
    bench.send(a, broadcast(packet=ipv4())).arrives({b: Untagged()})
    bench.send(a, broadcast(packet=ipv6(protocol="udp"))).arrives({b: Untagged()})
    bench.acl(a).has_hits([1, 1])
    bench.configure(RemoveAcl(a))
    bench.send(a, telnet).arrives({b: Untagged()})


@pytest.mark.acl
def test_list_size(bench):
    _, a, _ = in_one_vlan(bench, 2)
    bench.acl(a).holds(min(bench.limits.acl_rules, 4))
    bench.acl(a).enforces_or_refuses_one_more()


@pytest.mark.stp
def test_legacy_tree(bench):
    (a, b), (red,) = bench.ports(2), bench.vlans(1)
    bench.configure(
        Access(a, red), Access(b, red), SpanningTree(red, "stp"), StpPort(a), StpPort(b)
    )
    settled = {a: ("root", "forwarding"), b: ("designated", "forwarding")}

    bench.stp.hears(a, Bpdu(root=4096, legacy=True))

    bench.stp.reaches(settled, within=8)
    bench.stp.stays(settled)
    bench.stp.advertises(b, root=4096, cost=100, legacy=True)
    bench.stp.hears(b, Bpdu(legacy=True, purpose="notification"))
    bench.stp.notifies(a)
    bench.stp.hears(b, None)
    bench.stp.hears(a, Bpdu(root=4096, legacy=True, purpose="acknowledgement"))
    bench.stp.calms(within=12)
    bench.stp.advertises_nothing(a)


@pytest.mark.stp
def test_rapid_tree(bench):
    red, a, b = in_one_vlan(bench, 2)
    bench.configure(SpanningTree(red, "rstp", priority=61440), StpPort(a), StpPort(b, cost=200))

    bench.stp.hears(a, Bpdu(root=4096))
    bench.stp.hears(b, Bpdu(root=4096, port=2))

    bench.stp.reaches({a: ("root", "forwarding"), b: ("alternate", "blocking")}, within=8)


@pytest.mark.stp
@pytest.mark.needs(switches=["a ab ac", "b ba bc", "ca cb"], links=["ab ba", "bc cb", "ca ac"])
def test_ring(bench):
    a, ab, ac, b, ba, bc, ca, cb = ports = bench.network(
        "a ab ac", "b ba bc", "ca cb", links=["ab ba", "bc cb", "ca ac"]
    )
    (red,) = bench.vlans(1)
    bench.configure(
        *(Access(port, red) for port in ports),
        SpanningTree(red, "rstp"),
        BridgePriority(a.switch, 4096),
        BridgePriority(b.switch, 8192),
        *map(StpPort, [ab, ac, ba, bc, ca, cb]),
    )
    bench.stp.reaches({ba: ("root", "forwarding"), cb: ("alternate", "blocking")}, within=4)
    bench.stream(a, broadcast(), to=b).loses_nothing()

    stream = bench.stream(a, broadcast(), to=b)
    bench.configure(Link(ab, up=False))
    stream.recovers(within=4)
