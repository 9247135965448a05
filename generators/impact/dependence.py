"""Which cases depend on a feature, or on one fact."""

from collections.abc import Collection, Iterator

from generators.graph.device_graph import Graph
from generators.graph.schema import GraphNode
from hil.features.acl.steps import FillAcl
from hil.features.fdb.steps import FillMacTable
from hil.features.stp.steps import Stream
from hil.scenario import Scenario
from hil.scenario.core_steps import Configure, Send
from hil.scenario.fields import key_of
from testbed.profile import LIMITS, TRAITS

_USES = {
    "vlan": ("trunk", "delete_vlan"),
    "fdb": ("static_mac", "ageing", "look_up", "flush", "age_out", "fill_mac_table"),
    "acl": ("acl", "fill_acl"),
    "stp": ("spanning_tree", "hear"),
}
_GROUP_ADDRESSES = ("broadcast", "multicast")


def features_of(case: Scenario) -> set[str]:
    """Those that it is about, and those that its steps use on the way."""
    return {case.feature, *(id.partition(".")[0] for id in case.covers), *_used(case)}


def with_dependants(graph: Graph, features: Collection[str]) -> set[str]:
    more = {one.id for one in graph.of_kind("feature") if set(one.fact.depends_on) & set(features)}
    return set(features) if more <= set(features) else with_dependants(graph, {*features, *more})


def rests_on(case: Scenario, fact: GraphNode) -> bool:
    if fact.kind == "parameter" and fact.name in TRAITS and fact.name in case.assumes:
        return True
    if fact.kind == "parameter" and fact.name in LIMITS:
        filling = FillMacTable if fact.name == "mac_entries" else FillAcl
        if any(isinstance(step, filling) for step in case.steps):
            return True
    return any(f"{id}.".startswith(f"{fact.id}.") for id in case.covers)


def _used(case: Scenario) -> Iterator[str]:
    if len(case.vlans) > 1:
        yield "vlan"
    for step in case.steps:
        for part in step.configure if isinstance(step, Configure) else [step]:
            yield from (feature for feature, keys in _USES.items() if key_of(type(part)) in keys)
        if isinstance(step, Send):
            if step.tags:
                yield "vlan"
            if step.to not in _GROUP_ADDRESSES:  # The MAC table decides where it goes.
                yield "fdb"
            if step.to.lower().startswith("01:80:c2"):
                yield "stp"
        elif isinstance(step, Stream) and step.unicast:
            yield "fdb"
