"""From a template's text to JSON's types: numbers, lists, null, and one way to write a MAC."""

import re
from collections.abc import Callable
from typing import Any

from testbed.parsers.acl_rules import entry
from testbed.parsers.catalogue import Show
from testbed.platforms.parsing import Row
from testbed.vocabulary import format_vlans, parse_vlans

NUMBERS = re.compile(
    r"(.*_)?(vlan|cost|priority)|hello|max_age|forward_delay"
    r"|blocking|listening|learning|forwarding|active"
)
TRUNK_TABLES = {
    "allowed and active": "active_vlans",
    "allowed": "allowed_vlans",
    "err-disabled": "err_disabled_vlans",
    "fabricpath": "fabricpath_vlans",
    "not pruned": "unpruned_vlans",
    "forwarding": "forwarding_vlans",
}


def finished(show: Show, parsed: list[Row]) -> list[Row]:
    """Return new rows, or raise `ValueError`."""
    rows = [{key: _typed(key, value) for key, value in row.items()} for row in parsed]
    if show.name == "interfaces trunk":
        return _trunks(rows)
    return list(map(FINISHERS.get(show.template, dict), rows))


def colon_mac(text: str) -> str:
    digits = re.sub(r"[.:]", "", text)
    return bytes.fromhex(digits).hex(":") if re.fullmatch(r"[0-9A-Fa-f]{12}", digits) else text


def _typed(key: str, value: Any) -> Any:
    if value == "":
        return None
    if key.endswith("mac"):
        return colon_mac(value)
    return int(value) if NUMBERS.fullmatch(key) and value.isdecimal() else value


def _ports(lines: list[str | None]) -> list[str]:
    """`vPC Peer-Link` is one port, and so is `sup-eth1(R) (Lo0)`."""
    text = " ".join(filter(None, lines))
    return re.findall(r"(?:vPC )?(?:[^\s,(]+|\([^)]*\))(?: ?\([^)]*\))*", text)


def _vlan_list(port: str, lines: list[str]) -> str | None:
    """Join the lines of a list of VLANs, and write it in one way."""
    # A line breaks between two items, and the comma may go with either line, or be left out.
    text = re.sub(r"(?<=\d)\n(?=\d)", ",", "\n".join(lines)).replace("\n", "")
    words = {"": None, "all": "1-4094", "none": ""}
    try:
        return words[text.lower()] if text.lower() in words else format_vlans(parse_vlans(text))
    except ValueError as error:
        raise ValueError(f"the VLANs of {port}, {text!r}, are cut off or wrong: {error}") from None


def _vlan(row: Row) -> Row:
    return row | {"ports": _ports(row["ports"])}


def _switchport(row: Row) -> Row:
    return row | {"allowed_vlans": _vlan_list(row["name"], row["allowed_vlans"])}


def _address(row: Row) -> Row:
    vlan = None if re.fullmatch(r"-+|N/A", str(row["vlan"])) else row["vlan"]
    ports = _ports([row["port"], *row["more_ports"]])
    return {"vlan": vlan, "mac": row["mac"], "type": row["type"], "ports": ports}


def _access_list(row: Row) -> Row:
    entries = [entry(row["kind"], text) for text in row["entries"]]
    return row | {"entries": entries, "notes": row.get("notes", [])}


def _trunks(rows: list[Row]) -> list[Row]:
    lists: dict[str, dict[str, list[str]]] = {row["port"]: {} for row in rows if not row["table"]}
    for row in rows:
        if table := row["table"]:
            key = next((k for words, k in TRUNK_TABLES.items() if words in table.lower()), None)
            if key is None or row["port"] not in lists:
                raise ValueError(f"unexpected row for {row['port']} under {table!r}")
            lists[row["port"]].setdefault(key, []).extend(row["vlans"])
    return [_trunk(row, lists[row["port"]]) for row in rows if not row["table"]]


def _trunk(row: Row, lists: dict[str, list[str]]) -> Row:
    # IOS has one table for what forwards and is not pruned.
    lists = {"forwarding_vlans": lists.get("unpruned_vlans", [])} | lists
    vlans = {key: _vlan_list(row["port"], lists.get(key, [])) for key in TRUNK_TABLES.values()}
    return {key: value for key, value in row.items() if key not in ("table", "vlans")} | vlans


FINISHERS: dict[str, Callable[[Row], Row]] = {
    "{}_show_vlan": _vlan,
    "{}_show_interfaces_switchport": _switchport,
    "{}_show_mac_address_table": _address,
    "{}_show_access_lists": _access_list,
}
