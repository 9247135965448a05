"""The commands whose output can be read, and the ways in which people type them."""

import re
from dataclasses import dataclass
from functools import cache

from testbed.errors import InputError, unknown

DIALECTS = {
    "cisco_ios": "cisco_ios",
    "cisco_xe": "cisco_ios",
    "cisco_nxos": "cisco_nxos",
    "arista_eos": "arista_eos",
}
ARGUMENTS = {
    "PORT": r"[a-z-]+ ?\d[\d/.:-]*(?: ?, ?[a-z-]* ?\d[\d/.:-]*)*",
    "NUMBERS": r"\d[\d,-]*",
    "WORD": r"(?!summary)\S+",
}
NO_TREE = r"No spanning tree instance|does not exist|has been disabled|Role +State"


@dataclass(frozen=True)
class Show:
    name: str
    form: str
    """A pattern for what follows `show`. Its words may be abbreviated; capitals are arguments."""
    template: str
    """`{}` stands for the dialect."""
    if_empty: str = r"(?!)"
    """What output with no rows must hold, to tell it from output that is cut off."""


SHOWS = (
    Show("vlan", "vlan( all-ports)?", "{}_show_vlan"),
    Show("vlan brief", "vlan brief", "{}_show_vlan"),
    Show("vlan id", "vlan (id NUMBERS|name WORD|NUMBERS)", "{}_show_vlan"),
    Show(
        "interfaces status",
        "interfaces( PORT)? status( module NUMBERS)?",
        "{}_show_interfaces_status",
    ),
    Show(
        "interfaces status err-disabled",
        "interfaces( PORT)? status (err-disabled|errdisabled)",
        "{}_show_interfaces_status",
        r"\A\s*\Z|Reason",
    ),
    Show(
        "interfaces switchport",
        "interfaces( PORT)? switchport( module NUMBERS)?",
        "{}_show_interfaces_switchport",
    ),
    Show(
        "interfaces trunk",
        "interfaces( PORT)? trunk( module NUMBERS)?",
        "show_interfaces_trunk",
        r"\A\s*\Z|no active trunk|STP Forwarding",
    ),
    Show(
        "spanning-tree",
        "spanning-tree( vlan NUMBERS| mst( NUMBERS)?)?( active)?",
        "{}_show_spanning_tree",
        NO_TREE,
    ),
    Show(
        "spanning-tree detail",
        "spanning-tree( vlan NUMBERS| mst( NUMBERS)?| interface PORT)?( active)? detail",
        "cisco_show_spanning_tree_detail",
        NO_TREE,
    ),
    Show(
        "spanning-tree root", "spanning-tree( vlan NUMBERS)? root", "cisco_show_spanning_tree_root"
    ),
    Show("spanning-tree summary", "spanning-tree summary", "cisco_show_spanning_tree_summary", "."),
    Show(
        "mac address-table",
        "(mac address-table|mac-address-table)"
        "( dynamic| static| unicast| vlan NUMBERS| interface PORT| address WORD)*",
        "{}_show_mac_address_table",
        r"(?i)ports?\S*\n[-+ ]+$|No entries present|criterion: 0",
    ),
    Show(
        "access-lists",
        "((ip|ipv6|mac) )?access-lists( WORD)?",
        "{}_show_access_lists",
        r"\A\s*\Z",
    ),
    Show("version", "version", "{}_show_version"),
)


def dialect_of(platform: str) -> str:
    if platform.lower() not in DIALECTS:
        raise InputError(unknown("platform", platform, DIALECTS))
    return DIALECTS[platform.lower()]


def show_for(dialect: str, command: str) -> Show:
    if show := find(dialect, command):
        return show
    known = ", ".join(show.name for show in _shows(dialect))
    hint = "a filter drops lines, so save the output without it" if "|" in command else ""
    raise InputError(f"unsupported command {command!r}: {hint or f'hil reads show {known}'}")


def find(dialect: str, command: str) -> Show | None:
    typed = " ".join(command.lower().split())
    typed = re.sub(r"^do |(?: ?\| ?(?:no-more|json|json-pretty))+$", "", typed)
    return next((show for show in _shows(dialect) if _pattern(show.form).fullmatch(typed)), None)


def _shows(dialect: str) -> list[Show]:
    is_cisco = dialect.startswith("cisco_")
    return [show for show in SHOWS if is_cisco or not show.template.startswith("cisco_")]


@cache
def _pattern(form: str) -> re.Pattern[str]:
    def spellings(match: re.Match[str]) -> str:
        word = match[0]
        starts = [word[:length] for length in range(2, len(word) + 1)]
        return ARGUMENTS.get(word) or f"(?:{'|'.join(starts)})"

    return re.compile(re.sub(r"\w[\w-]+", spellings, f"show {form}"))
