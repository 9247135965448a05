"""Platforms, found through the `hil.platforms` entry points."""

from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from testbed.errors import unknown

if TYPE_CHECKING:
    from testbed.platforms.base import Platform


@cache
def platform_named(name: str) -> type["Platform"]:
    known = entry_points(group="hil.platforms")
    if name not in known.names:
        raise ValueError(unknown("platform", name, sorted(known.names)))
    platform: type[Platform] = known[name].load()
    return platform
