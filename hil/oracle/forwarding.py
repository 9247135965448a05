"""What bridges may do with a frame: IEEE 802.1Q, behind first-match ACLs."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from ipaddress import ip_address
from itertools import product

from hil.features.stp.roles import is_disputed
from hil.frames import MTU, Address, Delivery, Frame, Packet, is_group
from hil.oracle.state import OracleState, any_of
from testbed.acl import Acl, Permit, Rule, span
from testbed.config import Access, Config, PortMode
from testbed.vocabulary import CUSTOMER_TPID, Port, Tagged, Tagging

RESERVED_ADDRESSES = frozenset(f"01:80:c2:00:00:{last:02x}" for last in range(16))
OVERSIZE = 2000
"""A payload that only a jumbo frame can hold. Between the MTU and this, switches differ."""
TAG_BYTES = 4


def forward(bridge: OracleState, port: Port, frame: Frame) -> tuple[list[Delivery], OracleState]:
    """Return each delivery that is allowed for a frame, and the bridge once it has passed."""
    peers, source = bridge.config.peers, frame.source or port
    choices, bridge = _one_switch(bridge, port, frame)
    if not peers:
        return _distinct(choices), bridge
    allowed: list[Delivery] = []
    futures = []
    for delivery in choices:
        branches: list[list[Delivery]] = []
        future = bridge
        for out, tag in delivery.items():
            onward: list[Delivery] = [{out: tag}]
            if out in peers:
                onward, future = forward(future, peers[out], replace(frame, tag=tag, source=source))
            branches.append(onward)
        allowed += [{p: t for part in way for p, t in part.items()} for way in product(*branches)]
        futures.append(future)
    return _distinct(allowed), any_of(futures)


def flood(config: Config, port: Port, frame: Frame) -> Delivery:
    """Return where a broadcast can go if no port blocks, with each switch reached just once."""
    bridge, delivery = OracleState(replace(config, stp_ports={})), {}
    reached, entering = {port.switch}, [(port, frame.tag)]
    for into, tag in entering:
        for out, sent in _one_switch(bridge, into, replace(frame, tag=tag))[0][0].items():
            if out not in config.peers:
                delivery[out] = sent
            elif (far := config.peers[out]).switch not in reached:
                reached.add(far.switch)
                entering.append((far, sent))
    return delivery


def _distinct(deliveries: list[Delivery]) -> list[Delivery]:
    return [one for index, one in enumerate(deliveries) if one not in deliveries[:index]]


def _one_switch(
    bridge: OracleState, port: Port, frame: Frame
) -> tuple[list[Delivery], OracleState]:
    source = frame.source or port
    state = bridge.state(port)
    if may_learn := state == "blocking" and is_disputed(bridge.tree, port, bridge.tree.now[port]):
        state = "learning"
    tag = _admit(bridge, port, frame.tag) if state in ("learning", "forwarding") else None
    fits = _fits(bridge, frame, tag) if tag else False
    if not tag or fits is False or (is_group(source) and not bridge.has("forwards_group_source")):
        return [{}], _counted(bridge, port, [])

    # Behind a second tag, a switch may or may not look for the IP header.
    views = {frame.packet, None} if isinstance(tag.inner, Tagged) else {frame.packet}
    decisions = [acl_verdict(bridge, port, replace(frame, packet=view)) for view in views]
    passes = {permitted for permitted, _ in decisions}
    bridge = _counted(bridge, port, [index for _, index in decisions])
    if frame.to in RESERVED_ADDRESSES:
        passes, bridge = {False}, _counted(bridge, port, [])
    elif bridge.pinned(port.switch, tag.vlan, source) not in (None, port):
        passes |= {False}  # A pinned host on the wrong port may be taken for an impostor.

    if fits is None:
        passes, bridge = passes | {False}, _counted(bridge, port, [])

    # Whether the source of a frame that is not relayed is learned is left open.
    key = port.switch, tag.vlan, source
    heard = bridge.whereabouts(*key) if False in passes or may_learn else frozenset()
    if not is_group(source):
        bridge = replace(bridge, learned={**bridge.learned, key: heard | {port}})

    if state == "learning":
        return [{}], bridge
    allowed = list(_relay(bridge, port, frame.to, tag)) if True in passes else []
    if fits is None:  # It may be too long only where it gets a tag.
        allowed += [{p: t for p, t in one.items() if t == tag.inner} for one in allowed]
    return allowed + [{}] * (False in passes), bridge


def _fits(bridge: OracleState, frame: Frame, tag: Tagged) -> bool | None:
    """Whether a frame is short enough to pass, or None if that is the switch's choice."""
    length, inner = frame.length, tag.inner
    while isinstance(inner, Tagged):
        length, inner = length + TAG_BYTES, inner.inner
    drops_oversize = bridge.traits.get("drops_oversize")
    if length <= (OVERSIZE if drops_oversize is False else MTU):
        return True
    return False if drops_oversize and length >= OVERSIZE else None


def _admit(bridge: OracleState, port: Port, tagging: Tagging) -> Tagged | None:
    """Classify and filter at ingress: return the frame's tag inside the bridge, if it gets in."""
    mode = bridge.config.mode(port)
    if mode is None:
        return None
    if not isinstance(tagging, Tagged) or not _is_vlan_tag(bridge, tagging):
        return None if mode.native is None else Tagged(mode.native, inner=tagging)
    if tagging.vlan == 0:
        return None if mode.native is None else replace(tagging, vlan=mode.native)
    if tagging.vlan not in mode.vlans:
        return None
    if isinstance(mode, Access) and not bridge.has("access_accepts_own_tag"):
        return None
    return tagging


def _is_vlan_tag(bridge: OracleState, tag: Tagged) -> bool:
    return tag.tpid == CUSTOMER_TPID or bridge.has("service_tag_selects_vlan")


def _relay(bridge: OracleState, ingress: Port, to: Address, tag: Tagged) -> Iterable[Delivery]:
    config = bridge.config
    others = [
        mode
        for port, mode in config.ports.items()
        if port.switch == ingress.switch and port != ingress and config.carries(port, tag.vlan)
        if bridge.state(port) == "forwarding"
    ]
    for known in sorted(bridge.whereabouts(ingress.switch, tag.vlan, to), key=str):
        # A port may pass drop eligibility on, or not use it.
        for sent in tag, replace(tag, dei=False):
            yield {mode.port: _leave(mode, sent) for mode in others if known in (None, mode.port)}


def _leave(mode: PortMode, tag: Tagged) -> Tagging:
    return tag.inner if tag.vlan == mode.native else tag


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


def _counted(bridge: OracleState, port: Port, matched: list[int | None]) -> OracleState:
    """Count a frame. Unless there is just one way to, the counters are no longer certain."""
    hits = dict(bridge.hits)
    if (counters := hits.pop(port, None)) and len(matched) == 1:
        hits[port] = tuple(count + (index in matched) for index, count in enumerate(counters))
    return replace(bridge, hits=hits)
