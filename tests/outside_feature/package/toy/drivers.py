from testbed.platforms.cisco_ios import CiscoIos
from testbed.platforms.ios_family.cli import IosDriver, configuring
from toy.settings import Muted, muted_ports

MUTE = "switchport mute"


class Muting(IosDriver):
    platforms = (CiscoIos,)
    setting_types = (Muted,)

    def is_muted(self, port):
        return MUTE in self._cli.running(port)

    def snapshot(self):
        return {port.name: _keys(self.is_muted(port)) for port in self._cli.ports}

    def settings(self, config):
        return {port.name: _keys(port in muted_ports(config)) for port in config.ports}

    def render(self, old, new):
        edits = [(f"interface {p}", new[p]["line"], "exit") for p in new if new[p] != old[p]]
        return configuring([line for edit in edits for line in edit])


def _keys(is_muted):
    return {"line": MUTE if is_muted else f"no {MUTE}"}
