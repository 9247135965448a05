"""Whether any frame or state could tell two configurations apart, whatever a test sends."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

from hil import oracle
from hil.features.stp.bpdu import Bpdu
from hil.features.stp.oracle import roles as stp
from hil.frames import BROADCAST, DEFAULT_PACKETS, Frame
from testbed.acl import Acl, Rule, span
from testbed.config import Config
from testbed.vocabulary import UNTAGGED, Port, Tagged, Tagging


def differs(one: Config, other: Config, traits: Mapping[str, bool]) -> bool:
    """Both are whole configurations, with the idle ports parked."""
    if one.ageing != other.ageing or _trees(one) != _trees(other):
        return True
    bridges = [oracle.OracleState(_unlinked(config), traits) for config in (one, other)]
    for port in {**one.ports, **other.ports}:
        for frame in _frames(port, one, other):
            ours, theirs = (oracle.forward(bridge, port, frame)[0] for bridge in bridges)
            if ours != theirs:
                return True
    return False


def _unlinked(config: Config) -> Config:
    """Each switch on its own, with every port forwarding that is up."""
    down = frozenset(port for port in config.ports if not config.is_up(port))
    return replace(config, peers={}, stp_ports={}, shut=down)


def _frames(port: Port, one: Config, other: Config) -> Iterator[Frame]:
    if not (one.is_up(port) and other.is_up(port)):
        return  # What other ports flood to it shows whether it is up.
    frames = [Frame(BROADCAST), *(Frame(mac) for _, mac in {*one.static_macs, *other.static_macs})]
    acls = [config.acls[port] for config in (one, other) if port in config.acls]
    if one.acls.get(port) != other.acls.get(port):
        shared = set(acls[0].rules) & set(acls[1].rules) if len(acls) == 2 else set()
        # The rules that differ come first: in a long list, they settle it at once.
        rules = [(acl, rule) for acl in acls for rule in (Rule(), *acl.rules)]
        rules.sort(key=lambda pair: pair[1] in shared)
    else:
        rules = [(acl, rule) for acl in acls[:1] for rule in acl.rules[:2]]
    tags: list[Tagging] = [UNTAGGED, *map(Tagged, sorted(one.vlans | other.vlans))]
    for frame, tag in product(frames, tags):
        yield replace(frame, tag=tag)
    for acl, rule in rules:
        for frame, tag in product(_corners(acl, rule), tags):
            yield replace(frame, tag=tag)


def _corners(acl: Acl, rule: Rule) -> Iterator[Frame]:
    """Frames with the lowest and the highest value of each field that the rule matches."""
    if acl.family == "mac":
        yield Frame(rule.destination or BROADCAST, source=rule.source)
        return
    usual = DEFAULT_PACKETS[acl.family]
    for end, protocol in product(
        [0, -1], [rule.protocol] if rule.protocol else ["udp", "tcp", "icmp"]
    ):
        given = {name: value for name, value in vars(rule).items() if value is not None}
        headers = {
            name: span(value)[end] if name.endswith("port") else str(acl.network(value)[end])
            for name, value in given.items()
            if name != "protocol"
        }
        yield Frame(BROADCAST, packet=replace(usual, protocol=protocol, **headers))  # type: ignore[arg-type]


def _trees(config: Config) -> list[object]:
    """How the tree settles with no neighbour, and with a better root behind each port in turn."""
    if not config.stp:
        return []
    heard = [port for port in config.stp_ports if port not in config.peers and config.is_up(port)]
    trees = [stp.Tree(), *(stp.receive(stp.Tree(), config, port, Bpdu(root=0)) for port in heard)]
    return [_settled(tree, config) for tree in trees]


def _settled(tree: stp.Tree, config: Config) -> object:
    try:
        standings = stp.settled(tree, config)
    except ValueError as tie:
        return str(tie)
    paths = stp.paths(tree, config)
    # A designated port's BPDUs carry the switch's way to the root, and its own priority.
    return {
        port: (standing, stp.time_to(tree, config, port, standing), paths[port.switch])
        + (config.stp_ports[port].priority,) * (standing[0] == "designated")
        for port, standing in standings.items()
        if config.is_up(port)
    }
