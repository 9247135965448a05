"""What a fault is, and where the known ones come from."""

import inspect
import math
import os
import runpy
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from typing import TypeVar

from testbed.errors import InputError, unknown
from testbed.mock.bridge import MockBridge
from testbed.mock.features import mock_features, modules

_Faulty = TypeVar("_Faulty", bound=type[MockBridge])


@dataclass(frozen=True)
class MockFault:
    bridge: type[MockBridge]
    feature: str
    source: str | None  # the public report of it; None if it is synthetic
    says: str  # what it does wrong
    hint: str  # what test would expose it


Fault = MockFault  # its name in release 0.1.0

_faults: dict[str, MockFault] = {}


def fault(
    name: str, feature: str, hint: str, source: str | None = None
) -> Callable[[_Faulty], _Faulty]:
    """Put a subclass of `Bridge` in the catalogue. Its docstring says what it does wrong."""

    def add(bridge: _Faulty) -> _Faulty:
        if name in _faults:
            raise InputError(f"there is already a fault named {name!r}")
        if feature not in mock_features():
            raise InputError(f"fault {name!r}: {unknown('feature', feature, mock_features())}")
        if not (inspect.isclass(bridge) and issubclass(bridge, MockBridge) and bridge.__doc__):
            raise InputError(f"fault {name!r}: expected a subclass of Bridge with a docstring")
        _faults[name] = MockFault(bridge, feature, source, " ".join(bridge.__doc__.split()), hint)
        return bridge

    return add


@cache
def _loaded() -> Mapping[str, MockFault]:
    places = {module.__name__: n for n, module in enumerate(modules(with_faults=True))}
    # The order is that of the features and their modules, whichever was imported first.
    for name in sorted(_faults, key=lambda n: places.get(_faults[n].bridge.__module__, math.inf)):
        _faults[name] = _faults.pop(name)
    for plugin in entry_points(group="hil.faults"):
        plugin.load()
    if path := os.environ.get("HIL_FAULTS"):
        try:
            runpy.run_path(path)
        except Exception as error:  # it is the user's code, and may raise anything
            raise InputError(f"HIL_FAULTS: {path}: {error}") from error
    return _faults


class Catalogue(Mapping[str, MockFault]):
    """Every fault, by name. It loads on first use, so a run without faults imports none."""

    def __getitem__(self, name: str) -> MockFault:
        return _loaded()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_loaded())

    def __len__(self) -> int:
        return len(_loaded())
