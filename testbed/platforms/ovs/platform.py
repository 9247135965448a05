"""Ports' modes and VLANs, in the Port table."""

import json
import re
from functools import cached_property

from testbed.config import Access, Config, PortMode, Trunk, invalid_ids
from testbed.errors import BenchError, unknown
from testbed.platforms.base import PROFILES, Configuration, Settings, State, require_label
from testbed.platforms.ovs import configuration
from testbed.platforms.ovs.acls import OvsAcls
from testbed.platforms.ovs.links import OvsLinks
from testbed.platforms.ovs.mac_table import OvsMacTable
from testbed.platforms.ovs.stp import OvsStp
from testbed.platforms.ovs.tools import Tools
from testbed.platforms.parsing import Row, Unreadable, parse
from testbed.platforms.shell import ShellPlatform
from testbed.vocabulary import VLAN_IDS, Port

EMPTY = "[]"
COLUMNS = ("vlan_mode", "tag", "trunks", "protected")
LIST_PORTS = (
    f"--columns=_uuid,name,{','.join(COLUMNS)},other_config,status,rstp_status",
    "list",
    "port",
)
PRIORITY_TAGS = "other_config:priority-tags"
LABEL = "external_ids:hil"
# An empty `trunks` means every VLAN, so a port in no VLAN trunks only the reserved id. Being
# protected, it cannot pass even that to another such port.
NO_VLAN = {"vlan_mode": "trunk", "tag": EMPTY, "trunks": "[4095]", "protected": "true"}


class OpenVSwitch(ShellPlatform):
    profile = PROFILES / "ovs.yaml"

    @cached_property
    def _tools(self) -> Tools:
        return Tools(self)

    @cached_property
    def mac_table(self) -> OvsMacTable:
        return OvsMacTable(self._tools)

    @cached_property
    def acls(self) -> OvsAcls:
        return OvsAcls(self._tools)

    @cached_property
    def stp(self) -> OvsStp:
        return OvsStp(self._tools)

    @cached_property
    def links(self) -> OvsLinks:
        return OvsLinks(self._tools)

    def identify(self) -> str:
        version = self.send(self._tools.appctl("version")).split("\n")[0].split()[-1]
        kind = self.send(self._tools.vsctl("get", "bridge", self.options.bridge, "datapath_type"))
        return f"bridge on the {_text(kind.strip()) or 'system'} datapath, Open vSwitch {version}"

    def troubles(self) -> dict[Port, str]:
        found = {}
        for port, row in self._tools.interfaces().items():
            if row["admin_state"] == "down":
                mend = f"ovs-ofctl mod-port {self.options.bridge} {port.name} up"
                found[port] = f"it is shut: run `{mend}`"
            elif row["admin_state"] != "up":
                found[port] = f"it has no device: see `ovs-vsctl get interface {port.name} error`"
            elif row["link_state"] != "up":
                found[port] = "it has no link: check the cable, and that its other end is up"
        return found

    def labels(self) -> dict[Port, str]:
        gets = [("--", "--if-exists", "get", "port", port.name, LABEL) for port in self.ports]
        command = self._tools.vsctl(*(word for get in gets for word in get))
        output = self.send(command)
        try:
            return dict(zip(self.ports, map(_text, output.splitlines()), strict=True))
        except ValueError:
            raise Unreadable(command, "it is not one value for each port", output) from None

    def labelling(self, port: Port, text: str) -> list[str]:
        require_label(text)
        if not text:
            return [self._tools.vsctl("remove", "port", port.name, *LABEL.split(":"))]
        value = json.dumps(text, ensure_ascii=False)
        return [self._tools.vsctl("set", "port", port.name, f"{LABEL}={value}")]

    def vlans_in_use(self) -> frozenset[int]:
        rows = self._bridge_ports().values()
        return frozenset(vlan for row in rows for vlan in _numbers(row["tag"] + row["trunks"]))

    def read_configuration(self) -> Configuration:
        return configuration.whole(self._tools, self.mac_table.static_addresses())

    def snapshot(self) -> Settings:
        rows = self._bridge_ports()
        return {port.name: _settings_in(rows[port.name]) for port in self.ports}

    def observe(self, vlans: frozenset[int]) -> State:
        tools, names = self._tools, [port.name for port in self.ports]
        # As one command, since starting the program takes longer than either list.
        command = tools.vsctl("--", *tools.list_interfaces, "--", *LIST_PORTS, *names)
        output = self.send(command)
        interfaces, first_column, ports = output.partition("\n_uuid")
        listed = parse("ovs_list_port", command, first_column + ports)
        if sorted(row["name"] for row in listed) != sorted(names):
            raise Unreadable(command, "it does not list each port once", output)
        rows = {row["name"]: row for row in listed}
        modes = [_mode(port, rows[port.name]) for port in self.ports]
        waiting = {
            port: f"spanning tree has it {match[1].lower()}"
            for port in self.ports
            if (match := _held_by_spanning_tree(rows[port.name]))
        }
        for port, row in tools.interfaces_in(command, interfaces).items():
            if row["link_state"] != "up":
                waiting[port] = "its link is down"
        return State(Config().changed(*filter(None, modes)), waiting)

    def settings(self, config: Config) -> Settings:
        # There is no VLAN database here: deleting a VLAN means taking every port out of it.
        return {
            port.name: {"protected": "false"}
            | _columns(mode if invalid_ids(mode) else config.mode(port))
            for port, mode in config.ports.items()
        }

    def render(self, old: Settings, new: Settings) -> list[str]:
        words: list[str] = []
        for port, columns in new.items():
            if changed := [f"{k}={v}" for k, v in columns.items() if old[port].get(k) != v]:
                words += ["--", "set", "port", port, *changed]
            for key in old[port].keys() - columns.keys():
                words += ["--", "remove", "port", port, *key.split(":")]
        return [self._tools.vsctl(*words), self._tools.purge] if words else []

    def _bridge_ports(self) -> dict[str, Row]:
        bridge = self.options.bridge
        members = self.send(self._tools.vsctl("get", "bridge", bridge, "ports"))
        listed = self._tools.read("ovs_list_port", self._tools.vsctl(*LIST_PORTS))
        rows = {row["name"]: row for row in listed if row["uuid"] in members}
        for port in self.ports:
            if port.name not in rows:
                raise BenchError(f"bridge {bridge}: {unknown('port', port.name, rows)}")
        return rows


def _text(shown: str) -> str:
    """A string is printed as JSON, unless it is one plain word."""
    return str(json.loads(shown)) if shown.startswith('"') else shown


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def _settings_in(row: Row) -> dict[str, str]:
    settings = {column: row[column].replace(" ", "") for column in COLUMNS}
    if found := re.search(r'[{ ]priority-tags=("?[\w-]+"?)', row["other_config"]):
        settings[PRIORITY_TAGS] = found[1]
    return settings


def _columns(mode: PortMode | None) -> dict[str, str]:
    if mode is None:
        return NO_VLAN
    if isinstance(mode, Access):
        return {"vlan_mode": "access", "tag": str(mode.vlan), "trunks": EMPTY}
    trunks = f"[{','.join(map(str, sorted(mode.vlans)))}]"
    if mode.native is None:
        return {"vlan_mode": "trunk", "tag": EMPTY, "trunks": trunks}
    return {"vlan_mode": "native-untagged", "tag": str(mode.native), "trunks": trunks}


def _mode(port: Port, row: Row) -> PortMode | None:
    trunks = _numbers(row["trunks"]) or VLAN_IDS
    match row["vlan_mode"], _numbers(row["tag"]):
        case "access" | "[]", [vlan]:
            return Access(port, vlan)
        case "trunk" | "[]", _:
            return Trunk(port, trunks)
        case "native-untagged", [vlan]:
            return Trunk(port, trunks, native=vlan)
    return None


def _held_by_spanning_tree(row: Row) -> re.Match[str] | None:
    status = row["status"] + row["rstp_status"]
    return re.search(r"(?i)stp(?:_port)?_state=(?!forwarding)(\w+)", status)
