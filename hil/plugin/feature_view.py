"""What a feature adds to the reports of a case, as `VIEW` in its `view` module."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hil.bench.case import Case
from hil.bench.probe import Probe
from hil.features import declared
from testbed.config import Config
from testbed.vocabulary import Port


@dataclass(frozen=True, kw_only=True)
class FeatureView:
    """Each part is optional. A `Probe` here is the frame that went wrong."""

    fields: Callable[[Case, Probe | None, float], Mapping[str, Any]] = lambda case, probe, began: {}
    """Its fields of the `CaseView`. The last argument is the time at which the case began."""
    entry_fault: Callable[[Case, Probe], str | None] = lambda case, probe: None
    """What the port that the frame entered did wrong, if this feature can tell."""
    port_kind: Callable[[Config, Port], str | None] = lambda config, port: None
    """What kind of port it is, such as "a trunk". Failures are grouped by it."""


def feature_views() -> Iterable[FeatureView]:
    """Return what the features declare, the built-in ones first and by their names."""
    return declared("view", FeatureView).values()


def has_leaked(probe: Probe) -> bool:
    """Whether a frame that had to be dropped left some port."""
    return bool(probe.sent.seen) and not any(probe.allowed)
