"""The mock's virtual clock, whose time passes only while a caller waits."""

import heapq
import math
from collections.abc import Callable
from itertools import count


class VirtualClock:
    """A `Clock` with a queue of events. Those due at the same time run in the order queued."""

    def __init__(self) -> None:
        self._now = 0.0
        self._events: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self.advance_to(self._now + seconds)

    def skip(self, seconds: float) -> None:
        """Skip nothing: a virtual wait is free, and lets the tester answer each frame on time."""

    def call_later(self, delay: float, event: Callable[[], None]) -> None:
        self.call_at(self._now + delay, event)

    def call_at(self, time: float, event: Callable[[], None]) -> None:
        heapq.heappush(self._events, (time, next(self._order), event))

    def next_event_time(self) -> float:
        return self._events[0][0] if self._events else math.inf

    def advance_to(self, time: float) -> None:
        while self._events and self.next_event_time() <= time:
            self._now, _, event = heapq.heappop(self._events)
            event()
        self._now = max(self._now, time)
