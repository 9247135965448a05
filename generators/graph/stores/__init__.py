"""Where a graph is kept: a SQLite file, or Neo4j.

The nodes' facts are what counts. The edges follow from them, and are stored for queries.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from generators.graph.schema import GraphNode
from testbed.errors import InputError

GraphUpdate = Callable[[list[GraphNode]], Sequence[GraphNode]]


class Store(Protocol):
    """Whatever goes wrong is an `InputError` that names the store."""

    def read(self) -> list[GraphNode]:
        """Return the nodes, in the order in which they were written."""

    def update(self, change: GraphUpdate) -> None:
        """Replace the nodes with what `change` makes of them: wholly, or not at all."""


def is_url(location: str) -> bool:
    return "://" in location


def is_yaml(location: str) -> bool:
    return not is_url(location) and Path(location).suffix.lower() in (".yaml", ".yml")


def open_store(location: str) -> Store:
    if is_yaml(location):
        raise InputError(f"{location}: a store is a SQLite file or a Bolt URL, not YAML")
    if is_url(location):
        from generators.graph.stores.neo4j import Neo4jStore  # The driver is slow to load.

        return Neo4jStore(location)
    from generators.graph.stores.sqlite import SqliteStore

    return SqliteStore(Path(location))
