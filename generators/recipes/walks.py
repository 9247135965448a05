"""The recipe for a path through one of spanning tree's machines. Port `a` walks it."""

from collections.abc import Generator, Iterator
from itertools import pairwise

from pydantic import TypeAdapter

from generators.derive.outlines import Outline
from generators.recipes.parts import PORTS, Data, Recipe
from generators.recipes.stp import checks, frames, happening, new_hosts, one_tree
from hil import oracle
from hil.features.stp.checks import RAPID_NAMES
from hil.scenario.names import Names
from hil.scenario.prediction import predict_step
from hil.scenario.step import AnyStep, StepContext
from testbed.errors import unknown

NAMES = Names(dict.fromkeys(PORTS, ""), {"red": 2})
PASSING = ("listening", "learning")
EVENT_KEYS = ("link", "hear")
_STEP: TypeAdapter[AnyStep] = TypeAdapter(AnyStep)


def walk(outline: Outline) -> Iterator[Data]:
    """The last event of a transition is its trigger. Those before it must leave the port be."""
    given, path, plays = (outline.values[key] for key in ("given", "path", "plays"))
    walker, hosts = _Walker(given), new_hosts()
    yield walker.take(one_tree(given["mode"], given["ports"]))
    yield from walker.reach(path[0], given.get("event", {}))
    for index, (old, new) in enumerate(pairwise(path)):
        *preparations, trigger = plays[index]
        for event in preparations:
            if walker.news(event):
                yield from walker.reach(old, event)
        roles = yield from walker.reach(new, trigger)
        if new not in PASSING:
            yield from map(walker.take, checks(given["mode"], roles, walker.heard, hosts))
        elif index + 1 == len(plays) or not any(plays[index + 1]):  # No event has to come in time.
            yield from map(walker.take, frames(roles, hosts))


RECIPES: list[Recipe] = [walk]


class _Walker:
    """Puts each step to the oracle, which says where the port then is."""

    def __init__(self, given: Data) -> None:
        self._watched = {"role": 0, "state": 1}[given["watch"]]
        self._names = RAPID_NAMES if (given["mode"], given["watch"]) == ("rstp", "state") else {}
        self._bridge = oracle.OracleState()
        self.heard: Data = {}

    def take(self, step: Data) -> Data:
        _, self._bridge = predict_step(
            _STEP.validate_python(step), StepContext(self._bridge, NAMES)
        )
        return step

    def news(self, event: Data) -> Data:
        """Return the event, less what the neighbours say already."""
        for key in event.keys() - EVENT_KEYS:
            raise ValueError(unknown("key of an event", key, EVENT_KEYS))
        said = event.get("hear", {})
        changed = {port: bpdu for port, bpdu in said.items() if self.heard.get(port) != bpdu}
        return {key: value for key, value in (event | {"hear": changed}).items() if value != {}}

    def reach(self, expected: str, event: Data) -> Generator[Data, None, dict[str, str]]:
        event = self.news(event)
        yield from map(self.take, happening(event))
        self.heard |= event.get("hear", {})
        step = self.take({"settle": expected if expected in PASSING else "forwarding"})
        standings = {port.name: how for port, how in self._bridge.tree.now.items()}
        found: str = standings["a"][self._watched]
        if (found := self._names.get(found, found)) != expected:
            raise ValueError(f"by IEEE 802.1D, the port is {found} where it should be {expected}")
        roles: dict[str, str] = {port: role for port, (role, _) in standings.items()}
        yield step | {"roles": roles}
        return roles
