"""The `cisco_ios` platform: against the mock, and against real devices' saved output."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.config import Access, Config, DeleteVlan, Trunk
from testbed.errors import BenchError, Rejected
from testbed.mock import MockConsole, MockOptions, MockSwitch, VirtualClock
from testbed.platforms.cisco_ios import CiscoIos
from testbed.platforms.parsing import Unreadable, parse
from testbed.vocabulary import Port
from tests.support import SHARED, private_switch

A, B, C = PORTS = [Port("sw1", name) for name in ("Gi1/0/1", "GigabitEthernet1/0/2", "Gi1/0/3")]
STARTUP = [
    *("vlan 20", "name staff", "vlan 50-51"),
    *("interface Gi1/0/1", "description mine", "switchport mode dynamic desirable"),
    *("interface Gi1/0/2", "switchport mode trunk", "switchport trunk native vlan 20"),
    "switchport trunk allowed vlan " + ",".join(map(str, range(2000, 2100, 2))),
    *("interface Gi1/0/3", "switchport access vlan 51", "spanning-tree portfast"),
    *("interface Gi1/0/4", "switchport mode access", "switchport access vlan 50"),
    "no vlan 50-51",
]


def shared_switch():
    names = [*(port.name for port in PORTS), "Gi1/0/4"]
    console = MockConsole(MockSwitch("sw1", names, MockOptions(startup=STARTUP), VirtualClock()))
    return private_switch(CiscoIos(console, PORTS, None), range(1, 200)), console


def everything(console):
    return console.send("show running-config") + console.send("show vlan brief")


VLANS = st.integers(100, 104)
MANY = st.sets(VLANS, min_size=1) | st.just(set(range(100, 160, 2)))
CHANGES = (
    st.builds(Access, st.sampled_from(PORTS), VLANS)
    | st.builds(Trunk, st.sampled_from(PORTS), MANY, st.none() | VLANS)
    | st.builds(DeleteVlan, VLANS)
)


@settings(max_examples=60)
@given(st.lists(CHANGES, min_size=1, max_size=8))
def test_any_changes_read_back_and_are_undone(changes):
    switch, console = shared_switch()
    found = everything(console)
    config = Config()
    for change in changes:
        config = config.changed(change)
        switch.apply(config)
        state = switch.platform.observe(config.vlans)
        assert [state.config.mode(p) for p in config.ports] == list(map(config.mode, config.ports))
    switch.restore()
    assert everything(console) == found


def test_only_the_difference_is_sent():
    switch, _ = shared_switch()
    config = Config().changed(Trunk(A, [100, 101], native=100))
    switch.apply(config)
    assert switch.apply(config) == []
    assert switch.apply(config.changed(Trunk(A, [100, 101], native=101))) == [
        *("configure terminal", "interface Gi1/0/1", "switchport trunk native vlan 101"),
        *("exit", "end"),
    ]


def test_a_change_that_was_rejected_halfway_is_undone():
    switch, console = shared_switch()
    found = everything(console)
    with pytest.raises(Rejected, match="switchport access vlan 4096"):
        switch.apply(Config().changed(Access(A, 100), Access(B, 4096)))
    assert everything(console) != found
    switch.restore()
    assert everything(console) == found


def test_what_a_colleague_does_meanwhile_survives():
    switch, console = shared_switch()
    switch.apply(Config().changed(Access(A, 100)))
    for line in "configure terminal", "vlan 150", "interface Gi1/0/1", "description new", "end":
        console.send(line)
    switch.restore()
    assert "VLAN0150" in everything(console)
    assert "description new" in everything(console)


@pytest.mark.parametrize(
    "change",
    [
        Access(A, 1),
        Access(A, 20),
        Access(A, 50),
        Trunk(A, [200]),
        Access(Port("sw1", "Gi1/0/4"), 9),
    ],
    ids=["default", "exists", "named by another port", "not listed", "other port"],
)
def test_what_is_not_ours_is_not_touched(change):
    switch, console = shared_switch()
    found = everything(console)
    with pytest.raises(BenchError, match="lab file"):
        switch.apply(Config().changed(change))
    assert everything(console) == found


def captures(folder, pattern="*.raw"):
    files = sorted((SHARED / "captures/cisco_ios").glob(f"{folder}/{pattern}"))
    if not files:
        pytest.skip("needs the public captures of real devices, which are not in the repository")
    for file in files:
        # Undo what saving them did: an echoed command, and indented blank lines.
        yield file.name, re.sub(r"(?m)^.*show (vlan|span|inter).*$|^ +$", "", file.read_text())


@pytest.mark.parametrize(
    ("folder", "pattern", "template", "row"),
    [
        ("show_vlan", "*.raw", "show_vlan", r"\s(?:active|suspended|act/\w+)\s"),
        ("show_vlan_brief", "*.raw", "show_vlan", r"\s(?:active|act/\w+)\b"),
        ("show_interfaces_switchport", "*.raw", "show_interfaces_switchport", r"Name: "),
        ("show_spanning-tree", "*[!1].raw", "show_spanning_tree", r" (?:FWD|BLK|LIS|LRN|BKN)"),
    ],
)
def test_real_output_loses_no_row(folder, pattern, template, row):
    for name, text in captures(folder, pattern):
        assert len(parse(f"cisco_ios_{template}", name, text)) == len(re.findall(row, text)), name


@given(st.data())
def test_a_port_that_is_cut_off_is_never_read_as_another(data):
    _, console = shared_switch()
    text = console.send("show interfaces Gi1/0/2 switchport")
    cut = text[: data.draw(st.integers(0, text.index("Pruning VLANs")))]
    with pytest.raises(Unreadable):
        parse("cisco_ios_show_interfaces_switchport", "show", cut)
