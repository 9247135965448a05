"""Random steps, drawn from few values so that they often meet."""

from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from generators.recipes.parts import PORTS, Data
from hil.scenario.step import AnyStep

COLOURS = ("red", "blue", "green")
MACS = ("02:68:69:6c:03:01", "02:68:69:6c:03:02")
HOSTS = (*PORTS, *MACS)
ADDRESSES = {
    "ipv4": ("198.51.100.1", "198.51.100.2", "198.51.100.129"),
    "ipv6": ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
}
PREFIXES = {"ipv4": "198.51.100.0/25", "ipv6": "2001:db8::/64"}
NUMBERS = (4095, 4096, 5000, 5001)


class Dice(Protocol):
    @property
    def rng(self) -> Random: ...

    @property
    def feature(self) -> str: ...

    def start(self) -> Data: ...

    def step(self, last: AnyStep) -> Data:
        """The step may make no sense where it falls; the oracle will say so."""


@dataclass(frozen=True)
class FrameDice:
    """VLANs, the MAC table and ACLs."""

    rng: Random
    vlans: bool
    """Whether the switch has them."""
    links: bool
    flushes: bool

    @property
    def feature(self) -> str:
        return "vlan" if self.vlans else "fdb"

    def start(self) -> Data:
        return {"configure": [self._mode(port) for port in PORTS]}

    def step(self, last: AnyStep) -> Data:
        rng = self.rng
        others: list[Data] = [
            {"look_up": rng.choice(HOSTS), "vlan": self._vlan()},
            {"count_hits": rng.choice(PORTS)},
            *[{"flush": "mac_table"}] * self.flushes,
        ]
        kind = rng.random()
        if kind < 0.2:
            return {"configure": [self._setting()]}
        return rng.choice(others) if kind < 0.3 else self._send()

    def _vlan(self) -> str:
        return self.rng.choice(("red", *COLOURS)) if self.vlans else "red"

    def _sometimes(self, chance: float, *values: Any) -> Any:
        return self.rng.choice(values) if self.rng.random() < chance else None

    def _mode(self, port: str) -> Data:
        if not self.vlans or self.rng.random() < 0.4:
            return {"access": port, "vlan": self._vlan()}
        vlans = self.rng.sample(COLOURS, self.rng.randint(1, 3))
        return {"trunk": port, "vlans": vlans, "native": self._sometimes(0.7, *COLOURS)}

    def _setting(self) -> Data:
        rng, port = self.rng, self.rng.choice(PORTS)
        family = rng.choice(["mac", "ipv4", "ipv6"])
        rules = [self._rule(family) for _ in range(rng.randint(1, 4))]
        pinned = {"static_mac": rng.choice(MACS), "vlan": self._vlan()}
        return rng.choice(
            [
                *[{"acl": port, "family": family, "rules": rules}] * 3,
                {"remove_acl": port},
                pinned | {"port": self._sometimes(0.8, port)},
                *[{"link": port, "up": rng.random() < 0.5}] * self.links,
                *[self._mode(port), self._mode(port), {"delete_vlan": self._vlan()}] * self.vlans,
            ]
        )

    def _rule(self, family: str) -> Data:
        values = MACS if family == "mac" else (*ADDRESSES[family], PREFIXES[family])
        rule = {"action": self.rng.choice(["permit", "deny"])}
        rule |= {end: self._sometimes(0.35, *values) for end in ("source", "destination")}
        if family != "mac":
            rule["protocol"] = self._sometimes(0.5, "icmp", "tcp", "udp")
        if rule.get("protocol") in ("tcp", "udp"):
            for end in "source_port", "destination_port":
                rule[end] = self._sometimes(0.4, *NUMBERS, (4096, 5000), (0, 4095))
        return rule

    def _send(self) -> Data:
        rng = self.rng
        depth = rng.choice([0, 0, 0, 1, 1, 1, 2]) if self.vlans else 0
        tags = [
            {"vlan": rng.choice([*[self._vlan()] * 8, 0, 4095]), "priority": rng.choice([0, 4])}
            for _ in range(depth)
        ]
        return {
            "send": rng.choice(PORTS),
            "to": rng.choice([*HOSTS, "broadcast", "broadcast", "multicast", "01:80:c2:00:00:0e"]),
            "source": self._sometimes(0.3, *HOSTS, "03:68:69:6c:00:02"),
            "tags": tags,
            "packet": self._sometimes(0.6, self._packet()),
            "size": rng.choice([16, 46, 46, 1400]),
        }

    def _packet(self) -> Data:
        rng = self.rng
        family = rng.choice(["ipv4", "ipv6"])
        return {
            "family": family,
            "protocol": rng.choice(["icmp", "tcp", "udp"]),
            **{end: rng.choice(ADDRESSES[family]) for end in ("source", "destination")},
            **{end: rng.choice(NUMBERS) for end in ("source_port", "destination_port")},
        }
