"""Run with `hil run examples/test_lldp.py --lab ovs`."""

from scapy.contrib.lldp import LLDPDU, LLDPDUPortID

from hil import Access, Cli


def test_lldp_names_the_port(bench):
    """Only the port on which LLDP is enabled announces itself, and by its own name."""
    talker, other = bench.ports(2)
    (red,) = bench.vlans(1)
    bench.configure(Access(talker, red), Access(other, red))
    announcements, elsewhere = bench.capture(talker, LLDPDU), bench.capture(other, LLDPDU)

    bench.configure(
        Cli(
            f"ovs-vsctl set interface {talker.name} lldp:enable=true",
            undo=f"ovs-vsctl remove interface {talker.name} lldp enable",
        )
    )

    first, *_ = announcements.sees(within=10)
    elsewhere.sees_nothing(within=1)
    assert first[LLDPDUPortID].id == talker.name.encode()
