"""The recipe for VLANs, spanning tree, an ACL and the MAC table at once.

A packet in red goes from `a` towards `b`. Ports `c` and `d` are access ports in red.
"""

from collections.abc import Iterator

from generators.derive.outlines import Outline
from generators.recipes.acl import HOST, NEIGHBOUR
from generators.recipes.fdb import PINNED
from generators.recipes.parts import Data, Recipe, one_lan
from generators.recipes.stp import happening
from generators.recipes.vlan import Mode, port_setting, tags_for


def together(outline: Outline) -> Iterator[Data]:
    ingress, egress = outline.values["vlan.port"], outline.values["vlan.egress"]
    tree, acl, target = (outline.values[key] for key in ("tree", "acl.list", "fdb.target"))
    yield one_lan(port_setting("a", ingress), port_setting("b", egress), ports="cd")
    if acl:
        yield {"configure": [{"acl": "a", **acl}]}
    if acl and acl["family"] != "ipv4":  # The packets below would not meet the list.
        yield {"send": "a", "tags": tags_for(ingress, "red"), "packet": {"family": acl["family"]}}
    if target == "pinned":
        yield {"configure": [{"static_mac": PINNED, "vlan": "red", "port": "b"}]}
    if tree:
        yield from _packets(ingress, egress, target)  # A blocked port would hide a wrong setting.
        members = [{"stp_port": port} for port in tree["ports"]]
        yield {"configure": [{"spanning_tree": tree["mode"], "vlan": "red"}, *members]}
        for event in tree["events"]:
            yield from happening(event)
            yield {"settle": "forwarding", "roles": event["roles"]}
    yield from _packets(ingress, egress, target)


RECIPES: list[Recipe] = [together]


def _packets(ingress: Mode, egress: Mode, target: str) -> Iterator[Data]:
    if target == "learned":
        yield {"send": "b", "tags": tags_for(egress, "red")}
    to = {"pinned": PINNED, "learned": "b"}.get(target, target)
    for address in HOST, NEIGHBOUR:
        packet = {"family": "ipv4", "destination": address}
        yield {"send": "a", "to": to, "tags": tags_for(ingress, "red"), "packet": packet}
    yield {"send": "b", "tags": tags_for(egress, "red"), "note": "The other way, no list applies."}
