"""How a contestant tells the benchmark its times."""

import time
from pathlib import Path


def lap() -> None:
    with Path("laps").open("a") as file:
        print(time.monotonic(), file=file)
