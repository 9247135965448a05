"""A step of a scenario, with all that the oracle knew on the way there."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from agents.authoring.goals.terms import valued
from hil.oracle import Bridge
from hil.prediction import Prediction
from hil.scenario import Scenario
from testbed.config import Config
from testbed.vocabulary import Port

T = TypeVar("T")


@dataclass(frozen=True)
class Scene:
    scenario: Scenario
    prediction: Prediction
    step: int

    @property
    def bridge(self) -> Bridge:
        return self.prediction.bridges[self.step]

    @property
    def config(self) -> Config:
        return self.bridge.config

    def history(self, of: Callable[[Bridge], T]) -> list[T]:
        """Return each value that something has had in turn, up to now."""
        return [value for value, _ in groupby(map(of, self.prediction.bridges[1 : self.step + 1]))]

    def earlier(self, kind: type[T]) -> list[T]:
        return [one for one in self.prediction.outcomes[: self.step] if isinstance(one, kind)]

    def named(self, kind: str, *ports: Port) -> set[str]:
        """Only a port that is asked for by name is a value, as only a numbered VLAN is."""
        return valued(kind, (port.name for port in ports if port.name in self.scenario.named_ports))

    def numbered(self, vlans: Iterable[int | None]) -> list[int]:
        stand_ins = self.prediction.stand_ins.values()
        return sorted(vlan for vlan in vlans if vlan is not None and vlan not in stand_ins)
