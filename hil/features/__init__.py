"""One package for each feature. The core finds its modules by their names, such as `oracle`."""

from functools import cache
from typing import Any, TypeVar

from testbed.discovery import feature_modules

T = TypeVar("T")


@cache
def _declared(module: str, kind: type) -> dict[str, Any]:
    name, found = module.upper(), feature_modules(f"hil.features.{{}}.{module}", module)
    for one in found.values():
        if not isinstance(getattr(one, name, None), kind):
            raise TypeError(f"{one.__name__} must define {name} = {kind.__name__}(...)")
    return {feature: getattr(one, name) for feature, one in found.items()}


def declared(module: str, kind: type[T]) -> dict[str, T]:
    """Return, by feature, what its module of this name declares: `ORACLE` in `oracle`."""
    expected: type = kind
    return _declared(module, expected)
