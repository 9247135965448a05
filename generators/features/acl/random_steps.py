"""Random access lists, for `hil hunt`."""

from collections.abc import Hashable
from typing import Any

from generators.hunt.random_steps import ADDRESSES, L4_PORTS, MACS, RandomSteps
from generators.recipes.parts import PORTS
from hil import Acl, Deny, Permit, RemoveAcl
from hil.features.acl.steps import CountHits
from hil.scenario.core_steps import Sent
from hil.scenario.settings import DataSpec, spec
from hil.scenario.step import Step

PREFIXES = {"ipv4": "198.51.100.0/25", "ipv6": "2001:db8::/64"}


class RandomAclSteps(RandomSteps):
    def settings(self, port: str) -> list[DataSpec]:
        rng = self.fuzzer.rng
        family = rng.choice(["mac", "ipv4", "ipv6"])
        acl = spec(Acl, port, family, [self._rule(family) for _ in range(rng.randint(1, 4))])
        return [acl, acl, acl, spec(RemoveAcl, port)]

    def steps(self) -> list[Step[Any]]:
        return [CountHits(count_hits=self.fuzzer.rng.choice(PORTS))]

    def frame_situation(self, sent: Sent) -> Hashable:
        acl, packet = sent.config.acls.get(sent.port), sent.frame.packet
        return acl and (acl.family, packet and packet.family)

    def _rule(self, family: str) -> DataSpec:
        sometimes = self.fuzzer.sometimes
        addresses = MACS if family == "mac" else (*ADDRESSES[family], PREFIXES[family])
        action = self.fuzzer.rng.choice([Permit, Deny])
        fields = {end: sometimes(0.35, *addresses) for end in ("source", "destination")}
        if family != "mac":
            fields["protocol"] = sometimes(0.5, "icmp", "tcp", "udp")
        if fields.get("protocol") in ("tcp", "udp"):
            for end in "source_port", "destination_port":
                fields[end] = sometimes(0.4, *L4_PORTS, (4096, 5000), (0, 4095))
        return spec(action, **fields)
