"""One home's property graph in a Neo4j database. All Cypher that is sent there is in this file."""

import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from whose.errors import AccessError, InputError, StoreError, UnreachableError
from whose.ontology.installing import missing_extra
from whose.store.derived.parts import CYCLES, HOME
from whose.store.derived.property_graph import (
    BELIEF_EDGES,
    CYCLE_EDGE,
    EDGE_PROPERTIES,
    EPISODE_EDGES,
    PROPERTIES,
    STAY_EDGES,
    Part,
    Properties,
)

_ROWS_A_TRANSACTION = 2000
_SECONDS_TO_CONNECT = 5
_SECONDS_A_TRANSACTION = 60
_UNFINISHED = ""
"""In place of the digest of a part that may be only partly there."""

_SCHEMA = (
    "CREATE CONSTRAINT whose_node IF NOT EXISTS FOR (n:Whose) REQUIRE (n.whoseHome, n.iri) IS UNIQUE",
    "CREATE CONSTRAINT whose_receipt IF NOT EXISTS FOR (n:WhosePart) REQUIRE (n.whoseHome, n.whosePart) IS UNIQUE",
    "CREATE INDEX whose_part IF NOT EXISTS FOR (n:Whose) ON (n.whoseHome, n.whosePart)",
    f"CREATE INDEX whose_cycle IF NOT EXISTS FOR ()-[e:{CYCLE_EDGE}]-() ON (e.whoseHome, e.whosePart)",
)

# A composite index is used only if there is a condition on each of its properties.
_ALL_NODES = "MATCH (n:Whose) WHERE n.whoseHome = $home AND n.whosePart IS NOT NULL"
_COUNT_NODES = f"{_ALL_NODES} RETURN count(*)"
_READ_PART_NAMES = f"{_ALL_NODES} RETURN DISTINCT n.whosePart"
_READ_RECEIPTS = """MATCH (n:WhosePart) WHERE n.whoseHome = $home AND n.whosePart IS NOT NULL
    RETURN n.whosePart, n.digest, n.nodeCount"""

# Each of the others is run for every `row` of a list.
_NODE = "(n:Whose {whoseHome: $home, iri: row.iri})"
_NODE_OF_PART = "(n:Whose {whoseHome: $home, whosePart: row.part})"
_RECEIPT = "(n:WhosePart {whoseHome: $home, whosePart: row.part})"
_MARKS = "{whoseHome: $home, whosePart: row.part}"
_MATCH_ENDS = "MATCH (n:Whose {whoseHome: $home, iri: row.source}) MATCH (m:Whose {whoseHome: $home, iri: row.target})"
_RETURN_EDGE = "RETURN row.part, type(e), n.iri, m.iri, properties(e)"

_READ_NODES = f"MATCH {_NODE_OF_PART} RETURN row.part, n.iri, properties(n)"
_READ_EDGES = (
    f"MATCH {_NODE_OF_PART}-[e:{'|'.join([*BELIEF_EDGES, *EPISODE_EDGES, *STAY_EDGES])} {_MARKS}]->(m) {_RETURN_EDGE}"
)
_READ_CYCLE_EDGES = f"MATCH (n)-[e:{CYCLE_EDGE} {_MARKS}]->(m) {_RETURN_EDGE}"
_READ_ATTACHED_PARTS = f"MATCH {_NODE}-[e]-() WHERE e.whoseHome = $home RETURN DISTINCT e.whosePart"
_DELETE_SOME_ATTACHED = f"MATCH {_NODE}-[e]-() WITH DISTINCT e LIMIT {_ROWS_A_TRANSACTION} DELETE e RETURN count(*)"
_DELETE_NODE = f"MATCH {_NODE} DETACH DELETE n"
_PUT_RECEIPT = f"MERGE {_RECEIPT} SET n.digest = row.digest, n.nodeCount = row.node_count"
_DELETE_RECEIPT = f"MATCH {_RECEIPT} DETACH DELETE n"


def _put_node(label: str) -> str:
    return f"MERGE (n:Whose:{label} {{whoseHome: $home, iri: row.iri}}) SET n += row.values, n.whosePart = row.part"


def _put_edge(kind: str) -> str:
    return f"{_MATCH_ENDS} MERGE (n)-[e:{kind} {_MARKS}]->(m) SET e += row.values RETURN count(*)"


def _delete_edge(kind: str) -> str:
    return f"{_MATCH_ENDS} MATCH (n)-[e:{kind} {_MARKS}]->(m) DELETE e"


class TamperedError(StoreError):
    """Somebody else has removed some of what was written."""


@dataclass(frozen=True)
class Destination:
    address: str
    """With no password in it, so that it can be shown."""
    credentials: tuple[str, str] | None = field(repr=False)
    database: str | None
    home: str | None

    @classmethod
    def from_uri(
        cls, uri: str, username: str | None = None, password: str | None = None, database: str | None = None
    ) -> "Destination":
        """What the URI leaves out comes from the environment, and else from the other arguments."""
        try:
            given = urlsplit(uri)
            is_well_formed = (
                re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?", given.scheme)
                and given.hostname
                and given.port != 0
                and given.path in ("", "/")
                and not given.query
                and re.fullmatch(r"[\w.-]{0,100}", given.fragment)
            )
        except ValueError:
            is_well_formed = False
        if not is_well_formed:
            raise InputError(
                "that is not a Neo4j address; write it as neo4j://HOST[:PORT][#HOME], or with bolt:// or neo4j+s://, "
                "and set NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE as needed"
            )
        user = unquote(given.username or "") or os.environ.get("NEO4J_USERNAME") or username or "neo4j"
        password = unquote(given.password or "") or os.environ.get("NEO4J_PASSWORD") or password
        return cls(
            address=f"{given.scheme}://{given.netloc.rpartition('@')[2]}",
            credentials=(user, password) if password else None,
            database=os.environ.get("NEO4J_DATABASE") or database,
            home=given.fragment or None,
        )


def greet(destination: Destination) -> None:
    """Log in, and write nothing."""
    with closing(_Database(destination, "")) as database:
        database.run("RETURN 1")


class _Receipt(NamedTuple):
    """What the database holds of a part."""

    digest: str | None
    node_count: int


_NOTHING, _IN_DOUBT = _Receipt(None, 0), _Receipt(_UNFINISHED, 0)


class _Step(NamedTuple):
    statement: str
    row: dict[str, Any]


_Nodes = dict[tuple[str, str], Properties]
"""By part and IRI."""
_Edges = dict[tuple[str, str, str, str], Properties]
"""By part, type, source and target."""


class Replica:
    """For one thread at a time. After any error, `connect` again."""

    def __init__(self, destination: Destination, home: str) -> None:
        self._database = _Database(destination, home)
        self._receipts: dict[str, _Receipt] = {}

    @property
    def parts(self) -> Collection[str]:
        return self._receipts.keys()

    def unfinished(self) -> set[str]:
        """The parts that have to be written again, even if they have not changed."""
        return {name for name, receipt in self._receipts.items() if receipt == _IN_DOUBT}

    def connect(self) -> None:
        for statement in _SCHEMA:
            self._database.run(statement)
        self._receipts = {name: _Receipt(*receipt) for name, *receipt in self._database.run(_READ_RECEIPTS)}

    def close(self) -> None:
        self._database.close()

    def write(self, parts: Iterable[Part]) -> None:
        """Send what differs. The ends of their edges are in the parts themselves, or in the `home` written before."""
        changed = [part for part in parts if part.digest != self._receipts.get(part.name, _NOTHING).digest]
        if not changed:
            return
        nodes, edges = self._read([part.name for part in changed])
        if gone := _iris_gone_from_home(nodes, changed):
            self._detach(gone)
        steps = [*_node_steps(nodes, changed), *_edge_steps(edges, changed)]
        receipts = {part.name: _Receipt(part.digest, len(part.nodes)) for part in changed}
        while len(steps) > _ROWS_A_TRANSACTION:
            self._commit(steps[:_ROWS_A_TRANSACTION], dict.fromkeys(receipts, _IN_DOUBT))
            del steps[:_ROWS_A_TRANSACTION]
        self._commit(steps, receipts)

    def check(self) -> None:
        """That no node is missing, once every part is finished."""
        ((count,),) = self._database.run(_COUNT_NODES)
        if count != sum(receipt.node_count for receipt in self._receipts.values()):
            raise self._tampered()

    def _read(self, names: Sequence[str]) -> tuple[_Nodes, _Edges]:
        nodes: _Nodes = {}
        edges: _Edges = {}
        if rows := [{"part": name} for name in names if not name.startswith(CYCLES)]:
            nodes = {(part, iri): values for part, iri, values in self._database.run(_READ_NODES, rows)}
            edges = {row[:4]: row[4] for row in self._database.run(_READ_EDGES, rows)}
        if rows := [{"part": name} for name in names if name.startswith(CYCLES)]:
            edges |= {row[:4]: row[4] for row in self._database.run(_READ_CYCLE_EDGES, rows)}
        counts = Counter(part for part, _ in nodes)
        for name in names:
            if (receipt := self._receipts.get(name, _NOTHING)) != _IN_DOUBT and receipt.node_count != counts[name]:
                raise self._tampered()
        return nodes, edges

    def _detach(self, iris: Iterable[str]) -> None:
        """A node of `home` can have any number of edges, and other parts need them again if it comes back."""
        rows = [{"iri": iri} for iri in iris]
        self._doubt({HOME, *(name for (name,) in self._database.run(_READ_ATTACHED_PARTS, rows))})
        while self._database.run(_DELETE_SOME_ATTACHED, rows) == [(_ROWS_A_TRANSACTION,)]:
            pass

    def _tampered(self) -> TamperedError:
        """Nobody knows which edges went with the missing nodes, so every part is compared again."""
        self._doubt({*self._receipts, *(name for (name,) in self._database.run(_READ_PART_NAMES))})
        return TamperedError(
            f"nodes of this home were removed from Neo4j at {self._database.address}; the next sync puts them back"
        )

    def _doubt(self, parts: Collection[str]) -> None:
        names = sorted(parts)
        for at in range(0, len(names), _ROWS_A_TRANSACTION):
            self._commit([], dict.fromkeys(names[at : at + _ROWS_A_TRANSACTION], _IN_DOUBT))

    def _commit(self, steps: Iterable[_Step], receipts: dict[str, _Receipt]) -> None:
        rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for statement, row in steps:
            rows[statement].append(row)
        for name, receipt in receipts.items():
            rows[_DELETE_RECEIPT if receipt == _NOTHING else _PUT_RECEIPT].append({"part": name, **receipt._asdict()})
        if not self._database.run_together(rows):
            raise self._tampered()
        for name, receipt in receipts.items():
            if receipt == _NOTHING:
                del self._receipts[name]
            else:
                self._receipts[name] = receipt


def _iris_gone_from_home(held: _Nodes, parts: Iterable[Part]) -> set[str]:
    wanted = {node.iri for part in parts if part.name == HOME for node in part.nodes}
    return {iri for part, iri in held if part == HOME} - wanted


def _node_steps(held: _Nodes, parts: Iterable[Part]) -> Iterator[_Step]:
    wanted = {(part.name, node.iri): node for part in parts for node in part.nodes}
    for _, iri in held.keys() - wanted.keys():
        yield _Step(_DELETE_NODE, {"iri": iri})
    for (name, iri), node in wanted.items():
        values = _differences(held.get((name, iri), {}), node.properties, PROPERTIES[node.label])
        if values or (name, iri) not in held:
            yield _Step(_put_node(node.label), {"part": name, "iri": iri, "values": values})


def _edge_steps(held: _Edges, parts: Iterable[Part]) -> Iterator[_Step]:
    wanted = {(part.name, each.type, each.source, each.target): each for part in parts for each in part.edges}
    for name, kind, source, target in held.keys() - wanted.keys():
        yield _Step(_delete_edge(kind), {"part": name, "source": source, "target": target})
    for key, (kind, source, target, properties) in wanted.items():
        values = _differences(held.get(key, {}), properties, EDGE_PROPERTIES.get(kind, ()))
        if values or key not in held:
            yield _Step(_put_edge(kind), {"part": key[0], "source": source, "target": target, "values": values})


def _differences(held: Properties, wanted: Properties, ours: Iterable[str]) -> Properties:
    """For `SET +=`, which removes a property that is null and keeps those that it is not given."""
    return {name: wanted.get(name) for name in ours if held.get(name) != wanted.get(name)}


class _Database:
    """The driver, with our errors in place of its own. Every statement is given `$home`."""

    def __init__(self, destination: Destination, home: str) -> None:
        try:
            import neo4j
        except ImportError as error:
            raise missing_extra("neo4j", error) from error
        if not (log := logging.getLogger("neo4j")).handlers:
            # Or it would print each failed try, where we report an outage once.
            log.addHandler(logging.NullHandler())
        self.address, self._name, self._home = destination.address, destination.database, home
        self._driver = neo4j.GraphDatabase.driver(
            destination.address,
            auth=destination.credentials,
            connection_timeout=_SECONDS_TO_CONNECT,
            connection_acquisition_timeout=_SECONDS_TO_CONNECT,
            telemetry_disabled=True,
        )

    def run(self, statement: str, rows: list[Any] | None = None) -> list[tuple[Any, ...]]:
        with self._transaction() as transaction:
            return self._run(transaction, statement, rows)

    def run_together(self, rows_by_statement: dict[str, list[Any]]) -> bool:
        """In one transaction. If a statement counts fewer rows than it was given, none is kept and this is False."""
        with self._transaction() as transaction:
            for statement, rows in rows_by_statement.items():
                if any(count < len(rows) for (count,) in self._run(transaction, statement, rows)):
                    transaction.rollback()
                    return False
        return True

    def close(self) -> None:
        self._driver.close()

    def _run(self, transaction: Any, statement: str, rows: list[Any] | None) -> list[tuple[Any, ...]]:
        query = statement if rows is None else f"UNWIND $rows AS row {statement}"
        return [tuple(record) for record in transaction.run(query, home=self._home, rows=rows)]

    @contextmanager
    def _transaction(self) -> Iterator[Any]:
        """Reads go to the writer too: in a cluster, only that is sure to have the last write."""
        from neo4j import exceptions

        try:
            with (
                self._driver.session(database=self._name) as session,
                session.begin_transaction(timeout=_SECONDS_A_TRANSACTION) as transaction,
            ):
                yield transaction
        except exceptions.Neo4jError as error:
            raise self._refusal(error.code or "", error.message, error.is_retryable()) from error
        # Drivers before 6.0 raise a ValueError for a host name that is not found.
        except (exceptions.DriverError, OSError, ValueError) as error:
            raise self._outage(str(error)) from error

    def _refusal(self, code: str, message: str | None, is_passing: bool) -> StoreError:
        server, cause = f"Neo4j at {self.address}", _first_line(message or code)
        if code.endswith(("Security.Unauthorized", "Security.AuthenticationRateLimit")):
            return AccessError(f"{server} refused the user or password; check NEO4J_USERNAME and NEO4J_PASSWORD")
        if code.endswith("DatabaseNotFound"):
            return StoreError(f"{server} has no such database ({cause}); create it, or check NEO4J_DATABASE")
        if is_passing:
            return self._outage(cause)
        if ".Security." in code:
            return AccessError(f"{server} refused ({cause}); give a user who may write, and create indexes")
        return StoreError(f"{server} refused a change ({cause}); check its version, its constraints and its log")

    def _outage(self, cause: str) -> UnreachableError:
        return UnreachableError(f"cannot reach Neo4j at {self.address} ({_first_line(cause)}); check that it is up")


def _first_line(message: str) -> str:
    return message.partition("\n")[0][:200].rstrip(".:")
