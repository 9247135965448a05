"""The journal: how to undo a run, on disk before each change, for as long as the run has any."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from platformdirs import user_state_path
from pydantic import BaseModel, ValidationError

from testbed.documents import Version
from testbed.errors import BenchError, Unrestored
from testbed.lab import SwitchSpec

KEPT_JOURNALS = "journals"
VERSION = 3
"""Written only while the journal holds a `Cli`, which is all that version 2 lacks."""

Undo = dict[str, dict[str, str] | None]
"""Each section that was touched, as it was found. None if it was not there."""

Applied = dict[str, list[dict[str, str] | None]]
"""Each section as the run has set it: both the old and the new value while it is being changed."""


class _Version1(BaseModel, extra="forbid"):
    version: Annotated[int, Version(VERSION)] = 1
    holder: str = ""
    ports: list[str] = []
    links: list[str] = []
    """Those of the ports that lead to another switch."""
    labels: dict[str, str] = {}
    """What the lock's marks have taken the place of."""
    cancel_timer: list[str] = []
    parts: dict[str, Undo] = {}


class CliRecord(BaseModel, extra="forbid"):
    """One `Cli`, from just before its first line is typed until it is undone."""

    undo: list[list[str]] | None
    """Batches of commands, or None if they are to be worked out."""
    before: dict[str, list[str]]
    """The sections that it changed, as they were. Until `after` is known, all sections."""
    after: dict[str, list[str]] | None = None
    is_whole: bool = False
    """Whether the switch took all its lines, and has had none of the undo."""
    unmarked: list[str] = []
    """The ports whose mark of the lock its lines, or its undo, may have typed over."""


class JournalRecord(_Version1):
    switch: str = ""
    """Which switch of which lab this is, in words."""
    applied: dict[str, Applied] = {}
    bouncing: list[str] = []
    """The ports that are being shut and brought up again, and so may be either."""
    configuration: dict[str, list[str] | None] = {}
    """The sections of the whole configuration to compare after the restore, as they were found."""
    different: list[str] = []
    """Those of them that an earlier restore could not put back."""
    cli: list[CliRecord] = []
    """The oldest first."""

    @property
    def has_changes(self) -> bool:
        return bool(self.cli) or any(self.parts.values())


class Journal:
    """One switch's record of how to undo a run. Without a path, it is kept only in memory."""

    def __init__(self, path: Path | None = None, switch: str = "") -> None:
        self.path = self._own_path = path
        self._switch = switch
        self._needs_disk = True
        self.record = _read(path) if path and path.exists() else self._new_record()
        self.is_unproved = False
        """Whether the switch has nothing to show that this journal is its own."""

    @property
    def is_open(self) -> bool:
        return bool(self.record.holder)

    @property
    def may_be_anothers(self) -> bool:
        """Whether it may belong to a switch at the same address behind another jump host."""
        return self.is_unproved and self.path != self._own_path

    def take_over(self, path: Path) -> None:
        """Go on with a journal of version 1, whose name leaves out the jump host."""
        if (record := _read(path)).version == 1:
            self.path, self.record = path, record

    def save(self) -> None:
        if self.path and not self.is_unproved:
            keys = set(_Version1.model_fields)
            if self.record.version > 1:
                self.record.version = VERSION if self.record.cli else 2
                keys = set(JournalRecord.model_fields) - (set() if self.record.cli else {"cli"})
            try:
                with _on_disk(self.path):
                    _replace(self.path, self.record.model_dump_json(indent=1, include=keys))
            except BenchError:
                if self._needs_disk:
                    raise

    @contextmanager
    def without_need_of_disk(self) -> Iterator[None]:
        """Go on if a save fails. For a restore, which the last saved journal already covers."""
        self._needs_disk = False
        try:
            yield
        finally:
            self._needs_disk = True

    def close(self) -> None:
        if self.path and not self.may_be_anothers:
            with _on_disk(self.path):
                self.path.unlink(missing_ok=True)
        self.path, self.record, self.is_unproved = self._own_path, self._new_record(), False

    def _new_record(self) -> JournalRecord:
        return JournalRecord(version=2, switch=self._switch)


@contextmanager
def locked_journal(
    name: str, spec: SwitchSpec, kept: Path | None = None, lab: str = ""
) -> Iterator[Journal]:
    """Hold this account's lock on a switch. The kernel frees it, however the process ends."""
    address = f"{spec.host}-{spec.port}-{getattr(spec.options, 'bridge', '')}".lower().rstrip("-")
    path = without_jump = _file(user_state_path("hil"), address)
    where = f"at {spec.host} port {spec.port}"
    if kept:  # A switch of `hil lab up` has no address, and its journal ends with it.
        path, where = _file(kept / KEPT_JOURNALS, name), f"in {kept}"
        _link_to(path.parent)
    elif jump := spec.jump:
        path = _file(path.parent, f"{address}-via-{jump.host.lower()}-{jump.port}")
        where += f" through {jump.host} port {jump.port}"
    with ExitStack() as stack:
        if not _lock(path, stack):
            holder = Journal(path).record.holder or "another run of this account"
            raise BenchError(f"{name} is in use by {holder}")
        journal = Journal(path, f"{name} of the lab {lab}, {where}")
        if spec.jump and not journal.is_open and without_jump.exists():
            with ExitStack() as older:
                if _lock(without_jump, older):
                    journal.take_over(without_jump)
                if journal.is_open:
                    stack.push(older.pop_all())
        yield journal


def open_journals() -> Iterator[str]:
    """Describe each journal of this account whose run has ended."""
    folder = user_state_path("hil")
    for path in sorted([*folder.glob("*.json"), *folder.glob("kept/*/*.json")]):
        try:
            with ExitStack() as stack:
                record = Journal(path).record if _lock(path, stack) else JournalRecord()
        except BenchError as error:
            yield str(error)
        else:
            if record.holder:
                switch = record.switch or f"the switch {path.stem}"
                yield f"{switch}: the run of {record.holder}, in {path.resolve()}"


def _file(folder: Path, name: str) -> Path:
    return folder / (re.sub(r"[^\w.-]", "_", name) + ".json")


def _link_to(folder: Path) -> None:
    """Let `open_journals` find a kept lab's."""
    link = user_state_path("hil") / "kept" / f"{zlib.crc32(bytes(folder.resolve())):08x}"
    with suppress(OSError):
        link.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(folder.resolve())


def _lock(path: Path, stack: ExitStack) -> bool:
    """Lock a journal until `stack` closes. Return False if a run has it."""
    with _on_disk(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            stack.enter_context(FileLock(path.with_suffix(".lock"), blocking=False))
        except Timeout:
            return False
    return True


def _read(path: Path) -> JournalRecord:
    try:
        with _on_disk(path):
            return JournalRecord.model_validate_json(path.read_bytes())
    except ValidationError as error:
        # A later version has keys that we lack, and they are not the cause.
        first = min(error.errors(), key=lambda one: one["loc"] != ("version",))
        cause = ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])
        raise Unrestored(
            f"the journal {path} cannot be read ({cause}); "
            "restore the switch with the hil that wrote it, or by hand and then delete the file"
        ) from None


def _replace(path: Path, text: str) -> None:
    """After a power cut, the file is the old one or the new one, and whole."""
    draft = path.with_suffix(".new")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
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
