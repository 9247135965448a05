"""A switch's timer that brings back an earlier configuration, unless it is cancelled."""

from testbed.mock.bridge import MockBridge
from testbed.mock.settings import MockSettings


class MockRollbackTimer:
    def __init__(self, bridge: MockBridge) -> None:
        self._bridge = bridge
        self._due = 0.0
        self.saved: MockSettings | None = None  # while the timer runs
        self.name = ""
        self.count = 0

    def start(self, name: str, seconds: float) -> None:
        self.saved, self.name, self.count = self._bridge.settings, name, self.count + 1
        self.reset(seconds)

    def reset(self, seconds: float) -> None:
        self._due = self._bridge.clock.now() + seconds
        self._bridge.clock.call_at(self._due, self._wake)

    def cancel(self) -> None:
        self.saved = None

    def revert(self) -> None:
        saved, self.saved = self.saved, None
        if saved is not None:
            self._bridge.configure(self._bridge.settings.rolled_back_to(saved))

    def _wake(self) -> None:
        if self._due <= self._bridge.clock.now():  # or the timer has been reset since
            self.revert()
