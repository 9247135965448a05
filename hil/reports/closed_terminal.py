"""Keeps a command going, to its true exit status, when nobody reads its output any more."""

import errno
import io
import sys
from typing import Any


def outlive_terminal() -> None:
    """Discard output once a pipe or a terminal is closed.

    rich, typer and pytest would each exit with 1, which says that the switch has failed.
    """
    for stream in sys.__stdout__, sys.__stderr__:
        buffer = getattr(stream, "buffer", None)
        if isinstance(file := getattr(buffer, "raw", buffer), io.FileIO):
            _discard_once_closed(file)


def _discard_once_closed(file: io.FileIO) -> None:
    def write(data: Any) -> int:
        try:
            return io.FileIO.write(file, data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EIO):
                raise
            return len(data)

    vars(file)["write"] = write  # In place, as others may already hold the stream.
