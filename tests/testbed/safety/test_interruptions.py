"""However a run ends, the switch ends as it began. HIL_TEST_INTERRUPTIONS says how often."""

import os
from contextlib import suppress
from functools import cache
from random import Random

import pytest

from testbed.errors import BenchError, Unrestored
from tests.testbed.safety.world import Killed, Mishap, World, journals, scenario

RUNS = int(os.environ.get("HIL_TEST_INTERRUPTIONS", "40"))
KINDS = ["dropped connection", "timeout", "rejected line", "crash", "crash during restore"]
ON_ONE = ["deleted_vlan_native", "edited_rules_swapped", "static_is_moved_and_removed"]
CASES = [
    *((kind, case) for kind in ("ios", "nxos", "eos") for case in ON_ONE),
    *((kind, "guard_rstp_bpdu_guard") for kind in ("ios", "nxos", "eos")),
    ("ios", "forgotten_after_link_down"),
    ("ring", "no_loop_ring_rstp"),
]
WITH_TIMER = ["archive", "path flash:old", "exit"]
SPARE = "interface {5}"
COLLEAGUES = {
    "makes a VLAN": ["vlan 300", "name printers"],
    "names a test VLAN": ["vlan 100", "name cameras"],
    "uses a test VLAN": ["vlan 101", SPARE, "switchport access vlan 101"],
    "lists a test VLAN": ["vlan 777", SPARE, "switchport trunk allowed vlan 20,777"],
    "on a lab port, a description": ["interface {2}", "description the scanner"],
    "on a lab port, a VLAN": ["interface {1}", "switchport access vlan 20"],
    "on a lab port, a trunk": ["interface {0}", "switchport trunk allowed vlan 20,30"],
    "on a lab port, all of it": ["interface {3}", "description mine", "switchport access vlan 20"],
}
ANOTHER_SWITCH = [
    *("vlan 100", "vlan 777", "interface {0}", "description uplink", "switchport mode trunk"),
    *("switchport trunk allowed vlan 100,777", "interface {1}", "switchport access vlan 100"),
]


def world_of(kind):
    return World(kind, WITH_TIMER * (kind == "ios"), spare=int(kind != "ring"))


@cache
def points(kind, case):
    """The lines of an undisturbed run, in a seeded order that puts changes before mere reading."""
    world_of(kind).run(case, healthy := Mishap())
    numbers = Random(case).sample(range(1, len(healthy.lines) + 1), len(healthy.lines))
    changes = [n for n in numbers if not healthy.lines[n - 1].startswith("show")]
    reads = [n for n in numbers if n not in changes]
    return [n for three in zip(changes[::2], changes[1::2], reads, strict=False) for n in three]


@pytest.mark.parametrize("seed", range(RUNS))
def test_an_interrupted_run_is_undone(seed):
    (kind, case), how = CASES[seed % len(CASES)], KINDS[seed % len(KINDS)]
    world, found = interrupted(kind, case, how, seed), world_of(kind).configuration()
    world.restore()
    assert world.configuration() == found
    assert journals() == []


@pytest.mark.parametrize("seed", range(RUNS))
def test_nothing_of_anyones_is_lost_between_a_kill_and_its_restore(seed, record_property):
    dice, (kind, case) = Random(seed), CASES[seed % len(CASES)]
    world = interrupted(kind, case, dice.choice(["crash", "crash", "crash during restore"]), seed)
    has_spare_port = kind != "ring"
    choices = [name for name, lines in COLLEAGUES.items() if has_spare_port or SPARE not in lines]
    expected, meddling = world_of(kind), dice.choice([*choices, *["another switch"] * 3])
    if meddling == "another switch":
        other = World(kind, ANOTHER_SWITCH, spare=int(has_spare_port))
        before = other.configuration()
        refusal = refusal_of(other)
        assert other.configuration() == before
        world.restore()
    else:
        for one in world, expected:
            one.type(*COLLEAGUES[meddling])
        if refusal := refusal_of(world):
            world.restore(force=True)
            if meddling.startswith("on a lab port"):
                world.type(*COLLEAGUES[meddling])
            else:  # The run had just deleted the VLAN, and the colleague has made it again.
                assert f"{COLLEAGUES[meddling][0]} is neither" in refusal
    record_property("outcome", f"{meddling}: {'refused' if refusal else 'restored'}")
    assert world.configuration() == expected.configuration()
    assert journals() == []


def interrupted(kind, case, how, seed):
    every = points(kind, case)
    point, world = every[seed // len(CASES) % len(every)], world_of(kind)
    mishap = Mishap(how.removesuffix(" during restore"), lambda number, _: number == point)
    world.run(case, mishap)
    assert mishap.has_struck
    if how == "crash during restore":
        second = Random(seed).randrange(1, 200)
        with suppress(Killed):
            world.restore(Mishap("crash", lambda number, _: number == second))
    return world


def refusal_of(world):
    """Restore, and return the refusal, if any. That must change nothing, nor any journal."""
    before = world.configuration(), [path.read_text() for path in journals()]
    try:
        world.restore()
    except Unrestored as error:
        said = str(error)
    else:
        return None
    assert "hil restore --force" in said
    assert (world.configuration(), [path.read_text() for path in journals()]) == before
    return said


def test_the_next_run_finishes_the_restore_and_spares_a_colleagues_changes():
    theirs = "vlan 300", "interface Gi1/0/1", "spanning-tree cost 9"
    expected, world = World(), World()
    expected.type(*theirs)
    world.crash()
    world.type(*theirs)
    with world.session():
        assert world.notes[0].startswith("sw1 is restored after the run of ")
    assert world.configuration() == expected.configuration()


def test_a_vlan_that_a_colleague_makes_meanwhile_is_neither_used_nor_deleted():
    world = World(dedicated=False)
    with world.session() as session:
        assert session.try_out(scenario("deleted_vlan_access")) is None
        world.type("vlan 100")
        with pytest.raises(BenchError, match="VLAN 100 is in use"):
            session.try_out(scenario("deleted_vlan_access"))
    assert "vlan 100" in world.configuration()


def test_a_switch_that_will_not_restore_is_refused_until_it_is(monkeypatch, tmp_path):
    def stubborn():
        return Mishap("rejected line", lambda _, line: line == "no vlan 777")

    world = World()
    found = world.configuration()
    for _ in "this run", "the next":
        with pytest.raises(Unrestored, match=r"(?s)`hil restore` tries.*by hand:.*no vlan 777"):
            finish(world, stubborn())
    with monkeypatch.context() as another_account:
        another_account.setenv("XDG_STATE_HOME", str(tmp_path))
        with pytest.raises(BenchError, match="sw1 was left unrestored by"):
            finish(world, Mishap())
    world.restore()
    assert world.configuration() == found


def finish(world, mishap):
    with world.session(mishap):
        pass


@pytest.mark.parametrize("kind", ["ios", "eos"])
def test_a_dedicated_switch_rolls_back_by_itself_only_after_a_crash(kind):
    world = world_of(kind)
    found = world.configuration()
    with world.session() as session:
        for _ in range(10):  # For longer than the timer runs.
            world.clock.sleep(400)
            assert session.try_out(scenario("deleted_vlan_access")) is None
    world.crash()
    assert world.configuration() != found
    world.clock.sleep(21 * 60)
    assert not any("hil lock" in line or "vlan 100" in line[1:] for line in world.configuration())
    world.restore()
    assert world.configuration() == found


def test_a_damaged_journal_is_kept_and_stops_the_run():
    (world := World()).crash()
    (journal,) = journals()
    journal.write_text(journal.read_text().replace('"version": 2', '"new": 1, "version": 4'))
    with pytest.raises(Unrestored, match="reads versions 1 to 3 of the format, not 4"):
        world.restore()
    assert journals() == [journal]
