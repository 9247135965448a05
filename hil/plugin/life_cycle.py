"""Takes each case through its life under pytest: its needs, its bench, its checks, its end."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator

import pytest

from hil.bench.bench import Bench
from hil.bench.case import Case
from hil.bench.needs import require_markers
from testbed.errors import BenchError, Lacking
from testbed.lab import Lab

CASE = pytest.StashKey[Case | None]()
"""The case of the test's latest run, if it has asked for the bench."""


def wants_ports_as_found(item: pytest.Item, lab: Lab) -> bool:
    """Whether a test has the marker `as_found`. Raise `Lacking` if the lab does not allow it."""
    marker = item.get_closest_marker("as_found")
    if marker and not (lab.isolated or marker.kwargs.get("live") is True):
        raise Lacking("needs `isolated: true` or as_found(live=True), to send into real VLANs")
    return marker is not None


class LifeCycle(ABC):
    """The pytest hooks that a real run and a dry run share."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._profile = lab.under_test[1].profile()

    @abstractmethod
    def open_case(self, item: pytest.Item) -> tuple[Case, Bench]: ...

    @abstractmethod
    def close_case(self, case: Case) -> None: ...

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        require_markers(self._lab, self._profile, item.iter_markers())

    @pytest.fixture
    def bench(self, request: pytest.FixtureRequest) -> Iterator[Bench]:
        """The switch under test and the tester's ports."""
        case, bench = self.open_case(request.node)
        request.node.stash[CASE] = case
        yield bench
        self.close_case(case)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        __tracebackhide__ = True
        yield
        if case := item.stash.get(CASE, None):
            case.finish()
        elif "bench" in getattr(item, "fixturenames", ()):
            raise BenchError(
                "nothing was checked: `bench` here is another fixture, which hides that of hil; "
                "rename it"
            )
