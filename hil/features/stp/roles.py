"""Where spanning tree must settle, and how long it may take.

Bridges go by their priorities. Times are seconds from the last change: the soonest and the latest.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hil.features.stp.bpdu import Bpdu, Purpose
from testbed.config import Config
from testbed.stp import DISABLED, FORWARD_DELAY, HELLO, MAX_AGE, SpanningTree, Standing, State
from testbed.vocabulary import Port

ReceivedBpdu = Bpdu | Port
"""A neighbour's BPDU, or the port whose BPDUs are echoed."""
Window = tuple[int, int]
AT_ONCE: Window = (0, 0)
STEPS_TO: dict[State, int] = {"listening": 0, "learning": 1, "forwarding": 2}


class PriorityVector(NamedTuple):
    """A way to a root. The lower, the better."""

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
class Tree:
    heard: Mapping[Port, ReceivedBpdu] = field(default_factory=dict)
    """What the tester keeps saying."""
    tripped: frozenset[Port] = frozenset()
    """The ports that BPDU guard has shut."""
    now: Mapping[Port, Standing] = field(default_factory=dict)
    """The ports that were seen where they are. The others are on their way."""
    before: Mapping[Port, Standing] = field(default_factory=dict)
    """The same, as it was at the last change."""
    delay: Window = AT_ONCE
    """Until the switch notices the last change."""
    wavers: bool = False
    """Whether the tree may take another shape on its way, which can block any port for a time."""
    heard_before: Mapping[Port, ReceivedBpdu] = field(default_factory=dict)
    news: tuple[tuple[Port | None, Purpose | None], ...] = ()
    """What the last change was made of: the BPDUs by port, and None for a configuration."""
    met: frozenset[Port] = frozenset()
    """The ports that have ever heard a BPDU."""
    no_edges: frozenset[Port] = frozenset()
    """Those that heard a BPDU or were no edge port, since their links came up. An edge port's
    setting need not take effect on them until the link goes down (802.1D-2004, 17.25)."""
    slowest: Timers = OWN_TIMERS
    """Of all that the switch may be going by."""
    is_calm: bool = False
    """Whether word of each topology change so far was seen to end."""
    was_calm: bool = False
    """The same, before the last change."""


def purpose(said: ReceivedBpdu | None) -> Purpose | None:
    return said.purpose if isinstance(said, Bpdu) else None


def reconfigure(tree: Tree, old: Config, new: Config) -> Tree:
    """A port that comes up hears its neighbour at the next hello."""
    rises = any(new.is_up(port) and not old.is_up(port) for port in tree.heard)
    tree = _disturb(tree, (0, HELLO * rises))
    were_no_edges = {port for port, its in old.stp_ports.items() if not its.edge}
    return replace(
        tree,
        no_edges=frozenset(filter(old.is_up, tree.no_edges)) | were_no_edges,
        was_calm=tree.was_calm and replace(old, shut=new.shut) == new,
    )


def timers(said: ReceivedBpdu | None) -> Timers:
    """Those of a switch whose root port hears this."""
    return Timers(said.max_age, said.forward_delay) if isinstance(said, Bpdu) else OWN_TIMERS


def root_port(standings: Mapping[Port, Standing]) -> Port | None:
    return next((port for port, (role, _) in standings.items() if role == "root"), None)


def is_disputed(tree: Tree, port: Port, standing: Standing) -> bool:
    """Such a port learns now and then, between two BPDUs, and never forwards."""
    return standing[0] == "designated" and purpose(tree.heard.get(port)) == "dispute"


def must_stop(tree: Tree, config: Config) -> set[Port]:
    """The designated ports that RSTP stops for the root port to forward or to agree (17.29)."""
    now = settled(tree, config)
    root, old_root = root_port(now), root_port(tree.before)
    if _settings(config).mode != "rstp" or config.peers or len(tree.news) != 1 or not root:
        return set()
    said, old = tree.heard.get(root), _offer(tree.heard_before.get(root))
    if root != old_root:
        takes_over = tree.before.get(root) == ("alternate", "blocking")
        stopped = {old_root} if old_root and takes_over else set()
    elif purpose(said) == "proposal" and (new := _offer(said)) and old and _is_bad_news(old, new):
        stopped = {port for port, how in tree.before.items() if how == ("designated", "forwarding")}
    else:
        return set()
    return {
        port
        for port in stopped
        if now.get(port) == ("designated", "forwarding") and not config.stp_ports[port].edge
        if purpose(tree.heard.get(port)) != "agreement"
    }


def hear(tree: Tree, config: Config, port: Port, said: ReceivedBpdu | None) -> Tree:
    if port not in config.stp_ports or port in config.peers:
        raise ValueError(f"port {port.name} is no tester port in the tree")
    if isinstance(said, Port) and (said == port or said not in config.stp_ports):
        raise ValueError("a port can hear the echo only of another port in the tree")
    if isinstance(said, Bpdu):
        _require_playable(said, config)
    delay = _time_to_notice(tree, config, port, said)
    heard = {other: still for other, still in tree.heard.items() if other != port}
    tripped = tree.tripped | ({port} if said and config.stp_ports[port].bpdu_guard else set())
    return replace(
        _disturb(tree, delay, port, purpose(said)),
        heard=heard | ({port: said} if said else {}),
        tripped=tripped,
        met=tree.met | {port},
        no_edges=tree.no_edges | {port},
        slowest=Timers(*map(max, tree.slowest, timers(said))),
    )


def paths(tree: Tree, config: Config) -> dict[str, RootPath]:
    """Return each switch's way to its root. With each round, news crosses one more link."""
    own = {switch: _settings(config.on(switch)).priority for switch in config.switches}
    offers = filter(None, map(_offer, tree.heard.values()))
    neighbours = {bridge for offer in offers for bridge in (offer.root, offer.bridge)}
    if len({*own.values()} - neighbours) < len(own):
        raise ValueError("bridges of one priority would tie on addresses; give each its own")
    found = {switch: RootPath(priority) for switch, priority in own.items()}
    for _ in own:
        found = {switch: _best_path(tree, config, switch, found) for switch in own}
    return found


def settled(tree: Tree, config: Config) -> dict[Port, Standing]:
    found = paths(tree, config)
    standings: dict[Port, Standing] = {}
    for port, setting in config.stp_ports.items():
        offer = _offered_to(tree, config, port, found)
        if not _is_up(tree, config, port):
            standings[port] = DISABLED
        elif port == found[port.switch].port:
            standings[port] = ("root", "forwarding")
        elif offer and offer < _offer_of(config, port, found):
            standings[port] = ("designated" if setting.root_guard else "alternate", "blocking")
        elif purpose(tree.heard.get(port)) == "dispute":
            standings[port] = ("designated", "blocking")
        else:
            standings[port] = ("designated", "forwarding")
    for port, source in tree.heard.items():
        if isinstance(source, Port) and standings[port][0] == "designated":
            standings[port] = _beside(config, port, source, standings[source])
    return standings


def time_to(tree: Tree, config: Config, port: Port, standing: Standing) -> Window:
    """When a port gets to its settled standing, or to a state on the way there."""
    rapid = _settings(config).mode == "rstp"
    if port in config.peers:
        # A handshake may miss one hello. In 802.1D, stale news may have to age out first.
        # 802.1w, unlike later editions, has no agreement from an alternate port.
        is_quick = (
            rapid and settled(tree, config).get(config.peers[port], DISABLED)[0] != "alternate"
        )
        return 0, tree.delay[1] + (2 * HELLO if is_quick else MAX_AGE + 2 * FORWARD_DELAY)
    (role, state), was = standing, tree.before.get(port)
    soonest, latest = AT_ONCE if was == standing else tree.delay
    was_stopped = was is not None and was[1] in ("blocking", "disabled")
    said = tree.heard.get(port)
    if is_disputed(tree, port, standing):
        return 0, tree.delay[1] + HELLO
    is_edge = config.stp_ports[port].edge and not said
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
        goes_on = was and was[1] == "forwarding" and not tree.wavers
        return (soonest, latest) if goes_on else (0, latest + climb)
    if role == "root" or purpose(said) == "agreement":
        # A port that was a backup waits for its echo to be surely gone.
        wait = 2 * HELLO * (was is not None and was[0] == "backup")
        must_wait = role == "root" and len(tree.news) == 1
        return (soonest if was else 0) + wait * must_wait, latest + wait
    # With no agreement a designated port waits on timers, which editions of the standard differ
    # on. It may also have to start again, whenever the way to the root changes.
    steps = STEPS_TO[state]
    least = (soonest if was else 0) + steps * HELLO * was_stopped
    return least, latest + tree.slowest.max_age + steps * tree.slowest.forward_delay


def _require_playable(said: Bpdu, config: Config) -> None:
    rapid = _settings(config).mode == "rstp"
    if said.is_handshake and (said.legacy or not rapid):
        raise ValueError("only RSTP has proposals and agreements")
    if said.purpose == "dispute" and (said.legacy or not rapid):
        raise ValueError("only RSTP has disputes")
    if config.peers and (said.age or timers(said) != OWN_TIMERS):
        raise ValueError("among several switches, a BPDU has no age or timers of its own")
    if not rapid and said.max_age - said.age < 2 * HELLO:
        raise ValueError("in 802.1D, a BPDU so old could expire before the next one comes")


def _time_to_notice(tree: Tree, config: Config, port: Port, said: ReceivedBpdu | None) -> Window:
    was = tree.heard.get(port)
    rapid, echo_takes = _settings(config).mode == "rstp", HELLO * isinstance(said, Port)
    old, new = (s if isinstance(s, Port) else _offer(s) for s in (was, said))
    if not old or old == new or tree.now.get(port) == ("designated", "forwarding"):
        return 0, echo_takes
    lifetime = 3 * HELLO if rapid else tree.slowest.max_age
    if isinstance(was, Bpdu) and not rapid:
        lifetime = was.max_age - was.age
    # The last hello came at most a hello time ago.
    ages_out = lifetime - HELLO, lifetime
    if isinstance(new, PriorityVector):
        if new < (
            old if isinstance(old, PriorityVector) else _offer_of(config, old, paths(tree, config))
        ):
            return AT_ONCE
        # RSTP believes a port's own bad news (17.6). 802.1D waits for the old to age (8.6.2.2).
        if isinstance(old, PriorityVector) and _is_bad_news(old, new):
            return AT_ONCE if rapid else ages_out
    return (
        ages_out if said is None and isinstance(old, PriorityVector) else (0, lifetime + echo_takes)
    )


def _sure_timers(tree: Tree, config: Config) -> Timers:
    """The root's, if the switch has gone by them since before the last change."""
    root = root_port(tree.before)
    is_steady = len(tree.news) == 1 and tree.heard == tree.heard_before
    if root and is_steady and root == root_port(settled(tree, config)):
        return timers(tree.heard.get(root))
    return OWN_TIMERS


def _disturb(
    tree: Tree, delay: Window, changed: Port | None = None, why: Purpose | None = None
) -> Tree:
    """Changes with no look at the ports between them count as one."""
    if not tree.now:
        window = min(delay[0], tree.delay[0]), max(delay[1], tree.delay[1])
        return replace(tree, delay=window, wavers=True, news=(*tree.news, (changed, why)))
    # A designated port keeps nothing of a worse neighbour's word, which may matter now.
    ignored = any(
        tree.now.get(port, DISABLED)[0] == "designated" and _offer(said)
        for port, said in tree.heard.items()
        if port != changed
    )
    disputed = [port for port, how in tree.now.items() if is_disputed(tree, port, how)]
    return replace(
        tree,
        now={},
        before={**tree.now, **dict.fromkeys(disputed, ("designated", "learning"))},
        delay=(delay[0], delay[1] + HELLO * ignored),
        wavers=ignored,
        heard_before=tree.heard,
        news=((changed, why),),
        is_calm=False,
        was_calm=tree.is_calm,
    )


def _is_bad_news(old: PriorityVector, new: PriorityVector) -> bool:
    return (new.bridge, new.port) == (old.bridge, old.port) and new > old


def _best_path(tree: Tree, config: Config, switch: str, found: Mapping[str, RootPath]) -> RootPath:
    own = _settings(config.on(switch)).priority
    ranks = {
        port: (offer._replace(cost=offer.cost + setting.cost), setting.priority)
        for port, setting in config.on(switch).stp_ports.items()
        if (offer := _offered_to(tree, config, port, found))
        if offer.root < own and not setting.root_guard
    }
    if not ranks:
        return RootPath(own)
    best, *tied = [port for port, rank in ranks.items() if rank == min(ranks.values())]
    if tied:
        raise ValueError("two ports tie down to their numbers; give one a lower priority")
    return RootPath(ranks[best][0].root, ranks[best][0].cost, best)


def _offered_to(
    tree: Tree, config: Config, port: Port, found: Mapping[str, RootPath]
) -> PriorityVector | None:
    if not _is_up(tree, config, port):
        return None
    if config.peers.get(port) in config.stp_ports:
        return _offer_of(config, config.peers[port], found)
    return _offer(tree.heard.get(port))


def _offer_of(config: Config, port: Port, found: Mapping[str, RootPath]) -> PriorityVector:
    root, cost, _ = found[port.switch]
    bridge = _settings(config.on(port.switch)).priority
    return PriorityVector(root, cost, bridge, config.stp_ports[port].priority)


def _beside(config: Config, port: Port, source: Port, of_source: Standing) -> Standing:
    """Return the standing of a port that hears another of its own switch."""
    ours, theirs = (config.stp_ports[one].priority for one in (port, source))
    if of_source[0] != "designated" or theirs >= ours:
        raise ValueError("an echo must be that of a designated port with a lower priority")
    return "backup" if _settings(config).mode == "rstp" else "alternate", "blocking"


def _settings(config: Config) -> SpanningTree:
    if config.stp is None:
        raise ValueError("spanning tree is not configured yet")
    return config.stp


def _is_up(tree: Tree, config: Config, port: Port) -> bool:
    return config.is_up(port) and port not in tree.tripped


def _offer(bpdu: ReceivedBpdu | None) -> PriorityVector | None:
    if not isinstance(bpdu, Bpdu) or bpdu.flaw or bpdu.purpose in ("agreement", "notification"):
        return None
    return PriorityVector(bpdu.root, bpdu.cost, bpdu.sender, bpdu.port_id)
