"""The kernel's version, the bridge's ports' health and labels, and its whole configuration."""

import re
from pathlib import Path

from testbed.platforms.as_found import FoundPorts
from testbed.platforms.base import (
    Configuration,
    Emulation,
    require_label,
)
from testbed.platforms.linux import as_found, configuration
from testbed.platforms.linux.replies import IpLink
from testbed.platforms.linux.vlan import LinuxVlans
from testbed.vocabulary import Port


class LinuxBridge(LinuxVlans):
    profile = Path(__file__).with_name("profile.yaml")
    emulation = Emulation(Path(__file__).with_name("start.sh"), {"nft": "nftables"})

    def identify(self) -> str:
        return f"Linux bridge, kernel {self.send('uname -r').strip()}"

    def troubles(self) -> dict[Port, str]:
        members = self.tools.members()
        found = {p: _trouble(p.name, members.get(p.name), self.options.bridge) for p in self.ports}
        return {port: text for port, text in found.items() if text}

    def host_problems(self) -> list[str]:
        # The files exist only while br_netfilter is loaded, and without it no hook is called.
        listed = self.send("grep -sH . /proc/sys/net/bridge/bridge-nf-call-ip*tables || true")
        data, problems = self.tools.bridge_data(), []
        effect = "so the bridge trims IP frames and drops those with bad headers"
        for hook, value in re.findall(r"bridge-nf-call-(\w+):(\d)", listed):
            if value != "0":
                name = f"net.bridge.bridge-nf-call-{hook}"
                problems.append(f"{name} is on, {effect}: run `sysctl -w {name}=0`")
            if getattr(data, option := f"nf_call_{hook}"):
                mend = self.tools.set_bridge(option, "0")
                problems.append(f"the bridge's {option} is on, {effect}: run `{mend}`")
        return problems

    def labels(self) -> dict[Port, str]:
        return {port: row.ifalias for port, row in self.tools.interfaces().items()}

    def labelling(self, port: Port, text: str) -> list[str]:
        require_label(text)
        return [self.command("ip", "link", "set", "dev", port.name, "alias", text)]

    def read_as_found(self, earlier: Configuration | None = None) -> FoundPorts:
        return as_found.read(self, self.read_configuration())

    def read_configuration(self) -> Configuration:
        return configuration.whole(self.tools, self.mac_table.snapshot())


def _trouble(name: str, row: IpLink | None, bridge: str) -> str | None:
    change = f"ip link set dev {name}"
    if row is None:
        return f"it is no port of {bridge}: run `{change} master {bridge}`"
    if "UP" not in row.flags:
        return f"it is shut: run `{change} up`"
    if "LOWER_UP" not in row.flags:
        return "it has no link: check the cable, and that its other end is up"
    if (shown := row.linkinfo.info_slave_data).guard and shown.state == "disabled":
        return f"BPDU guard has disabled it: run `{change} down; {change} up`"
    return None
