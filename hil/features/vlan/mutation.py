"""Wrong VLAN settings: another VLAN, one more or one less, and another native VLAN."""

from collections.abc import Iterator

from hil.mutation.feature import Alterations, ConfigEntry, FeatureMutation
from testbed.config import Config
from testbed.features.vlan import Access, Trunk


def _altered(config: Config, entry: ConfigEntry, value: object) -> Alterations:
    if isinstance(value, Access | Trunk):
        for mode in _other_modes(value, config.vlans):
            yield f"{mode} for {value}", mode


def _other_modes(mode: Access | Trunk, vlans: frozenset[int]) -> Iterator[Access | Trunk]:
    port, foreign = mode.port, sorted(vlans - mode.vlans)[:1]
    if isinstance(mode, Access):
        yield from (Access(port, vlan) for vlan in foreign)
        return
    yield from (Trunk(port, [*mode.vlans, vlan], mode.native) for vlan in foreign)
    yield Trunk(port, mode.vlans, None if mode.native else min(mode.vlans))
    tagged = sorted(mode.vlans - {mode.native}) if len(mode.vlans) > 1 else []
    for vlan in sorted({*tagged[:1], *tagged[-1:]}):
        yield Trunk(port, mode.vlans - {vlan}, mode.native)


def _is_implied(before: Config, entry: ConfigEntry) -> bool:
    """The first port mode that names a VLAN creates it."""
    named = before.vlans.union(*(mode.vlans for mode in before.ports.values()))
    return entry.member == "vlans" and entry.key not in named


MUTATION = FeatureMutation(
    members={"ports": "mode of {}", "vlans": "VLAN {}"}, altered=_altered, is_implied=_is_implied
)
