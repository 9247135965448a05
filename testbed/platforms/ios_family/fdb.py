"""The MAC address table."""

from testbed.config import Config
from testbed.errors import Lacking
from testbed.features.fdb import MacTableDriver
from testbed.platforms.base import Settings
from testbed.platforms.ios_family.cli import IosDriver, configuring, dotted

AGEING = "mac address-table aging-time"


class IosMacTable(IosDriver, MacTableDriver):
    """A section is the start of a line of configuration, and its one key is the rest."""

    def entries(self, vlan: int) -> dict[str, str]:
        command = f"show mac address-table vlan {vlan}"
        return {
            bytes.fromhex(row["mac"].replace(".", "")).hex(":"): self._cli.lab_name(row["port"])
            for row in self._cli.show("show_mac_address_table", command, may_be_empty=True)
        }

    def flush(self) -> None:
        self._cli.send("clear mac address-table dynamic")

    def snapshot(self) -> Settings:
        """Read the running configuration's static addresses and ageing time.

        The table itself would not tell a default from a setting, nor show a shut port's."""
        settings = {}
        for words in self._cli.global_lines("mac"):
            match words[1:]:
                case ["address-table", "aging-time", seconds]:
                    settings[AGEING] = {"rest": seconds}
                case ["address-table", "static", mac, "vlan", vlan, *rest]:
                    where = " ".join(map(self._cli.lab_name, rest))
                    settings[_static(mac.lower(), vlan)] = {"rest": where}
        return settings

    def settings(self, config: Config) -> Settings:
        dialect = self._cli.dialect
        if config.ageing and config.ageing < dialect.least_ageing:
            raise Lacking(
                f"needs an ageing time of {config.ageing} s; "
                f"the least on {dialect.name} is {dialect.least_ageing} s"
            )
        return ({AGEING: {"rest": str(config.ageing)}} if config.ageing else {}) | {
            _static(dotted(mac), vlan): {"rest": f"interface {port.name}"}
            for (vlan, mac), port in config.static_macs.items()
        }

    def render(self, old: Settings, new: Settings) -> list[str]:
        gone = [s for s in old if s != AGEING and old[s] != new.get(s)]
        lines = [f"no {section} {old[section]['rest']}" for section in gone]
        if AGEING in old and AGEING not in new:
            lines.append(f"no {AGEING}")
        lines += [f"{s} {keys['rest']}" for s, keys in new.items() if keys != old.get(s)]
        return configuring(lines)

    def unmet(self, shown: Settings, wanted: Settings) -> list[str]:
        default = {AGEING: {"rest": str(self._cli.dialect.default_ageing)}}  # Never shown.
        return super().unmet({**default, **shown}, {**default, **wanted})


def _static(mac: str, vlan: object) -> str:
    return f"mac address-table static {mac} vlan {vlan}"
