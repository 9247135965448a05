import pytest

SETTLED = "Desg FWD, Desg FWD, Desg FWD"
FIRST, SECOND = "Root FWD, Altn BLK, Desg FWD", "Altn BLK, Root FWD, Desg FWD"


def test_hello(stp):
    (frame,) = stp("spanning-tree vlan 1 priority 8192", "span vlan 1 max-age 6").frames(2, 2.1)
    assert frame == bytes.fromhex(
        "0180c2000000 02009856e012 0026 424203 0000 00 00 00 2001 02009856e010 00000000"
        "2001 02009856e010 8002 0000 0600 0200 0f00 0000000000000000"
    )


@pytest.mark.parametrize("mode", ["pvst", "rapid-pvst"])
@pytest.mark.parametrize(
    ("startup", "first", "second", "roles"),
    [
        ((), {"priority": 36864}, {"priority": 36864}, SETTLED),
        ((), {"root": 2}, {"cost": 99}, "Desg FWD, Root FWD, Desg FWD"),
        ((), {"cost": 2}, {"cost": 1, "bridge": 2}, SECOND),
        ((), {"bridge": 3}, {"bridge": 2, "sender": 0x8009}, SECOND),
        ((), {"sender": 0x8002}, {}, SECOND),
        (("int Gi1/0/2", "span port-priority 112"), {}, {}, SECOND),
        (("int Gi1/0/1", "span cost 5"), {}, {}, SECOND),
        (("span vlan 1 priority 0",), {}, {}, SETTLED),
        ((), {}, {}, FIRST),
    ],
)
def test_election(stp, mode, startup, first, second, roles):
    switch = stp(f"spanning-tree mode {mode}", *startup)
    switch.bpdu(1, **first)
    switch.bpdu(2, **second)
    assert switch.roles() == roles


def test_relays_the_roots_word_and_times(stp):
    switch = stp()
    switch.bpdu(1, cost=6, times=(2, 10, 1, 4))
    (frame,) = switch.frames(2, 5)
    assert frame[22:34].hex() == "10000200000000010000000a"
    assert frame[44:52].hex(" ", 2) == "0300 0a00 0100 0400"


def test_alternate_takes_over_on_the_roots_timers(stp):
    switch = stp()
    switch.bpdu(1, times=(4, 6, 1, 4))
    switch.bpdu(2, bridge=2, times=(0, 20, 1, 4))
    switch.bpdu(1, cost=50)  # worse news waits for the old to expire
    seen = []
    for seconds in (1.8, 0.1, 3.9, 3.9):
        switch.clock.sleep(seconds)
        seen.append((switch.roles(), switch.send(2), switch.learned()))
    assert seen == [
        (FIRST, "", []),
        ("Desg FWD, Root LIS, Desg FWD", "", []),
        ("Desg FWD, Root LRN, Desg FWD", "", ["2"]),
        ("Desg FWD, Root FWD, Desg FWD", "1 3", ["2"]),
    ]


def test_loop_to_itself_makes_a_backup(stp):
    switch = stp()
    assert switch.exchange(2, switch.frames(1, 2.1)[0]) == []
    assert switch.roles() == "Desg FWD, Back BLK, Desg FWD"


def test_answers_inferior_bpdus_once_a_second(stp):
    switch = stp()
    for _ in range(5):
        switch.bpdu(1, priority=61440)
    assert [switch.heard(1, 0.9), switch.heard(1, 0.9)] == ["config:00", "config:00"]


def test_root_acknowledges_and_flags_a_change(stp):
    switch = stp()
    switch.send(2)
    switch.tcn(1)
    assert switch.heard(1, 14.8) == "config:81" + 7 * " config:01"
    assert switch.learned() == ["2"]
    assert switch.heard(1, 22) == 10 * "config:01 " + "config:00"
    assert switch.learned() == []


def test_notifies_the_root_until_acknowledged(stp):
    switch = stp()
    switch.bpdu(1)
    switch.tcn(2)
    assert switch.heard(1, 4.5) == "tcn tcn tcn"
    switch.bpdu(1, flags=0x81)
    assert "             Aging Time  15  sec" in switch.show("spanning-tree")
    assert switch.heard(1, 5) == ""


@pytest.mark.parametrize(("line", "heard"), [("!", "config:01"), ("span portfast", "config:00")])
def test_edge_port_raises_no_change(stp, line, heard):
    switch = stp("interface Gi1/0/1", line)
    switch.flap(1)
    assert switch.heard(2, 2.1) == heard


def test_edge_status_is_lost_until_the_link_drops(stp):
    switch = stp("interface Gi1/0/1", "spanning-tree portfast")
    switch.bpdu(1, priority=61440)
    assert switch.rows()[0].endswith("P2p")
    switch.flap(1)
    assert switch.rows()[0] == "Gi1/0/1             Desg FWD 4         128.1    P2p Edge"


def test_bpdu_guard(stp):
    switch = stp("interface Gi1/0/1", "spanning-tree portfast", "spanning-tree bpduguard enable")
    switch.bpdu(1)
    switch.configure("interface Gi1/0/1", "no shutdown")
    assert switch.show("interfaces Gi1/0/1 status")[-1].split()[1] == "err-disabled"
    assert [switch.send(1), switch.send(2), switch.heard(1, 5)] == ["", "3", ""]
    switch.flap(1)
    assert switch.send(1) == "2 3"


@pytest.mark.parametrize(("mode", "lasts", "then"), [("pvst", 20, "LIS"), ("rapid-pvst", 6, "BLK")])
def test_root_guard(stp, mode, lasts, then):
    switch = stp(f"spanning-tree mode {mode}", "interface Gi1/0/1", "spanning-tree guard root")
    switch.bpdu(1)
    switch.clock.sleep(lasts - 0.05)
    assert switch.rows()[0].startswith("Gi1/0/1             Desg BKN*4         128.1    P2p ")
    assert switch.rows()[0].endswith(" *ROOT_Inc")
    assert switch.send(1) == ""
    assert switch.roles() == f"Desg {then}, Desg FWD, Desg FWD"
    switch.clock.sleep(30)
    assert switch.roles() == SETTLED


@pytest.mark.parametrize(
    "flaw", [{"size": 34}, {"head": "0001 00 00"}, {"head": "0000 00 55"}, {"times": (9, 9, 2, 15)}]
)
@pytest.mark.parametrize(("faults", "role"), [([], "Desg"), (["stp_takes_malformed"], "Root")])
def test_malformed(stp, flaw, faults, role):
    switch = stp(faults=faults)
    switch.bpdu(1, **flaw)
    assert switch.roles() == f"{role} FWD, Desg FWD, Desg FWD"


def test_pvst_ignores_rst(stp):
    switch = stp()
    switch.rst(1)
    assert switch.roles() == SETTLED


def test_extreme_fields_are_relayed(stp):
    switch = stp()
    switch.bpdu(1, cost=0xFFFFFFFF, times=(0, 255, 0, 0))
    assert switch.frames(2, 300)[0][30:34].hex() == "ffffffff"


def test_each_vlan_has_a_tree_and_a_trunk_speaks_for_vlan_1(stp):
    switch = stp("int Gi1/0/1", "sw access vlan 10", "int Gi1/0/2", "sw mode trunk")
    switch.bpdu(1)
    assert [frame[22:24].hex() for frame in switch.frames(2, 2.1)] == ["8001"]
    assert switch.show("spanning-tree summary")[1] == "Root bridge for: VLAN0001"
    switch.bpdu(2)
    assert switch.show("spanning-tree summary")[1] == "Root bridge for: none"
