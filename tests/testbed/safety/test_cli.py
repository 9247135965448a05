"""`Cli` on switches that outlive a run: undone after any end, and never beyond its rights.

HIL_TEST_KILL_EVERY=1 kills at every line, and HIL_TEST_CHANGES says how many changes are tried.
"""

import json
import os
import shutil
from contextlib import contextmanager, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hil import Access, Ageing, Cli
from hil.bench.bench import Bench
from hil.bench.case import Case
from testbed.config import Config
from testbed.errors import BenchError, Lacking, Unrestored
from testbed.session.lab_session import LabSession
from tests.support import ROOT
from tests.testbed.safety.world import Killed, Mishap, World, journals

DIALECTS = ["ios", "nxos", "eos"]
KILL_EVERY = int(os.environ.get("HIL_TEST_KILL_EVERY", "5"))
CHANGE = """
    configure terminal
    ! A comment
    vlan 900
     name lab
    no vlan 20
    mac address-table aging-time 500
    interface {0}
     description ours
     switchport access vlan 900
    interface {1}
     no shutdown
     switchport trunk allowed vlan 900
    end
"""


@contextmanager
def held(world, wrap=lambda transport: transport):
    with world.reach(wrap) as reach, LabSession(world.lab, reach).held() as session:
        yield session.switches[0]


@contextmanager
def bench_of(world):
    with world.session() as runner:
        yield Bench(Case(runner.session, "case", None, lambda _: None))


def typed(world, lines, undo=None):
    undo = undo if undo is None else undo.format(*world.ports)
    return Config().changed(Cli(lines.format(*world.ports), undo))


def crash(world, config):
    mishap = Mishap("crash", lambda _, line: line == "show clock")
    with pytest.raises(Killed), held(world, mishap) as switch:  # noqa: PT012
        switch.apply(config)
        switch.platform.send("show clock")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_kill_at_any_line_is_undone(dialect):
    world = World(dialect)
    found, change = world.configuration(), typed(world, CHANGE)
    with held(world, whole := Mishap()) as switch:
        switch.apply(change)
        assert " name lab" in [f" {line.strip()}" for line in world.configuration()]
    assert world.configuration() == found
    first = whole.lines.index("vlan 900") - 2
    changing = [n for n, line in enumerate(whole.lines, 1) if not line.startswith("show")]
    for number in [n for n in changing if n > first][DIALECTS.index(dialect) :: KILL_EVERY]:
        mishap = Mishap("crash", lambda n, _, at=number: n == at)
        with suppress(Killed), held(world, mishap) as switch:
            switch.apply(change)
        world.restore()
        assert (world.configuration(), journals()) == (found, []), whole.lines[number - 1]


BLOCKS = [
    "vlan 20\n name other",
    "vlan 30\n name new",
    "no vlan 20",
    "no mac address-table aging-time",
    "mac address-table static 0200.0000.0001 vlan 20 interface {2}",
    "no mac address-table static 0200.0000.0002 vlan 20 interface {3}",
    "interface {0}\n no description\n switchport mode trunk",
    "interface {1}\n switchport trunk allowed vlan 5,7\n no switchport trunk native vlan",
    "interface {1}\n switchport mode access\n no shutdown",
    "interface {2}\n switchport access vlan 40\n spanning-tree cost 7\n shutdown",
    "interface {3}\n spanning-tree bpduguard enable\n spanning-tree guard root",
    "{acl} THEIRS\n 15 deny udp any any",
    "{acl} THEIRS\n no 10",
    "no {acl} THEIRS",
    "{acl} NEW\n 10 permit ip any any\ninterface {2}\n {bind} NEW in",
]


@settings(max_examples=int(os.environ.get("HIL_TEST_CHANGES", "15")))
@given(st.sampled_from(DIALECTS), st.lists(st.sampled_from(BLOCKS), min_size=1, unique=True))
def test_any_change_is_undone_without_being_told_how(dialect, blocks):
    acl = "ip access-list extended" if dialect == "ios" else "ip access-list"
    bind = "ip port access-group" if dialect == "nxos" else "ip access-group"
    theirs = [f"{acl} THEIRS", "10 deny tcp any any", "20 permit ip any any"]
    static = "mac address-table static 0200.0000.0002 vlan 20 interface {3}"
    world = World(dialect, startup=[*theirs, static])
    found = world.configuration()
    with held(world) as switch, suppress(BenchError):  # Some orders are refused half-way.
        lines = "\n".join(blocks).format(*world.ports, acl=acl, bind=bind)
        switch.apply(Config().changed(Cli(lines)))
    assert world.configuration() == found


def test_a_refused_line_is_named_and_nothing_stays():
    world = World()
    with held(world) as switch:
        locked = world.configuration()
        with pytest.raises(BenchError, match="rejected `swichport mode access`"):
            switch.apply(
                typed(world, "vlan 900\ninterface {0}\nswichport mode access", "no vlan 9")
            )
        assert world.configuration() == locked


@pytest.mark.parametrize(
    ("undo", "said", "mend"),
    [
        ("no vlan 901", "vlan 900: left `vlan 900`", ["no vlan 900"]),
        ("no vlna 900", "rejected `no vlna 900`", ["no vlan 900"]),
        ("no vlan 900\nno vlan 20", "vlan 20: lost `name staff`", ["vlan 20", "name staff"]),
    ],
)
def test_a_wrong_undo_is_a_failed_restore(undo, said, mend):
    world = World()
    found, errors = world.configuration(), []
    with pytest.raises(Unrestored), held(world) as switch:  # noqa: PT012
        switch.apply(typed(world, "vlan 900", undo))
        for _ in "this case", "and the next":
            try:
                switch.apply(Config())
            except BenchError as error:
                errors.append(str(error))
    assert [said in error for error in errors] == [True, True], errors
    with pytest.raises(Unrestored, match="mend this by hand"):
        world.restore()
    world.type(*mend)
    world.restore()
    assert (world.configuration(), journals()) == (found, [])


def test_a_wrong_undo_is_found_after_a_kill_too():
    world = World()
    crash(world, typed(world, "vlan 900", "no vlan 901"))
    with pytest.raises(Unrestored, match="gained `vlan 900`"):
        world.restore()
    world.restore(force=True)
    assert journals() == []


def test_what_another_has_since_added_is_not_undone_unasked():
    world = World()
    crash(world, typed(world, "vlan 900"))
    world.type("vlan 900", "name theirs")
    with pytest.raises(Unrestored, match="vlan 900 is neither as it was found"):
        world.restore()


@pytest.mark.parametrize("line", ["do write memory", "copy run start", "reload", "hostname x"])
@pytest.mark.parametrize("form", [("vlan 900\n{}", None), ("vlan 900", "{}")])
def test_a_forbidden_line_stops_all_lines(line, form):
    world = World()
    with held(world, seen := Mishap()) as switch, pytest.raises(BenchError, match="not sent"):
        switch.apply(typed(world, *(text and text.format(line) for text in form)))
    assert "vlan 900" not in seen.lines


@pytest.mark.parametrize(
    "lines",
    [
        "vlan 900",
        "interface {3}\n shutdown",
        "interface {0}\n mac address-table aging-time 500",
        "interface {0}\n switchport access vlan 20",
        "interface {0}\n switchport mode trunk",
        "interface range {0}-4\n shutdown",
    ],
)
def test_a_shared_switch_takes_nothing_beyond_the_labs_ports(lines):
    world = World(spare=len(World().ports) - 3, dedicated=False)
    with held(world) as switch, pytest.raises(Lacking, match="dedicated: true"):
        switch.apply(typed(world, lines))


def test_a_shared_switch_takes_lines_for_the_labs_ports_and_keeps_a_colleagues_work():
    world, expected = World(dedicated=False), World()
    with bench_of(world) as bench:
        (port,), (red,) = bench.ports(1), bench.vlans(1)
        cost = f"interface {port.name}\n spanning-tree cost 7\n switchport access vlan {red}"
        bench.configure(Access(port, red), Cli(cost))
        assert " spanning-tree cost 7" in world.configuration()
        world.type("vlan 30")
    expected.type("vlan 30")
    assert world.configuration() == expected.configuration()


def test_a_later_setting_wins_only_where_it_is_made_and_goes_back_to_what_was_found():
    world = World()
    found = world.configuration()
    with bench_of(world) as bench:
        (a, b), (red, blue) = bench.ports(2), bench.vlans(2)
        lines = f"mac address-table aging-time 500\ninterface {a.name}\n switchport access vlan 20"
        bench.configure(Access(a, red), Cli(lines))
        bench.configure(Access(b, blue), Ageing(200))
        assert "aging-time 200" in bench.show("show running-config | include aging")
        assert "access vlan 20" in bench.show(f"show running-config interface {a.name}")
    assert world.configuration() == found


def test_the_lock_outlasts_new_descriptions_on_every_port():
    world = World()
    found = world.configuration()
    crash(world, typed(world, "\n".join(f"interface {p}\n description x" for p in world.ports)))
    assert any("hil lock" in line for line in world.configuration())
    world.restore()
    assert world.configuration() == found


def test_a_restart_that_loses_everything_leaves_the_lock_and_the_journal_true():
    world = World()
    found = world.configuration()
    with bench_of(world) as bench:
        (a,), (red,) = bench.ports(1), bench.vlans(1)
        bench.configure(Access(a, red), Cli("vlan 900"))
        with bench.reconnecting():
            world.mocks["sw1"].bridge.configure(World().mocks["sw1"].bridge.settings)
            assert world.configuration() == found
        assert sum("hil lock" in line for line in world.configuration()) == len(world.ports)
        assert "vlan 900" not in world.configuration()
        bench.configure()
        assert {"vlan 900", f" switchport access vlan {red}"} <= set(world.configuration())
    assert (world.configuration(), journals()) == (found, [])


def test_a_cli_goes_to_the_switch_that_it_names_or_else_to_all():
    world = World("ring")
    found = world.configuration()
    with bench_of(world) as bench:
        a, _, b, _ = ports = bench.network("a ab", "b ba", links=["ab ba"])
        (red,) = bench.vlans(1)
        bench.configure(*(Access(port, red) for port in ports), Cli("vlan 900", switch=b.switch))
        bench.configure(Cli("vlan 901"))
        for port, vlans in (a, ["901"]), (b, ["900", "901"]):
            shown = bench.show("show vlan brief | include ^90", switch=port.switch)
            assert [line.split()[0] for line in shown.splitlines()] == vlans
    assert world.configuration() == found


def test_only_a_journal_with_a_cli_is_of_version_3():
    world = World()
    with held(world) as switch:
        for config, version in (typed(world, "vlan 900"), 3), (Config(), 2):
            switch.apply(config)
            stored = json.loads(journals()[0].read_text())
            assert (stored["version"], "cli" in stored) == (version, version == 3)


def test_a_stored_journal_of_version_3_restores():
    world, sample = World(), ROOT / "tests/formats/version_3/journal.json"
    found, holder = world.configuration(), json.loads(sample.read_text())["holder"]
    for port in world.ports:
        world.type(f"interface {port}", f"description hil lock: {holder} until restored")
    world.type("vlan 900", "name lab", "vlan 901")
    with world.reach() as reach:
        shutil.copy(sample, reach.journals["sw1"].path)
    world.restore()
    assert world.configuration() == found
