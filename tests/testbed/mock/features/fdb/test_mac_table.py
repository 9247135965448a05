import pytest

HOST, OTHER, THIRD = "020000000001", "020000000002", "020000000003"
STATIC = "mac address-table static 0200.0000.0001 vlan 1 interface Gi1/0/3"
FLOOD = "1 2 3"


def where(switch, host=HOST):
    return switch.send(4, to=host, source="020000000004")


def rows(switch, words=""):
    return switch.show(f"mac address-table {words}")[5:-1]


def test_static_address_outlasts_learning_ageing_and_clearing(new_switch):
    switch = new_switch()
    switch.send(1)
    switch.configure(STATIC)
    assert where(switch) == "3"
    switch.send(2)
    assert rows(switch, "static") == ["   1    0200.0000.0001    STATIC      Gi1/0/3"]
    assert len(rows(switch)) == 2
    switch.clock.sleep(1000)
    switch.console.send("clear mac address-table dynamic")
    switch.configure(f"no {STATIC.replace('0/3', '0/2')}")
    assert where(switch) == "3"
    switch.configure(f"no {STATIC}")
    assert where(switch) == FLOOD


def test_ageing_time(new_switch):
    switch = new_switch("mac address-table aging-time 10")
    assert switch.show("mac address-table aging-time")[0] == "Global Aging Time:   10"
    for source in (HOST, OTHER, HOST):
        switch.send(1, source=source)
        switch.clock.sleep(6)
    assert "% Invalid input" in switch.configure("mac address-table aging-time 9")
    switch.configure("no mac address-table aging-time")
    assert [where(switch), where(switch, OTHER)] == ["1", FLOOD]
    assert switch.show("mac address-table aging-time") == [
        "Global Aging Time:  300",
        "Vlan    Aging Time",
        "----    ----------",
    ]


def test_show_and_clear_by_vlan(two_vlans):
    switch = two_vlans()
    switch.send(1)
    switch.send(3)
    assert rows(switch, "vlan 20") == ["  20    0200.0000.0001    DYNAMIC     Gi1/0/3"]
    switch.console.send("clear mac address-table dynamic vlan 20")
    assert rows(switch) == ["  10    0200.0000.0001    DYNAMIC     Gi1/0/1"]
    assert switch.send(4, "8100000a", to=HOST, source=OTHER) == "1"


def test_full_table_still_moves_addresses_and_frees_up_with_age(new_switch):
    switch = new_switch(STATIC, mac_capacity=2)
    switch.send(1, source=OTHER)
    switch.send(1, source=THIRD)
    switch.send(2, source=OTHER)
    assert [where(switch, OTHER), where(switch, THIRD)] == ["2", FLOOD]
    switch.clock.sleep(300)
    switch.send(1, source=THIRD)
    assert where(switch, THIRD) == "1"


# fault: what happens once the host is on port 1, and where frames to it go, rightly and wrongly
SYMPTOMS = {
    "mac_survives_link_down": (lambda s: s.configure("int Gi1/0/1", "shutdown"), "2 3", ""),
    "mac_never_moves": (lambda s: s.send(2), "2", "1"),
    "mac_shared_between_vlans": (
        lambda s: (s.configure("int Gi1/0/2", "span portfast", "sw access vlan 2"), s.send(2)),
        "1",
        "",
    ),
    "mac_hardware_never_ages": (lambda s: s.clock.sleep(300), FLOOD, "1"),
    "mac_ages_early": (lambda s: s.clock.sleep(100), "1", FLOOD),
    "mac_flush_skips_hardware": (lambda s: s.console.send("clear mac addr dynamic"), FLOOD, "1"),
    "static_mac_is_overwritten": (lambda s: (s.configure(STATIC), s.send(2)), "3", "2"),
    "mac_capacity_one_short": (
        lambda s: (s.console.send("clear mac addr dynamic"), where(s), s.send(1)),
        "1",
        FLOOD,
    ),
}


@pytest.mark.parametrize("fault", SYMPTOMS)
def test_fault_shows_in_traffic_but_not_in_the_table(new_switch, fault):
    event, right, wrong = SYMPTOMS[fault]
    healthy, faulty = new_switch(mac_capacity=2), new_switch(mac_capacity=2, faults=[fault])
    for switch in (healthy, faulty):
        switch.send(1)
        event(switch)
    assert [where(healthy), where(faulty)] == [right, wrong]
    assert rows(faulty) == rows(healthy)
