"""Hand-written commands on a platform that is driven from a Unix shell."""

import re
import shlex
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, ClassVar

from testbed.errors import BenchError
from testbed.platforms.command_line import CommandLine

if TYPE_CHECKING:
    from testbed.platforms.shell import ShellPlatform

_QUOTED = r"""'[^']*'|"[^"$`\\]*\""""
_READERS = (
    r"(?:ip|bridge|tc)(?: -(?:[46djps]|br|brief|json|details|stats|statistics))* [a-z]+"
    r"(?: (?:show|list)(?: .*)?)?|nft(?: -[ajns])* list [\w -]+|ethtool(?: -[Sik])? \w\S*"
    r"|(?:cat|uname|uptime|pidof)(?: .*)?"
)
_FILTERS = r"(?:grep|head|tail|wc|cut)(?: .*)?"


class ShellCommandLine(CommandLine):
    read_only = "`ip`, `bridge`, `tc` or `nft` with `show` or `list`, and `cat`"
    readers: ClassVar[str] = _READERS
    """A pattern for the commands that change nothing."""
    of_a_port: ClassVar[str] = (
        r"ip link set (?:dev )?(?P<port>\S+)(?: up| down| (?:mtu|txqueuelen|alias) \S+)+"
        r"|bridge link set dev (?P<member>\S+)(?: (?:cost|priority) \d+| \w+ (?:on|off))+"
    )
    """A pattern for the commands that change only the ports in their named groups."""

    def __init__(self, shell: "ShellPlatform") -> None:
        self._shell = shell

    def commands_in(self, lines: Sequence[str]) -> list[str]:
        joined = re.sub(r"\\\n *", "", "\n".join(lines)).splitlines()
        commands = [line for line in map(str.strip, joined) if not line.startswith("#")]
        for command in commands:
            try:
                shlex.split(command, comments=True)
            except ValueError as error:
                raise BenchError(f"not sent: `{command}`: {str(error).lower()}") from None
        return commands

    def batches(self, commands: Sequence[str]) -> list[list[str]]:
        return [[self._typed(command)] for command in commands]

    def first_outside(
        self, commands: Sequence[str], ports: Collection[str], vlans: Collection[int]
    ) -> str | None:
        for command in commands:
            words = [word.replace(" ", "_") for word in _words(command)]
            found = re.fullmatch(self.of_a_port, " ".join(words))
            if not (found and all(port in ports for port in filter(None, found.groups()))):
                return command
        return None

    def is_read_only(self, command: str) -> bool:
        first, *filters = (" ".join(_words(part)) for part in _pipeline(command))
        is_filtered = all(re.fullmatch(_FILTERS, one) for one in filters)
        return is_filtered and bool(re.fullmatch(self.readers, first))

    def show(self, command: str) -> str:
        first, *filters = map(_words, _pipeline(command))
        output = self._shell.send(line := self._shell.command(*first))
        if filters:  # A pipeline's status is its last command's, and grep's is 1 for no match.
            piped = " | ".join([line, *map(shlex.join, filters)])
            output = self._shell.send(f"{piped} || [ $? = 1 ]")
        return output

    def _typed(self, command: str) -> str:
        """Give a line with shell syntax its own shell, so that it cannot change or end ours."""
        return self._shell.command(*(_words(command) or ["sh", "-c", command]))


def _pipeline(command: str) -> list[str]:
    return re.findall(rf"(?:{_QUOTED}|[^|])+", command.replace("||", ";")) or [""]


def _words(command: str) -> list[str]:
    """Return the words of one program's call, or none if the line needs a shell."""
    bare = re.sub(_QUOTED, "x", command)
    if re.search(r"""[;&|<>()$`\\'"#*?~]|^\s*(?:\w+=|(?:cd|exit|exec|export|set)\b)""", bare):
        return []
    words = shlex.split(command)
    return words[1:] if words[:1] == ["sudo"] else words
