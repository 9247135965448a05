"""Gives the steps of a restore another try, on a new login, when the connection fails."""

import time
from collections.abc import Callable
from typing import TypeVar

from testbed.errors import BenchError, Disconnected, Rejected
from testbed.safety.comparison import Different

T = TypeVar("T")
RECONNECT_SECONDS = 20
PAUSE_SECONDS = 1


class Retry:
    """Calls steps that are safe to repeat. One outage has one time limit, for all of them."""

    def __init__(self, seconds: float = RECONNECT_SECONDS) -> None:
        self._seconds = seconds
        self._deadline: float | None = None

    def __call__(self, step: Callable[[], T]) -> T:
        has_failed = False
        while True:
            try:
                result = step()
            except (Rejected, Different):  # The switch has answered, and would answer the same.
                raise
            except Disconnected:
                self._deadline = self._deadline or time.monotonic() + self._seconds
                if time.monotonic() > self._deadline:
                    raise
                time.sleep(PAUSE_SECONDS if has_failed else 0)
            except BenchError:
                if has_failed:
                    raise
            else:
                if has_failed:  # The outage is over.
                    self._deadline = None
                return result
            has_failed = True
