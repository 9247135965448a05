"""The steps in a case's configuration, and the ways to get each one wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from testbed.acl import Acl, Deny, Permit
from testbed.config import Access, Config, Trunk
from testbed.stp import SpanningTree, StpPort
from testbed.vocabulary import Port

Setting = tuple[str, Any]
"""A field of a `Config`, and the key or member within it, if it has any."""

NAMES = {
    "ports": "mode of {}",
    "vlans": "VLAN {}",
    "shut": "shutdown of {}",
    "static_macs": "static address {0[1]} in VLAN {0[0]}",
    "ageing": "ageing time",
    "acls": "ACL of {}",
    "stp": "spanning tree",
    "priorities": "priority of {}",
    "stp_ports": "tree port {}",
}
SLOWER_AGEING = 4


@dataclass(frozen=True)
class Tampering:
    """A setting gets another value, from one configuration until the case next changes it."""

    setting: Setting
    span: range
    """The configurations that it holds for, by their places in the case."""
    wanted: object
    instead: object
    """None is no value."""
    how: str

    def __str__(self) -> str:
        field, key = self.setting
        return f"change {self.span.start + 1}, {NAMES[field].format(key)}: {self.how}"

    def applied(self, config: Config) -> Config:
        if _value(config, self.setting) != self.wanted:
            return config
        (field, key), value = self.setting, self.instead
        held = getattr(config, field)
        if isinstance(held, frozenset):
            value = held | {key} if value else held - {key}
        elif key is not None:
            value = {k: v for k, v in {**held, key: value}.items() if v is not None}
        config = replace(config, **{field: value})  # type: ignore[arg-type]
        return config if config.stp else replace(config, stp_ports={}, priorities={})


def tamperings(configs: Sequence[Config]) -> Iterator[Tampering]:
    """Each step omitted, and altered in each way. A step is a setting that takes a new value."""
    for place, (before, config) in enumerate(zip([Config(), *configs], configs, strict=False)):
        for setting in _steps(before, config):
            wanted = _value(config, setting)
            later = range(place, len(configs))
            # One more place stands for what the bench sets after the test, for its controls.
            end = next(
                (n for n in later if _value(configs[n], setting) != wanted), len(configs) + 1
            )
            was = _value(before, setting)
            others = {k: v for k, v in _altered(config, setting, wanted) if v not in (was, wanted)}
            for how, value in {"omitted": was, **others}.items():
                yield Tampering(setting, range(place, end), wanted, value, how)


def _value(config: Config, setting: Setting) -> object:
    held, key = getattr(config, setting[0]), setting[1]
    if key is None:
        return held
    return key in held if isinstance(held, frozenset) else held.get(key)


def _steps(before: Config, after: Config) -> Iterator[Setting]:
    named = {vlan for mode in before.ports.values() for vlan in mode.vlans} | before.vlans
    for field in NAMES:
        old, new = getattr(before, field), getattr(after, field)
        for key in [None] if field in ("ageing", "stp") else sorted({*old, *new}, key=str):
            is_implied = field == "vlans" and key not in named  # A port's mode makes the VLAN.
            if _value(before, (field, key)) != _value(after, (field, key)) and not is_implied:
                yield field, key


def _altered(config: Config, setting: Setting, value: object) -> Iterator[tuple[str, object]]:
    """Get wrong one thing that the step states, with only what the case already has."""
    match value:
        case Access() | Trunk():
            for mode in _other_modes(value, config.vlans):
                yield f"{mode} for {value}", mode
        case Acl(port, family, rules):
            for index in sorted({0, len(rules) - 1}):
                head, rule, tail = rules[:index], rules[index], rules[index + 1 :]
                if head or tail:
                    yield f"rule {index + 1} left out", Acl(port, family, [*head, *tail])
                opposite = (Deny if isinstance(rule, Permit) else Permit)(**vars(rule))
                if opposite not in rules:
                    yield f"rule {index + 1} inverted", Acl(port, family, [*head, opposite, *tail])
        case SpanningTree(vlan, mode):
            other = replace(value, mode="stp" if mode == "rstp" else "rstp")
            yield f"{other.mode} for {mode}", other
            yield "default priority", SpanningTree(vlan, mode)
        case StpPort():
            for field in fields(value)[1:]:
                yield f"default {field.name}", replace(value, **{field.name: field.default})  # type: ignore[arg-type]
        case Port():
            members = [port for port in config.ports if config.carries(port, setting[1][0])]
            for port in [port for port in members if port != value][:1]:
                yield f"on {port} for {value}", port
        case int() if setting[0] == "ageing":
            yield f"{SLOWER_AGEING} times as long", SLOWER_AGEING * value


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
