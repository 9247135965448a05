"""The recipe for spanning tree. Port `c` takes no part, and always forwards."""

from collections.abc import Iterator
from itertools import count

from generators.derive.outlines import Outline
from generators.recipes.parts import Data, Recipe, one_lan

OPEN = ("root", "designated")


def story(outline: Outline) -> Iterator[Data]:
    """Things happen to the ports. Each time, the tree is checked by CLI, by frames and by BPDUs."""
    mode, told = outline.values["mode"], outline.values["story"]
    ports = told.get("ports", {"a": {}})
    opened = {p for event in told["events"] for p, role in event["roles"].items() if role in OPEN}
    if ports.keys() - opened:
        yield one_lan(ports=[*ports, "c"])
        yield {"send": "c", "note": "With no tree, each port does get the frames."}
    yield one_tree(mode, ports)
    hosts = new_hosts()
    heard: Data = {}
    for event in told["events"]:
        if "priority" in event:
            yield {
                "configure": [{"spanning_tree": mode, "vlan": "red", "priority": event["priority"]}]
            }
        yield from happening(event)
        heard |= event.get("hear", {})
        roles = {
            port: "alternate" if (role, mode) == ("backup", "stp") else role
            for port, role in event["roles"].items()
        }
        if "until" in event:
            yield {"settle": event["until"], "roles": roles}
            if event.get("probed"):
                yield from frames(roles, hosts)
            continue
        if "calm" in event:
            yield from _calming(event, roles)
            continue
        for state in [*event.get("through", {}).get(mode, []), "forwarding"]:
            yield {"settle": state, "roles": roles}
            if "forgets" in event:
                yield {"look_up": event["forgets"], "vlan": "red"}
                yield {"send": "c", "to": event["forgets"], "reaches": ["a"]}
            if event.get("disputed"):
                yield {"send": "a", "spares": ["c"]}
                yield {"send": "c", "spares": ["a"]}
                continue
            if "stops" in event and state == "learning":
                yield {"send": "c", "spares": [event["stops"]]}
                continue
            if state == "learning" and roles["a"] != "disabled":
                yield {"send": "a"}
                yield {"send": "c", "to": "a", "spares": ["a"]}
            yield from checks(mode, roles, heard, hosts, guarded=bool(event.get("guarded")))


RECIPES: list[Recipe] = [story]


def one_tree(mode: str, ports: Data) -> Data:
    taking_part = [{"stp_port": port, **setting} for port, setting in ports.items()]
    return one_lan({"spanning_tree": mode, "vlan": "red"}, *taking_part, ports=[*ports, "c"])


def new_hosts() -> Iterator[str]:
    return (f"02:68:69:6c:05:{number:02x}" for number in count(1))


def checks(
    mode: str, roles: Data, heard: Data, hosts: Iterator[str], guarded: bool = False
) -> Iterator[Data]:
    yield from frames(roles, hosts)
    for port, role in roles.items():
        proposed = isinstance(said := heard.get(port), dict) and said.get("purpose") == "proposal"
        speaks = role == "designated" and not guarded
        if speaks or proposed or (mode == "stp" and role != "designated"):
            yield {"listen": port}


def happening(event: Data) -> Iterator[Data]:
    if "link" in event:
        yield {"configure": [{"link": "a", "up": event["link"]}]}
    if "becomes" in event:
        yield {"configure": [{"stp_port": "a", **event["becomes"]}]}
    if "forgets" in event:
        yield {"send": event["forgets"]}
        yield {"look_up": event["forgets"], "vlan": "red"}
    for port, said in event.get("hear", {}).items():
        if port in event.get("once", {}):
            yield {"hear": port, "bpdu": event["once"][port]}
        yield {"hear": port, "echo_of" if isinstance(said, str) else "bpdu": said}


def frames(roles: Data, hosts: Iterator[str]) -> Iterator[Data]:
    """What each port forwards and learns, from a new host, and what it is sent."""
    ports = [port for port in roles if roles[port] != "disabled"]
    for port, host in zip(ports, hosts, strict=False):
        yield {"send": port, "source": host}
        yield {"look_up": host, "vlan": "red"}
    yield {"send": "c"}


def _calming(event: Data, roles: Data) -> Iterator[Data]:
    yield {"settle": "forwarding", "roles": roles}
    yield {"calm": "tree"}
    yield {"send": "c"}
    if "remembers" in event:
        yield {"send": event["remembers"]}
        yield {"calm": "tree", "note": "Addresses no longer age out after the forward delay."}
        yield {"look_up": event["remembers"], "vlan": "red"}
        yield {"send": "c", "to": event["remembers"]}
