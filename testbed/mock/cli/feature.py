"""What a feature adds to the command line of one dialect."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any

from testbed.mock.cli.grammar import Argument, CommandTable
from testbed.mock.settings import MockInterface, MockSettings

if TYPE_CHECKING:
    from testbed.mock.cli.session import CliSession

ConfigSection = tuple[int, list[str]]
"""Lines of a running configuration, with a place to sort by: the host name is 0, the ports 50."""


class CliMode(Enum):
    """A command mode. A feature with modes of its own lists them in a subclass."""


def _no_lines(_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False)
class FeatureCli:
    """A feature's commands and output in one dialect. It overrides those of earlier features."""

    dialect: str
    exec_commands: CommandTable = field(default_factory=dict)
    global_commands: CommandTable = field(default_factory=dict)
    port_commands: CommandTable = field(default_factory=dict)
    modes: Mapping[CliMode, CommandTable] = field(default_factory=dict)
    """The commands of any further modes."""
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    """The kinds of argument that its commands name in capitals."""
    prompts: Mapping[CliMode, str] = field(default_factory=dict)
    """The text in a prompt's brackets, for its own modes. It may name the session's `{subject}`."""
    factory: Mapping[str, Any] = field(default_factory=dict)
    """The switch's settings whose defaults are different in this dialect."""
    factory_port: Mapping[str, Any] = field(default_factory=dict)
    """A port's settings whose defaults are different in this dialect."""
    traits: Mapping[str, bool] = field(default_factory=dict)
    """This dialect's defaults for the lab file's options of these names."""
    config_sections: Callable[["CliSession"], Iterable[ConfigSection]] = _no_lines
    """Its parts of the running configuration, outside the ports."""
    switchport_lines: Callable[[MockInterface], Iterable[str]] = _no_lines
    """Its `switchport` lines in a port's running configuration."""
    port_lines: Callable[[MockInterface], Iterable[str]] = _no_lines
    """Its other lines there, which come last."""
    port_fields: Callable[[MockSettings, str], Mapping[str, str]] = lambda settings, port: {}
    """Its values in `show interfaces status` and `switchport`, by column heading or line label."""
