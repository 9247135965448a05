"""The setting for whatever has no setting of its own: lines in the switch's own language."""

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import dedent
from typing import TYPE_CHECKING

from testbed.setting import Setting

if TYPE_CHECKING:
    from testbed.config import Config


@dataclass(frozen=True, init=False)
class Cli(Setting):
    """Type configuration lines at the switch. It is for hand-written tests, not for scenarios.

    `commands` and `undo` are each a text or a list of lines. With no `undo`, the platform works
    one out. With no `switch`, the lines go to each switch of the case.
    """

    key = "cli", "commands"

    commands: tuple[str, ...]
    undo: tuple[str, ...] | None
    switch: str | None

    def __init__(
        self,
        commands: str | Iterable[str],
        undo: str | Iterable[str] | None = None,
        *,
        switch: str | None = None,
    ) -> None:
        object.__setattr__(self, "commands", _lines(commands))
        object.__setattr__(self, "undo", None if undo is None else _lines(undo))
        object.__setattr__(self, "switch", switch)
        if not self.commands:
            raise ValueError("a Cli needs at least one command")

    def applied_to(self, config: "Config") -> "Config":
        return config.with_setting(Cli, len(config.settings_of(Cli)), self)

    def check(self, config: "Config") -> None:
        if self.switch is not None and self.switch not in config.switches:
            raise ValueError(f"the case has no port on {self.switch!r}; configure one first")

    def is_on(self, switch: str) -> bool:
        return self.switch in (None, switch)

    def sentence(self) -> str:
        return "{commands} is typed"


def _lines(given: str | Iterable[str]) -> tuple[str, ...]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"commands are a text or a list of lines, not {given!r}")
    whole = "\n".join(texts).removeprefix("\ufeff").replace("\r\n", "\n").replace("\t", " ")
    lines = tuple(line.rstrip() for line in dedent(whole).split("\n") if line.strip())
    for line in lines:
        if not line.isprintable():
            raise ValueError(f"the command {line!r} holds a control character")
    return lines
