"""The terms that hold for a port in a spanning tree."""

from dataclasses import asdict

from agents.authoring.goals.scene import Scene
from agents.authoring.goals.terms import holding, valued
from hil.bpdu import Bpdu
from hil.oracle.tree import purpose, time_to
from hil.prediction.outcomes import Settled
from testbed.stp import HELLO
from testbed.vocabulary import Port

_STATES = {
    "forwarding": "forwards",
    "blocking": "blocks",
    "disabled": "is_shut",
    "listening": "listens",
    "learning": "learns",
}


def of_tree(scene: Scene) -> set[str]:
    if (tree := scene.config.stp) is None:
        return set()
    said = [one for one in scene.bridge.tree.heard.values() if isinstance(one, Bpdu)]
    return (
        {"rstp" if tree.mode == "rstp" else "legacy_stp"}
        | holding(hears_change=any(one.purpose == "change" for one in said))
        | valued("priority", [tree.priority, *(one.root for one in said)])
        | valued("cost", (one.cost for one in scene.config.stp_ports.values()))
    )


def of_state(scene: Scene, port: Port) -> set[str]:
    """What the tree does to frames at a port."""
    state = scene.bridge.state(port)
    stopped = holding(port_learning=state == "learning", port_blocked=state in _BLOCKING)
    return stopped | (_of_guards(scene, port) if state == "disabled" else set())


def of_standing(scene: Scene, settled: Settled, port: Port) -> set[str]:
    role, state = settled.standings[port]
    soonest, latest = time_to(scene.bridge.tree, scene.config, port, (role, state))
    has_changed = scene.bridge.tree.before.get(port) != (role, state)
    is_root = not any(
        r == "root" for p, (r, _) in settled.standings.items() if p.switch == port.switch
    )
    return (
        of_member(scene, settled, port)
        | {_STATES[state]}
        | holding(
            root_port=role == "root",
            designated_port=role == "designated" and state != "blocking",
            root_bridge=is_root and role == "designated",
            takes_time=has_changed and soonest > 0,
            at_once=has_changed and latest <= HELLO,
        )
    )


def of_member(scene: Scene, settled: Settled, port: Port) -> set[str]:
    """What has happened to a port, and how it stands among the others."""
    config, tree = scene.config, scene.bridge.tree
    assert config.stp
    said, role = tree.heard.get(port), settled.standings[port][0]
    bpdu = said if isinstance(said, Bpdu) else None
    ways = {p: s for p, s in tree.heard.items() if _leads_to_root(scene, p) and config.is_up(p)}
    costs = {s.cost + config.stp_ports[p].cost for p, s in ways.items() if isinstance(s, Bpdu)}
    is_contest = port in ways and len(ways) > 1
    one_root = len({s.root for s in ways.values() if isinstance(s, Bpdu)}) == 1
    roots = scene.history(lambda b: [p for p, (r, _) in b.tree.now.items() if r == "root"])
    links = scene.history(lambda bridge: port in bridge.config.shut)
    terms = holding(
        link_down=not config.is_up(port),
        link_comes_up=links[-2:] == [True, False],
        hears_better_root=port in ways,
        hears_worse_root=bpdu and bpdu.root > config.stp.priority and not bpdu.flaw,
        hears_itself=isinstance(said, Port),
        hears_handshake=bpdu and bpdu.is_handshake,
        hears_bad_bpdu=bpdu and bpdu.flaw,
        hears_legacy=bpdu and bpdu.legacy,
        hears_notification=purpose(said) == "notification",
        neighbour_silent=said is None and any(scene.history(lambda b: b.tree.heard.get(port))),
        best_way=is_contest and role == "root",
        worse_way=role == "alternate" and not isinstance(said, Port),
        by_cost=is_contest and one_root and len(costs) > 1,
        by_tie_break=is_contest and one_root and len(costs) == 1,
        root_port_lost=role == "root" and any(p not in ways for some in roots for p in some),
        root_elsewhere=role != "root" and any(r == "root" for r, _ in settled.standings.values()),
    )
    heard = bpdu and ", ".join(f"{key} {value}" for key, value in asdict(bpdu).items() if value)
    names = scene.named("port", *config.stp_ports)
    return terms | valued("bpdu", [heard]) | names | _of_guards(scene, port)


_BLOCKING = ("blocking", "listening")


def _of_guards(scene: Scene, port: Port) -> set[str]:
    setting = scene.config.stp_ports[port]
    return holding(
        edge_port=setting.edge, bpdu_guard=setting.bpdu_guard, root_guard=setting.root_guard
    )


def _leads_to_root(scene: Scene, port: Port) -> bool:
    said, tree = scene.bridge.tree.heard[port], scene.config.stp
    if not (tree and isinstance(said, Bpdu)):
        return False
    is_offer = not said.flaw and said.purpose not in ("agreement", "notification")
    return is_offer and said.root < tree.priority
