"""A dry run uses the real bench. This module holds what makes it neither wait nor judge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Concatenate, ParamSpec, Protocol, TypeVar, cast

from testbed.interfaces import Captured
from testbed.vocabulary import Port


class DryRunEnds(BaseException):
    """A test needs something that only a real run can give it. No `except Exception` hides this."""


class _KnowsDryRun(Protocol):
    @property
    def is_dry_run(self) -> bool: ...


Owner = TypeVar("Owner", bound=_KnowsDryRun)
P = ParamSpec("P")
T = TypeVar("T")


def skipped_in_dry_run(
    method: Callable[Concatenate[Owner, P], T],
) -> Callable[Concatenate[Owner, P], T | None]:
    """Mark a method that waits for the switch or judges it. In a dry run it returns None.

    Wrong arguments are an error there too.
    """

    @wraps(method)
    def call(self: Owner, /, *arguments: P.args, **keywords: P.kwargs) -> T | None:
        __tracebackhide__ = True
        if not self.is_dry_run:
            return method(self, *arguments, **keywords)
        signature(method).bind(self, *arguments, **keywords)
        return None

    return cast("Callable[Concatenate[Owner, P], T | None]", call)


@dataclass
class NullTester:
    """A `Tester` with no cables, and a `Clock` on which waiting takes no time."""

    time: float = 0

    def now(self) -> float:
        return self.time

    def sleep(self, seconds: float) -> None:
        self.time += seconds

    def skip(self, seconds: float) -> None:
        pass

    def send(self, port: Port, data: bytes) -> None:
        pass

    def receive(self, timeout: float) -> Sequence[Captured]:
        self.sleep(timeout)
        return []

    def drops(self) -> Mapping[Port, int]:
        return {}
