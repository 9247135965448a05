"""The MAC address table: learning, ageing and static addresses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from testbed.setting import (
    HostAddress,
    Right,
    Seconds,
    Setting,
    VlanId,
    require_numbers,
    with_item,
)
from testbed.vocabulary import Port, require_mac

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
