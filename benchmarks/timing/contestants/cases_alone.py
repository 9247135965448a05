"""A pytest plugin: one lap of CPU time, from the start of the first case to the end of the last."""

import time
from collections.abc import Generator

import pytest
from stopwatch import lap


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop() -> Generator[None, object, object]:
    lap(time.process_time)
    result = yield
    lap(time.process_time)
    return result
