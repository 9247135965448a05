"""What the recipes of every feature build on."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from generators.derive.outlines import Outline

Data = dict[str, Any]
Recipe = Callable[[Outline], Iterator[Data]]

PORTS = ("a", "b", "c", "d")
VLANS = ("red", "blue", "green", "grey")
CROWD = tuple(f"v{number}" for number in range(1, 33))
"""More VLANs, for a case that needs many."""


class NeedsModel(Exception):
    """No recipe can write this outline, for the reason given."""


def turns() -> Iterator[tuple[str, ...]]:
    """Each port takes each place once."""
    return (PORTS[turn:] + PORTS[:turn] for turn in range(len(PORTS)))


def one_lan(*more: Data, ports: Iterable[str] = "abc") -> Data:
    """Access ports in one VLAN, which even a switch without VLANs can give."""
    return {"configure": [*({"access": port, "vlan": "red"} for port in ports), *more]}
