"""What the switches of a case know, and how each change and each wait alters that.

Addresses are learned per VLAN. With the usual ageing time, a case is over before any ages out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from hil.features.stp import roles as stp
from hil.frames import Address
from testbed.config import Config
from testbed.stp import State
from testbed.vocabulary import Port

PossiblePorts = frozenset[Port | None]
"""Where a switch may believe a host to be. None is "it does not know"."""
UNKNOWN: PossiblePorts = frozenset([None])


class UnstatedTrait(Exception):
    """The answer depends on a trait that was not stated."""

    def __init__(self, trait: str) -> None:
        super().__init__(trait)
        self.trait = trait


@dataclass(frozen=True)
class OracleState:
    """One switch or several: their configuration, their traits, and what history has taught."""

    config: Config = field(default_factory=Config)
    traits: Mapping[str, bool] = field(default_factory=dict)
    learned: Mapping[tuple[str, int, Address], PossiblePorts] = field(default_factory=dict)
    """By switch, VLAN and host."""
    hits: Mapping[Port, tuple[int, ...]] = field(default_factory=dict)
    """The counters of each ACL, for as long as they are certain."""
    tree: stp.Tree = field(default_factory=stp.Tree)

    def has(self, trait: str) -> bool:
        if trait not in self.traits:
            raise UnstatedTrait(trait)
        return self.traits[trait]

    def state(self, port: Port) -> State:
        if port not in self.config.stp_ports:
            return "forwarding"
        if port not in self.tree.now:
            raise ValueError(f"spanning tree may still be changing port {port.name}; let it settle")
        return self.tree.now[port][1]

    def pinned(self, switch: str, vlan: int, host: Address) -> Port | None:
        port = self.config.static_macs.get((vlan, host)) if isinstance(host, str) else None
        return port if port and port.switch == switch else None

    def whereabouts(self, switch: str, vlan: int, host: Address) -> PossiblePorts:
        if port := self.pinned(switch, vlan, host):
            return frozenset([port] if self.config.carries(port, vlan) else [port, None])
        return self.learned.get((switch, vlan, host), UNKNOWN)


def reconfigure(bridge: OracleState, config: Config) -> OracleState:
    """A change may flush any address, and must flush those on a port that left their VLAN."""
    learned = {
        key: UNKNOWN | {port for port in ports if port and config.carries(port, key[1])}
        for key, ports in bridge.learned.items()
    }
    before = bridge.config.acls
    hits = {port: (0,) * len(acl.rules) for port, acl in config.acls.items() if port not in before}
    hits |= {
        port: kept for port, kept in bridge.hits.items() if config.acls.get(port) == before[port]
    }
    tree = stp.reconfigure(bridge.tree, bridge.config, config)
    return replace(bridge, config=config, learned=learned, hits=hits, tree=tree)


def hear(bridge: OracleState, port: Port, said: stp.ReceivedBpdu | None) -> OracleState:
    """A BPDU may flush any address. News of a change must flush the tree's other ports."""
    config = bridge.config
    flushed = config.stp_ports.keys() - {port} if stp.purpose(said) == "change" else set()
    learned = {key: UNKNOWN | ports - flushed for key, ports in bridge.learned.items()}
    return replace(bridge, learned=learned, tree=stp.hear(bridge.tree, config, port, said))


def calm(bridge: OracleState) -> OracleState:
    """While a topology change lasts, any address may be flushed."""
    lost = frozenset() if bridge.tree.is_calm and not bridge.config.ageing else UNKNOWN
    learned = {key: ports | lost for key, ports in bridge.learned.items()}
    return replace(bridge, learned=learned, tree=replace(bridge.tree, is_calm=True))


def flush(bridge: OracleState, switch: str) -> OracleState:
    return replace(bridge, learned={k: at for k, at in bridge.learned.items() if k[0] != switch})


def age_out(bridge: OracleState, switch: str, vlan: int, host: Address) -> OracleState:
    """By the time one host has aged out, any other may have."""
    gone = switch, vlan, host
    learned = {key: ports | UNKNOWN for key, ports in bridge.learned.items() if key != gone}
    return replace(bridge, learned=learned)


def lose_track(bridge: OracleState, host: Address) -> OracleState:
    """Each switch may now have a host on any of its ports, in any VLAN."""
    config = bridge.config
    anywhere = {
        (switch, vlan, host): UNKNOWN.union(config.on(switch).ports)
        for switch in config.switches
        for vlan in config.vlans
    }
    return replace(bridge, learned={**bridge.learned, **anywhere})


def any_of(bridges: Sequence[OracleState]) -> OracleState:
    """Return what is still known when a frame may have gone any of several ways."""
    first, *others = bridges
    if not others:
        return first
    learned = {
        key: frozenset().union(*(bridge.learned.get(key, UNKNOWN) for bridge in bridges))
        for one in bridges
        for key in one.learned
    }
    hits = {p: n for p, n in first.hits.items() if all(one.hits.get(p) == n for one in others)}
    return replace(first, learned=learned, hits=hits)
