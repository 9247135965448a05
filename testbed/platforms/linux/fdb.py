"""The bridge's forwarding database."""

from collections.abc import Mapping, Sequence

from testbed.config import Config
from testbed.features.fdb import MacTableDriver
from testbed.platforms.base import Settings
from testbed.platforms.linux.replies import FdbEntry
from testbed.platforms.linux.tools import LinuxDriver

AGEING = "ageing"
# Unless it is sticky, a static entry follows its host to another port.
PINNED = "static sticky"


class LinuxMacTable(LinuxDriver, MacTableDriver):
    def entries(self, vlan: int) -> dict[str, str]:
        return {row.mac: row.ifname for row in self._rows() if row.vlan == self._id(vlan)}

    def flush(self) -> None:
        self._tools.shell.send(self._tools.set_bridge("fdb_flush"))

    def snapshot(self) -> Settings:
        found = {AGEING: {"time": str(self._tools.bridge_data().ageing_time)}}
        vlans = self._tools.vlans()
        for row in self._rows():
            if row.state in ("static", "permanent"):
                kind = f"{row.state} sticky" if "sticky" in row.flags else row.state
                keys = {"port": row.ifname, "kind": kind}
                if row.vlan and row.vlan not in vlans.get(row.ifname, {}):
                    keys["left_vlan"] = str(row.vlan)
                found[_address(row.mac, row.vlan)] = keys
        return found

    def settings(self, config: Config) -> Settings:
        ageing = {AGEING: {"time": str(config.ageing * 100)}} if config.ageing else {}
        return ageing | {
            _address(mac, self._id(vlan)): {"port": port.name, "kind": PINNED}
            for (vlan, mac), port in config.static_macs.items()
        }

    def render(self, old: Settings, new: Settings) -> list[str]:
        lines = [line for gone in old if gone not in new for line in _deletion(gone, old[gone])]
        ageing = []
        for section, keys in new.items():
            if keys.items() <= old.get(section, {}).items():
                continue
            if section == AGEING:
                ageing.append(self._tools.set_bridge("ageing_time", keys["time"]))
            else:
                lines.append(f"fdb replace {section} dev {keys['port']} master {keys['kind']}")
        return ageing + self._tools.batch("bridge", lines)

    def is_mix_of(
        self, section: str, shown: Mapping[str, str], states: Sequence[Mapping[str, str]]
    ) -> bool:
        """Whether the port has left the address's VLAN is no setting of the address."""
        return not shown or any(state and state.items() <= shown.items() for state in states)

    def _id(self, vlan: int) -> int | None:
        return vlan if self._tools.has_vlans else None

    def _rows(self) -> list[FdbEntry]:
        tools = self._tools
        rows = tools.read(list[FdbEntry], "bridge", "fdb", "show", "br", tools.bridge)
        return [row for row in rows if row.master == tools.bridge]


def _address(mac: str, vlan: int | None) -> str:
    return f"{mac} vlan {vlan}" if vlan else mac


def _deletion(address: str, keys: Mapping[str, str]) -> list[str]:
    delete = f"fdb del {address} dev {keys['port']} master"
    if "left_vlan" not in keys:
        return [delete]
    # A static entry outlasts its port's membership, yet can be deleted only from a member.
    member = f"dev {keys['port']} vid {keys['left_vlan']}"
    return [f"vlan add {member}", delete, f"vlan del {member}"]
