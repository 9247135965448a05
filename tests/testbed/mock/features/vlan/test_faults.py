import pytest

SHOWS = ("vlan", "interfaces switchport", "interfaces status", "spanning-tree", "running-config")


def broadcast(port, tags="", *, after=()):
    def probe(switch):
        switch.configure("!", *after)
        return switch.send(port, tags)

    return probe


def stragglers(switch):
    assert switch.send(1) == "2 4:8100000a"
    assert switch.wait(0.99) == ""
    return switch.wait(0.02)


def last_bytes(switch):
    header = bytes.fromhex("ffffffffffff 020000000001 88b5")
    return [switch.exchange(3, header.ljust(size, b"\0"))[0][1][-1] for size in (1000, 1001)]


def unicast_to_a_host_that_left(switch):
    switch.send(1, source="020000000002")
    switch.configure("interface Gi1/0/1", "switchport access vlan 20")
    assert "DYNAMIC" not in switch.console.send("show mac address-table")
    return switch.send(2, to="020000000002")


MOVE = ("interface Gi1/0/2", "switchport access vlan 20")
FLAP = ("interface Gi1/0/2", "spanning-tree portfast", "shutdown", "no shutdown")
NEW_NATIVE = ("interface Gi1/0/4", "switchport trunk native vlan 20")

# fault: probe, what a healthy switch does, what the faulty one does
SYMPTOMS = {
    "vlan_leak": (broadcast(1), "2 4:8100000a", "2 4:8100000a 3"),
    "late_leak": (stragglers, "", "3"),
    "no_ingress_filter": (broadcast(1, "81000014"), "", "3 4:81000014"),
    "keeps_tag_on_access": (broadcast(4, "81000014"), "3", "3:81000014"),
    "duplicates_floods": (broadcast(4, "81000014"), "3", "3 3"),
    "corrupts_payload": (last_bytes, [0, 0], [0, 255]),
    "drops_priority": (broadcast(3, "8100a000"), "4:8100a014", "4:81000014"),
    "stale_membership": (broadcast(1, after=MOVE), "4:8100000a", "4:8100000a 2"),
    "stale_native": (broadcast(3, after=NEW_NATIVE), "4", "4:81000014"),
    "deleted_vlan_forwards": (broadcast(3, after=["no vlan 20"]), "", "4:81000014"),
    "stale_mac_entry": (unicast_to_a_host_that_left, "4:8100000a", ""),
    "accepts_vlan_4095": (broadcast(3, "81000fff"), "", "4:81000014"),
    "forwards_reserved": (lambda switch: switch.send(3, to="0180c200000e"), "", "4:81000014"),
    "forwards_oversize": (lambda switch: switch.send(3, size=1501), "", "4:81000014"),
    "flapped_port_misses_floods": (broadcast(1, after=FLAP), "2 4:8100000a", "4:8100000a"),
    "trunks_are_mute": (
        lambda s: [s.send(1), s.send(4, "81000014")],
        ["2 4:8100000a", "3"],
        ["2", ""],
    ),
}


# The faults of access lists, the MAC table and spanning tree are tested with those.
@pytest.mark.parametrize("fault", SYMPTOMS)
def test_fault_shows_in_traffic_but_not_on_the_console(two_vlans, fault):
    probe, right, wrong = SYMPTOMS[fault]
    healthy, faulty = two_vlans(), two_vlans(faults=[fault])
    assert probe(healthy) == right
    assert probe(faulty) == wrong
    assert [faulty.show(what) for what in SHOWS] == [healthy.show(what) for what in SHOWS]


def test_stale_membership_ends_with_the_next_move(two_vlans):
    switch = two_vlans(faults=["stale_membership"])
    switch.configure(*MOVE, "switchport access vlan 1")
    assert switch.send(1) == "4:8100000a"


def test_faults_combine(two_vlans):
    switch = two_vlans(faults=["duplicates_floods", "drops_priority", "drops_priority"])
    assert switch.send(3, "8100a000") == "4:81000014 4:81000014"
