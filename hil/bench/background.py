"""Doing something again and again while the bench is busy with a command."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from testbed.interfaces import Clock

TICK = 0.01


@contextmanager
def in_background(clock: Clock, action: Callable[[], None]) -> Iterator[None]:
    """Call `action` every tick: by events on a virtual clock, and in a thread on a real one."""
    over, call_later = Event(), getattr(clock, "call_later", None)

    def tick() -> None:
        if call_later and not over.is_set():
            action()
            call_later(TICK, tick)

    def loop() -> None:
        while not over.wait(TICK):
            action()

    with ThreadPoolExecutor(1) as pool:
        tick()
        thread = None if call_later else pool.submit(loop)
        try:
            yield
        finally:
            over.set()
    if thread:
        thread.result()
