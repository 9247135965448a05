"""Every request to stop is treated alike: as Ctrl-C during cases, and not at all in the restore."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


def interruptible() -> AbstractContextManager[None]:
    return _handled_by(signal.default_int_handler)


def uninterruptible() -> AbstractContextManager[None]:
    return _handled_by(signal.SIG_IGN)


def never_killed_outright() -> AbstractContextManager[None]:
    """Make Ctrl-C of the signals that would end the process at once. Others keep their handlers."""
    return _handled_by(signal.default_int_handler, only_default=True)


@contextmanager
def _handled_by(handler: "signal._HANDLER", only_default: bool = False) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # No signal lands here.
        yield
        return
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    if only_default:
        numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
