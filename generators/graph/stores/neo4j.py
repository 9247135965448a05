"""A graph in Neo4j. Its nodes have the label `Hil`, and no other node is touched."""

import json
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from neo4j import READ_ACCESS, WRITE_ACCESS, GraphDatabase, Session, Transaction
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable
from neo4j.graph import Entity, Path

from generators.graph.schema import FORMAT, KINDS, GraphNode, edges
from generators.graph.stores import GraphUpdate
from generators.graph.stores.rows import NoGraph, nodes_from, require_format
from testbed.errors import InputError
from testbed.lab import without_login

BATCH = 5000
CONNECT_SECONDS = 10
NOT_BOLT = "not a Bolt URL, such as bolt://host:7687"
CONSTRAINTS = [
    "CREATE CONSTRAINT hil_key IF NOT EXISTS FOR (n:Hil) REQUIRE n.key IS UNIQUE",
    "CREATE CONSTRAINT hil_graph IF NOT EXISTS FOR (n:HilGraph) REQUIRE n.name IS UNIQUE",
]
# Writing to this one node makes writers take turns, and shows a reader that one came between.
NEXT_REVISION = """
    MERGE (g:HilGraph {name: 'hil'}) ON CREATE SET g.format = $format, g.revision = 0
    SET g.revision = g.revision + 1"""
HEADER = "MATCH (g:HilGraph {name: 'hil'}) RETURN g.format, g.revision"
NODES = "MATCH (n:Hil) RETURN n.id, n.kind, n.origin, n.fact ORDER BY n.position"

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # Its errors are raised as well.


class Neo4jStore:
    def __init__(self, url: str) -> None:
        try:
            self._url = without_login(url)
        except ValueError as error:
            raise InputError(str(error)) from None
        if not re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?://[^/]+/?", url):
            raise InputError(f"{url}: {NOT_BOLT}")

    def read(self) -> list[GraphNode]:
        with self._session(READ_ACCESS) as session, session.begin_transaction() as transaction:
            if not (header := transaction.run(HEADER).values()):
                raise NoGraph(self._url)
            require_format(self._url, header[0][0])
            rows = transaction.run(NODES).values()
            if transaction.run(HEADER).values() != header:
                raise InputError(f"{self._url}: the graph changed while it was read; try again")
        return nodes_from(self._url, rows)

    def update(self, change: GraphUpdate) -> None:
        with self._session(WRITE_ACCESS) as session:
            for constraint in CONSTRAINTS:
                session.run(constraint).consume()
            with session.begin_transaction() as transaction:
                transaction.run(NEXT_REVISION, format=FORMAT).consume()
                require_format(self._url, transaction.run(HEADER).value()[0])
                old = nodes_from(self._url, transaction.run(NODES).values())
                _write(transaction, old, change(old))

    def query(self, cypher: str) -> list[str]:
        """Return each row as JSON. The server refuses a write, and nothing is ever committed."""
        with self._session(READ_ACCESS) as session:
            transaction = session.begin_transaction()
            rows = [json.dumps(dict(row), default=_as_json) for row in transaction.run(cypher)]
            transaction.rollback()
        return rows

    @contextmanager
    def _session(self, access: str) -> Iterator[Session]:
        user, password = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ.get("NEO4J_PASSWORD")
        try:
            driver = GraphDatabase.driver(
                self._url,
                auth=(user, password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (DriverError, ValueError):
            raise InputError(f"{self._url}: {NOT_BOLT}") from None
        try:
            database = os.environ.get("NEO4J_DATABASE")
            with driver, driver.session(database=database, default_access_mode=access) as session:
                yield session
        except AuthError:
            message = f"the login of {user!r} was refused; set NEO4J_USERNAME and NEO4J_PASSWORD"
            raise InputError(f"{self._url}: {message}") from None
        except ServiceUnavailable as error:
            cause = str(error).splitlines()[-1]
            raise InputError(f"{self._url}: Neo4j cannot be reached: {cause}") from None
        except Neo4jError as error:
            raise InputError(f"{self._url}: {error.message}") from None
        except DriverError as error:
            raise InputError(f"{self._url}: {error}") from None


def _write(transaction: Transaction, old: Sequence[GraphNode], nodes: Sequence[GraphNode]) -> None:
    """A node that stays keeps the relationships that others have given it."""
    transaction.run("MATCH (:Hil)-[r {hil: true}]->(:Hil) DELETE r").consume()
    kept = {(node.key, node.kind) for node in nodes}
    # Labels and types cannot be parameters. These come from the schema, never from a user.
    rows: dict[str, list[Any]] = defaultdict(list)
    rows["MATCH (n:Hil {key: row}) DETACH DELETE n"] = [
        node.key for node in old if (node.key, node.kind) not in kept
    ]
    for position, node in enumerate(nodes):
        assert node.kind in KINDS
        statement = f"MERGE (n:Hil {{key: row.key}}) SET n = row, n:{node.kind.title()}"
        rows[statement].append(_properties(node) | {"position": position})
    for start, relation, end, properties in edges(nodes):
        statement = (
            "MATCH (a:Hil {key: row[0]}) MATCH (b:Hil {key: row[1]}) "
            f"CREATE (a)-[r:{relation}]->(b) SET r = row[2]"
        )
        rows[statement].append([start, end, {**properties, "hil": True}])
    for statement, all_rows in rows.items():
        for first in range(0, len(all_rows), BATCH):
            batch = all_rows[first : first + BATCH]
            transaction.run(f"UNWIND $rows AS row {statement}", rows=batch).consume()


def _properties(node: GraphNode) -> dict[str, Any]:
    """`fact` is what is read back. Its plain fields are repeated for queries."""
    fields = node.fact.model_dump(mode="json", exclude={"means", "given", "play"})
    plain = {name: value for name, value in fields.items() if _is_plain(value)}
    own = {"key": node.key, "name": node.name, "fact": node.stored_fact()}
    return plain | own | node.model_dump(exclude={"fact"})


def _as_json(value: object) -> object:
    if isinstance(value, Path):
        return list(value.nodes)
    return dict(value) if isinstance(value, Entity) else str(value)


def _is_plain(value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return all(isinstance(i, str) or (isinstance(i, int) and abs(i) < 1 << 63) for i in items)
