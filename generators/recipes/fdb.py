"""Recipes for the MAC table. The host of `a` is sought from `b`, and `c` shows any flooding."""

from collections.abc import Iterator

from generators.derive.outlines import Outline
from generators.recipes.parts import PORTS, Data, Recipe, one_lan, turns

PINNED = "02:68:69:6c:01:01"


def learning(outline: Outline) -> Iterator[Data]:
    yield one_lan()
    yield from _is_unknown("a")
    yield {"send": "a", "to": outline.values["address"]}
    yield from _is_behind("a", "a")


def learning_everywhere(_: Outline) -> Iterator[Data]:
    """A chain of hosts: the first frame of each is a unicast to the one before."""
    yield one_lan(ports=PORTS)
    yield {"send": "a"}
    for known, port, *others in turns():
        yield {"send": port, "to": known, "reaches": [known], "spares": others}


def near_misses(_: Outline) -> Iterator[Data]:
    yield one_lan()
    yield {"send": "a", "source": PINNED}
    yield from _is_behind(PINNED, "a")
    for byte in range(6):
        near = int(PINNED.replace(":", ""), 16) ^ 4 << 8 * byte
        yield {"send": "b", "to": near.to_bytes(6).hex(":"), "reaches": ["a", "c"]}


def filtered_source(_: Outline) -> Iterator[Data]:
    yield one_lan({"trunk": "a", "vlans": ["blue"]}, ports="bc")
    yield {"send": "a", "tags": ["red"], "spares": ["b", "c"]}
    yield from _is_unknown("a")


def same_port(_: Outline) -> Iterator[Data]:
    yield one_lan()
    yield {"send": "a", "source": "d"}
    yield {"send": "a", "to": "d", "spares": ["b", "c"]}


def per_vlan(_: Outline) -> Iterator[Data]:
    yield one_lan(
        {"trunk": "b", "vlans": ["blue"], "native": "red"},
        {"access": "d", "vlan": "blue"},
        ports="ac",
    )
    yield {"send": "a"}
    yield {"look_up": "a", "vlan": "blue"}
    yield {"send": "d", "source": "a", "note": "The same address turns up in the other VLAN."}
    yield from _is_behind("a", "a")
    yield {"look_up": "a", "vlan": "blue"}
    yield {"send": "b", "to": "a", "tags": ["blue"], "reaches": ["d"], "spares": ["a", "c"]}


def moving(outline: Outline) -> Iterator[Data]:
    yield one_lan()
    for port in outline.values["path"]:
        yield {"send": port, "source": "a"}
        yield from _is_behind("a", port)


def forgetting(outline: Outline) -> Iterator[Data]:
    """A known host, something that must remove it, and the host learned again."""
    cause = outline.values["cause"]
    yield one_lan(*cause.get("given", []))
    yield {"send": "a"}
    yield from _is_behind("a", "a")
    yield cause["step"]
    yield from _is_unknown("a")
    if "undo" in cause:
        yield cause["undo"]
        yield {"send": "b", "reaches": ["a", "c"]}
    yield {"send": "a"}
    yield from _is_behind("a", "a")


def static(outline: Outline) -> Iterator[Data]:
    """A pinned host that never speaks, before and after something that must not unpin it."""
    yield one_lan({"static_mac": PINNED, "vlan": "red", "port": "a"})
    yield from _is_behind(PINNED, "a")
    yield outline.values["trial"]
    yield from _is_behind(PINNED, "a")


def static_changed(_: Outline) -> Iterator[Data]:
    yield one_lan()
    for port in "a", "c":
        yield {"configure": [{"static_mac": PINNED, "vlan": "red", "port": port}]}
        yield from _is_behind(PINNED, port)
    yield {"configure": [{"static_mac": PINNED, "vlan": "red"}]}
    yield from _is_unknown(PINNED)


def pinned_late(_: Outline) -> Iterator[Data]:
    yield one_lan()
    yield {"send": "c", "source": PINNED}
    yield from _is_behind(PINNED, "c")
    yield {"configure": [{"static_mac": PINNED, "vlan": "red", "port": "a"}]}
    yield from _is_behind(PINNED, "a")


def mac_capacity(outline: Outline) -> Iterator[Data]:
    yield one_lan()
    yield {"fill_mac_table": "a", "asked_from": "b", "offset": outline.values["mac_entries"]}


RECIPES: list[Recipe] = [
    *(learning, same_port, per_vlan, moving, forgetting),
    *(learning_everywhere, near_misses, filtered_source),
    *(static, static_changed, pinned_late, mac_capacity),
]


def _is_behind(host: str, port: str) -> Iterator[Data]:
    yield {"look_up": host, "vlan": "red"}
    yield {"send": "b", "to": host, "reaches": [port], "spares": sorted({"a", "c"} - {port})}


def _is_unknown(host: str) -> Iterator[Data]:
    yield {"look_up": host, "vlan": "red"}
    yield {"send": "b", "to": host, "reaches": ["c"]}
