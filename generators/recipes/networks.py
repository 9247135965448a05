"""Recipes for several switches. A link's end is named by its switch, and then the far one."""

from collections.abc import Iterator

from generators.derive.outlines import Outline
from generators.recipes.parts import Data, Recipe, one_lan

RING_LINKS = ("ne", "en", "ew", "we", "wn", "nw")
WHOLE_RING = {"en": "root", "wn": "root", "ew": "designated", "we": "alternate"}


def across(outline: Outline) -> Iterator[Data]:
    """Each switch has a host in red and one in blue."""
    west, east = outline.values["link"]
    blue = [{"access": port, "vlan": "blue"} for port in "cd"]
    yield one_lan(*blue, {"trunk": "we", **west}, {"trunk": "ew", **east}, ports="ab")
    for port, to in "ab", "ba":
        yield {"send": port, "reaches": [to], "spares": ["c", "d"]}
    for port, to in "cd", "dc":
        yield {"send": port, "reaches" if "blue" in east["vlans"] else "spares": [to]}
    yield {"send": "a", "to": "b", "size": 1500, "reaches": ["b"]}


def roaming(_: Outline) -> Iterator[Data]:
    yield one_lan(ports=["a", "b", "c", "d", "we", "ew"])
    for port in "a", "d", "a":
        yield {"send": port, "source": "a"}
        for asker in "b", "c":
            yield {"send": asker, "to": "a", "reaches": [port], "spares": [*{"a", "d"} - {port}]}


def ring(outline: Outline) -> Iterator[Data]:
    yield from _whole_ring(outline)
    for port in "abc":
        yield {"send": port, "reaches": [other for other in "abc" if other != port]}
    yield {"send": "c", "to": "b", "reaches": ["b"]}


def fail_over(outline: Outline) -> Iterator[Data]:
    """The way from west to east is through the root, until its link to the east fails."""
    yield from _whole_ring(outline)
    for up, roles in (False, {"ew": "root", "we": "designated"}), (True, WHOLE_RING):
        yield {"send": "b", "note": "The host speaks once, and is silent from then on."}
        yield {"stream": "c", "to": "b", "unicast": outline.values["traffic"]}
        yield {"configure": [{"link": "ne", "up": up}]}
        yield {"settle": "forwarding", "roles": roles}
        yield {"recover": "stream"}


RECIPES: list[Recipe] = [across, roaming, ring, fail_over]


def _whole_ring(outline: Outline) -> Iterator[Data]:
    yield one_lan(
        {"spanning_tree": outline.values["mode"], "vlan": "red"},
        {"bridge_priority": 4096, "switch": "north"},
        {"bridge_priority": 8192, "switch": "east"},
        *({"stp_port": port} for port in RING_LINKS),
        ports=["a", "b", "c", *RING_LINKS],
    )
    yield {"settle": "forwarding", "roles": WHOLE_RING}
