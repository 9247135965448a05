"""The closed vocabulary in which behaviours are stated. Each term has the clause that says it.

A *cause* can overturn an outcome, so a check shows a goal only if the goal names its causes.
A *value*, such as `rule_source=10.0.0.0/8`, is something that a requirement spells out.
"""

from collections.abc import Iterable

_FRAME = {
    "broadcast": "the frame is a broadcast",
    "multicast": "the frame is a multicast",
    "unknown_unicast": "the frame is for an unknown host",
    "known_unicast": "the frame is for a known host",
    "untagged": "the frame has no tag",
    "tagged": "the frame is tagged",
    "priority_tagged": "the frame has only a priority tag",
    "with_priority": "the frame's tag has a priority",
    "double_tagged": "the frame has two tags",
    "full_size": "the frame is of full size",
    "into_access": "it enters an access port",
    "into_trunk": "it enters a trunk",
    "into_native": "it enters a trunk in its native VLAN",
    "at_access": "the watched port is an access port",
    "at_trunk": "the watched port is a trunk",
    "same_vlan": "the watched port is in the frame's VLAN",
    "highest_vlan": "the VLAN is 4094",
    "after_change": "the port's VLANs have changed",
    "at_former_member": "the watched port has left the frame's VLAN",
    "after_flap": "the link has gone down and up",
}
_FRAME_CAUSES = {
    "other_vlan": "the watched port is outside the frame's VLAN",
    "at_native": "the watched trunk has the frame's VLAN as its native one",
    "foreign_tag": "the frame's tag is of a VLAN that the port does not carry",
    "own_tag": "an access port gets the tag of its own VLAN",
    "service_tag": "the frame has an 802.1ad tag",
    "no_native_vlan": "the trunk has no native VLAN for a frame without one",
    "reserved_address": "the frame is for a reserved link-local address",
    "oversize": "the frame is longer than any that Ethernet allows",
    "group_source": "the frame's source is a group address",
    "on_another_switch": "the watched port is on another switch",
    "vlan_deleted": "the VLAN has been deleted",
    "invalid_vlan": "the VLAN id is outside 1-4094",
    "link_down": "the port's link is down",
}
_HOST = {
    "at_host": "the watched port is the host's",
    "static_entry": "the host has a static entry",
    "host_moved": "the host has moved to another port",
    "host_moved_back": "the host has moved back",
    "known_in_other_vlan": "the host has spoken in another VLAN",
    "after_flush": "the MAC table has been flushed",
    "after_ageing": "the ageing time has passed",
    "table_full": "the MAC table is full",
    "table_overfull": "there are more hosts than the MAC table holds",
}
_HOST_CAUSES = {
    "at_bystander": "the watched port is not the host's",
    "host_on_same_port": "the host is behind the port that the frame enters",
    "host_forgotten": "the host has been removed from the MAC table",
}
_ACL = {
    "permit_matches": "a permit rule matches",
    "passes_a_deny": "a deny rule does not match",
    "deny_before_permit": "a matching deny comes before a matching permit",
    "other_family": "the list is for another kind of frame",
    "acl_elsewhere": "only another port has a list",
    "acl_removed": "the list has been removed",
    "acl_edited": "the list has been edited",
    "ipv4_acl": "the list is for IPv4",
    "ipv6_acl": "the list is for IPv6",
    "mac_acl": "the list is for MAC addresses",
    "by_source": "the rule names a source",
    "by_destination": "the rule names a destination",
    "by_prefix": "the rule names a prefix",
    "by_source_port": "the rule names a source port",
    "by_destination_port": "the rule names a destination port",
    "by_port_range": "the rule names a range of ports",
    "by_tcp": "the rule names TCP",
    "by_udp": "the rule names UDP",
    "by_icmp": "the rule names ICMP",
    "at_rule_edge": "the packet is at the very end of the rule's range",
    "acl_full": "the list has as many rules as the limit",
    "acl_overfull": "the list has one rule more than the limit",
}
_ACL_CAUSES = {
    "deny_matches": "a deny rule matches",
    "no_rule_matches": "no rule of the list matches",
    "permit_before_deny": "a matching permit comes before a matching deny",
}
_TREE = {
    "legacy_stp": "the switch runs 802.1D",
    "rstp": "the switch runs RSTP",
    "link_comes_up": "the port's link has come up",
    "hears_worse_root": "the port hears a worse root",
    "hears_legacy": "the port hears an 802.1D neighbour",
    "hears_change": "a neighbour reports a topology change",
    "hears_notification": "the port hears a topology change notification",
    "neighbour_silent": "the neighbour has fallen silent",
    "best_way": "the port has the best of several ways to the root",
    "by_cost": "the ways to the root differ in cost",
    "by_tie_break": "the ways to the root cost the same",
    "root_port_lost": "the root port has lost its way to the root",
    "root_elsewhere": "another port is the root port",
    "takes_time": "the port has to wait for timers",
    "at_once": "the port does not wait",
}
_TREE_CAUSES = {
    "hears_better_root": "the port hears a better root",
    "worse_way": "another port has a better way to the root",
    "hears_itself": "the port hears another port of its own switch",
    "hears_handshake": "the port hears a proposal or an agreement",
    "hears_bad_bpdu": "the port hears a malformed BPDU",
    "edge_port": "the port is an edge port",
    "bpdu_guard": "the port has BPDU guard",
    "root_guard": "the port has root guard",
    "port_blocked": "spanning tree blocks the port",
    "port_learning": "the port is only learning",
}
_FRAME_OUTCOMES = {
    "arrives": "the frame comes out",
    "arrives_tagged": "the frame comes out tagged",
    "arrives_untagged": "the frame comes out untagged",
    "stopped": "the frame does not come out",
    "flooded": "the frame is flooded in its VLAN",
    "refused": "the setting is refused",
}
_HOST_OUTCOMES = {
    "only_to_host": "the frame goes to the host's port alone",
    "listed": "the MAC table lists the host",
    "not_listed": "the MAC table does not list the host",
}
_ACL_OUTCOMES = {"counted": "each rule counts its hits", "enforced": "every rule is enforced"}
_TREE_OUTCOMES = {
    "root_port": "the port becomes the root port",
    "designated_port": "the port is a designated port",
    "root_bridge": "the switch is the root",
    "forwards": "the port forwards",
    "blocks": "the port blocks",
    "is_shut": "the port is disabled",
    "listens": "the port is listening",
    "learns": "the port is learning",
    "sends_bpdus": "the port sends BPDUs",
    "sends_no_bpdus": "the port sends no BPDUs",
}

CONDITIONS = {
    "vlan": _FRAME | _FRAME_CAUSES,
    "fdb": _FRAME | _FRAME_CAUSES | _HOST | _HOST_CAUSES,
    "acl": _ACL | _ACL_CAUSES,
    "stp": _TREE | _TREE_CAUSES | {"link_down": _FRAME_CAUSES["link_down"]},
}
OUTCOMES = {
    "vlan": _FRAME_OUTCOMES,
    "fdb": _FRAME_OUTCOMES | _HOST_OUTCOMES,
    "acl": {name: _FRAME_OUTCOMES[name] for name in ("arrives", "stopped")} | _ACL_OUTCOMES,
    "stp": {name: _FRAME_OUTCOMES[name] for name in ("arrives", "stopped")} | _TREE_OUTCOMES,
}
CAUSES = frozenset(_FRAME_CAUSES | _HOST_CAUSES | _ACL_CAUSES | _TREE_CAUSES)
ANY_OUTCOME = {name: says for some in OUTCOMES.values() for name, says in some.items()}
_SAYS = {name: says for some in CONDITIONS.values() for name, says in some.items()} | ANY_OUTCOME
_VALUES = {
    "port": "one of the ports is {}",
    "into": "it enters {}",
    "at": "the watched port is {}",
    "into_kind": "the port that it enters has {}",
    "at_kind": "the watched port has {}",
    "into_mode": "the port that it enters is {}",
    "at_mode": "the watched port is {}",
    "vlan": "the frame or an access port is in VLAN {}",
    "frame_vlan": "the frame is in VLAN {}",
    "trunk": "the trunk carries VLANs {}",
    "native": "the native VLAN is {}",
    "was": "the port has been {}",
    "tags": "the frame's tags are {}",
    "mac": "the frame is to or from {}",
    "size": "the payload is {} bytes",
    "ageing": "the ageing time is {} s",
    "rule": "a rule names {}",
    "rule_source": "the rule's source is {}",
    "rule_destination": "the rule's destination is {}",
    "rule_port": "the rule's port is {}",
    "packet": "the packet is {}",
    "bpdu": "the port hears {}",
    "priority": "a bridge has the priority {}",
    "cost": "a port costs {}",
}


def says(term: str) -> str:
    kind, is_value, value = term.partition("=")
    return _VALUES[kind].format(value) if is_value else _SAYS[term]


def is_known(term: str) -> bool:
    kind, is_value, _ = term.partition("=")
    return kind in (_VALUES if is_value else _SAYS)


def kind_of(term: str) -> str:
    """A value without its content."""
    return term.partition("=")[0] + "=" * ("=" in term)


def holding(**terms: object) -> set[str]:
    """Return the names of those that are true."""
    return {name for name, holds in terms.items() if holds}


def valued(kind: str, values: Iterable[object]) -> set[str]:
    return {f"{kind}={value}" for value in values if value is not None}
