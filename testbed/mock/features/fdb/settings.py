"""The settings of the MAC address table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from testbed.mock.base.settings import BaseSwitchSettings

DEFAULT_AGEING_SECONDS = 300


@dataclass(frozen=True)
class FdbSwitchSettings(BaseSwitchSettings):
    static_macs: Mapping[tuple[int, bytes], str] = field(default_factory=dict)
    ageing_seconds: int = DEFAULT_AGEING_SECONDS
