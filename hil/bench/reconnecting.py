"""Lets a test restart a switch by its own means, and goes on with it afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

from hil.bench.case import Case
from testbed.errors import BenchError, Lacking
from testbed.session.switch import Switch
from testbed.transport.clock import attempts


@contextmanager
def reconnecting(case: Case, switch: Switch, seconds: float) -> Iterator[None]:
    """Run the block, then wait for the switch. Nothing that the restart lost is set again."""
    __tracebackhide__ = True
    session = case.session
    switch.scope.require_dedicated("restart it")
    if case.is_dry_run:
        raise Lacking("a dry run stops here, as the test would go on to restart the switch")
    with case.findings.keeping_errors():
        case.settle()
        switch.renew()
    try:
        with case.changing():
            yield
    finally:
        with case.findings.keeping_errors():
            _resume(case, switch, seconds)
    with case.findings.keeping_errors():
        session.await_forwarding(session.config)


def _resume(case: Case, switch: Switch, seconds: float) -> None:
    clock = case.session.data_plane
    began = clock.now()
    for _ in attempts(clock, seconds):
        try:
            switch.resume()
        except BenchError as error:  # While it starts, a switch may refuse a login or a command.
            last = error
        else:
            case.log(f"{switch.name} answers again after {clock.now() - began:.1f} s")
            return
    raise BenchError(f"{switch.name} is not back within {seconds:g} s: {last}")
