"""What others do to the switch during a run is kept, and what the run leaves behind is seen."""

import pytest

from testbed.errors import Unrestored
from testbed.platforms.base import Platform
from testbed.platforms.ios_family.platform import IosFamily
from testbed.safety.masking import masked
from tests.testbed.safety.world import Mishap, World, journals, scenario

DIALECTS = ["ios", "nxos", "eos"]


def during_a_run(world, *lines):
    with world.session():
        world.type(*lines)


@pytest.mark.parametrize("kind", DIALECTS)
@pytest.mark.parametrize(
    "use",
    [
        ["interface {5}", "switchport access vlan 777"],
        ["interface {5}", "switchport trunk native vlan 777"],
        ["interface {5}", "switchport mode trunk", "switchport trunk allowed vlan 20,777"],
        ["name cameras"],
    ],
)
def test_a_test_vlan_that_a_colleague_adopts_stays(kind, use):
    world, expected = World(kind, spare=1), World(kind, spare=1)
    expected.type("vlan 777", *use)
    during_a_run(world, "vlan 777", *use)
    assert world.configuration() == expected.configuration()
    assert world.notes[0].startswith("vlan 777 was made for a test, and is left on sw1, as ")


def test_later_cases_keep_out_of_an_adopted_vlan():
    def adopt(_, line):
        if line == "switchport access vlan 100" and not replies:
            replies.extend(world.type("interface {5}", "switchport access vlan 100"))

    world, replies, wire = World(spare=1), [], Mishap(when=adopt)
    with world.session(wire) as runner:
        assert runner.try_out(scenario("static_is_moved_and_removed")) is None
        wire.lines.clear()
        assert runner.try_out(scenario("deleted_vlan_access")) is None
    assert not [line for line in wire.lines if line.endswith("vlan 100")]
    assert "vlan 100" in world.configuration()


def test_an_access_list_that_a_colleague_binds_stays():
    def adopt(_, line):
        if line.startswith("ip access-group") and not bound:
            bound.append(line)
            world.type("interface {5}", line)

    world, bound = World(spare=1), []
    with world.session(Mishap(when=adopt)) as runner:
        runner.try_out(scenario("edited_rules_swapped"))
    assert f"ip access-list extended {bound[0].split()[2]}" in world.configuration()


@pytest.mark.parametrize("kind", DIALECTS)
@pytest.mark.parametrize(
    ("allowed", "taken"), [("100-102,777", {100, 101, 102, 777}), ("all", set())]
)
def test_a_vlan_in_another_ports_trunk_list_is_not_for_tests(kind, allowed, taken):
    trunk = ["interface {5}", "switchport mode trunk", f"switchport trunk allowed vlan {allowed}"]
    with World(kind, trunk, spare=1).session() as runner:
        assert set(range(100, 1000)) - runner.session.free_vlans == taken


@pytest.mark.parametrize("kind", DIALECTS)
def test_a_difference_on_a_lab_port_is_a_failed_restore_until_it_is_mended(kind):
    world = World(kind, ["interface {2}", "spanning-tree cost 9"])
    found = world.configuration()
    with pytest.raises(Unrestored, match=r"interface \S+3: lost `spanning-tree cost 9`"):
        during_a_run(world, "interface {2}", "no spanning-tree cost")
    with pytest.raises(Unrestored, match="lost `spanning-tree cost 9`"):
        world.restore()
    world.type("interface {2}", "spanning-tree cost 9")
    world.restore()
    assert (world.configuration(), journals()) == (found, [])


def test_force_accepts_a_difference_that_no_driver_can_put_back():
    world, expected = World(), World(startup=["interface {2}", "spanning-tree cost 9"])
    with pytest.raises(Unrestored, match="gained `spanning-tree cost 9`"):
        during_a_run(world, "interface {2}", "spanning-tree cost 9")
    world.restore(force=True)
    assert (world.configuration(), journals()) == (expected.configuration(), [])


def test_a_difference_elsewhere_is_a_note():
    during_a_run(world := World(spare=1), "interface {5}", "description password hunter2")
    (note,) = world.notes
    assert note.endswith("interface GigabitEthernet1/0/6: gained `description password <secret>`")


def test_a_platform_that_cannot_read_it_all_still_runs_with_a_note(monkeypatch):
    monkeypatch.setattr(IosFamily, "read_configuration", Platform.read_configuration)
    during_a_run(world := World())
    (note,) = world.notes
    assert note.startswith("the whole configuration of sw1 is not compared")


def test_a_configuration_that_takes_too_long_to_read_is_a_note():
    world = World()
    with world.session(Mishap("timeout", lambda _, line: line == "show running-config")):
        assert world.notes[0].endswith("only the settings that hil changes: timeout")


@pytest.mark.parametrize(
    "line",
    [
        "enable secret 9 hunter2",
        "username ana privilege 15 password 0 hunter2",
        "snmp-server community hunter2 RO",
        "snmp-server host 192.0.2.1 version 2c hunter2",
        "snmp-server user ana admins v3 auth sha hunter2 priv aes 128 hunter2",
        "tacacs-server host 192.0.2.1 key 7 hunter2",
        "ip ospf message-digest-key 1 md5 hunter2",
        "ntp authentication-key 1 md5 hunter2 7",
        "standby 1 authentication hunter2",
        "key-string hunter2",
        "path ftp://ana:hunter2@192.0.2.1/old",
        'interface options:psk="hunter2"',
    ],
)
def test_secrets_are_masked(line):
    assert "hunter2" not in str(masked({line: [line]}))
