"""How a platform takes the commands that a test writes by hand, for `Cli` and `bench.show`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar

Sections = Mapping[str, Sequence[str]]
WorkOutUndo = Callable[[Sections, Sections], list[list[str]]]
"""Returns the batches of commands that turn the first configuration into the second."""


class CommandLine(ABC):
    """A platform's rules for hand-written commands."""

    read_only: ClassVar[str]
    """Which commands `is_read_only` allows, in a few words."""
    work_out_undo: WorkOutUndo | None = None
    """None if the platform needs to be told the undo."""

    @abstractmethod
    def commands_in(self, lines: Sequence[str]) -> list[str]:
        """Return the commands without comments. Raise `BenchError` for one that cannot be typed."""

    @abstractmethod
    def batches(self, commands: Sequence[str]) -> list[list[str]]:
        """Return what to send for these commands. A batch is safe after another was refused."""

    def first_outside(
        self, commands: Sequence[str], ports: Collection[str], vlans: Collection[int]
    ) -> str | None:
        """Return the first command that is not known to stay inside these ports and VLANs."""
        return next(iter(commands), None)

    @abstractmethod
    def is_read_only(self, command: str) -> bool:
        """Whether a command is known to change nothing."""

    @abstractmethod
    def show(self, command: str) -> str:
        """Run a read-only command and return its output, or raise `Rejected`."""
