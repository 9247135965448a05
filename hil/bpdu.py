"""What a neighbour bridge says."""

from dataclasses import dataclass
from typing import Literal, get_args

from testbed.stp import BRIDGE_PRIORITIES

Purpose = Literal["hello", "proposal", "agreement", "change", "notification"]
"""A change is a hello with the topology change flag; a notification is a legacy TCN."""
Flaw = Literal["short", "protocol", "type", "expired"]


@dataclass(frozen=True, kw_only=True)
class Bpdu:
    """Bridges go by their priorities. The neighbour is the root, unless it has a `bridge`."""

    root: int = 4096
    cost: int = 0
    bridge: int | None = None
    port: int = 1
    purpose: Purpose = "hello"
    legacy: bool = False
    """Speak 802.1D even to a switch that runs RSTP."""
    flaw: Flaw | None = None

    def __post_init__(self) -> None:
        if self.root not in BRIDGE_PRIORITIES or self.sender not in BRIDGE_PRIORITIES:
            raise ValueError("a bridge priority is a multiple of 4096, up to 61440")
        if self.cost not in range(1 << 31) or self.port not in range(1, 256):
            raise ValueError("a BPDU has a cost of 0 or more, and a port of 1-255")
        if self.purpose not in get_args(Purpose) or self.flaw not in (None, *get_args(Flaw)):
            raise ValueError(f"no such purpose or flaw in {self!r}")

    @property
    def sender(self) -> int:
        return self.root if self.bridge is None else self.bridge

    @property
    def is_handshake(self) -> bool:
        return self.purpose in ("proposal", "agreement")

    def __str__(self) -> str:
        usual = vars(Bpdu()) | {"root": None, "purpose": self.purpose}
        stated = (f"{key}={value}" for key, value in vars(self).items() if value != usual[key])
        return f"a BPDU ({self.purpose}) with {', '.join(stated)}"
