"""The file of commands that `hil verify` applies."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from testbed.cli_setting import Cli
from testbed.errors import InputError
from testbed.formats.files import read_text


@dataclass(frozen=True)
class ChangeFile:
    path: Path
    lines: Sequence[str]
    setting: Cli

    @classmethod
    def read(cls, path: Path, undo: Path | None) -> Self:
        lines = _lines(path)
        return cls(path, lines, Cli(lines, _lines(undo) if undo else None))

    def place_of(self, error: Exception) -> str:
        """Name the file and, if an error quotes one of its lines, the numbers of those like it."""
        quoted = (n for n, line in enumerate(self.lines, 1) if f"`{line.strip()}`" in str(error))
        numbers = " or ".join(map(str, quoted))
        return f"{self.path}, line {numbers}" if numbers else str(self.path)


def _lines(path: Path) -> list[str]:
    lines = read_text(path).expandtabs(1).split("\n")
    for number, line in enumerate(lines, 1):
        if not line.isprintable():
            raise InputError(f"{path}, line {number}: it holds a control character")
    if not any(line.strip()[:1] not in ("", "!", "#") for line in lines):
        raise InputError(f"{path}: it holds no command")
    return lines
