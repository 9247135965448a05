"""A graph in a SQLite file."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from generators.graph.schema import FORMAT, GraphNode, edges
from generators.graph.stores import GraphUpdate
from generators.graph.stores.rows import NoGraph, nodes_from, require_format
from testbed.errors import InputError

APPLICATION_ID = int.from_bytes(b"hilG")
SCHEMA = [
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE nodes (position INTEGER PRIMARY KEY, key UNIQUE, id, kind, origin, fact)",
    'CREATE TABLE edges (start, relation, "end", properties)',
]
LOCK_SECONDS = 60


@dataclass(frozen=True)
class SqliteStore:
    path: Path

    def read(self) -> list[GraphNode]:
        if self.path.exists():
            with self._transaction("DEFERRED") as database:
                if (nodes := self._nodes(database)) is not None:
                    return nodes
        raise NoGraph(self.path)

    def update(self, change: GraphUpdate) -> None:
        with self._transaction("IMMEDIATE") as database:
            old = self._nodes(database)
            nodes = change(old or [])
            for statement in SCHEMA if old is None else ["DELETE FROM nodes", "DELETE FROM edges"]:
                database.execute(statement)
            database.executemany(
                "INSERT INTO nodes VALUES (NULL, ?, ?, ?, ?, ?)",
                ((n.key, n.id, n.kind, n.origin, n.stored_fact()) for n in nodes),
            )
            database.executemany(
                "INSERT INTO edges VALUES (?, ?, ?, ?)",
                ((*edge[:3], json.dumps(edge.properties)) for edge in edges(nodes)),
            )

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        # Even a reader opens it for writing where it may, to roll back what a killed writer left.
        try:
            database = sqlite3.connect(self.path, LOCK_SECONDS, isolation_level=None)
            with closing(database):
                database.execute(f"BEGIN {kind}")
                yield database
                database.execute("COMMIT")
        except sqlite3.Error as error:
            raise InputError(f"{self.path}: cannot be used as a graph: {error}") from None

    def _nodes(self, database: sqlite3.Connection) -> list[GraphNode] | None:
        """Return None for a file with nothing in it."""
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            return None
        if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise InputError(f"{self.path}: this SQLite file is another program's")
        require_format(self.path, *database.execute("PRAGMA user_version").fetchone())
        rows = database.execute("SELECT id, kind, origin, fact FROM nodes ORDER BY position")
        return nodes_from(self.path, rows)
