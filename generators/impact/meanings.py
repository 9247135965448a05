"""What a line of an IOS, NX-OS or EOS configuration bears on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from generators.impact.findings import Risk


@dataclass(frozen=True)
class Meaning:
    risk: Risk
    reason: str
    features: tuple[str, ...] | None
    """None: any of them."""
    reaches_all: bool = False
    """Whether it can also change what happens in cases that do not use its features."""


UNKNOWN = Meaning("high", "a line is not understood, so every case is run", None)
HARMLESS = Meaning("low", "only names and management changed", ())
SOFTWARE = Meaning("high", "the software or the use of the hardware changed", None)
PORT = Meaning("medium", "a port's link changed, which every feature uses", None)
VLAN = Meaning("medium", "VLANs or their ports changed", ("vlan",))
FDB = Meaning("medium", "address learning changed", ("fdb",))
ACL = Meaning("medium", "an access list or its binding changed", ("acl",))
STP = Meaning("high", "spanning tree changed, where a mistake makes a loop", ("stp",))
ALL_VLANS = Meaning("high", "a setting for all VLANs changed", ("vlan",), True)
ALL_TREES = Meaning("high", "spanning tree changed for every port", ("stp",), True)
VLAN_ACL = Meaning("high", "a filter on whole VLANs changed", ("acl",), True)
NO_LEARNING = Meaning("high", "learning changed for whole VLANs", ("fdb",), True)

_PORT = r"interface (?!vlan|loopback|tunnel|nve|vxlan|mgmt|management)\S+"
_MAC_TABLE = "mac[ -]address-table"
_LIST = "(ip|ipv6|mac) access-list"
# Each is matched with whole words at the start of `section > line`, less any `no`. The first wins.
# Only `.*` takes in the lines below, so that an odd indent cannot hide one under a harmless line.
_MEANINGS = {
    r"(interface|vlan) [^>]+ > (description|name|logging event|snmp trap|load-interval)": HARMLESS,
    rf"{_LIST} [^>]+ > (\d+ )?remark|access-list \d+ remark": HARMLESS,
    r"hostname|switchname|banner|alias|clock|ntp|logging|snmp-server|username|enable"
    r"|tacacs-server|ip (domain\S*|name-server|ssh|http)|dns domain|boot-(start|end)-marker"
    r"|aaa (authentication (login|enable)|authorization (exec|commands)|accounting|root)"
    r"|service (timestamps|password-encryption)|feature (ssh|telnet|nxapi|scp-server)": HARMLESS,
    r"(line|tacacs|archive|call-home|crypto pki|management (api|ssh|console))( .*)?": HARMLESS,
    r"version|boot|! device:|! boot system|sdm prefer|hardware|system (jumbo)?mtu": SOFTWARE,
    rf"{_PORT} > switchport (access vlan|voice vlan|trunk|mode (access|trunk|dynamic)"
    r"|nonegotiate)": VLAN,
    rf"{_PORT} > switchport (port-security|block|mac address learning)": FDB,
    rf"{_PORT} > (ip|ipv6|mac) (port )?(access-group|traffic-filter)": ACL,
    rf"{_PORT} > spanning-tree(?! mode|.* default)": STP,
    rf"{_PORT}( > (shutdown|speed|duplex|mtu|channel-group|flowcontrol|switchport$)|$)": PORT,
    r"vlan [\d,-]+( > (state|shutdown|trunk group)|$)": VLAN,
    r"vtp|vlan (dot1q tag native|internal)|system (vlan|default switchport)"
    r"|switchport default": ALL_VLANS,
    r"vlan (access-map .*|filter)": VLAN_ACL,
    rf"{_MAC_TABLE} (static|aging-time|notification)": FDB,
    rf"{_MAC_TABLE} (learning|limit)": NO_LEARNING,
    rf"{_LIST}( [^>]+ > (sequence )?(\d+ )?(permit|deny|statistics|counters))?": ACL,
    r"access-list|object-group .*": ACL,
    r"spanning-tree ((vlan(-id)?|mst) [\d,-]+ )?(priority|root|hello-time|forward-time|max-age)"
    r"|spanning-tree pathcost": STP,
    r"spanning-tree .*": ALL_TREES,
}
_PATTERNS = {re.compile(f"({start})( [^>]*)?", re.I): means for start, means in _MEANINGS.items()}


def meaning(path: Sequence[str]) -> Meaning:
    line = " > ".join(part.removeprefix("no ").replace(">", "") for part in path)
    return next((means for pattern, means in _PATTERNS.items() if pattern.fullmatch(line)), UNKNOWN)
