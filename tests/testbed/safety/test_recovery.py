"""A dead run's journal is replayed only on the switch that it left, as it left it."""

import json
import shutil
from pathlib import Path

import pytest

from testbed.errors import BenchError, Disconnected, Unrestored
from testbed.platforms.ios_family.platform import IosFamily
from tests.testbed.safety.world import Mishap, World, journals, scenario

FORMATS = Path(__file__).parents[2] / "formats"
IN_USE = ["vlan 100", "interface {2}", "switchport access vlan 100"]


def behind(jump_host, *startup):
    return World(startup=startup, login={"jump": {"host": jump_host, "username": "tester"}})


def as_released():
    """Turn the open journal into one of version 1, under that version's name."""
    (path,) = journals()
    record = json.loads(path.read_text()) | {"version": 1}
    keys = json.loads((FORMATS / "version_1/journal.json").read_text())
    path.unlink()
    path.with_name("sw1.invalid-22.json").write_text(json.dumps({k: record[k] for k in keys}))


def assert_refused(world, message):
    before, (path,) = world.configuration(), journals()
    journal = path.read_text()
    for attempt in world.restore, lambda: world.session().__enter__():
        with pytest.raises(Unrestored, match=f"(?s){message}.*`hil restore --force`"):
            attempt()
    assert (world.configuration(), path.read_text()) == (before, journal)


@pytest.mark.parametrize("is_released", [False, True])
def test_another_switch_at_the_same_address_is_left_alone(is_released):
    (world := World()).crash()
    if is_released:
        as_released()
    assert_refused(World(startup=IN_USE), "none of its ports has that run's lock.*no vlan 100")
    world.restore()
    assert world.configuration() == World().configuration()


@pytest.mark.parametrize("is_released", [False, True])
def test_a_port_that_a_colleague_has_taken_over_needs_force(is_released):
    world, expected = World(), World()
    world.crash()
    if is_released:
        as_released()
    for one in world, expected:
        one.type("interface {3}", "description the scanner")
    assert_refused(world, "Gi1/0/4 no longer has that run's lock")
    world.restore(force=True)
    assert (world.configuration(), journals()) == (expected.configuration(), [])


@pytest.mark.parametrize(
    ("case", "at", "theirs"),
    [
        ("deleted_vlan_native", "no vlan 100", ["interface {3}", "switchport access vlan 20"]),
        ("deleted_vlan_native", "no vlan 100", ["interface {3}", "shutdown"]),
        (
            "guard_rstp_bpdu_guard",
            "no spanning-tree bpdu",
            ["interface {0}", "spanning-tree cost 9"],
        ),
        ("edited_rules_swapped", "no ip access-g", ["interface {0}", "ip access-group mine in"]),
    ],
)
def test_a_setting_that_is_neither_as_found_nor_as_set_needs_force(case, at, theirs):
    world = World(startup=["ip access-list extended mine", "permit ip any any", "exit"])
    world.crash(case, at)
    world.type(*theirs)
    assert_refused(world, "is neither as it was found nor as that run set it")


def test_a_driver_that_renders_only_whole_snapshots_can_be_forced(monkeypatch):
    def render(self, old, new, real=IosFamily.render):
        return real(self, old, new) if old["interface Gi1/0/1"] is not None else []

    (world := World()).crash()
    world.type("interface {3}", "switchport access vlan 20")
    monkeypatch.setattr(IosFamily, "render", render)
    assert_refused(world, "interface Gi1/0/4 is neither")
    world.restore(force=True)
    assert world.configuration() == World().configuration()


def test_a_released_journal_is_judged_by_its_marks_alone():
    (world := World()).crash()
    as_released()
    world.type("interface {3}", "switchport access vlan 20")
    world.restore()
    assert world.configuration() == World().configuration()


def test_a_released_journal_stays_in_its_format_until_it_is_closed():
    (world := World()).crash()
    as_released()
    keys = json.loads(journals()[0].read_text()).keys()
    with pytest.raises(Unrestored):
        world.restore(Mishap("rejected line", lambda _, line: line == "no vlan 777"))
    assert json.loads(journals()[0].read_text()).keys() == keys


def test_the_journal_is_closed_if_nothing_differs():
    World().crash()
    reloaded, wire = World(), Mishap()
    reloaded.restore(wire)
    assert "whose journal is closed" in reloaded.notes[0]
    assert (journals(), [line for line in wire.lines if not line.startswith("show")]) == ([], [])


def test_switches_behind_different_jump_hosts_have_their_own_journals():
    one, other = behind("a.invalid"), behind("b.invalid", *IN_USE)
    found = other.configuration()
    one.crash()
    with other.session():
        assert other.notes == []
    one.restore()
    assert (one.configuration(), other.configuration()) == (World().configuration(), found)


def test_a_released_journal_is_found_behind_a_jump_host_and_kept_from_another():
    (world := behind("a.invalid")).crash()
    as_released()
    with (twin := behind("b.invalid")).session():
        assert "may be of a switch behind another jump host" in twin.notes[0]
    world.restore()
    assert (world.configuration(), journals()) == (World().configuration(), [])


def test_a_part_that_no_driver_knows_keeps_the_journal_open():
    (world := World()).crash()
    (path,) = journals()
    record = json.loads(path.read_text())
    record["parts"]["lags"] = {"interface Port-channel1": None}
    path.write_text(json.dumps(record))
    assert_refused(world, r"a part `lags` \(interface Port-channel1\)")
    with pytest.raises(Unrestored, match="a part `lags`"):
        world.restore(force=True)
    assert "vlan 100" not in world.configuration()
    assert "Port-channel1" in path.read_text()


def test_a_live_run_that_has_lost_its_lock_does_not_undo_a_colleagues_work():
    def take_over():
        with world.session():
            for port in world.ports:
                world.type(f"interface {port}", "description mine", "switchport access vlan 20")
            theirs.extend(world.configuration())

    world, theirs = World(), []
    with pytest.raises(Unrestored, match="none of its ports has that run's lock"):
        take_over()
    assert world.configuration() == theirs


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_restore_needs_no_free_disk(monkeypatch, is_killed):
    def full(_):
        raise OSError(28, "No space left on device")

    world = World()
    if is_killed:
        world.crash()
        monkeypatch.setattr("os.fsync", full)
        world.restore()
    else:
        with world.session() as session:
            monkeypatch.setattr("os.fsync", full)
            with pytest.raises(BenchError, match="No space left"):
                session.try_out(scenario("deleted_vlan_native"))
    assert (world.configuration(), journals()) == (World().configuration(), [])


@pytest.mark.parametrize("at", ["show running-config", "no vlan 777", "no description"])
def test_a_restore_logs_in_again_after_an_outage(monkeypatch, at):
    class Flaky:
        def __init__(self, line):
            self.line = line

        def send(self, text):
            if drops and (len(drops) < 3 or text.startswith(at)):
                self.line.hang_up()
                raise drops.pop()
            return self.line.send(text)

    monkeypatch.setattr("testbed.safety.retry.PAUSE_SECONDS", 0)
    world, drops = World(), []
    with world.session(Flaky):
        drops += [Disconnected("the connection closed")] * 3
    assert (drops, world.configuration(), journals()) == ([], World().configuration(), [])


def test_the_sample_of_version_2_is_judged_and_restored():
    world = World()
    sample = FORMATS / "version_2/journal.json"
    mark = f"description hil lock: {json.loads(sample.read_text())['holder']} until restored"
    world.type("vlan 777", "interface {0}", "switchport access vlan 20", mark)
    with world.reach() as reach:
        shutil.copy(sample, reach.journals["sw1"].path)
    assert_refused(world, "interface Gi1/0/1 is neither")
    world.type("interface {0}", "switchport access vlan 777")
    world.restore()
    assert world.configuration() == World().configuration()
