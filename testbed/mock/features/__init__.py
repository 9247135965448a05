"""Finds the mock's features: the folders here, and the module `mock` of each outside feature.

Every module of a feature is searched, but for `faults`, which loads only when a fault is wanted.
A feature's `RANK`, if it has one, orders the features.
"""

import math
import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TypeVar

from testbed.discovery import feature_modules, subclasses_in

_T = TypeVar("_T")


@cache
def mock_features() -> dict[str, ModuleType]:
    """Return each feature's package or module, by the feature's name."""
    found = feature_modules("testbed.mock.features.{}", "mock")
    return dict(sorted(found.items(), key=lambda one: (getattr(one[1], "RANK", math.inf), one[0])))


def modules(*, with_faults: bool = False) -> list[ModuleType]:
    """Import the modules of every feature: feature by feature, and then by name."""

    def walk(module: ModuleType) -> Iterator[ModuleType]:
        yield module
        for child in pkgutil.iter_modules(getattr(module, "__path__", ())):
            if with_faults or child.name != "faults":
                yield from walk(import_module(f"{module.__name__}.{child.name}"))

    return [module for feature in mock_features().values() for module in walk(feature)]


def instances(kind: type[_T]) -> list[_T]:
    """Return the objects of this class that the features define at the top of their modules."""
    values = (value for module in modules() for value in vars(module).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, kind)))


@cache
def with_features(released: type[_T], base: type) -> type[_T]:
    """Return a released class, with each feature's subclass of `base` mixed in.

    A later feature overrides an earlier one. Subclasses of `released` are faults, and are left out.
    """
    found = [one for one in subclasses_in(modules(), base) if not issubclass(one, released)]
    parts = [*reversed(found), released]
    bases = [one for one in parts if not any(one in other.__mro__[1:] for other in parts)]
    if bases == [released]:
        return released
    combined = type(released.__name__, tuple(bases), {})
    return dataclass(frozen=True)(combined) if is_dataclass(released) else combined
