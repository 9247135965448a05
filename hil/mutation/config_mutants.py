"""The ways to get a case's configuration wrong: each setting omitted, or altered."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from hil.mutation.feature import ConfigEntry, FeatureMutation, feature_mutations
from testbed.config import Config
from testbed.features import feature_of

_CORE = FeatureMutation(members={"shut": "shutdown of {}"})


@dataclass(frozen=True)
class ConfigMutant:
    """An entry gets another value, from one configuration until the case next changes it."""

    entry: ConfigEntry
    span: range
    """The configurations that it holds for, by their places in the case."""
    wanted: object
    instead: object
    """None is no value."""
    how: str

    def __str__(self) -> str:
        member, key = self.entry
        name = (
            "{0[0].__name__} {0[1]}" if member == "others" else _owner(self.entry).members[member]
        )
        return f"change {self.span.start + 1}, {name.format(key)}: {self.how}"

    def applied(self, config: Config) -> Config:
        """Return the configuration that the switch gets in place of this one."""
        if _value(config, self.entry) != self.wanted:
            return config
        member, key = self.entry
        held = getattr(config, member)
        value: Any = self.instead
        if isinstance(held, frozenset):
            value = held | {key} if value else held - {key}
        elif key is not None:
            value = {k: v for k, v in {**held, key: value}.items() if v is not None}
        return _owner(self.entry).without_orphans(replace(config, **{member: value}))


def config_mutants(configs: Sequence[Config]) -> Iterator[ConfigMutant]:
    """Yield the mutants of each entry that takes a new value in a case's configurations."""
    for place, (before, config) in enumerate(zip([Config(), *configs], configs, strict=False)):
        for entry in _changed_entries(before, config):
            was, wanted = _value(before, entry), _value(config, entry)
            later = range(place, len(configs))
            # One more place stands for what the bench sets after the test, for its controls.
            end = next((n for n in later if _value(configs[n], entry) != wanted), len(configs) + 1)
            altered = () if wanted is None else _owner(entry).altered(config, entry, wanted)
            others = {how: value for how, value in altered if value not in (was, wanted)}
            for how, value in {"omitted": was, **others}.items():
                yield ConfigMutant(entry, range(place, end), wanted, value, how)


def _value(config: Config, entry: ConfigEntry) -> object:
    held = getattr(config, entry.member)
    if entry.key is None:
        return held
    return entry.key in held if isinstance(held, frozenset) else held.get(entry.key)


def _changed_entries(before: Config, after: Config) -> Iterator[ConfigEntry]:
    for member in (field.name for field in fields(Config) if field.name != "peers"):
        old, new = getattr(before, member), getattr(after, member)
        has_keys = isinstance(old, Mapping | frozenset)
        for key in sorted({*old, *new}, key=str) if has_keys else [None]:
            entry = ConfigEntry(member, key)
            is_changed = _value(before, entry) != _value(after, entry)
            if is_changed and not _owner(entry).is_implied(before, entry):
                yield entry


def _owner(entry: ConfigEntry) -> FeatureMutation:
    features = feature_mutations()
    if entry.member == "others":
        return features.get(feature_of(entry.key[0]), _CORE)
    (owner,) = (one for one in (_CORE, *features.values()) if entry.member in one.members)
    return owner
