"""Finds the drivers of a platform: in its own packages, and in those of outside features."""

import pkgutil
import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from testbed.discovery import outside_modules, subclasses_in
from testbed.errors import InputError
from testbed.features import features
from testbed.platforms.driver import PlatformDriver

LINKS = "links"
"""The module of the `LinkDriver`, which belongs to no feature."""


@cache
def driver_types(lineage: tuple[type, ...]) -> dict[str, type[PlatformDriver]]:
    """Return each feature's driver for a platform's class and its bases. The nearest one wins."""
    found: dict[str, type[PlatformDriver]] = {}
    for platform in lineage:
        for feature, driver in (*_from_outside(platform), *_in_package_of(platform)):
            found.setdefault(feature, driver)
    return found


def _in_package_of(platform: type) -> Iterator[tuple[str, type[PlatformDriver]]]:
    package = getattr(sys.modules.get(platform.__module__), "__package__", "")
    for module in pkgutil.iter_modules(getattr(sys.modules.get(package), "__path__", [])):
        if module.name in (*features(), LINKS):
            drivers = subclasses_in([import_module(f"{package}.{module.name}")], PlatformDriver)
            yield from ((module.name, driver) for driver in drivers)


def _from_outside(platform: type) -> Iterator[tuple[str, type[PlatformDriver]]]:
    for feature, module in outside_modules("drivers").items():
        for driver in subclasses_in([module], PlatformDriver):
            if not driver.platforms:
                raise InputError(f"{module.__name__}.{driver.__name__} must state its `platforms`")
            if platform in driver.platforms:
                yield feature, driver
