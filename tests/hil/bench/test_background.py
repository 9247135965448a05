from threading import Semaphore

import pytest

from hil.bench.background import in_background
from testbed.errors import BenchError
from testbed.mock import VirtualClock
from testbed.transport.clock import RealClock


def test_on_a_virtual_clock_it_acts_until_the_block_ends():
    clock, times = VirtualClock(), []
    with in_background(clock, lambda: times.append(clock.now())):
        clock.sleep(0.025)
    clock.sleep(1)
    assert times == pytest.approx([0, 0.01, 0.02])


def test_on_a_real_clock_it_acts_while_the_caller_is_blocked():
    acts = Semaphore(0)
    with in_background(RealClock(), acts.release):
        assert all(acts.acquire(timeout=10) for _ in range(3))


def test_an_error_in_the_thread_reaches_the_caller():
    acts = Semaphore(0)

    def fail():
        acts.release()
        raise BenchError("no link")

    with pytest.raises(BenchError, match="no link"), in_background(RealClock(), fail):
        acts.acquire(timeout=10)
