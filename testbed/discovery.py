"""Finds the features: the built-in ones of each layer, and those of other installed packages."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from inspect import isabstract
from types import ModuleType
from typing import Any


def feature_names() -> list[str]:
    """Return the names of the installed features, without importing another package."""
    built_in = pkgutil.iter_modules(import_module("testbed.features").__path__)
    return sorted({one.name for one in built_in} | entry_points(group="hil.features").names)


@cache
def feature_modules(built_in: str, outside: str) -> dict[str, ModuleType]:
    """Import one layer's module of each feature that has one, and return them by feature.

    `built_in` is a module's path with `{}` for the feature, such as `hil.features.{}.steps`.
    `outside` is the same module's name in a package of the entry point group `hil.features`.
    """
    parent = import_module(built_in.partition(".{}")[0])
    paths = {one.name: built_in.format(one.name) for one in pkgutil.iter_modules(parent.__path__)}
    return _imported(paths) | outside_modules(outside)


@cache
def outside_modules(name: str) -> dict[str, ModuleType]:
    """Import the module of this name from each outside feature that has one."""
    installed = entry_points(group="hil.features")
    return _imported({one.name: f"{one.module}.{name}" for one in installed})


def _imported(paths: dict[str, str]) -> dict[str, ModuleType]:
    return {feature: import_module(path) for feature, path in paths.items() if find_spec(path)}


def subclasses_in(modules: Iterable[ModuleType], base: type) -> list[type[Any]]:
    """Return the concrete subclasses of `base` that these modules define or list in `__all__`."""
    return [
        value
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, base) and not isabstract(value)
        if value.__module__ == module.__name__ or name in getattr(module, "__all__", ())
    ]
