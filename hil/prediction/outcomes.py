"""What each kind of step comes to, once the oracle has had its say."""

from collections.abc import Mapping
from dataclasses import dataclass

from hil.bpdu import Bpdu
from hil.frames import Address, Delivery, Frame
from testbed.config import Change, Config, PortMode
from testbed.stp import Standing
from testbed.vocabulary import Port


@dataclass(frozen=True)
class Configured:
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Refused:
    mode: PortMode


@dataclass(frozen=True)
class Sent:
    port: Port
    frame: Frame
    allowed: list[Delivery]
    config: Config


@dataclass(frozen=True)
class Listed:
    host: Address
    vlan: int
    on: Port | None


@dataclass(frozen=True)
class Flushed:
    pass


@dataclass(frozen=True)
class AgedOut:
    host: Address
    vlan: int


@dataclass(frozen=True)
class MacTableFilled:
    on: Port
    asked_from: Port
    offset: int


@dataclass(frozen=True)
class Counted:
    port: Port
    hits: tuple[int, ...]


@dataclass(frozen=True)
class AclFilled:
    port: Port
    offset: int


@dataclass(frozen=True)
class Heard:
    port: Port
    said: Bpdu | Port | None


@dataclass(frozen=True)
class Settled:
    standings: Mapping[Port, Standing]
    window: tuple[int, int] | None
    """The soonest and the latest, or None if nothing may change."""
    roles_within: int | None = None


@dataclass(frozen=True)
class Advertised:
    port: Port
    fields: Mapping[str, object] | None


@dataclass(frozen=True)
class Notifying:
    port: Port


@dataclass(frozen=True)
class Calmed:
    within: int
    told: Mapping[Port, tuple[int, int] | None]
    sends: Mapping[Port, tuple[int, int]]


@dataclass(frozen=True)
class Streaming:
    port: Port
    frame: Frame
    to: Port
    is_hitless: bool = True
    """So far only ACLs have changed, and each has let the stream through."""


@dataclass(frozen=True)
class Recovered:
    within: int | None
    """None if no frame may be lost."""


Outcome = (
    Configured
    | Refused
    | Sent
    | Listed
    | Flushed
    | AgedOut
    | MacTableFilled
    | Counted
    | AclFilled
    | Heard
    | Settled
    | Advertised
    | Notifying
    | Calmed
    | Streaming
    | Recovered
)
