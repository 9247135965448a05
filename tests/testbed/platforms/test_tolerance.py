"""What real switches add to their replies changes nothing, and what matters is still refused."""

import re
from functools import cache
from types import SimpleNamespace

import pytest

from testbed.config import Access, Config, StaticMac, Trunk
from testbed.errors import BenchError
from testbed.mock import MockConsole, MockOptions, MockSwitch, VirtualClock
from testbed.mock.dialects import DIALECTS
from testbed.platforms import platform_named
from testbed.platforms.parsing import Unreadable, parse
from testbed.serving.server import PLATFORMS
from testbed.stp import SpanningTree
from testbed.vocabulary import Port
from tests.support import private_switch

HOST = "02:00:00:00:00:0a"
STAMP = "Load for five secs: 1%/0%; one minute: 2%\nTime source is NTP, 10:00:01.1 UTC\n\n"
LEGEND = "        TL - True Learned, PS - Peer Sync, RO - Re-originate\n"
TABLES = r"show (vlan( brief)?$|mac add|int.* (status|switchport)|spanning-tree vlan)"
each_dialect = pytest.mark.parametrize("dialect", DIALECTS)


@cache
def configured(dialect):
    """Two of its three ports are the lab's."""
    names = [DIALECTS[dialect].port_layout.format(n) for n in (1, 2, 3)]
    startup = [f"interface {names[2]}", "switchport", "switchport access vlan 50", "no vlan 50"]
    options = MockOptions(dialect=dialect, startup=startup)
    console = MockConsole(MockSwitch("sw1", names, options, VirtualClock()))
    a, b = ports = [Port("sw1", name) for name in names[:2]]
    kind = platform_named(PLATFORMS[dialect])
    changes = Access(a, 100), Trunk(b, [100, 101], native=101), StaticMac(HOST, 100, a)
    config = Config().changed(*changes, SpanningTree(100, "rstp"))
    private_switch(kind(console, ports, None), range(100, 200)).apply(config)
    return kind, console, ports


def reading(dialect, commands="show", edit=lambda text: text):
    """Read all that a run reads, with the replies to these commands edited."""
    kind, console, ports = configured(dialect)

    def send(line):
        return edit(console.send(line)) if re.match(commands, line) else console.send(line)

    platform = kind(SimpleNamespace(send=send), ports, None)
    return (
        platform.identify(),
        platform.observe(frozenset({100, 101})),
        platform.mac_table.entries(100),
        platform.cli.spanning_tree(100),
        platform.troubles(),
        platform.read_configuration(),
        set(platform.vlans_in_use()),
    )


def replacing(pattern, new):
    return lambda text: re.sub(pattern, new, text, flags=re.MULTILINE)


HARMLESS = {
    "timestamp": ("show", lambda text: STAMP + text),
    "banner": (f"{TABLES}|show version", lambda text: f"*****\nLab use only\n*****\n{text}"),
    "legend": (TABLES, lambda text: f"Legend:\n{LEGEND}{text}"),
    "unknown key": (TABLES, lambda text: f"{text.rstrip()}\nFabric mode: classic\n"),
    "active VLANs": (TABLES, replacing(r"^(?=Pruning)", "Trunking VLANs Active: 7,\n  8\n")),
    "headings": (TABLES, replacing(r"^.*(Ports|Duplex|Prio\.Nbr).*", lambda m: m[0].upper())),
    "other port's row": ("show (int.* status|span)", lambda t: f"{t.rstrip()}\nPo9 odd ? row\n"),
    "other port's lines": (TABLES, replacing(r"(Access Mode VLAN: 50.*)", r"\1\n  odd")),
}


@each_dialect
@pytest.mark.parametrize("trait", HARMLESS)
def test_what_no_verdict_depends_on_changes_nothing(dialect, trait):
    plain = reading(dialect)
    assert 50 in plain[-1]
    assert reading(dialect, *HARMLESS[trait]) == plain


HARMFUL = {
    "unknown refusal": ("show mac", lambda text: "The table is locked by another user\n"),
    "refusal as a key": ("show mac", lambda text: "Sorry: come back later\n"),
    "late error": (
        "show vlan( brief)?$",
        lambda text: f"{text.rstrip()}\nWarning: output truncated\n",
    ),
    "lost heading": ("show mac", replacing(r"(?i)^.*mac address\b.*\n", "")),
    "odd address row": ("show mac", replacing(r"(0200\.0000\.000a).*", r"\1 note: moved")),
    "odd lab port": ("show span", replacing(r"^(\S+2) +[Dd]es.*", r"\1 odd ? row")),
    "lost lab port": ("show int.* status", replacing(r"^\S+2 .*", "Po9 odd ? row")),
    "odd value": (TABLES, replacing(r"(Access Mode VLAN:) 100", r"\1 none")),
}


@each_dialect
@pytest.mark.parametrize("trait", HARMFUL)
def test_an_error_reply_or_a_lost_row_is_refused(dialect, trait):
    with pytest.raises(BenchError, match=r"cannot read the output|does not list"):
        reading(dialect, *HARMFUL[trait])


def test_open_vswitch_4_heads_its_mac_table_with_a_capital():
    text = f" Port  VLAN  MAC                Age\n    1    10  {HOST}    0\n"
    assert [row["mac"] for row in parse("ovs_fdb_show", "fdb/show", text)] == [HOST]


def test_a_template_from_outside_is_taken_as_it_is(tmp_path):
    (tmp_path / "own.textfsm").write_text(
        "Value n (\\d+)\n\nStart\n  ^n ${n} -> Record\n  ^. -> Error\n"
    )
    for text in "n 1\nColour: red", "N 1":
        with pytest.raises(Unreadable, match="unexpected line"):
            parse(str(tmp_path / "own"), "show", text)
