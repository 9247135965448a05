"""Random isolation of ports, for `hil hunt`."""

from generators.hunt.random_steps import RandomSteps
from hil import Isolated
from hil.scenario.settings import DataSpec, spec


class RandomIsolation(RandomSteps):
    def settings(self, port: str) -> list[DataSpec]:
        # It takes two isolated ports to change anything, so it is set more often than lifted.
        return [spec(Isolated, port), spec(Isolated, port, enabled=self.fuzzer.rng.random() < 0.5)]
