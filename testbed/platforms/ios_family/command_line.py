"""Hand-written commands on IOS and its relatives."""

import re
from collections.abc import Collection, Sequence

from testbed.errors import BenchError, Rejected
from testbed.interfaces import Transport
from testbed.platforms.command_line import CommandLine, Sections
from testbed.platforms.ios_family.cli import IosCli, configuring
from testbed.platforms.tolerance import without_timestamp
from testbed.vocabulary import parse_vlans, port_key

_NOT_CONFIGURATION = re.compile(r"(?i)!.*|end|conf\w* +t\w*|configure")
_CHANGES_PROMPT = re.compile(r"(?i)(?:no +)?(?:hostn\w*|switchname|prompt)\b|banner\b")
_NOT_A_SETTING = re.compile(r"(?i)(?:do|run)\s")
# A switch takes a global command in an interface's mode too, so indentation proves nothing.
_OF_A_PORT = re.compile(
    r"(?:no )?(?:description|shut(?:down)?|speed|duplex|mtu|flowcontrol|storm-control"
    r"|load-interval|cdp enable|lldp (?:transmit|receive)|(?:ip|ipv6|mac)(?: port)?"
    r" (?:access-group|traffic-filter)|switchport (?:protected|port-security|nonegotiate|block)"
    r"|spanning-tree (?:cost|port-priority|guard))(?: .*)?"
    r"|(?:no )?spanning-tree (?:portfast(?: edge)?(?: trunk)?|bpduguard(?: enable| disable)?)"
    r"|switchport mode access|no switchport voice vlan(?: \d+)?|exit"
    r"|switchport (?:access|voice|trunk native|trunk allowed) vlan (?:add )?(?P<vlans>\d[\d,-]*)"
)
_FILTERS = ("include", "exclude", "begin", "section", "count", "grep", "egrep", "json", "no-more")
_WRITERS = ("redirect", "tee", "append", "email", "vsh", "source", "sed", "awk")
_LOG_MESSAGE = r"%[\w-]+-\d-\w+:"
REFUSAL_LINES = 3
"""A refusal starts within so many lines. Further down, such a line is a banner's or the log's."""


class IosCommandLine(CommandLine):
    read_only = "`show`, with filters such as `| include`"

    def __init__(self, cli: IosCli, transport: Transport) -> None:
        self._cli = cli
        self._transport = transport

    def commands_in(self, lines: Sequence[str]) -> list[str]:
        commands = [
            line for line in map(str.strip, lines) if not _NOT_CONFIGURATION.fullmatch(line)
        ]
        for command in commands:
            if _CHANGES_PROMPT.match(command):
                raise BenchError(f"not sent, as it would change the prompt: `{command}`")
            if _NOT_A_SETTING.match(command) or self._has_separator(command):
                raise BenchError(f"not sent, as it is not one line of configuration: `{command}`")
        while commands[-1:] == ["exit"]:  # One too many would log out.
            commands.pop()
        return commands

    def batches(self, commands: Sequence[str]) -> list[list[str]]:
        return [configuring(commands)] if commands else []

    def work_out_undo(self, shown: Sections, wanted: Sections) -> list[list[str]]:
        from testbed.platforms.ios_family.undo import blocks_between  # Slow to load.

        return list(map(configuring, blocks_between(shown, wanted, self._cli.dialect)))

    def first_outside(
        self, commands: Sequence[str], ports: Collection[str], vlans: Collection[int]
    ) -> str | None:
        keys, is_in_port = set(map(port_key, ports)), False
        for command in commands:
            line = " ".join(command.lower().split())
            if interface := re.fullmatch(r"int(?:erface)? (.*)", line):
                is_inside = is_in_port = port_key(interface[1].replace(" ", "")) in keys
            elif is_in_port and (found := _OF_A_PORT.fullmatch(line)):
                is_inside = not found["vlans"] or parse_vlans(found["vlans"]) <= set(vlans)
                is_in_port = line != "exit"
            else:
                is_inside = False
            if not is_inside:
                return command
        return None

    def is_read_only(self, command: str) -> bool:
        show, *piped = command.lower().split("|")
        for index, part in enumerate(piped):
            word = (part.split() or [""])[0]
            # With no space before it, a later word is one more choice of a filter's pattern.
            if index == 0 or part.startswith(" "):
                if not (word and any(name.startswith(word) for name in _FILTERS)):
                    return False
            elif any(name.startswith(word) for name in _WRITERS):
                return False
        is_show = bool(re.match(r"\s*sh(?:ow?)?\s", show))
        return is_show and ">" not in command and not self._has_separator(command)

    def show(self, command: str) -> str:
        output, dialect = without_timestamp(self._transport.send(command)), self._cli.dialect
        start = "\n".join(output.strip().splitlines()[:REFUSAL_LINES])
        if re.search(rf"(?m)^ *(?!{dialect.notice}|{_LOG_MESSAGE})(?:{dialect.refusal})", start):
            raise Rejected(command, output)
        return output

    def _has_separator(self, command: str) -> bool:
        separator = self._cli.dialect.separator
        return bool(separator and re.search(separator, command))
