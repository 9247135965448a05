"""A lap runs from one start of a case to the next: it has the restore, proof and evidence in it."""

from stopwatch import lap

from hil import Access, Acl, Permit, Tagged, Trunk, Untagged, broadcast


def test_vlan_case(bench):
    lap()
    a, b, c = bench.ports(3)
    red, blue = bench.vlans(2)
    bench.configure(Access(a, red), Trunk(b, [red, blue]), Access(c, blue))
    bench.send(a, broadcast()).arrives({b: Tagged(red)})
    bench.send(a, broadcast(Tagged(blue))).is_dropped()


def test_sweep(bench):
    lap()
    ports, vlans = bench.ports(48), bench.vlans(24)
    bench.configure(*(Access(port, vlans[n // 2]) for n, port in enumerate(ports)))
    for n, port in enumerate(ports):
        bench.send(port, broadcast()).arrives({ports[n ^ 1]: Untagged()})


def test_lines(bench):
    (port,), (vlan,) = bench.ports(1), bench.vlans(1)
    bench.configure(Access(port, vlan))
    rules = [Permit(destination=f"198.18.{n // 250}.{n % 250}") for n in range(1000)]
    lap()
    bench.configure(Acl(port, "ipv4", rules))
    lap()


def test_full_acl(bench):
    (a, b), (vlan,) = bench.ports(2), bench.vlans(1)
    bench.configure(Access(a, vlan), Access(b, vlan))
    bench.acl(a).holds(bench.limits.acl_rules)
