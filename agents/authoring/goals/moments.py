"""What a scenario really checks: each check, at each port, with every term that holds there."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from agents.authoring.goals import frames, lists, trees
from agents.authoring.goals.scene import Scene
from agents.authoring.goals.terms import holding, valued
from hil.prediction import outcomes, predict
from hil.scenario import Scenario
from testbed.acl import Deny, Permit
from testbed.config import Access, invalid_ids
from testbed.vocabulary import Port


class Moment(NamedTuple):
    step: int
    port: str | None
    terms: frozenset[str]


def moments(scenario: Scenario) -> list[Moment]:
    """Raise a `Mistake` for a scenario that the oracle cannot play."""
    prediction = predict(scenario)
    scenes = [Scene(scenario, prediction, step) for step in range(len(scenario.steps))]
    return [
        Moment(scene.step, port.name if port else None, frozenset(terms | trees.of_tree(scene)))
        for scene in scenes
        for port, terms in _checks(scene)
    ]


def _checks(scene: Scene) -> Iterator[tuple[Port | None, set[str]]]:
    match outcome := scene.prediction.outcomes[scene.step]:
        case outcomes.Sent():
            yield from _of_frame(scene, outcome)
        case outcomes.Refused(mode):
            kind = "into_access" if isinstance(mode, Access) else "into_trunk"
            ids = valued("vlan", invalid_ids(mode)) | valued("native", [mode.native])
            yield None, {"invalid_vlan", "refused", kind, *ids, *scene.named("port", mode.port)}
        case outcomes.Listed(host, vlan, on):
            terms = frames.of_host(scene, host, vlan) | _of_speaker(scene, outcome)
            yield on, terms | ({"listed", *scene.named("port", on)} if on else {"not_listed"})
        case outcomes.AgedOut():
            ageing = valued("ageing", [scene.config.ageing])
            yield None, {"after_ageing", "host_forgotten", "not_listed", *ageing}
        case outcomes.MacTableFilled(offset=offset):
            fill = holding(table_full=offset == 0, table_overfull=offset > 0)
            yield None, fill | {"arrives", "flooded" if offset > 0 else "listed"}
        case outcomes.AclFilled(offset=offset):
            yield None, holding(acl_full=offset == 0, acl_overfull=offset > 0, enforced=True)
        case outcomes.Counted(port, hits):
            hit = set(map(type, compress(scene.config.acls[port].rules, hits)))
            yield None, holding(counted=hit, permit_matches=Permit in hit, deny_matches=Deny in hit)
        case outcomes.Settled(standings):
            yield from ((port, trees.of_standing(scene, outcome, port)) for port in standings)
        case outcomes.Advertised(port, fields):
            terms = trees.of_member(scene, scene.earlier(outcomes.Settled)[-1], port)
            yield port, terms | {"sends_bpdus" if fields else "sends_no_bpdus"}
        case outcomes.Recovered(within):
            (*_, stream) = scene.earlier(outcomes.Streaming)
            kind = "known_unicast" if isinstance(stream.frame.to, Port) else "broadcast"
            yield None, holding(arrives=True, acl_edited=within is None) | {kind}


def _of_frame(scene: Scene, sent: outcomes.Sent) -> Iterator[tuple[Port | None, set[str]]]:
    """A drop shows only at a port that would otherwise get the frame, if there can be one."""
    terms = frames.of_frame(scene, sent) | lists.of_list(scene, sent)
    terms |= trees.of_state(scene, sent.port)
    for port in sent.config.ports:
        if port != sent.port and port not in sent.config.peers:
            yield port, terms | frames.of_watcher(scene, sent, port) | trees.of_state(scene, port)
    if frames.vlan_of(sent) not in sent.config.vlans and sent.allowed == [{}]:
        yield None, terms | {"stopped"}


def _of_speaker(scene: Scene, listed: outcomes.Listed) -> set[str]:
    """Why a host that has spoken may not have been learned."""
    for step in reversed(range(scene.step)):
        sent = scene.prediction.outcomes[step]
        if isinstance(sent, outcomes.Sent) and (sent.frame.source or sent.port) == listed.host:
            then = Scene(scene.scenario, scene.prediction, step)
            return frames.of_frame(then, sent) | trees.of_state(then, sent.port)
    return holding(unknown_unicast=listed.on is None)
