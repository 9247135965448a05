"""A server on loopback, with a thread for each connection."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Thread

from testbed.errors import BenchError
from testbed.mock.remote import LOOPBACK


@contextmanager
def listening(port: int, handle: Callable[[socket.socket], None]) -> Iterator[int]:
    """Listen on a port, or on any free one for 0, and yield it. At the end, close each client."""
    wires: set[socket.socket] = set()

    def attend(wire: socket.socket) -> None:
        with wire, suppress(OSError, EOFError):
            wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            handle(wire)
        wires.discard(wire)

    def accept() -> None:
        with suppress(OSError):
            while True:
                wires.add(wire := listener.accept()[0])
                Thread(target=attend, args=[wire], daemon=True).start()

    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise BenchError(f"cannot listen on {LOOPBACK} port {port}: {error}") from None
    with listener:
        Thread(target=accept, daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            for wire in [listener, *wires]:
                with suppress(OSError):
                    wire.shutdown(socket.SHUT_RDWR)
