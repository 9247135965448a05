"""The BPDUs that the tester sends as a neighbour bridge."""

from dataclasses import dataclass
from typing import Literal, get_args

from testbed.setting import Seconds
from testbed.stp import BRIDGE_PRIORITIES, FORWARD_DELAY, HELLO, MAX_AGE

Purpose = Literal[
    "hello", "proposal", "agreement", "dispute", "change", "notification", "acknowledgement"
]
"""A notification is a legacy TCN. A dispute, a change and an acknowledgement are hellos with the
learning flag, the topology change flag and its acknowledgement."""
Flaw = Literal["short", "protocol", "type", "expired"]
MOST_COST = 4_000_000_000
"""With a port's own cost on top, it still fits a BPDU's 32 bits."""


@dataclass(frozen=True, kw_only=True)
class Bpdu:
    """A BPDU that the tester sends. Bridges are identified by priority, and the lowest wins.

    `root` is the root bridge, `cost` the path cost to it, and `bridge`, `port_priority` and `port`
    are the sender's. With no `bridge`, the sender is the root. `legacy` speaks 802.1D even to a
    switch that runs RSTP. The `purpose` sets flags, and a notification is a TCN. A `flaw` makes it
    invalid. `longer` adds bytes at the end. It is sent `per_hello` times in a hello time.
    """

    root: int = 4096
    cost: int = 0
    bridge: int | None = None
    port: int = 1
    purpose: Purpose = "hello"
    legacy: bool = False
    flaw: Flaw | None = None
    age: Seconds = 0
    max_age: Seconds = MAX_AGE
    forward_delay: Seconds = FORWARD_DELAY
    longer: bool = False
    per_hello: int = 1
    port_priority: int = 128

    def __post_init__(self) -> None:
        if self.root not in BRIDGE_PRIORITIES or self.sender not in BRIDGE_PRIORITIES:
            raise ValueError("a bridge priority is a multiple of 4096, up to 61440")
        if self.cost not in range(MOST_COST + 1) or self.port not in range(1, 256):
            raise ValueError(f"a BPDU has a cost of 0-{MOST_COST}, and a port of 1-255")
        if self.port_priority not in range(0, 256, 16):
            raise ValueError("a port priority is a multiple of 16, up to 240")
        if self.purpose not in get_args(Purpose) or self.flaw not in (None, *get_args(Flaw)):
            raise ValueError(f"no such purpose or flaw in {self!r}")
        if not MAX_AGE <= self.max_age <= 2 * (self.forward_delay - 1) or self.forward_delay > 21:
            raise ValueError("a BPDU has 6 <= max_age <= 2 * (forward_delay - 1) <= 40")
        if self.age not in range(self.max_age) or self.per_hello not in range(1, 5 * HELLO + 1):
            raise ValueError("a BPDU has an age below its max_age, and is sent 1-10 times a hello")

    @property
    def sender(self) -> int:
        return self.root if self.bridge is None else self.bridge

    @property
    def port_id(self) -> int:
        return self.port_priority << 8 | self.port

    @property
    def is_handshake(self) -> bool:
        return self.purpose in ("proposal", "agreement")

    def __str__(self) -> str:
        usual = vars(Bpdu()) | {"root": None, "purpose": self.purpose}
        stated = (f"{key}={value}" for key, value in vars(self).items() if value != usual[key])
        return f"a BPDU ({self.purpose}) with {', '.join(stated)}"
