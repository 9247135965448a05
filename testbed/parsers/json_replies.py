"""The replies to `| json`, as the same rows that the text gives."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from testbed.parsers.catalogue import Show
from testbed.parsers.rows import colon_mac
from testbed.platforms.parsing import Row, Unreadable


def rows(dialect: str, show: Show, text: str) -> list[Row]:
    reader = READERS.get(show.template.format(dialect))
    if reader is None:
        raise Unreadable(show.name, "its JSON form is not supported: save it as text", text)
    try:
        return list(reader(json.loads(text)))
    except json.JSONDecodeError as error:
        line = min(error.lineno, len(text.splitlines()))
        raise Unreadable(
            show.name, f"it is cut off, or not JSON: {error.msg}", text, line
        ) from None
    except KeyError as error:
        raise Unreadable(show.name, f"its JSON has no key {error}", text) from None
    except (TypeError, ValueError, AttributeError, RecursionError):
        raise Unreadable(show.name, "its JSON has another shape", text) from None


def _eos_vlans(reply: Any) -> Iterator[Row]:
    for vlan, keys in reply["vlans"].items():
        ports = list(keys["interfaces"])
        yield {"vlan": int(vlan), "name": keys["name"], "status": keys["status"], "ports": ports}


def _eos_addresses(reply: Any) -> Iterator[Row]:
    for row in [*reply["unicastTable"]["tableEntries"], *reply["multicastTable"]["tableEntries"]]:
        yield {
            "vlan": int(row["vlanId"]),
            "mac": colon_mac(row["macAddress"]),
            "type": row["entryType"],
            "ports": row["interfaces"] if "interfaces" in row else [row["interface"]],
        }


def _nxos_vlans(reply: Any) -> Iterator[Row]:
    table = "vlanbrief" if "TABLE_vlanbrief" in reply else "vlanbriefxbrief"
    for row in _several(reply[f"TABLE_{table}"][f"ROW_{table}"]):
        status = row["vlanshowbr-vlanstate"]
        ranges = ",".join(_several(row.get("vlanshowplist-ifidx", [])))
        yield {
            "vlan": int(row["vlanshowbr-vlanid-utf"]),
            "name": row["vlanshowbr-vlanname"],
            "status": f"{status[:3]}/lshut"
            if row["vlanshowbr-shutstate"] == "shutdown"
            else status,
            "ports": [port for part in ranges.split(",") if part for port in _spelt_out(part)],
        }


def _several(value: Any) -> list[Any]:
    """NX-OS leaves out the list around a single item."""
    return value if isinstance(value, list) else [value]


def _spelt_out(ports: str) -> list[str]:
    if match := re.fullmatch(r"(.*\D)(\d{1,4})-(\d{1,4})", ports):
        return [f"{match[1]}{number}" for number in range(int(match[2]), int(match[3]) + 1)]
    return [ports]


READERS: dict[str, Callable[[Any], Iterator[Row]]] = {
    "arista_eos_show_vlan": _eos_vlans,
    "arista_eos_show_mac_address_table": _eos_addresses,
    "cisco_nxos_show_vlan": _nxos_vlans,
}
