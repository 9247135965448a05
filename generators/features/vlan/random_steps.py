"""Random port modes and deleted VLANs, for `hil hunt`."""

from collections.abc import Hashable

from generators.hunt.random_steps import VLANS, RandomSteps
from generators.recipes.parts import PORTS
from hil import Access, DeleteVlan, Trunk
from hil.scenario.core_steps import Sent
from hil.scenario.settings import DataSpec, spec


class RandomVlanSteps(RandomSteps):
    def is_on_switch(self) -> bool:
        return self.fuzzer.has_vlans

    def first_settings(self) -> list[DataSpec]:
        return [self._mode(port) for port in PORTS]

    def settings(self, port: str) -> list[DataSpec]:
        drawn = [self._mode(port), self._mode(port), spec(DeleteVlan, self.fuzzer.vlan())]
        return drawn if self.is_on_switch() else []

    def frame_situation(self, sent: Sent) -> Hashable:
        mode = sent.config.mode(sent.port)
        return mode and (type(mode), mode.native is None)

    def _mode(self, port: str) -> DataSpec:
        rng = self.fuzzer.rng
        if not self.is_on_switch() or rng.random() < 0.4:
            return spec(Access, port, self.fuzzer.vlan())
        vlans = rng.sample(VLANS, rng.randint(1, 3))
        return spec(Trunk, port, vlans, native=self.fuzzer.sometimes(0.7, *VLANS))
