"""Hand-written commands on Open vSwitch."""

from collections.abc import Sequence

from testbed.platforms.ovs.tools import OvsTools
from testbed.platforms.shell_command_line import ShellCommandLine

_OPTIONS = r"(?: --(?:bare|if-exists|no-\w+|names|(?:columns|format|data|timeout|protocols)=\S+))*"
_ARGUMENTS = r"(?: [^\s-]\S*)*"  # No `--`, which would start another command.
_COLUMN = r"(?:protected|mtu_request|ingress_policing_\w+|lldp|other[_-]config|external[_-]ids)"


class OvsCommandLine(ShellCommandLine):
    read_only = (
        "`ovs-vsctl show`, `list`, `get` or `find`, `ovs-ofctl show` or `dump-*`, "
        f"`ovs-appctl */show`, {ShellCommandLine.read_only}"
    )
    readers = (
        rf"(?:ovs-vsctl{_OPTIONS} (?:--version|show|list|find|get|(?:list|get|br)-[\w-]+|\w+-to-br)"
        rf"|ovs-ofctl(?:{_OPTIONS}| -O ?\S+){{1,2}} (?:show|dump-[\w-]+|queue-stats)"
        rf"|ovs-appctl{_OPTIONS} (?:version|[\w-]+/(?:[\w-]+-)?(?:show|list|dump)[\w-]*))"
        rf"{_ARGUMENTS}|{ShellCommandLine.readers}"
    )
    of_a_port = (
        rf"ovs-vsctl{_OPTIONS} (?:set|clear) (?i:port|interface) (?P<row>\S+)"
        rf"(?: {_COLUMN}(?:[:=]\S+)?)+"
        rf"|ovs-vsctl{_OPTIONS} (?:add|remove) (?i:port|interface) (?P<map>\S+)"
        rf" {_COLUMN}{_ARGUMENTS}"
        rf"|ovs-ofctl mod-port \S+ (?P<openflow>\S+) [\w-]+|{ShellCommandLine.of_a_port}"
    )

    def __init__(self, tools: OvsTools) -> None:
        super().__init__(tools.shell)
        self._purge = tools.purge

    def batches(self, commands: Sequence[str]) -> list[list[str]]:
        return [*super().batches(commands), [self._purge]] if commands else []
