"""The catalogue of faults: ways for the mock to be wrong, to prove that tests notice.

A fault is a subclass that overrides a decision of the healthy bridge. Each feature has its own, in
its module `faults`. Faults combine by inheritance, so each defers to `super()` wherever it can.
None of them changes what `show` says, but for the match counters of access lists, an entry that is
wrongly taken or refused, and a spanning tree that comes out wrong.
"""

from collections.abc import Iterable, Mapping

from testbed.mock.base.pipeline import BaseBridge
from testbed.mock.bridge import Bridge
from testbed.mock.faults.catalogue import Catalogue, Fault, fault
from testbed.mock.features import with_features

__all__ = ["FAULTS", "Bridge", "Fault", "bridge_with", "fault"]

FAULTS: Mapping[str, Fault] = Catalogue()


def bridge_with(faults: Iterable[str]) -> type[Bridge]:
    """Return the class of a bridge that has every feature, and these faults."""
    healthy = with_features(Bridge, BaseBridge)
    bases = [FAULTS[name].bridge for name in dict.fromkeys(faults)]
    return type("FaultyBridge", (*bases, healthy), {}) if bases else healthy
