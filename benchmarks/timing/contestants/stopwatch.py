"""How a contestant tells the benchmark its times."""

import time
from collections.abc import Callable
from pathlib import Path


def lap(clock: Callable[[], float] = time.monotonic) -> None:
    with Path("laps").open("a") as file:
        print(clock(), file=file)
