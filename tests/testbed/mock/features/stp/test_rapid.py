import pytest

from testbed import mock

PROPOSAL, AGREEMENT = 0x0E, 0x78


def test_proposal_syncs_all_but_edge_ports_and_is_agreed_to(rstp):
    switch = rstp("interface Gi1/0/3", "spanning-tree portfast")
    switch.rst(1, PROPOSAL)
    assert switch.heard(1) == "rst:78"
    assert (switch.roles(), switch.send(1)) == ("Root FWD, Desg BLK, Desg FWD", "3")
    switch.rst(2, AGREEMENT, cost=8, bridge=2)
    switch.rst(1, PROPOSAL)
    assert switch.send(1) == "2 3"


def test_without_agreement_a_port_waits_out_the_timers(rstp):
    switch = rstp()
    switch.flap(1)
    assert switch.heard(1, 14.9).split() == 8 * ["rst:0e"]
    assert switch.heard(1, 15).split() == 7 * ["rst:1e"]
    assert switch.heard(1, 5) == "rst:3d rst:3d rst:3c"


def test_alternate_takes_over_after_three_hellos(rstp):
    switch = rstp()
    switch.rst(1)
    switch.clock.sleep(1)
    switch.rst(2, PROPOSAL, bridge=2)
    assert switch.heard(2, 4.9).endswith("rst:44")
    assert switch.roles() == "Root FWD, Altn BLK, Desg FWD"
    assert switch.heard(2, 0.2) == "rst:39"
    assert switch.roles() == "Desg BLK, Root FWD, Desg FWD"


def test_worse_news_from_the_same_port_counts_at_once(rstp):
    switch = rstp()
    switch.rst(1)
    switch.rst(1, priority=61440)
    assert switch.roles() == "Desg FWD, Desg FWD, Desg FWD"


def test_dispute(rstp):
    switch = rstp()
    switch.rst(1, 0x3C, priority=61440)
    assert switch.roles() == "Desg BLK, Desg FWD, Desg FWD"


@pytest.mark.parametrize(("port", "kept"), [(1, ["1"]), (2, []), (3, ["3"])])
def test_change_flushes_other_ports_but_not_edge_ones(rstp, port, kept):
    switch = rstp("interface Gi1/0/3", "spanning-tree portfast")
    switch.send(port)
    switch.rst(1, 0x3D)
    assert switch.learned() == kept
    assert switch.heard(2, 4) == "rst:3d rst:3d rst:3c"


def test_one_port_falls_back_and_returns(rstp):
    switch = rstp()
    switch.tcn(1)
    assert [row[48:] for row in switch.rows()] == ["P2p Peer(STP)", "P2p", "P2p"]
    assert switch.heard(1, 3.1) == "config:81 config:01"
    switch.rst(1, priority=61440)
    assert switch.heard(1) == "rst:3d"


@pytest.mark.parametrize(
    ("modes", "seconds"),
    [(3 * ["pvst"], 51), (3 * ["rapid-pvst"], 0.1), (["pvst", "rapid-pvst", "rapid-pvst"], 51)],
)
def test_ring_has_no_loop_and_heals(modes, seconds):
    clock, copies = mock.VirtualClock(), []
    switches = []
    for number, mode in enumerate(modes):
        startup = (f"span mode {mode}", f"span vlan 1 priority {number * 4096}")
        options = mock.MockOptions(startup=(*startup, "int Fa0/3", "span portfast"))
        switches.append(mock.MockSwitch(f"sw{number}", ["Fa0/1", "Fa0/2", "Fa0/3"], options, clock))

    def carry(number, port, data):
        if port != "Fa0/3":
            step, far_port = (1, "Fa0/2") if port == "Fa0/1" else (-1, "Fa0/1")
            clock.call_later(0.001, lambda: switches[(number + step) % 3].inject(far_port, data))
        elif data[0] == 0xFF:
            copies.append(number)

    def reached():
        copies.clear()
        switches[0].inject("Fa0/3", bytes.fromhex("ffffffffffff 020000000001 88b5"))
        clock.sleep(0.1)
        return copies

    for number, switch in enumerate(switches):
        switch.listen(lambda port, data, number=number: carry(number, port, data))
    clock.sleep(60)
    assert reached() == [1, 2]
    for switch, port in zip(switches, ("Fa0/1", "Fa0/2"), strict=False):
        console = mock.MockConsole(switch)
        for line in ("configure terminal", f"interface {port}", "shutdown"):
            console.send(line)
    clock.sleep(seconds)
    assert reached() == [2, 1]
