"""Signs that output is not whole, although each of its lines is understood."""

import re

from testbed.parsers.acl_rules import is_unfinished
from testbed.parsers.catalogue import Show
from testbed.platforms.parsing import Row, Unreadable, cut_off
from testbed.vocabulary import is_mac

_LAST_VLAN = r"VLAN +Type|^[ \t]*1005 ", "VLAN 1005, which IOS always lists,"
# What whole output holds at or near its end, and how to say so.
ENDINGS = {
    ("cisco_ios", "vlan"): _LAST_VLAN,
    ("cisco_ios", "vlan brief"): _LAST_VLAN,
    ("cisco_nxos", "vlan"): (r"VLAN +Type", "the table of types (is it `show vlan brief`?)"),
    ("cisco_ios", "version"): (r"Configuration register|Model [Nn]umber", "the last part"),
    ("cisco_nxos", "version"): (r"Kernel uptime.*second\(s\)", "the uptime"),
    ("arista_eos", "version"): (r"Free memory: +\d+ kB", "the free memory"),
}
EXACT_TOTALS = {"cisco_ios"}
"""The dialects in which a MAC table's total is always the number of its rows."""
MAC_HEADING = re.compile(
    r"\s*(?:\S+ - \S.*|Legend.*|.*(?:Entries|Table|:|\sports?))", re.IGNORECASE
)
# A port that is only the start of one of these is cut short.
PORTS = (
    *("fastethernet0", "gigabitethernet0", "tengigabitethernet0", "ethernet0", "port-channel0"),
    *("vlan0", "nve0", "sup-eth0", "router", "switch", "cpu", "drop", "vpc peer-link"),
)


def require(dialect: str, show: Show, rows: list[Row], text: str) -> None:
    pattern, what = ENDINGS.get((dialect, show.name), ("", ""))
    if not re.search(pattern, text, re.MULTILINE | re.IGNORECASE):
        raise cut_off(show.name, text, f"{what} is missing")
    before, last = ["", "", *text.rstrip().splitlines()][-2:]
    if re.fullmatch(r"[-+ ]+", last) and len(last.strip()) < len(before.strip()):
        raise cut_off(show.name, text)
    if show.name == "mac address-table":
        port = "".join(rows[-1]["ports"][-1:]).lower() if rows else ""
        is_short = port not in ("", *PORTS) and any(name.startswith(port) for name in PORTS)
        is_heading = MAC_HEADING.fullmatch(last) and not re.search(r"\w{4}\.\w{4}", last)
        if is_short or is_heading or port.endswith("/"):
            raise cut_off(show.name, text)
    if show.name == "interfaces trunk":
        for row in rows:
            if row["allowed_vlans"] is None or row["forwarding_vlans"] is None:
                raise cut_off(show.name, text, f"{row['port']} is not in every table")
    if show.name == "access-lists":
        entries = rows[-1]["entries"] if rows else []
        if entries and is_unfinished(rows[-1]["kind"], entries[-1]["text"]):
            raise cut_off(show.name, text, "the rule is not complete")


def doubts(dialect: str, show: Show, rows: list[Row], text: str) -> list[str]:
    """Return what suggests that a MAC table was edited. IOS's total must agree."""
    if show.name != "mac address-table":
        return []
    found = [f"{row['mac']!r} is no MAC address" for row in rows if not is_mac(row["mac"])]
    totals = [int(total) for total in re.findall(r"(?i)for this criterion: (\d{1,9})", text)]
    if totals and sum(totals) != len(rows):
        problem = f"it lists {len(rows)} addresses, but its total is {sum(totals)}"
        if dialect in EXACT_TOTALS:
            raise Unreadable(show.name, problem, text)
        found.append(problem)
    return found
