"""Protected ports. NX-OS and EOS have no such command."""

from testbed.config import Config
from testbed.features.isolation import Isolated, isolated_ports
from testbed.platforms.base import Settings
from testbed.platforms.ios_family.cli import IosDriver, configuring

PROTECTED = "switchport protected"


class IosIsolation(IosDriver):
    setting_types = (Isolated,)

    def snapshot(self) -> Settings:
        cli = self._cli
        return {f"interface {p.name}": _keys(PROTECTED in cli.running(p)) for p in cli.ports}

    def settings(self, config: Config) -> Settings:
        # Every port is stated, since one that was found protected would lose any case's frames.
        isolated = isolated_ports(config)
        return {f"interface {port.name}": _keys(port in isolated) for port in config.ports}

    def render(self, old: Settings, new: Settings) -> list[str]:
        lines = []
        for section, keys in new.items():
            if keys != old[section]:
                lines += [section, PROTECTED if keys else f"no {PROTECTED}", "exit"]
        return configuring(lines)


def _keys(is_protected: bool) -> dict[str, str]:
    return {PROTECTED: ""} if is_protected else {}
