"""containerlab topologies."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import Field, model_validator

from testbed.importers.inventory import TESTER, Foreign, Inventory, Keys, Secret, unread_keys
from testbed.vocabulary import Port


class NodeKind(NamedTuple):
    platform: str
    port: Callable[[int], str]
    """The switch's name for the container's ethN."""


EOS = NodeKind("arista_eos", "Ethernet{}".format)
KINDS = {
    "ceos": EOS,
    "veos": EOS,
    "n9kv": NodeKind("cisco_nxos", "Ethernet1/{}".format),
    "cat9kv": NodeKind("cisco_xe", "GigabitEthernet1/0/{}".format),
    "iol": NodeKind("cisco_xe", lambda number: f"Ethernet{number // 4}/{number % 4}"),
}


class Credentials(Foreign):
    username: str | None = None
    password: Any = None


class Node(Foreign):
    kind: str = ""
    type: str = ""
    group: str = ""
    mgmt_ipv4: str = ""
    mgmt_ipv6: str = ""
    credentials: Credentials = Credentials()
    env: dict[str, Any] = {}


class End(Foreign):
    node: str
    interface: str

    @model_validator(mode="before")
    @classmethod
    def _brief(cls, end: Any) -> Any:
        if not isinstance(end, str):
            return end
        node, _, interface = end.partition(":")
        if not node or not interface:
            raise ValueError("write an end as NODE:INTERFACE")
        return {"node": node.strip(), "interface": interface.strip()}


class TopologyLink(Foreign):
    type: str = "veth"
    endpoints: list[End] = []
    endpoint: End | None = None
    host_interface: str = "?"


class Topology(Foreign):
    defaults: Node = Node()
    kinds: dict[str, Node] = {}
    groups: dict[str, Node] = {}
    nodes: dict[str, Node] = {}
    links: list[TopologyLink] = []


class TopologyFile(Foreign):
    name: str = Field(min_length=1)
    prefix: str = "clab"
    topology: Topology


def expand(text: str) -> str:
    """Replace each variable that has a default, and leave the rest to the lab file's reader."""
    return re.sub(r"\$(\w+)", r"${\1}", re.sub(r"\$\{\w+:?[-=]([^}]*)\}", r"\1", text))


def inventory(file: TopologyFile) -> Inventory:
    nodes = {name: _settled(node, file.topology) for name, node in file.topology.nodes.items()}
    kinds = {name: kind for name, node in nodes.items() if (kind := _kind(node))}
    dropped = unread_keys("the file", file.unread)
    for name, node in nodes.items():
        if name in kinds:
            dropped += unread_keys(name, node.unread)
        elif node.kind != "host":
            why = f"hil has no platform for the kind {node.kind!r}"
            dropped.append(f"{name}: {'a router, not of type l2' if 'iol' in node.kind else why}")

    def port(end: End) -> Port:
        if end.node == "host" or nodes.get(end.node, Node()).kind == "host":
            return Port(TESTER, end.interface)
        kind = kinds.get(end.node)
        return Port(end.node, _port_name(kind, end.interface) if kind else end.interface)

    switches = {name: _keys(file, name, nodes[name], kind) for name, kind in kinds.items()}
    cables = [tuple(map(port, _ends(link))) for link in file.topology.links]
    return Inventory(file.name, switches, cables, dropped)


def _settled(node: Node, topology: Topology) -> Node:
    """A setting falls back to the node's group, its kind, then the defaults."""
    group = topology.groups.get(node.group or topology.defaults.group, Node())
    kind = topology.kinds.get(node.kind or group.kind or topology.defaults.kind, Node())
    settings: dict[str, Any] = {}
    for level in topology.defaults, kind, group, node:
        own = level.model_dump(by_alias=True, exclude_unset=True)
        merged = {key: settings.get(key, {}) | own.get(key, {}) for key in ("env", "credentials")}
        settings |= own | merged
    return Node.model_validate(settings)


def _kind(node: Node) -> NodeKind | None:
    name = re.sub(r"^(?:vr-)?(?:cisco_|arista_)?", "", node.kind.lower())
    return None if name == "iol" and node.type.lower() != "l2" else KINDS.get(name)


def _keys(file: TopologyFile, name: str, node: Node, kind: NodeKind) -> Keys:
    start = {"": "", "__lab-name": f"{file.name}-"}.get(file.prefix, f"{file.prefix}-{file.name}-")
    return {
        "platform": kind.platform,
        "host": node.mgmt_ipv4 or node.mgmt_ipv6 or start + name,
        "username": node.credentials.username or str(node.env.get("USERNAME") or "admin"),
        "password": Secret("password"),
    }


def _ends(link: TopologyLink) -> list[End]:
    if link.endpoint is None:
        return link.endpoints
    return [link.endpoint, End(node=link.type, interface=link.host_interface)]


def _port_name(kind: NodeKind, interface: str) -> str:
    if match := re.fullmatch(r"eth(\d{1,4})", interface):
        return kind.port(int(match[1]))
    if match := re.fullmatch(r"(?i)(?:e|et|eth|ethernet) ?(\d+(?:[/_]\d+)*)", interface):
        return f"Ethernet{match[1].replace('_', '/')}"
    return interface
