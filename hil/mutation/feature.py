"""What a feature tells the mutation of configuration, as `MUTATION` in its `mutation` module.

A feature without one still has each of its settings omitted, and each such mutant counts.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hil.features import declared
from hil.frames import Frame
from testbed.config import Config
from testbed.vocabulary import Port


class ConfigEntry(NamedTuple):
    """One value in a `Config`: a member, and the key or element within it if it has any."""

    member: str
    key: Any = None


Alterations = Iterable[tuple[str, object]]
"""Wrong values for an entry, each after the words that say what is wrong with it."""


@dataclass(frozen=True, kw_only=True)
class FeatureMutation:
    """How a feature's settings can be got wrong, and what would show it. Each part is optional."""

    members: Mapping[str, str] = field(default_factory=dict)
    """The released members of `Config` that it owns, each with its name. `{}` is for the key."""
    altered: Callable[[Config, ConfigEntry, Any], Alterations] = lambda config, entry, value: ()
    """Get wrong one thing that a value states, with only the ports and VLANs that the case has."""
    is_implied: Callable[[Config, ConfigEntry], bool] = lambda before, entry: False
    """Whether an entry only follows from another setting, and so is not mutated."""
    without_orphans: Callable[[Config], Config] = lambda config: config
    """Drop the settings that depend on one which a mutant has omitted."""
    frames: Callable[[Port, Config, Config], Iterable[Frame]] = lambda port, one, other: ()
    """Frames into a port, beside a broadcast, that might tell two configurations apart."""
    visible_state: Callable[[Config], object] = lambda config: None
    """What a test could see of a configuration other than where frames go."""


def feature_mutations() -> dict[str, FeatureMutation]:
    """Return what each feature declares, by its name."""
    return declared("mutation", FeatureMutation)
