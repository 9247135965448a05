"""The oracle for access lists: the first rule that matches decides, and counts the frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from ipaddress import ip_address

from hil.frames import Frame, Packet
from hil.oracle import Admission, Arrival, FeatureOracle, FeatureState, OracleState
from testbed.config import Config
from testbed.features.acl import Acl, Permit, Rule, span
from testbed.vocabulary import Port, Tagged


@dataclass(frozen=True)
class HitCounters(FeatureState):
    """The counters of each port's ACL, for as long as they are certain."""

    hits: Mapping[Port, tuple[int, ...]] = field(default_factory=dict)

    def reconfigured(self, old: Config, new: Config) -> "HitCounters":
        """A new ACL starts at zero. An edited one may or may not keep its counts."""
        added = {p: (0,) * len(acl.rules) for p, acl in new.acls.items() if p not in old.acls}
        kept = {p: hits for p, hits in self.hits.items() if new.acls.get(p) == old.acls[p]}
        return HitCounters(added | kept)

    def either(self, other: "HitCounters") -> "HitCounters":
        return HitCounters({p: hits for p, hits in self.hits.items() if other.hits.get(p) == hits})


def acl_verdict(bridge: OracleState, port: Port, frame: Frame) -> tuple[bool, int | None]:
    """Return whether a port's ACL lets a frame in, and which rule said so, if one did."""
    acl, packet = bridge.config.acls.get(port), frame.packet
    if acl is None:
        return True, None
    if acl.family == "mac":
        if packet and not bridge.has("mac_acl_filters_ip"):
            return True, None
        matches = partial(_matches_mac, frame)
    elif packet and packet.family == acl.family:
        matches = partial(_matches_ip, acl, packet)
    else:
        return True, None
    for index, rule in enumerate(acl.rules):
        if matches(rule):
            return isinstance(rule, Permit), index
    return False, None


def _matches_mac(frame: Frame, rule: Rule) -> bool:
    return rule.source in (None, frame.source) and rule.destination in (None, frame.to)


def _matches_ip(acl: Acl, packet: Packet, rule: Rule) -> bool:
    addresses = (rule.source, packet.source), (rule.destination, packet.destination)
    ports = (rule.source_port, packet.source_port), (rule.destination_port, packet.destination_port)
    if not all(prefix is None or ip_address(a) in acl.network(prefix) for prefix, a in addresses):
        return False
    if packet.form == "later_fragment" and rule.protocol:
        if isinstance(rule, Permit) or all(wanted is None for wanted, _ in ports):
            raise ValueError("switches differ on a later fragment, unless the rule denies ports")
        return False
    return rule.protocol in (None, packet.protocol) and all(
        wanted is None or number in span(wanted) for wanted, number in ports
    )


def _filter(bridge: OracleState, arrival: Arrival) -> tuple[Admission, OracleState]:
    port, frame, tag = arrival
    is_let_in, index = acl_verdict(bridge, port, frame)
    if frame.packet and isinstance(tag.inner, Tagged):
        # Behind a second tag, a switch may or may not look for the IP header.
        is_let_in_as_non_ip, _ = acl_verdict(bridge, port, replace(frame, packet=None))
        passes = is_let_in if is_let_in == is_let_in_as_non_ip else None
        return Admission.by_filter(passes), _forget_hits(bridge, port)
    if port in (hits := bridge.of(HitCounters).hits):
        counted = tuple(count + (rule == index) for rule, count in enumerate(hits[port]))
        bridge = bridge.updated(HitCounters({**hits, port: counted}))
    return Admission.by_filter(is_let_in), bridge


def _forget_hits(bridge: OracleState, port: Port) -> OracleState:
    hits = bridge.of(HitCounters).hits
    return bridge.updated(HitCounters({p: counts for p, counts in hits.items() if p != port}))


ORACLE = FeatureOracle(
    state=HitCounters,
    ingress_filter=_filter,
    early_drop=_forget_hits,
    authority=lambda config, port: "its ACL" if port in config.acls else None,
)
