"""Random steps for spanning tree: neighbours come, change their word and go, and links fail."""

from dataclasses import dataclass
from random import Random

from generators.recipes.parts import PORTS, Data, one_lan
from hil.features.stp.steps import Hear, Settle
from hil.scenario.core_steps import Configure
from hil.scenario.step import AnyStep
from testbed.stp import Mode

IN_THE_TREE = ("a", "b", "d")


@dataclass(frozen=True)
class TreeDice:
    rng: Random
    mode: Mode
    shared_senders: bool
    """Whether two ports may hear one port of a neighbour."""
    feature = "stp"

    def start(self) -> Data:
        rng = self.rng
        ports = [
            {"stp_port": port, "cost": rng.choice([50, 100]), "priority": priority}
            for port, priority in zip(IN_THE_TREE, rng.sample([64, 128, 192], 3), strict=True)
        ]
        return one_lan({"spanning_tree": self.mode, "vlan": "red"}, *ports, ports=PORTS)

    def step(self, last: AnyStep) -> Data:
        rng, port = self.rng, self.rng.choice(IN_THE_TREE)
        if isinstance(last, Configure | Hear):
            return {"settle": "forwarding"}
        changes: list[Data] = [
            *[{"hear": port, "bpdu": self._bpdu(port)}] * 4,
            {"hear": port},
            {"configure": [{"link": port, "up": rng.random() < 0.5}]},
        ]
        checks: list[Data] = [{"send": rng.choice(PORTS)}, {"listen": port}]
        return rng.choice(checks if isinstance(last, Settle) or rng.random() < 0.3 else changes)

    def _bpdu(self, port: str) -> Data:
        rng, own = self.rng, IN_THE_TREE.index(port) + 1
        return {
            "root": rng.choice([4096, 4096, 8192, 61440]),
            "cost": rng.choice([0, 50, 100, 300]),
            "bridge": rng.choice([12288, 16384, 49152]),
            "port": rng.choice([1, 2] if self.shared_senders else [own, own + 10]),
        }
