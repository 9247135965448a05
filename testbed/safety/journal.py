"""The journal: how to undo a run, on disk before each change, for as long as the run has any."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from platformdirs import user_state_path
from pydantic import BaseModel, ValidationError

from testbed.documents import Version
from testbed.errors import BenchError, Unrestored
from testbed.lab import SwitchSpec

KEPT_JOURNALS = "journals"

Undo = dict[str, dict[str, str] | None]
"""Each section that was touched, as it was found. None if it was not there."""


class Record(BaseModel, extra="forbid"):
    version: Annotated[int, Version(1)] = 1
    holder: str = ""
    ports: list[str] = []
    links: list[str] = []
    """Those of the ports that lead to another switch."""
    labels: dict[str, str] = {}
    """What the lock's marks have taken the place of."""
    cancel_timer: list[str] = []
    parts: dict[str, Undo] = {}


class Journal:
    """Without a path it is kept in memory, for a switch that ends with the run."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.record = _read(path) if path and path.exists() else Record()

    @property
    def is_open(self) -> bool:
        return bool(self.record.holder)

    def save(self) -> None:
        if self.path:
            with _on_disk(self.path):
                _replace(self.path, self.record.model_dump_json(indent=1))

    def close(self) -> None:
        self.record = Record()
        if self.path:
            with _on_disk(self.path):
                self.path.unlink(missing_ok=True)


@contextmanager
def locked_journal(name: str, spec: SwitchSpec, kept: Path | None = None) -> Iterator[Journal]:
    """Hold this account's lock on a switch. The kernel frees it, however the process ends."""
    address = f"{spec.host}-{spec.port}-{getattr(spec.options, 'bridge', '')}".lower().rstrip("-")
    path = user_state_path("hil") / (re.sub(r"[^\w.-]", "_", address) + ".json")
    if kept:  # A switch of `hil lab up` has no address, and its journal ends with it.
        path = kept / KEPT_JOURNALS / (re.sub(r"[^\w.-]", "_", name) + ".json")
    lock = FileLock(path.with_suffix(".lock"), blocking=False)
    with _on_disk(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            holder = Journal(path).record.holder or "another run of this account"
            raise BenchError(f"{name} is in use by {holder}") from None
    try:
        yield Journal(path)
    finally:
        lock.release()


def _read(path: Path) -> Record:
    try:
        with _on_disk(path):
            return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise Unrestored(
            f"the journal {path} cannot be read ({cause}); "
            "restore the switch with the hil that wrote it, or by hand and then delete the file"
        ) from None


def _replace(path: Path, text: str) -> None:
    """After a power cut, the file is the old one or the new one, and whole."""
    draft = path.with_suffix(".new")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def _on_disk(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BenchError(
            f"cannot keep the journal {path}: {error.strerror}; XDG_STATE_HOME moves it"
        ) from None
