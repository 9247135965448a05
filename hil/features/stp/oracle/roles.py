"""Where spanning tree must settle, and how long it may take.

Bridges are identified by priority. A window is the soonest and the latest time, in seconds from
the last change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hil.features.stp.bpdu import Bpdu, Purpose
from hil.oracle import FeatureState
from testbed.config import Config
from testbed.features.stp import (
    DISABLED,
    FORWARD_DELAY,
    HELLO,
    MAX_AGE,
    SpanningTree,
    Standing,
    State,
)
from testbed.vocabulary import Port

ReceivedBpdu = Bpdu | Port
"""A neighbour's BPDU, or the port whose BPDUs are echoed."""
Window = tuple[int, int]
AT_ONCE: Window = (0, 0)
STEPS_TO: dict[State, int] = {"listening": 0, "learning": 1, "forwarding": 2}


class PriorityVector(NamedTuple):
    """The path to a root that a BPDU advertises. The lower vector wins."""

    root: int
    cost: int
    bridge: int
    port: int


class RootPath(NamedTuple):
    root: int
    cost: int = 0
    port: Port | None = None


class Timers(NamedTuple):
    max_age: int = MAX_AGE
    forward_delay: int = FORWARD_DELAY


OWN_TIMERS = Timers()


@dataclass(frozen=True)
class Tree(FeatureState):
    """The state of spanning tree on all switches of a case, and how its last change began."""

    received: Mapping[Port, ReceivedBpdu] = field(default_factory=dict)
    """The BPDU that the tester keeps sending into each port."""
    guard_shut: frozenset[Port] = frozenset()
    """The ports that BPDU guard has shut."""
    now: Mapping[Port, Standing] = field(default_factory=dict)
    """The role and state of each port that was checked since the last change."""
    before: Mapping[Port, Standing] = field(default_factory=dict)
    """The same, as it was at the last change."""
    delay: Window = AT_ONCE
    """How long the switch takes to notice the last change."""
    may_reconverge: bool = False
    """Whether the tree may take another shape on its way, which can block any port for a time."""
    received_before: Mapping[Port, ReceivedBpdu] = field(default_factory=dict)
    events: tuple[tuple[Port | None, Purpose | None], ...] = ()
    """What the last change was made of: the BPDUs by port, and None for a configuration."""
    ever_received: frozenset[Port] = frozenset()
    """The ports that have ever received a BPDU."""
    no_edges: frozenset[Port] = frozenset()
    """The ports that got a BPDU or were no edge port since their links came up. The edge
    setting need not take effect on them until the link goes down (802.1D-2004, 17.25)."""
    slowest: Timers = OWN_TIMERS
    """The longest timers that the switch may be using."""
    is_calm: bool = False
    """Whether the ports were seen to stop signalling each topology change so far."""
    was_calm: bool = False
    """The same, before the last change."""

    def reconfigured(self, old: Config, new: Config) -> "Tree":
        """A port that comes up receives its neighbour's BPDU at the next hello."""
        comes_up = any(new.is_up(port) and not old.is_up(port) for port in self.received)
        tree = _disturb(self, (0, HELLO if comes_up else 0))
        were_no_edges = {port for port, its in old.stp_ports.items() if not its.edge}
        were_no_edges |= {port for port in new.stp_ports.keys() - old.stp_ports if new.is_up(port)}
        return replace(
            tree,
            no_edges=frozenset(filter(old.is_up, tree.no_edges)) | were_no_edges,
            was_calm=tree.was_calm and replace(old, shut=new.shut) == new,
        )


def purpose(bpdu: ReceivedBpdu | None) -> Purpose | None:
    return bpdu.purpose if isinstance(bpdu, Bpdu) else None


def timers(bpdu: ReceivedBpdu | None) -> Timers:
    """Return the timers of a switch whose root port receives this BPDU."""
    return Timers(bpdu.max_age, bpdu.forward_delay) if isinstance(bpdu, Bpdu) else OWN_TIMERS


def root_port(standings: Mapping[Port, Standing]) -> Port | None:
    return next((port for port, (role, _) in standings.items() if role == "root"), None)


def is_disputed(tree: Tree, port: Port, standing: Standing) -> bool:
    """Whether a neighbour disputes a designated port, which then may learn but never forwards."""
    return standing[0] == "designated" and purpose(tree.received.get(port)) == "dispute"


def must_stop(tree: Tree, config: Config) -> set[Port]:
    """Return the designated ports that RSTP stops for the root port's sake (17.29)."""
    now = settled(tree, config)
    root, old_root = root_port(now), root_port(tree.before)
    if _settings(config).mode != "rstp" or config.peers or len(tree.events) != 1 or not root:
        return set()
    bpdu, old = tree.received.get(root), _vector(tree.received_before.get(root))
    if root != old_root:
        takes_over = tree.before.get(root) == ("alternate", "blocking")
        stopped = {old_root} if old_root and takes_over else set()
    elif (
        purpose(bpdu) == "proposal"
        and (new := _vector(bpdu))
        and old
        and _is_worse_from_same_sender(old, new)
    ):
        stopped = {port for port, how in tree.before.items() if how == ("designated", "forwarding")}
    else:
        return set()
    return {
        port
        for port in stopped
        if now.get(port) == ("designated", "forwarding") and not config.stp_ports[port].edge
        if purpose(tree.received.get(port)) != "agreement"
    }


def receive(tree: Tree, config: Config, port: Port, bpdu: ReceivedBpdu | None) -> Tree:
    """Return the tree once a port's neighbour sends this BPDU or, for None, stops sending."""
    if port not in config.stp_ports or port in config.peers:
        raise ValueError(f"port {port.name} is no tester port in the tree")
    if isinstance(bpdu, Port) and (bpdu == port or bpdu not in config.stp_ports):
        raise ValueError("a port can hear the echo only of another port in the tree")
    if isinstance(bpdu, Bpdu):
        _require_predictable(bpdu, config)
    delay = _time_to_notice(tree, config, port, bpdu)
    received = {other: still for other, still in tree.received.items() if other != port}
    guard_shut = tree.guard_shut | ({port} if bpdu and config.stp_ports[port].bpdu_guard else set())
    return replace(
        _disturb(tree, delay, port, purpose(bpdu)),
        received=received | ({port: bpdu} if bpdu else {}),
        guard_shut=guard_shut,
        ever_received=tree.ever_received | {port},
        no_edges=tree.no_edges | {port},
        slowest=Timers(*map(max, tree.slowest, timers(bpdu))),
    )


def paths(tree: Tree, config: Config) -> dict[str, RootPath]:
    """Return each switch's path to its root. With each round, BPDUs cross one more link."""
    own = {switch: _settings(config.on(switch)).priority for switch in config.switches}
    vectors = filter(None, map(_vector, tree.received.values()))
    neighbours = {bridge for vector in vectors for bridge in (vector.root, vector.bridge)}
    if len({*own.values()} - neighbours) < len(own):
        raise ValueError("bridges of one priority would tie on addresses; give each its own")
    found = {switch: RootPath(priority) for switch, priority in own.items()}
    for _ in own:
        found = {switch: _best_path(tree, config, switch, found) for switch in own}
    return found


def settled(tree: Tree, config: Config) -> dict[Port, Standing]:
    """Return the role and the state in which each port must end up."""
    found = paths(tree, config)
    standings: dict[Port, Standing] = {}
    for port, setting in config.stp_ports.items():
        vector = _vector_received(tree, config, port, found)
        if not _is_up(tree, config, port):
            standings[port] = DISABLED
        elif port == found[port.switch].port:
            standings[port] = ("root", "forwarding")
        elif vector and vector < _vector_of(config, port, found):
            standings[port] = ("designated" if setting.root_guard else "alternate", "blocking")
        elif purpose(tree.received.get(port)) == "dispute":
            standings[port] = ("designated", "blocking")
        else:
            standings[port] = ("designated", "forwarding")
    for port, source in tree.received.items():
        if isinstance(source, Port) and standings[port][0] == "designated":
            standings[port] = _looped_back(config, port, source, standings[source])
    return standings


def time_to(tree: Tree, config: Config, port: Port, standing: Standing) -> Window:
    """Return when a port reaches its final role and state, or a state on the way there."""
    rapid = _settings(config).mode == "rstp"
    if port in config.peers:
        # A handshake may miss one hello. In 802.1D, a stale BPDU may have to age out first.
        # 802.1w, unlike later editions, has no agreement from an alternate port.
        is_quick = (
            rapid and settled(tree, config).get(config.peers[port], DISABLED)[0] != "alternate"
        )
        return 0, tree.delay[1] + (2 * HELLO if is_quick else MAX_AGE + 2 * FORWARD_DELAY)
    (role, state), was = standing, tree.before.get(port)
    soonest, latest = AT_ONCE if was == standing else tree.delay
    was_stopped = was is not None and was[1] in ("blocking", "disabled")
    bpdu = tree.received.get(port)
    if is_disputed(tree, port, standing):
        return 0, tree.delay[1] + HELLO
    is_edge = config.stp_ports[port].edge and not bpdu
    if state not in STEPS_TO or (is_edge and port not in tree.no_edges):
        return (soonest if was else 0), latest
    if is_edge:
        as_other_port = config.changed(replace(config.stp_ports[port], edge=False))
        return 0, time_to(tree, as_other_port, port, standing)[1]
    if not rapid:
        climb = STEPS_TO[state] * tree.slowest.forward_delay
        if was_stopped:
            least = STEPS_TO[state] * _sure_timers(tree, config).forward_delay
            return soonest + least, latest + climb
        goes_on = was and was[1] == "forwarding" and not tree.may_reconverge
        return (soonest, latest) if goes_on else (0, latest + climb)
    if role == "root" or purpose(bpdu) == "agreement":
        # A port that was a backup waits for its echo to be surely gone.
        wait = 2 * HELLO * (was is not None and was[0] == "backup")
        must_wait = role == "root" and len(tree.events) == 1
        return (soonest if was else 0) + wait * must_wait, latest + wait
    # With no agreement a designated port waits on timers, which editions of the standard differ
    # on. It may also have to start again, whenever the way to the root changes.
    steps = STEPS_TO[state]
    least = (soonest if was else 0) + steps * HELLO * was_stopped
    return least, latest + tree.slowest.max_age + steps * tree.slowest.forward_delay


def _require_predictable(bpdu: Bpdu, config: Config) -> None:
    rapid = _settings(config).mode == "rstp"
    if bpdu.is_handshake and (bpdu.legacy or not rapid):
        raise ValueError("only RSTP has proposals and agreements")
    if bpdu.purpose == "dispute" and (bpdu.legacy or not rapid):
        raise ValueError("only RSTP has disputes")
    if config.peers and (bpdu.age or timers(bpdu) != OWN_TIMERS):
        raise ValueError("among several switches, a BPDU has no age or timers of its own")
    if not rapid and bpdu.max_age - bpdu.age < 2 * HELLO:
        raise ValueError("in 802.1D, a BPDU so old could expire before the next one comes")


def _time_to_notice(tree: Tree, config: Config, port: Port, bpdu: ReceivedBpdu | None) -> Window:
    was = tree.received.get(port)
    rapid, echo_takes = _settings(config).mode == "rstp", HELLO if isinstance(bpdu, Port) else 0
    old, new = (s if isinstance(s, Port) else _vector(s) for s in (was, bpdu))
    if not old or old == new or tree.now.get(port) == ("designated", "forwarding"):
        return 0, echo_takes
    lifetime = 3 * HELLO if rapid else tree.slowest.max_age
    if isinstance(was, Bpdu) and not rapid:
        lifetime = was.max_age - was.age
    # The last hello came at most a hello time ago.
    ages_out = lifetime - HELLO, lifetime
    if isinstance(new, PriorityVector):
        if new < (
            old if isinstance(old, PriorityVector) else _vector_of(config, old, paths(tree, config))
        ):
            return AT_ONCE
        # RSTP takes a sender's worse BPDU at once (17.6). 802.1D lets the old one age (8.6.2.2).
        if isinstance(old, PriorityVector) and _is_worse_from_same_sender(old, new):
            return AT_ONCE if rapid else ages_out
    return (
        ages_out if bpdu is None and isinstance(old, PriorityVector) else (0, lifetime + echo_takes)
    )


def _sure_timers(tree: Tree, config: Config) -> Timers:
    """Return the root's timers if the switch used them before the last change, or else its own."""
    root = root_port(tree.before)
    is_steady = len(tree.events) == 1 and tree.received == tree.received_before
    if root and is_steady and root == root_port(settled(tree, config)):
        return timers(tree.received.get(root))
    return OWN_TIMERS


def _disturb(
    tree: Tree, delay: Window, changed: Port | None = None, why: Purpose | None = None
) -> Tree:
    """Return the tree after a change. Changes with no check of the ports between count as one."""
    if not tree.now:
        window = min(delay[0], tree.delay[0]), max(delay[1], tree.delay[1])
        return replace(
            tree, delay=window, may_reconverge=True, events=(*tree.events, (changed, why))
        )
    # A designated port keeps nothing of a neighbour's inferior BPDU, which may matter now.
    ignored = any(
        tree.now.get(port, DISABLED)[0] == "designated" and _vector(bpdu)
        for port, bpdu in tree.received.items()
        if port != changed
    )
    disputed = [port for port, how in tree.now.items() if is_disputed(tree, port, how)]
    return replace(
        tree,
        now={},
        before={**tree.now, **dict.fromkeys(disputed, ("designated", "learning"))},
        delay=(delay[0], delay[1] + HELLO * ignored),
        may_reconverge=ignored,
        received_before=tree.received,
        events=((changed, why),),
        is_calm=False,
        was_calm=tree.is_calm,
    )


def _is_worse_from_same_sender(old: PriorityVector, new: PriorityVector) -> bool:
    return (new.bridge, new.port) == (old.bridge, old.port) and new > old


def _best_path(tree: Tree, config: Config, switch: str, found: Mapping[str, RootPath]) -> RootPath:
    own = _settings(config.on(switch)).priority
    ranks = {
        port: (vector._replace(cost=vector.cost + setting.cost), setting.priority)
        for port, setting in config.on(switch).stp_ports.items()
        if (vector := _vector_received(tree, config, port, found))
        if vector.root < own and not setting.root_guard
    }
    if not ranks:
        return RootPath(own)
    best, *tied = [port for port, rank in ranks.items() if rank == min(ranks.values())]
    if tied:
        raise ValueError("two ports tie down to their numbers; give one a lower priority")
    return RootPath(ranks[best][0].root, ranks[best][0].cost, best)


def _vector_received(
    tree: Tree, config: Config, port: Port, found: Mapping[str, RootPath]
) -> PriorityVector | None:
    if not _is_up(tree, config, port):
        return None
    if config.peers.get(port) in config.stp_ports:
        return _vector_of(config, config.peers[port], found)
    return _vector(tree.received.get(port))


def _vector_of(config: Config, port: Port, found: Mapping[str, RootPath]) -> PriorityVector:
    root, cost, _ = found[port.switch]
    bridge = _settings(config.on(port.switch)).priority
    return PriorityVector(root, cost, bridge, config.stp_ports[port].priority)


def _looped_back(config: Config, port: Port, source: Port, of_source: Standing) -> Standing:
    """Return the role and state of a port that receives the BPDUs of its own switch."""
    ours, theirs = (config.stp_ports[one].priority for one in (port, source))
    if of_source[0] != "designated" or theirs >= ours:
        raise ValueError("an echo must be that of a designated port with a lower priority")
    return "backup" if _settings(config).mode == "rstp" else "alternate", "blocking"


def _settings(config: Config) -> SpanningTree:
    if config.stp is None:
        raise ValueError("spanning tree is not configured yet")
    return config.stp


def _is_up(tree: Tree, config: Config, port: Port) -> bool:
    return config.is_up(port) and port not in tree.guard_shut


def _vector(bpdu: ReceivedBpdu | None) -> PriorityVector | None:
    if not isinstance(bpdu, Bpdu) or bpdu.flaw or bpdu.purpose in ("agreement", "notification"):
        return None
    return PriorityVector(bpdu.root, bpdu.cost, bpdu.sender, bpdu.port_id)
