"""Random look-ups, static addresses, and ways to forget a host, for `hil hunt`."""

from typing import Any

from generators.hunt.random_steps import HOSTS, MACS, RandomSteps
from hil import Link, StaticMac
from hil.features.fdb.steps import Flush, LookUp
from hil.scenario.settings import DataSpec, spec
from hil.scenario.step import Step


class RandomMacTableSteps(RandomSteps):
    def settings(self, port: str) -> list[DataSpec]:
        fuzzer, rng = self.fuzzer, self.fuzzer.rng
        static = spec(StaticMac, rng.choice(MACS), fuzzer.vlan(), fuzzer.sometimes(0.8, port))
        link = spec(Link, port, up=rng.random() < 0.5)
        return [static] if "link_down" in fuzzer.session.profile.unhunted else [static, link]

    def steps(self) -> list[Step[Any]]:
        look_up = LookUp(look_up=self.fuzzer.rng.choice(HOSTS), vlan=self.fuzzer.vlan())
        may_flush = self.fuzzer.session.lab.dedicated
        return [look_up, Flush(flush="mac_table")] if may_flush else [look_up]
