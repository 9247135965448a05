import pytest


def test_show_with_another_root(rstp):
    switch = rstp("spanning-tree vlan 1 priority 8192", "int Gi1/0/3", "span port-priority 16")
    switch.rst(2, cost=19, times=(0, 6, 1, 4))
    assert switch.show("spanning-tree vlan 1")[1:19] == [
        "VLAN0001",
        "  Spanning tree enabled protocol rstp",
        "  Root ID    Priority    4096",
        "             Address     0200.0000.0001",
        "             Cost        23",
        "             Port        2 (GigabitEthernet1/0/2)",
        "             Hello Time   1 sec  Max Age  6 sec  Forward Delay  4 sec",
        "",
        "  Bridge ID  Priority    8193   (priority 8192 sys-id-ext 1)",
        "             Address     0200.9856.e010",
        "             Hello Time   2 sec  Max Age 20 sec  Forward Delay 15 sec",
        "             Aging Time  300 sec",
        "",
        "Interface           Role Sts Cost      Prio.Nbr Type",
        "------------------- ---- --- --------- -------- --------------------------------",
        "Gi1/0/1             Desg FWD 4         128.1    P2p",
        "Gi1/0/2             Root FWD 4         128.2    P2p",
        "Gi1/0/3             Desg FWD 4          16.3    P2p",
    ]


def test_change_of_mode_starts_the_trees_over(rstp):
    switch = rstp("interface Gi1/0/3", "spanning-tree portfast")
    switch.configure("no spanning-tree mode")
    summary = switch.show("spanning-tree summary")
    assert summary[0] == "Switch is in pvst mode"
    assert summary[-3] == "VLAN0001                     0         2        0          1          3"


@pytest.mark.parametrize("setting", ["priority 0", "hello-time 10", "forward-time 4", "max-age 40"])
def test_settings_are_kept_for_vlans_that_do_not_exist(stp, setting):
    switch = stp(f"spanning-tree vlan 7 {setting}", f"spanning-tree vlan 8-9 {setting}")
    switch.configure(f"no spanning-tree vlan 8 {setting.split()[0]}")
    assert switch.show("running-config | include ^spanning-tree") == [
        "spanning-tree mode pvst",
        f"spanning-tree vlan 7,9 {setting}",
    ]


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("vlan 1 priority 1", "% Bridge Priority must be in increments of 4096."),
        ("port-priority 1", "% Port Priority in increments of 16 is required"),
        ("vlan 1 priority 65536", "% Invalid input"),
        ("vlan 1 hello-time 11", "% Invalid input"),
        ("vlan 1 forward-time 3", "% Invalid input"),
        ("vlan 1 max-age 5", "% Invalid input"),
        ("cost 0", "% Invalid input"),
    ],
)
def test_refusals(stp, command, reply):
    assert reply in stp().configure("interface Gi1/0/1", f"spanning-tree {command}")


def test_bad_filter(stp):
    assert stp().show("run | inc (") == ["% Failed to compile regular expression."]
