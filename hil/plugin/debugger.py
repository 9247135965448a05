"""Lets a case be looked at in pdb, and still end with a verdict and a restore."""

from collections.abc import Generator

import pytest

from testbed.lab import Lab
from testbed.safety.lock import LEASE_MINUTES, RENEW_SECONDS


class Debugger:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab

    def pytest_enter_pdb(self) -> None:
        if not self._lab.is_virtual:
            print(
                "\nhil: the lock and any rollback timer are not renewed at this prompt; "
                f"go on or quit within {LEASE_MINUTES - RENEW_SECONDS // 60} minutes"
            )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        """Be the frame that pdb opens for a failure that shows only after the test's last line."""
        bench = getattr(item, "funcargs", {}).get("bench")  # noqa: F841
        yield  # The test has returned, and its last checks have failed. `bench` is still open.

    @pytest.hookimpl(wrapper=True)
    def pytest_exception_interact(
        self, node: pytest.Item | pytest.Collector
    ) -> Generator[None, object, object]:
        """Take `quit` as `-x`. pytest would leave at once, before the cables are proved again."""
        try:
            return (yield)
        except pytest.exit.Exception as leaving:
            node.session.shouldfail = leaving.msg
            return []
