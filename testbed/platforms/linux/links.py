"""Shutting ports."""

from collections.abc import Mapping

from testbed.platforms.base import LinkDriver
from testbed.platforms.linux.tools import LinuxDriver
from testbed.vocabulary import Port


class LinuxLinks(LinuxDriver, LinkDriver):
    def enabled(self) -> dict[Port, bool]:
        return {port: "UP" in row.flags for port, row in self._tools.interfaces().items()}

    def commands(self, links: Mapping[str, str]) -> list[str]:
        return self._tools.batch("ip", [f"link set dev {n} {how}" for n, how in links.items()])
