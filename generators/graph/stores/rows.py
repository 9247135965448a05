"""What both stores check as they read."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from generators.graph.schema import FORMAT, GraphNode, links
from testbed.errors import InputError


class NoGraph(InputError):
    def __init__(self, store: object) -> None:
        super().__init__(f"{store}: there is no graph here; make one with `hil graph ingest`")


def require_format(store: object, version: object) -> None:
    if version != FORMAT:
        raise InputError(f"{store}: this hil reads version {FORMAT} of the format, not {version}")


def nodes_from(store: object, rows: Iterable[Sequence[Any]]) -> list[GraphNode]:
    nodes = []
    for id, kind, origin, fact in rows:
        try:
            nodes.append(GraphNode(id=id, kind=kind, origin=origin, fact=json.loads(fact)))
        except (ValueError, TypeError):
            raise InputError(f"{store}: the graph is damaged at the node {id!r}") from None
    require_whole(store, nodes)
    return nodes


def require_whole(store: object, nodes: Sequence[GraphNode]) -> None:
    kinds = {node.id: node.kind for node in nodes}
    for node in nodes:
        for link in links(node):
            if kinds.get(link.id) != link.kind:
                raise InputError(
                    f"{store}: {node.id} needs the {link.kind} {link.id}, which is gone"
                )
