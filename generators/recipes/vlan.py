"""Recipes for VLANs.

Around `a`, port `b` is an access port in red, `c` a trunk that would show a frame in any VLAN, and
`d` an access port in blue.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from generators.derive.outlines import Outline
from generators.recipes.parts import CROWD, PORTS, VLANS, Data, NeedsModel, Recipe, turns
from testbed.vocabulary import VLAN_IDS

Mode = Mapping[str, Any]
"""A port's setting without its port, as the knowledge gives it."""

RED_ACCESS: Mode = {"vlan": "red"}
AUDIENCE = {"red": ["b", "c"], "blue": ["c", "d"], "dropped": []}


def ingress(outline: Outline) -> Iterator[Data]:
    """One frame into `a`, which ends up in red or blue, or is dropped."""
    values = outline.values
    mode = values.get("port", RED_ACCESS)
    yield _surround(mode, "green")
    frame = {"tags": values.get("tag", tags_for(mode, "red"))}
    frame |= {key: values[name] for key, name in _FRAME_FIELDS.items() if name in values}
    yield {"send": "a", **frame, **_only(AUDIENCE[str(outline.rule.then)])}
    if outline.rule.then == "dropped":
        yield _speak("a", mode, "red") | {"note": "The port does forward an ordinary frame."}
    if "source" in values:
        yield {"send": "b", "to": values["source"], "note": "A group address is never learned."}


_FRAME_FIELDS = {"to": "address", "source": "source", "size": "size"}


def flooding(outline: Outline) -> Iterator[Data]:
    """A frame to one class of address: into `a`, towards it, and in the other VLAN."""
    yield from ingress(outline)
    for port in "b", "d":
        yield {"send": port, "to": outline.values["address"]}


def egress(outline: Outline) -> Iterator[Data]:
    """A red frame from `b`, as it leaves `a` or does not."""
    sender = outline.values.get("port", RED_ACCESS)
    mode = outline.values.get("egress") or outline.values["outsider"]
    yield {
        "configure": [
            port_setting("a", mode),
            port_setting("b", sender),
            port_setting("c", {"vlans": VLANS[:2]}),
        ]
    }
    if "red" in _carried(mode):
        yield _speak("b", sender, "red") | {"reaches": ["a"]}
    else:
        yield _speak("b", sender, "red") | {"reaches": ["c"], "spares": ["a"]}
        yield {"send": "c", "tags": ["blue"], "note": "The port does receive its own VLAN."}


def known_host(outline: Outline) -> Iterator[Data]:
    """The host behind `a` speaks, and is then spoken to in red."""
    mode = outline.values.get("port") or outline.values["outsider"]
    vlan = "red" if "red" in _carried(mode) else "blue"
    yield _surround(mode)
    yield _speak("a", mode, vlan) | {"note": "The switch learns where the host is."}
    yield {"send": "b", "to": "a", **_only(["a"] if vlan == "red" else ["c"], sender="b")}


def vlan_id(outline: Outline) -> Iterator[Data]:
    """One exact id beside another, on access ports and on a trunk."""
    ids = outline.values["id"]
    vlan, neighbour = (
        ids if isinstance(ids, list) else (ids, int(ids) + (-1 if int(ids) > 2 else 1))
    )
    # Some switches cannot tag VLAN 1 on a trunk that has no native VLAN.
    trunk = {"vlans": [vlan, neighbour], "native": "red"}
    modes = [{"vlan": vlan}, {"vlan": vlan}, trunk, {"vlan": neighbour}]
    yield {"configure": [port_setting(port, mode) for port, mode in zip(PORTS, modes, strict=True)]}
    yield {"send": "a", **_only(["b", "c"])}
    yield {"send": "c", "tags": [vlan]}
    yield {"send": "c", "tags": [neighbour]}
    yield {"send": "d"}


def refusal(outline: Outline) -> Iterator[Data]:
    """An invalid id in place of red."""
    mode, invalid = outline.values["port"], outline.values["id"]
    if isinstance(invalid, list) or int(invalid) in VLAN_IDS:
        raise NeedsModel("the oracle expects a refusal only of an id outside 1-4094")
    wrong = {
        key: [invalid if vlan == "red" else vlan for vlan in value] if key == "vlans" else invalid
        for key, value in mode.items()
    }
    yield _surround(mode)
    yield {"refuse": port_setting("a", wrong)}
    yield _speak("a", mode, "red")
    yield {"send": "b"}


def live_change(outline: Outline) -> Iterator[Data]:
    """The same frames, into and out of `a`, before and after each change."""
    first, *later = outline.values["change"]
    yield _surround(first)
    yield from _exercise(first)
    for before, mode in zip([first, *later], later, strict=False):
        yield {"configure": [port_setting("a", mode)]}
        yield from _exercise(mode, before)


def lone_change(outline: Outline) -> Iterator[Data]:
    """As `live_change`, with no other trunk that could share a fault of trunks."""
    before, after = outline.values["change"]
    modes: list[Mode] = [before, RED_ACCESS, RED_ACCESS, {"vlan": "blue"}]
    yield {"configure": [port_setting(*each) for each in zip(PORTS, modes, strict=True)]}
    yield from _exercise(before)
    yield {"configure": [port_setting("a", after)]}
    yield from _exercise(after, before)


def forgotten_host(outline: Outline) -> Iterator[Data]:
    """The host behind `a` is learned in red, and then `a` leaves red."""
    before, after = outline.values["change"]
    yield _surround(before)
    yield _speak("a", before, "red")
    yield {"send": "b", "to": "a"}
    yield {"configure": [port_setting("a", after)]}
    yield {"send": "b", "to": "a", **_only(["c"], sender="b")}


def deletion(outline: Outline) -> Iterator[Data]:
    """Red works, is deleted, and works again once it is created again."""
    mode = outline.values["port"]
    yield _surround(mode)
    yield _speak("a", mode, "red")
    yield {"send": "b"}
    yield {"configure": [{"delete_vlan": "red"}]}
    yield _speak("a", mode, "red") | _only([])
    yield {"send": "b"}
    yield {"send": "c", "tags": ["red"]}
    yield {"send": "c", "tags": ["blue"]}
    yield {
        "configure": [port_setting("b", RED_ACCESS)],
        "note": "Naming the VLAN creates it again.",
    }
    yield _speak("a", mode, "red")


def every_port(_: Outline) -> Iterator[Data]:
    modes: list[Mode] = [RED_ACCESS, RED_ACCESS, {"vlans": ["red", "blue"]}, {"vlan": "blue"}]
    for ports in turns():
        one, other, trunk, outsider = ports
        yield {"configure": [port_setting(*each) for each in zip(ports, modes, strict=True)]}
        yield {"send": one, **_only([other, trunk], sender=one)}
        yield {"send": trunk, "tags": ["blue"], **_only([outsider], sender=trunk)}


def many_vlans(_: Outline) -> Iterator[Data]:
    """Two trunks carry them all, `c` is in the last, and `d` in none."""
    modes: list[Mode] = [{"vlans": CROWD}, {"vlans": CROWD}, {"vlan": CROWD[-1]}, RED_ACCESS]
    yield {"configure": [port_setting(*each) for each in zip(PORTS, modes, strict=True)]}
    for vlan in CROWD:
        for port, to in "ab", "ba":
            yield {"send": port, "tags": [vlan], "reaches": [to], "spares": ["d"]}


RECIPES: list[Recipe] = [
    *(ingress, flooding, egress, known_host, vlan_id),
    *(refusal, live_change, lone_change, forgotten_host, deletion, every_port, many_vlans),
]


def port_setting(port: str, mode: Mode) -> Data:
    return {"access" if "vlan" in mode else "trunk": port, **mode}


def _surround(mode: Mode, *also_on_trunk: str) -> Data:
    modes = [mode, RED_ACCESS, {"vlans": ["red", "blue", *also_on_trunk]}, {"vlan": "blue"}]
    return {
        "configure": [port_setting(port, mode) for port, mode in zip(PORTS, modes, strict=True)]
    }


def _untagged(mode: Mode) -> str | None:
    return mode.get("vlan") or mode.get("native")


def _carried(mode: Mode) -> list[str]:
    return [vlan for vlan in VLANS if vlan == _untagged(mode) or vlan in mode.get("vlans", [])]


def tags_for(mode: Mode, vlan: str) -> list[str]:
    return [] if vlan == _untagged(mode) else [vlan]


def _speak(port: str, mode: Mode, vlan: str) -> Data:
    """The ordinary broadcast of a host in `vlan` behind a port in this mode."""
    return {"send": port, "tags": tags_for(mode, vlan)}


def _only(audience: list[str], sender: str = "a") -> Data:
    return {"reaches": audience, "spares": [p for p in PORTS if p not in (sender, *audience)]}


def _exercise(mode: Mode, before: Mode | None = None) -> Iterator[Data]:
    """Send into `a` each kind of frame that it takes or took, and towards it in both VLANs."""
    kinds = [tags_for(one, vlan) for one in (mode, before or mode) for vlan in _carried(one)]
    for tags in sorted(set(map(tuple, kinds))):
        # Switches differ on an access port's own tag, and other cases show that.
        if tags != (mode.get("vlan"),):
            yield {"send": "a", "tags": tags}
    for port, vlan in ("b", "red"), ("d", "blue"):
        claim = {"reaches" if vlan in _carried(mode) else "spares": ["a"]}
        yield {"send": port, **(claim if before else {})}
