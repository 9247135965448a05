import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

INVALID = "^\n% Invalid input detected at '^' marker.\n"
CONFLICT = (
    "Command rejected: Conflict between 'nonegotiate' and 'dynamic' status"
    " on this interface: Gi1/0/1"
)
LONG_LIST = "1,12,15,31-36,40-42,80,85,101,201,240,410,420,602,604,900,910"


def test_prompt_follows_the_mode(new_switch):
    console = new_switch().console
    for line, prompt in [
        ("terminal length 0", "sw1#"),
        ("conf t", "sw1(config)#"),
        ("int gig 1/0/1", "sw1(config-if)#"),
        ("nonsense", "sw1(config-if)#"),
        ("vlan 10", "sw1(config-vlan)#"),
        ("no vlan 10", "sw1(config)#"),
        ("interface GigabitEthernet1/0/2", "sw1(config-if)#"),
        ("exit", "sw1(config)#"),
        ("end", "sw1#"),
    ]:
        console.send(line)
        assert console.prompt == prompt


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        (["switchport access vlan 4095"], " " * 38 + INVALID),
        (["switchport trunk native vlan 0"], " " * 44 + INVALID),
        (["switchpart"], " " * 22 + INVALID),
        (["interface Gi1/0/9"], " " * 25 + INVALID),
        (["switchport mode"], "% Incomplete command.\n"),
        (["s"], '% Ambiguous command:  "s"'),
        (["switchport nonegotiate"], CONFLICT),
        (["sw mode access", "sw nonegotiate", "no switchport mode"], CONFLICT),
        (["sw mode trunk", "sw nonegotiate", "sw mode dynamic desirable"], CONFLICT),
        (["switchport access vlan 30"], "% Access VLAN does not exist. Creating vlan 30"),
        (["no vlan 1002"], "%Default VLAN 1002 may not be deleted."),
        (["vlan 1", "name red"], "%Default VLAN 1 may not have its name changed."),
        (
            ["vlan 4095"],
            "Command rejected: Bad VLAN list - character #5 (EOL) delimits a VLAN\n"
            "number which is out of the range 1..4094.",
        ),
        (
            ["switchport trunk allowed vlan 10,x"],
            "Command rejected: Bad VLAN list - character #4 is a non-numeric\ncharacter ('x').",
        ),
    ],
)
def test_replies(new_switch, lines, reply):
    assert new_switch().configure("interface Gi1/0/1", *lines) == reply


def test_show_vlan_omits_trunks_and_folds_to_the_terminal(two_vlans, new_switch):
    assert two_vlans("vlan 10", "name red").show("vlan brief")[3:7] == [
        "1    default                          active",
        "10   red                              active    Gi1/0/1, Gi1/0/2",
        "20   VLAN0020                         active    Gi1/0/3",
        "1002 fddi-default                     act/unsup",
    ]
    switch = new_switch()
    assert switch.show("vlan")[4] == " " * 48 + "Gi1/0/4"
    switch.console.send("terminal width 511")
    assert switch.show("vlan")[3].endswith("Gi1/0/3, Gi1/0/4")


def test_show_interfaces_status(two_vlans):
    switch = two_vlans("no vlan 20", "int Gi1/0/2", "shut", "description a rather long description")
    assert switch.show("interfaces status")[1:] == [
        "Port      Name               Status       Vlan       Duplex  Speed Type",
        "Gi1/0/1                      connected    10         a-full a-1000 10/100/1000BaseTX",
        "Gi1/0/2   a rather long desc disabled     10           auto   auto 10/100/1000BaseTX",
        "Gi1/0/3                      inactive     20         a-full a-1000 10/100/1000BaseTX",
        "Gi1/0/4                      connected    trunk      a-full a-1000 10/100/1000BaseTX",
    ]


def test_show_switchport(two_vlans):
    switch = two_vlans(f"sw trunk allowed vlan {LONG_LIST}", "sw trunk native vlan 30", "sw noneg")
    lines = switch.show("interfaces Gi1/0/4 switchport")
    assert lines[2:9] + lines[20:22] == [
        "Administrative Mode: trunk",
        "Operational Mode: trunk",
        "Administrative Trunking Encapsulation: dot1q",
        "Operational Trunking Encapsulation: dot1q",
        "Negotiation of Trunking: Off",
        "Access Mode VLAN: 1 (default)",
        "Trunking Native Mode VLAN: 30 (Inactive)",
        "Trunking VLANs Enabled: 1,12,15,31-36,40-42,80,85,101,201,240,410,420,602,604,",
        "     900,910",
    ]


def test_show_spanning_tree(two_vlans):
    switch = two_vlans()
    switch.configure("interface Gi1/0/1", "switchport access vlan 20")
    switch.clock.sleep(15)
    switch.configure("int Gi1/0/2", "sw access vlan 20", "int Gi1/0/3", "spanning-tree portfast")
    assert [line for line in switch.show("spanning-tree vlan 20") if "Desg" in line] == [
        "Gi1/0/1             Desg LRN 4         128.1    P2p",
        "Gi1/0/2             Desg LIS 4         128.2    P2p",
        "Gi1/0/3             Desg FWD 4         128.3    P2p Edge",
        "Gi1/0/4             Desg FWD 4         128.4    P2p",
    ]
    assert "Spanning tree instance(s) for vlan 1 does not exist." in switch.show("span vlan 1")
    switch.configure("no vlan 10,20")
    assert "No spanning tree instance exists." in switch.show("spanning-tree")


def test_running_config_folds_a_long_list(two_vlans):
    switch = two_vlans(f"switchport trunk allowed vlan {LONG_LIST}")
    assert switch.show("running-config interface Gi1/0/4")[4:] == [
        "interface GigabitEthernet1/0/4",
        " switchport trunk allowed vlan 1,12,15,31-36,40-42,80,85,101,201,240,410,420",
        " switchport trunk allowed vlan add 602,604,900,910",
        " switchport mode trunk",
        "end",
    ]


@pytest.mark.parametrize(
    "command",
    [
        "description uplink",
        "shutdown",
        "switchport mode trunk",
        "switchport mode dynamic desirable",
        "switchport access vlan 10",
        "switchport trunk native vlan 10",
        "switchport trunk allowed vlan none",
        "spanning-tree portfast",
        "spanning-tree portfast trunk",
        "spanning-tree bpduguard enable",
        "spanning-tree guard root",
        "spanning-tree cost 200000000",
        "spanning-tree port-priority 0",
    ],
)
def test_no_undoes_a_command(new_switch, command):
    switch = new_switch("interface Gi1/0/1", command)
    assert switch.show("running-config interface Gi1/0/1")[5:] == [f" {command}", "end"]
    switch.configure("interface Gi1/0/1", f"no {command}")
    assert switch.show("running-config interface Gi1/0/1")[5:] == ["end"]


COMMANDS = st.tuples(
    st.sampled_from(
        ["vlan", "no vlan", "name", "description", "sw access vlan", "sw trunk native vlan"]
        + [f"sw trunk allowed vlan {verb}" for verb in ("", "add", "remove")]
    ),
    st.integers(0, 4096).map(str) | st.text("0123456789,- x", max_size=8),
).map(" ".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(COMMANDS, max_size=8))
def test_running_config_rebuilds_the_port(new_switch, commands):
    switch = new_switch()
    switch.configure("!", *(line for each in commands for line in ("interface Gi1/0/1", each)))
    listing = switch.show("running-config interface Gi1/0/1")
    assert new_switch(*listing[3:]).show("running-config interface Gi1/0/1") == listing
