"""Writes and removes files in a user's folder, and never loses one that is not hil's own.

A file is hil's own while it has the digest that the folder's `.hil-written.json` gives for it.
Any other that is in the way is set aside: it gets `kept-1`, or a later number, in its name.
"""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from testbed.documents import refuse_other_version
from testbed.errors import InputError
from testbed.formats.files import MAX_BYTES, read_bytes, writing_to

RECORD = ".hil-written.json"
MOST_NOTES = 10
_COLLECTED = (".py", ".yaml", ".yml", ".feature")
"""A file that is set aside must not end in one of these, or it would still be run."""
_LOCK = threading.RLock()


class _Record(BaseModel):
    version: Literal[1] = 1
    sha256: dict[str, str] = {}


def print_note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


def starts_like(pattern: bytes) -> Callable[[Path], bool]:
    """Return a test of whether a file's first bytes match a regular expression."""

    def test(path: Path) -> bool:
        with path.open("rb") as file:
            return bool(re.match(pattern, file.read(1000), re.DOTALL))

    return test


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    recognises: Callable[[Path], bool] = lambda file: False
    """Tells hil's own among files that the record does not list, as hil 0.1 kept none."""
    note: Callable[[str], None] = print_note

    def users_files(self, *names: str) -> list[str]:
        """Return the names of those files that hil did not write, or that were edited since."""
        with _LOCK, writing_to(self.path):
            record = self._record()
            return [name for name in names if self._is_users(name, record)]

    def write(self, texts: Mapping[str, str]) -> None:
        """Write files, by name. A user's file that is in the way gets another name first."""
        contents = {name: text.encode() for name, text in texts.items()}
        digests = {name: _digest([content]) for name, content in contents.items()}
        with _LOCK, writing_to(self.path):
            record = self._record()
            changed = [name for name in texts if not self._holds(name, digests[name])]
            self._set_aside(changed, record)
            for name in changed:
                (self.path / name).write_bytes(contents[name])
            self._save(record, record | digests)

    def clear(self, *names: str) -> None:
        """Free these names: remove hil's own files, and give a user's another name."""
        with _LOCK, writing_to(self.path):
            record = self._record()
            self._set_aside(names, record)
            for name in names:
                (self.path / name).unlink(missing_ok=True)
            self._save(record, {name: record[name] for name in record if name not in names})

    def adopt(self, *names: str) -> None:
        """Record files that hil has written itself after `clear`, so that a later edit shows."""
        with _LOCK, writing_to(self.path):
            record = self._record()
            self._save(record, record | {name: _file_digest(self.path / name) for name in names})

    def _holds(self, name: str, digest: str) -> bool:
        return (self.path / name).is_file() and _file_digest(self.path / name) == digest

    def _is_users(self, name: str, record: Mapping[str, str]) -> bool:
        file = self.path / name
        if not file.is_file() or file.stat().st_size == 0:
            return False
        return _file_digest(file) != record[name] if name in record else not self.recognises(file)

    def _set_aside(self, names: Iterable[str], record: Mapping[str, str]) -> None:
        """Rename those of the files that are the user's."""
        users = [name for name in names if self._is_users(name, record)]
        for number, name in enumerate(users):
            kept = (self.path / name).rename(_free_name(self.path / name))
            why = "was edited after hil wrote it" if name in record else "was not written by hil"
            if number < MOST_NOTES:
                self.note(f"{name} {why}, and is now {kept.name}")
        if len(users) > MOST_NOTES:
            self.note(f"{len(users) - MOST_NOTES} more files in {self.path} were kept likewise")

    def _record(self) -> dict[str, str]:
        if not (path := self.path / RECORD).exists():
            return {}
        content = read_bytes(path)
        try:
            return _Record.model_validate_json(content).sha256
        except ValidationError:
            refuse_other_version(path, content)
            return {}  # Damaged, as by a merge: the files are judged as if there were none.

    def _save(self, old: Mapping[str, str], new: Mapping[str, str]) -> None:
        if old and not new:
            (self.path / RECORD).unlink()
        elif new != old:
            draft = self.path / f"{RECORD}.{os.getpid()}"
            record = _Record(sha256=dict(sorted(new.items())))
            draft.write_text(record.model_dump_json(indent=1) + "\n", encoding="utf-8")
            draft.replace(self.path / RECORD)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. Windows does so itself, as it cannot remove an open log."""
    with ExitStack() as stack:
        with writing_to(folder):
            try:
                import fcntl

                stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                stack.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # A child may have it too.
            except BlockingIOError:
                raise InputError(f"another run is writing to {folder}; change --out") from None
            except (ImportError, OSError):
                pass  # Some network file systems lock no folder.
        yield


def _free_name(file: Path) -> Path:
    if file.suffix.lower() in _COLLECTED:
        paths = (file.with_name(f"{file.name}.kept-{number}") for number in count(1))
    else:
        paths = (file.with_stem(f"{file.stem}-kept-{number}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _digest(lines: Iterable[bytes]) -> str:
    """Git may change the line ends of a script, and that is no edit."""
    digest = sha256()
    for line in lines:
        digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return _digest(iter(lambda: file.readline(MAX_BYTES), b""))
