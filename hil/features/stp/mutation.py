"""Wrong spanning tree settings: the other mode, and each value left at its default."""

from dataclasses import fields, replace

from hil.features.stp.bpdu import Bpdu
from hil.features.stp.oracle import roles as stp
from hil.mutation.feature import Alterations, ConfigEntry, FeatureMutation
from testbed.config import Config
from testbed.features.stp import SpanningTree, StpPort


def _altered(config: Config, entry: ConfigEntry, value: object) -> Alterations:
    match value:
        case SpanningTree(vlan, mode):
            other = replace(value, mode="stp" if mode == "rstp" else "rstp")
            yield f"{other.mode} for {mode}", other
            yield "default priority", SpanningTree(vlan, mode)
        case StpPort():
            for field in fields(value)[1:]:
                yield f"default {field.name}", replace(value, **{field.name: field.default})  # type: ignore[arg-type]


def _without_orphans(config: Config) -> Config:
    return config if config.stp else replace(config, stp_ports={}, priorities={})


def _trees(config: Config) -> list[object]:
    """Return how the tree settles with no neighbour, and with a better root behind each port."""
    if not config.stp:
        return []
    ports = [port for port in config.stp_ports if port not in config.peers and config.is_up(port)]
    trees = [stp.Tree(), *(stp.receive(stp.Tree(), config, port, Bpdu(root=0)) for port in ports)]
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


MUTATION = FeatureMutation(
    members={"stp": "spanning tree", "priorities": "priority of {}", "stp_ports": "tree port {}"},
    altered=_altered,
    without_orphans=_without_orphans,
    visible_state=_trees,
)
