"""The whole configuration, from `show running-config`."""

import re
from collections.abc import Iterable

from testbed.platforms.base import Configuration
from testbed.platforms.configuration import sections_of
from testbed.platforms.ios_family.cli import IosCli
from testbed.platforms.parsing import Unreadable
from testbed.vocabulary import parse_vlans

COMMAND = "show running-config"
_VOLATILE = ("Building configuration", "Current configuration", "ntp clock-period")


def whole(cli: IosCli, output: str, vlans: Iterable[int]) -> Configuration:
    """`vlans` are those that exist: a VTP server keeps them outside its running configuration."""
    lines = [line for line in output.splitlines() if not line.startswith(_VOLATILE)]
    sections: dict[str, list[str]] = {f"vlan {vlan}": [] for vlan in vlans}
    for heading, body in sections_of(lines).items():
        match heading.split():
            case ["interface", port]:
                sections.setdefault(f"interface {cli.lab_name(port)}", []).extend(body)
            case ["mac", "address-table", "static", *_, "interface", port]:
                sections.setdefault(f"interface {cli.lab_name(port)}", []).append(heading)
            case ["vlan", listed] if re.fullmatch(r"[\d,-]+", listed):
                for vlan in parse_vlans(listed):
                    sections.setdefault(f"vlan {vlan}", []).extend(body)
            case _:
                sections[heading] = body
    if absent := [port.name for port in cli.ports if f"interface {port.name}" not in sections]:
        # Only a refusal is short enough to quote, and free of secrets.
        refusal = output if len(output.strip().splitlines()) <= 3 else ""
        raise Unreadable(COMMAND, f"it does not list {', '.join(absent)}", refusal)
    return sections
