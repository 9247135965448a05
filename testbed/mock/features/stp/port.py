"""A port's role, state and timers in one tree. Each timer is kept as a time on the clock."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from testbed.mock.features.stp.bpdu import MockBpdu

LONG_AGO = -math.inf
NEVER = math.inf


class MockState(Enum):
    """A port's state in a tree. RSTP calls the first two discarding."""

    BLOCKING = auto()
    LISTENING = auto()
    LEARNING = auto()
    FORWARDING = auto()


class MockRole(Enum):
    ROOT = auto()
    DESIGNATED = auto()
    ALTERNATE = auto()
    BACKUP = auto()
    ROOT_INCONSISTENT = auto()


class PortConfig(NamedTuple):
    id: int
    cost: int
    portfast: bool
    root_guard: bool
    carries_bpdus: bool
    auto_edge: bool


class RecordedBpdu(NamedTuple):
    """The last BPDU from the link's designated port, if that is not this port."""

    bpdu: MockBpdu
    at: float
    expires: float


@dataclass(slots=True, eq=False)
class TreePort:
    name: str
    config: PortConfig
    is_edge: bool
    state: MockState
    state_since: float
    role: MockRole = MockRole.DESIGNATED
    heard: RecordedBpdu | None = None
    edge_at: float = NEVER  # when it takes silence to mean that no bridge is there
    has_news: bool = False
    owes_ack: bool = False
    hold_clears: float = LONG_AGO  # each BPDU sent puts it a second later

    # The rest is for RSTP, with the names of clause 17.19 where they are plain.
    legacy_peer: bool = False
    migrates_after: float = LONG_AGO
    proposed: bool = False
    agrees: bool = False
    agreed: bool = False
    recent_root_until: float = LONG_AGO
    recent_backup_until: float = LONG_AGO
    spreads_changes: bool = False
    change_until: float = LONG_AGO

    @property
    def is_active(self) -> bool:
        return self.role is MockRole.DESIGNATED or self.role is MockRole.ROOT

    @property
    def learns(self) -> bool:
        return self.state is MockState.FORWARDING or self.state is MockState.LEARNING
