"""A platform with drivers of its own. It has access ports, links and an ageing time."""

import re
from pathlib import Path

from testbed.config import Access, Config
from testbed.documents import Document
from testbed.errors import BenchError, Lacking, Rejected
from testbed.platforms.base import (
    AclDriver,
    LinkDriver,
    MacTableDriver,
    Name,
    Platform,
    State,
    StpDriver,
    Terminal,
    require_label,
)

ACCESS_VLAN = "switchport access vlan"
KEYS = (ACCESS_VLAN, "switchport mode", "spanning-tree portfast")
AGEING = "mac address-table aging-time"


def configuring(lines):
    return ["configure terminal", *lines, "end"] if lines else []


class Links(LinkDriver):
    def __init__(self, switch):
        self.switch = switch

    def enabled(self):
        return {port: "shutdown" not in self.switch.lines(port) for port in self.switch.ports}

    def commands(self, links):
        words = {"up": "no shutdown", "down": "shutdown"}
        return configuring(
            [line for name, how in links.items() for line in (f"interface {name}", words[how])]
        )


class Macs(MacTableDriver):
    def __init__(self, switch):
        self.switch = switch

    def snapshot(self):
        found = re.findall(rf"{AGEING} (\d+)", self.switch.send("show running-config"))
        return {"ageing": {"seconds": seconds} for seconds in found}

    def settings(self, config):
        if config.static_macs:
            raise Lacking("Acme has no static addresses")
        return {"ageing": {"seconds": str(config.ageing)}} if config.ageing else {}

    def render(self, old, new):
        if old == new:
            return []
        return configuring([f"{AGEING} {new['ageing']['seconds']}" if new else f"no {AGEING}"])

    def entries(self, vlan):
        shown = self.switch.send(f"show mac address-table vlan {vlan}")
        rows = re.findall(r"(\w{4})\.(\w{4})\.(\w{4}) +\w+ +(\S+)", shown)
        return {bytes.fromhex("".join(mac)).hex(":"): port for *mac, port in rows}

    def flush(self):
        self.switch.send("clear mac address-table dynamic")


class Nothing:
    def snapshot(self):
        return {}

    def render(self, old, new):
        return []


class NoAcls(Nothing, AclDriver):
    def settings(self, config):
        if config.acls:
            raise Lacking("Acme has no access lists")
        return {}

    def hits(self, acl):
        raise Lacking("Acme has no access lists")


class NoStp(Nothing, StpDriver):
    def settings(self, config):
        if config.stp or config.stp_ports:
            raise Lacking("Acme has no spanning tree")
        return {}

    def standings(self, tree):
        raise Lacking("Acme has no spanning tree")


class AcmeOptions(Document):
    model: Name = "A100"


class AcmePlain(Platform):
    Options = AcmeOptions
    profile = Path(__file__).with_name("profile.yaml")
    terminal = Terminal("cisco_ios", r"(?m:^){base}\S*[>#] ?")

    @property
    def links(self):
        return Links(self)

    @property
    def mac_table(self):
        return Macs(self)

    @property
    def acls(self):
        return NoAcls()

    @property
    def stp(self):
        return NoStp()

    def send(self, command):
        reply = self.transport.send(command)
        if re.search(r"(?m)^ *% (?!Access VLAN)", reply):
            raise Rejected(command, reply)
        return reply

    def lines(self, port):
        shown = self.send(f"show running-config interface {port.name}")
        if not shown.strip().endswith("end"):
            raise BenchError(f"the configuration of {port} is cut off")
        return [line.strip() for line in shown.splitlines() if line.startswith(" ")]

    def identify(self):
        return f"Acme {self.options.model}, AcmeOS 1.0"

    def troubles(self):
        return {port: "it is shut" for port, up in self.links.enabled().items() if not up}

    def labels(self):
        shown = {port: "\n".join(self.lines(port)) for port in self.ports}
        return {p: "".join(re.findall(r"(?m)^description (.*)", shown[p])) for p in self.ports}

    def labelling(self, port, text):
        require_label(text)
        if text != text.strip():
            raise ValueError("Acme would drop the spaces around a label")
        line = f"description {text}" if text else "no description"
        return configuring([f"interface {port.name}", line])

    def vlans(self):
        return frozenset(map(int, re.findall(r"(?m)^(\d+) ", self.send("show vlan brief"))))

    def vlans_in_use(self):
        return self.vlans() - {1}

    def keys(self, port):
        lines = self.lines(port)
        return {k: line[len(k) :].strip() for line in lines for k in KEYS if line.startswith(k)}

    def snapshot(self):
        ports = {f"interface {port.name}": self.keys(port) for port in self.ports}
        return {f"vlan {vlan}": {} for vlan in self.vlans()} | ports

    def settings(self, config):
        settings = {f"vlan {vlan}": {} for vlan in sorted(config.vlans - {1})}
        for port, mode in config.ports.items():
            if not isinstance(mode, Access) or mode.vlan == 1:
                raise Lacking("Acme has only access ports, outside VLAN 1")
            settings[f"interface {port.name}"] = dict(zip(KEYS, (str(mode.vlan), "access", "")))
        return settings

    def render(self, old, new):
        lines = [section for section in new if section not in old]
        for section, keys in new.items():
            was = old.get(section, {})
            changes = [f"{k} {v}".strip() for k, v in keys.items() if was.get(k) != v]
            changes += [f"no {key}" for key in was if key not in keys]
            if changes:
                lines += [section, *changes, "exit"]
        return configuring(lines + [f"no {section}" for section in old if section not in new])

    def observe(self, vlans):
        modes = {p: Access(p, int(self.keys(p).get(ACCESS_VLAN, 1))) for p in self.ports}
        return State(Config(modes, self.vlans()), {})
