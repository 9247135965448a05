"""The MAC address table: learning, ageing and static addresses."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from testbed.conformance.sample import Sample, SampleLab
from testbed.platforms.driver import Driver
from testbed.setting import (
    HostAddress,
    Right,
    Seconds,
    Setting,
    VlanId,
    require_numbers,
    with_item,
)
from testbed.vocabulary import Port, as_mac, require_mac

if TYPE_CHECKING:
    from testbed.config import Config

RANK = 2


@dataclass(frozen=True)
class StaticMac(Setting):
    """Pin a MAC address to a port in a VLAN or, with no port, release it."""

    key = "static_mac", "mac"

    mac: HostAddress
    vlan: VlanId
    port: Port | None

    def __post_init__(self) -> None:
        vars(self).update(mac=as_mac(str(self.mac)))
        require_mac(self.mac)
        require_numbers([self.vlan])

    def check(self, config: "Config") -> None:
        if self.port and not config.carries(self.port, self.vlan):
            raise ValueError(f"{self.port.name} is not in the VLAN of its static address")

    def applied_to(self, config: "Config") -> "Config":
        static = with_item(config.static_macs, (self.vlan, self.mac), self.port)
        return replace(config, static_macs=static)

    def sentence(self) -> str:
        if self.port is None:
            return "the static address {mac} is removed from VLAN {vlan}"
        return "{mac} is a static address on {port} in VLAN {vlan}"


@dataclass(frozen=True)
class Ageing(Setting):
    """Set how many seconds the whole switch remembers a silent host. Some take no less than 15."""

    key = "ageing", "seconds"

    seconds: Seconds

    def __post_init__(self) -> None:
        if type(self.seconds) is not int or self.seconds not in range(10, 1_000_001):
            raise ValueError(f"an ageing time is 10 to 1,000,000 seconds, not {self.seconds!r}")

    def rights(self) -> Mapping[Right, str]:
        return {"dedicated": "to set the ageing time"}

    def applied_to(self, config: "Config") -> "Config":
        return replace(config, ageing=self.seconds)

    def sentence(self) -> str:
        return "the ageing time is {seconds} s"


class MacTableDriver(Driver):
    """Sets static addresses and the ageing time, and reads the MAC table."""

    setting_types = StaticMac, Ageing
    is_volatile = True

    @abstractmethod
    def entries(self, vlan: int) -> Mapping[str, str]:
        """Read each address in a VLAN, with its port's name as the lab file has it."""

    @abstractmethod
    def flush(self) -> None:
        """Make the switch forget every learned address."""

    def catch_up(self) -> None:
        """Make the switch learn from the frames so far, if it can put that off."""
        return

    def contract_breaches(self, config: "Config", ports: Sequence[Port]) -> Iterator[str]:
        for (vlan, mac), port in config.static_macs.items():
            if self.entries(vlan).get(mac) != port.name:
                yield f"the MAC table does not have {mac} on {port.name}"


def samples(lab: SampleLab) -> list[Sample]:
    a, b, red, _ = lab
    host, other = "02:00:00:00:00:0a", "02:00:00:00:00:0b"
    return [
        Sample("static addresses", [StaticMac(host, red, a), StaticMac(other, red, a)]),
        Sample("one moved, one gone", [StaticMac(host, red, b), StaticMac(other, red, None)]),
        Sample("ageing", [Ageing(200)]),
    ]
