"""What a case needs, matched onto what a lab has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from typing import TYPE_CHECKING

from testbed.errors import Lacking
from testbed.lab import Lab
from testbed.profile import Profile
from testbed.vocabulary import Port, format_vlans, is_same_port

if TYPE_CHECKING:
    import pytest


def require_markers(lab: Lab, profile: Profile, markers: Iterable["pytest.Mark"]) -> None:
    """Raise `Lacking` if the lab cannot meet a `needs` among these markers."""
    for marker in markers:
        if marker.name == "needs":
            require(lab, profile, *marker.args, **marker.kwargs)


def require(
    lab: Lab,
    profile: Profile,
    *,
    ports: int = 0,
    named_ports: Sequence[str] = (),
    switches: Sequence[str] = (),
    links: Sequence[str] = (),
    vlans: int = 0,
    vlan_ids: Sequence[int] = (),
    traits: Mapping[str, bool] | None = None,
) -> None:
    """Raise `Lacking` if the lab file already shows that a `needs` marker cannot be met."""
    switch, spec = lab.under_test
    if conflict := profile.conflict(traits or {}):
        raise Lacking(conflict)
    if switches:
        for name in {port.switch for port in match_network(lab, switches, links)} - {switch}:
            if conflict := lab.switches[name].profile().conflict(traits or {}):
                raise Lacking(f"{name}: {conflict}")
    if (wanted := ports + len(named_ports)) > len(spec.ports):
        raise Lacking(f"needs {wanted} ports; the lab has {len(spec.ports)}")
    for name in named_ports:
        port_named(name, [Port(switch, port) for port in spec.ports])
    allowed = spec.vlans - profile.reserved_vlans
    if barred := set(vlan_ids) - allowed:
        raise Lacking(
            f"needs VLAN {format_vlans(barred)}, which is reserved or not in the lab file"
        )
    if (wanted := vlans + len(vlan_ids)) > len(allowed):
        raise Lacking(f"needs {wanted} VLANs; the lab has {len(allowed)}")


def port_named(name: str, ports: Sequence[Port]) -> Port:
    """Find a port by its name, in full or for short. Where no port has a name like `p3`, that
    is the third."""
    known = {port.name.lower(): port for port in ports}
    if not any(re.fullmatch(r"p[0-9]+", known_name) for known_name in known):
        known |= {f"p{number}": port for number, port in enumerate(ports, 1)}
    found = [port for spelt, port in known.items() if is_same_port(name, spelt)]
    if name.lower() not in known and len(found) != 1:
        raise Lacking(f"needs port {name}; the lab has {', '.join(port.name for port in ports)}")
    return known.get(name.lower()) or found[0]


def match_network(lab: Lab, switches: Sequence[str], links: Sequence[str]) -> list[Port]:
    """Find the switches and links as a subgraph of the lab, or say what the nearest one lacks."""
    groups, pairs = [text.split() for text in switches], [text.split() for text in links]
    names, ends = [n for group in groups for n in group], [n for pair in pairs for n in pair]
    if len(set(names)) < len(names) or len({*ends} & {*names}) != 2 * len(pairs):
        raise ValueError("name each port on one switch, and two of them in each link")
    if len(groups) > len(lab.in_use):
        raise Lacking(f"needs {len(groups)} linked switches; the lab has {len(lab.in_use)}")
    shortfalls = []
    for chosen in permutations(lab.in_use, len(groups)):
        home = {
            name: switch for group, switch in zip(groups, chosen, strict=True) for name in group
        }
        ports, missing = _place(lab, home, pairs)
        if not missing:
            return [ports[name] for name in names]
        shortfalls.append(missing)
    least = min(shortfalls, key=len)
    raise Lacking(f"needs {' and '.join(least)}")


def _place(
    lab: Lab, home: Mapping[str, str], links: Sequence[Sequence[str]]
) -> tuple[dict[str, Port], list[str]]:
    """Give each name a port on its switch, and list what there is none for."""
    ports: dict[str, Port] = {}
    missing = []
    cables = [*lab.cables, *((far, near) for near, far in lab.cables)]
    for near, far in links:
        free = [cable for cable in cables if cable[0] not in ports.values()]
        fitting = [(a, b) for a, b in free if (a.switch, b.switch) == (home[near], home[far])]
        if fitting:
            ports[near], ports[far] = fitting[0]
        else:
            missing.append(f"one more link between {home[near]} and {home[far]}")
    for name, switch in home.items():
        if not any(name in link for link in links):
            if spare := [port for port in lab.tester_ports(switch) if port not in ports.values()]:
                ports[name] = spare[0]
            else:
                missing.append(f"one more tester port on {switch}")
    return ports, missing
