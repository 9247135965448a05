"""Per-VLAN spanning tree, which speaks the IEEE protocols on access ports."""

from collections.abc import Iterable, Iterator, Mapping

from testbed.config import Config
from testbed.errors import Lacking
from testbed.features.stp import (
    DISABLED,
    FORWARD_DELAY,
    MAX_AGE,
    Role,
    SpanningTree,
    Standing,
    State,
    StpDriver,
    StpPort,
)
from testbed.platforms.base import Settings
from testbed.platforms.ios_family.cli import IosDriver, configuring
from testbed.platforms.ios_family.dialect import StpSyntax
from testbed.vocabulary import Port, parse_vlans

# Cisco's abbreviations, and Arista's words.
ROLES: dict[str, Role] = {
    **dict.fromkeys(["Root", "root"], "root"),
    **dict.fromkeys(["Desg", "designated"], "designated"),
    **dict.fromkeys(["Altn", "alternate"], "alternate"),
    **dict.fromkeys(["Back", "backup"], "backup"),
}
STATES: dict[str, State] = {
    **dict.fromkeys(["BLK", "BKN", "blocking", "discarding"], "blocking"),
    **dict.fromkeys(["LIS", "listening"], "listening"),
    **dict.fromkeys(["LRN", "learning"], "learning"),
    **dict.fromkeys(["FWD", "forwarding"], "forwarding"),
}
PORT_KEYS = ("cost", "port-priority", "bpduguard", "guard")
TIMERS = ("hello-time", "max-age", "forward-time")
AUTO_EDGE = "portfast auto"


class IosStp(IosDriver, StpDriver):
    """A key is the words after `spanning-tree`. Each switch-wide one is a section of its own.

    A default is never shown, so it is a section without its key.
    """

    @property
    def _syntax(self) -> StpSyntax:
        return self._cli.dialect.stp

    def standings(self, tree: SpanningTree) -> dict[Port, Standing]:
        shown = {
            port: (ROLES[row["role"]], STATES[row["state"]])
            for port, row in self._cli.spanning_tree(tree.vlan).items()
            if row["role"] in ROLES and row["state"] in STATES
        }
        return {port: shown.get(port, DISABLED) for port in self._cli.ports}

    def snapshot(self) -> Settings:
        wide = {"mode": self._syntax.default_mode}
        for words in self._cli.global_lines("spanning-tree"):
            match words[1:]:
                case [key, value] if key in ("mode", *TIMERS):
                    wide[key] = value
                case [word, vlans, name, value] if word == self._syntax.vlan:
                    wide |= {f"{word} {vlan} {name}": value for vlan in parse_vlans(vlans)}
        return {key: {key: value} for key, value in wide.items()} | {
            f"interface {port.name}": dict(_port_keys(self._cli.running(port)))
            for port in self._cli.ports
        }

    def settings(self, config: Config) -> Settings:
        if (tree := config.stp) is None:
            return {}
        if tree.mode not in self._syntax.modes:
            raise Lacking(
                f"needs 802.1D, which {self._cli.dialect.name} has no mode for: "
                "a port only falls back to it when its neighbour speaks it"
            )
        vlan = f"{self._syntax.vlan} {tree.vlan} "
        timer = vlan if self._syntax.has_vlan_timers else ""
        wide = {
            "mode": self._syntax.modes[tree.mode],
            f"{vlan}priority": tree.priority if tree.priority != 32768 else None,
            f"{timer}hello-time": None,
            f"{timer}max-age": MAX_AGE,
            f"{timer}forward-time": FORWARD_DELAY,
        }
        return {key: {} if value is None else {key: str(value)} for key, value in wide.items()} | {
            f"interface {port.name}": self._keys(one) for port, one in config.stp_ports.items()
        }

    def render(self, old: Settings, new: Settings) -> list[str]:
        lines = []
        for section in sorted({*old, *new}, key=lambda section: (_turn(section, new), section)):
            had, has = old.get(section, {}), new.get(section, {})
            changes = list(_changes(had, has))
            for port in self.bounced_ports({section: had}, new):
                changes += self._revival(port)
            is_port = section.startswith("interface ")
            lines += [section, *changes, "exit"] if is_port and changes else changes
        return configuring(lines)

    def bounced_ports(self, old: Settings, new: Settings) -> set[str]:
        return {
            section.removeprefix("interface ")
            for section, had in old.items()
            if had.get("bpduguard") == "enable" != new.get(section, {}).get("bpduguard")
        }

    def _keys(self, port: StpPort) -> dict[str, str]:
        if port.priority % (step := self._syntax.port_priority_step):
            name = self._cli.dialect.name
            raise Lacking(f"needs port priority {port.priority}; {name} has multiples of {step}")
        keys = {"cost": str(port.cost)}
        keys |= {"port-priority": str(port.priority)} if port.priority != 128 else {}
        keys |= {"bpduguard": "enable"} if port.bpdu_guard else {}
        keys |= {"guard": "root"} if port.root_guard else {}
        return keys | ({AUTO_EDGE: "off"} if self._syntax.has_auto_edge else {})

    def _revival(self, name: str) -> list[str]:
        """BPDU guard may have error-disabled the port. One that is shut may hold a loop open."""
        rows = {port.name: row for port, row in self._cli.statuses().items()}
        return [] if rows[name]["status"] == "disabled" else ["shutdown", "no shutdown"]


def _turn(section: str, new: Settings) -> int:
    """The forward delay must at all times be long enough for the maximum age."""
    if not section.endswith("forward-time"):
        return 1
    return 2 if new.get(section, {}).get(section) == str(FORWARD_DELAY) else 0


def _port_keys(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        match line.split():
            case ["spanning-tree", key, value] if key in PORT_KEYS:
                yield key, value
            case ["no", "spanning-tree", "portfast", "auto"]:
                yield AUTO_EDGE, "off"


def _changes(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for key in sorted(key for key in {*old, *new} if old.get(key) != new.get(key)):
        if key == AUTO_EDGE:
            yield f"no spanning-tree {key}" if key in new else f"spanning-tree {key}"
        else:
            yield f"spanning-tree {key} {new[key]}" if key in new else f"no spanning-tree {key}"
