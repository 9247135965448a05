"""Works out the commands between two running configurations.

hier-config compares the two trees. This module adds what it lacks for an exact way back: it
keeps an ACL's remarks, negates a key without its value, and removes a thing after its users.
"""

import re
from collections.abc import Iterator, Sequence

from hier_config import HConfig, Platform, get_hconfig_driver, get_hconfig_fast_load

from testbed.platforms.command_line import Sections
from testbed.platforms.ios_family.dialect import Dialect

_ACL = re.compile(r"(?:ip|ipv6|mac) access-list ")
_NUMBERED_RULE = re.compile(r"\d+ (?:permit|deny) ")
_STATIC_MAC = "mac address-table static "
# A new value replaces the old one, and `no` is typed without it.
_KEY = re.compile(
    r"(?:description|name|mtu|speed|duplex|switchport (?:mode|(?:access|voice) vlan"
    r"|trunk (?:encapsulation|allowed vlan|native vlan(?! tag)))|storm-control \w+ level"
    r"|spanning-tree (?:cost|port-priority|guard|bpduguard|bpdufilter|portfast|port type))(?= |$)"
)


def blocks_between(shown: Sections, wanted: Sections, dialect: Dialect) -> list[list[str]]:
    """Return blocks of configuration lines, each of which starts in global configuration mode."""
    shown, wanted = _with_global_lines(shown), _with_global_lines(wanted)
    gone = [heading for heading in reversed(list(shown)) if heading not in wanted]
    # A lone line may be another value of one that comes back, which its `no` would take away.
    last = [heading for heading in gone if shown[heading] or heading.startswith("vlan ")]
    blocks = [[_negated(heading)] for heading in gone if heading not in last]
    for heading, lines in wanted.items():
        if heading not in shown:
            blocks += _blocks({}, {heading: lines}, dialect) if lines else [[heading]]
        elif list(lines) != list(shown[heading]):
            blocks += _changes(heading, shown[heading], lines, dialect)
    return blocks + [[_negated(heading)] for heading in last]


def _changes(
    heading: str, old: Sequence[str], new: Sequence[str], dialect: Dialect
) -> list[list[str]]:
    if _ACL.match(heading):
        differing = set(old) ^ set(new)
        if not (differing and all(map(_NUMBERED_RULE.match, differing))):
            return [[_negated(heading), heading, *new]]
        removed = [f"no {line.split()[0]}" for line in old if line not in new]
        return [[heading, *removed, *(line for line in new if line not in old)]]
    if not any(line.startswith(" ") for line in old):
        old = list(_to_negate(old, new))
    return _blocks({heading: old}, {heading: new}, dialect)


def _to_negate(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """Yield the old lines last first, with a changed key bare, or left out if it is set anew."""
    for line in reversed(old):
        if not (key := _KEY.match(line)):
            yield line
            continue
        had, has = ([one for one in lines if one.startswith(key[0])] for lines in (old, new))
        if had == has:
            yield line
        elif not has:
            yield key[0]


def _blocks(old: Sections, new: Sections, dialect: Dialect) -> list[list[str]]:
    difference = _tree(old, dialect).config_to_get_to(_tree(new, dialect)).set_order_weight()
    return [
        [line.strip() for line in block.lines(sectional_exiting=True)]
        for block in difference.children
    ]


def _tree(sections: Sections, dialect: Dialect) -> HConfig:
    driver = get_hconfig_driver(Platform[dialect.hier_config])
    driver.rules.post_load_callbacks.clear()  # These drop remarks, and number rules anew.
    driver.rules.per_line_sub.clear()  # These drop lines such as `no ip address`.
    lines = [x for head, body in sections.items() for x in (head, *(f" {one}" for one in body))]
    return get_hconfig_fast_load(driver, lines)


def _with_global_lines(sections: Sections) -> Sections:
    """Take the static addresses out of their ports' sections, where the comparison keeps them."""
    result: dict[str, Sequence[str]] = {}
    for heading, lines in sections.items():
        result[heading] = [line for line in lines if not line.startswith(_STATIC_MAC)]
        result |= {line: [] for line in lines if line.startswith(_STATIC_MAC)}
    return result


def _negated(line: str) -> str:
    return line.removeprefix("no ") if line.startswith("no ") else f"no {line}"
