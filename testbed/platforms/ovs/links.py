"""Shutting ports."""

from collections.abc import Mapping

from testbed.platforms.base import LinkDriver
from testbed.platforms.ovs.tools import OvsDriver
from testbed.vocabulary import Port


class OvsLinks(OvsDriver, LinkDriver):
    def enabled(self) -> dict[Port, bool]:
        return {port: row["admin_state"] == "up" for port, row in self._tools.interfaces().items()}

    def commands(self, links: Mapping[str, str]) -> list[str]:
        tools = self._tools
        numbers = {port.name: str(number) for port, number in tools.numbers.items()}
        lines = [tools.ofctl("mod-port", tools.bridge, numbers[n], how) for n, how in links.items()]
        return [*lines, tools.purge]
