# Written by hil from the scenario of the same name.
import pytest

from hil import Access, Tagged, Trunk, Untagged, broadcast, unicast


@pytest.mark.vlan
@pytest.mark.needs(ports=2, named_ports=["p4"], vlans=1, vlan_ids=[20])
@pytest.mark.scenario(author="person the lab team")
def test_guests_stay_apart(bench):
    """Guests reach the uplink, and never the staff."""
    p4 = bench.port("p4")
    guest, desk = bench.ports(2)
    vlan_20 = bench.vlan(20)
    (staff,) = bench.vlans(1)
    bench.configure(Access(guest, vlan_20), Access(desk, staff), Trunk(p4, [staff, vlan_20]))

    bench.send(guest, broadcast()).arrives({p4: Tagged(vlan_20)})
    bench.send(p4, unicast(guest, Tagged(vlan_20, priority=5), size=1500)).arrives(
        {guest: Untagged()}
    )

    # One past the end of the field.
    bench.refuses(Access(guest, 4096))
