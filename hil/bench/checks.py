"""The base of every class whose methods a test calls."""

from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from hil.bench.case import Case


class Checks:
    """The case keeps each bench error that leaves a public method, so no test can catch it away."""

    def __init__(self, case: Case) -> None:
        self._case = case

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if name.startswith("_"):
                continue
            if isfunction(member):
                setattr(cls, name, _keeping_errors(member))
            elif isinstance(member, property) and member.fget:
                setattr(cls, name, member.getter(_keeping_errors(member.fget)))


def _keeping_errors(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(self: Checks, /, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        with self._case.keeping_errors():
            return method(self, *arguments, **keywords)

    return call
