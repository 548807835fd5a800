"""Against ArcadeDB's Bolt server, and against the Neo4j that NEO4J_URI names if it is set."""

import importlib.util
import json
import os
import secrets
import sys
import threading
import time
from contextlib import closing
from datetime import datetime, timezone
from itertools import count
from urllib.parse import quote

import pytest

from whose import KnowledgeBase, Service, Settings
from whose.adapters import neo4j as adapter
from whose.adapters.neo4j import Destination, Replica
from whose.errors import AccessError, InputError, ModelError, StoreError, UnreachableError
from whose.knowledge import mirroring
from whose.knowledge.checkup import servers
from whose.knowledge.mirroring import Mirroring

import bolt_server
from support import at, fresh, lacking, use
from web import serving

NAMED_URI = os.environ.get("NEO4J_URI", "").partition("#")[0]
SCHEMA = {"whose_node": "CONSTRAINT", "whose_receipt": "CONSTRAINT", "whose_part": "INDEX", "whose_cycle": "INDEX"}
# Those that refuse, drop or delay connections are kept off other people's servers.
only_on_our_server = pytest.mark.parametrize("database", ["arcadedb"], indirect=True)


class Database:
    """As its user sees it. All that a test puts there has `home` as its `whoseHome` or its `madeBy`."""

    def __init__(self, uri):
        neo4j = pytest.importorskip("neo4j")
        self.uri, self.homes, self.mirrors = uri, [f"test-{secrets.token_hex(8)}"], []
        self.home, self._to = self.homes[0], Destination.from_uri(uri)
        self._driver = neo4j.GraphDatabase.driver(self._to.address, auth=self._to.credentials, telemetry_disabled=True)
        self._schema_before = set(SCHEMA)
        if uri == NAMED_URI:
            self._schema_before = {
                name for kind in ("CONSTRAINTS", "INDEXES") for (name,) in self.run(f"SHOW {kind} YIELD name")
            }

    def mirror(self, kb, uri=None):
        self.mirrors.append(Mirroring(kb._link.owner, uri or f"{self.uri}#{self.home}"))
        return self.mirrors[-1]

    def run(self, query, **parameters):
        with self._driver.session(database=self._to.database) as session:
            return plain(session.run(query, {"home": self.home, **parameters}).values())

    def graph(self, home=None):
        """Without the marks."""
        home = home or self.home
        nodes = self.run("MATCH (n:Whose {whoseHome: $home}) RETURN labels(n), properties(n)", home=home)
        edges = self.run(
            "MATCH (a:Whose {whoseHome: $home})-[e {whoseHome: $home}]->(b) "
            "RETURN a.iri, type(e), b.iri, properties(e)",
            home=home,
        )
        nodes = [[sorted({*labels} - {"Whose"}), values] for labels, values in nodes]
        return comparable(nodes + edges, leaving_out={"whoseHome", "whosePart"})

    def close(self):
        for mirror in self.mirrors:
            mirror.close()
        with self._driver:
            for home in self.homes:
                for pattern in (":Whose {whoseHome: $home}", ":WhosePart {whoseHome: $home}", " {madeBy: $home}"):
                    self.run(f"MATCH (n{pattern}) DETACH DELETE n", home=home)
            for name in SCHEMA.keys() - self._schema_before:
                self.run(f"DROP {SCHEMA[name]} {name} IF EXISTS")


def plain(value):
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value := getattr(value, "to_native", lambda: value)(), datetime):
        # ArcadeDB keeps a time in UTC, but drops its zone.
        in_utc = value.astimezone(timezone.utc).replace(tzinfo=None) if value.tzinfo else value
        return in_utc.isoformat("T", "microseconds").rstrip("0").rstrip(".") + "Z"
    return value


def comparable(rows, leaving_out):
    def kept(values):
        return {name: each for name, each in values.items() if name not in leaving_out and each is not None}

    return sorted(json.dumps([*row[:-1], kept(row[-1])], sort_keys=True) for row in rows)


def view(kb):
    nodes = kb.cypher("MATCH (n) RETURN labels(n), properties(n)").rows
    edges = kb.cypher("MATCH (a)-[e]->(b) RETURN a.iri, type(e), b.iri, properties(e)").rows
    return comparable(nodes + edges, leaving_out={"id", "title", "type"})


def eventually(condition):
    gives_up = time.monotonic() + 60
    while not condition() and time.monotonic() < gives_up:
        time.sleep(0.05)
    return condition()


@pytest.fixture(scope="module")
def arcadedb(tmp_path_factory):
    pytest.importorskip("neo4j")
    if not importlib.util.find_spec("arcadedb_embedded"):
        pytest.skip("arcadedb-embedded, of the dev extra, is not installed")
    with bolt_server.running(tmp_path_factory.mktemp("arcadedb")) as port:
        if port is None:
            lacking("ArcadeDB did not start; it needs a Java that runs here")
        yield port


@pytest.fixture(params=["arcadedb", "NEO4J_URI"] if NAMED_URI else ["arcadedb"])
def database(request, monkeypatch, kb):
    """It asks for `kb` so as to be closed first."""
    uri = NAMED_URI
    if request.param == "arcadedb":
        uri = f"bolt://{bolt_server.LOOPBACK}:{request.getfixturevalue('arcadedb')}"
        monkeypatch.setenv("NEO4J_USERNAME", bolt_server.USER)
        monkeypatch.setenv("NEO4J_PASSWORD", bolt_server.PASSWORD)
        monkeypatch.setenv("NEO4J_DATABASE", bolt_server.DATABASE)
    with closing(Database(uri)) as opened:
        yield opened


@pytest.fixture
def cable(arcadedb, database):
    with closing(bolt_server.Cable(arcadedb)) as plugged_in:
        plugged_in.uri = f"bolt://{bolt_server.LOOPBACK}:{plugged_in.port}#{database.home}"
        yield plugged_in


@pytest.fixture
def kb(kb):
    use(kb, "ann", "cup-1", range(0, 12, 2))
    use(kb, "bob", "cup-2", range(0, 12, 2), place="study")
    use(kb, "bob", "cup-1", [3], hour=2)
    use(kb, "zebedee", "hat-1", [1, 2, 9], place="attic", relation="wears")
    return kb


@pytest.fixture
def sent(monkeypatch):
    """Each statement, with its rows."""
    statements, run = [], adapter._Database._run

    def recording(self, transaction, statement, rows):
        statements.append((statement, rows or []))
        return run(self, transaction, statement, rows)

    monkeypatch.setattr(adapter._Database, "_run", recording)
    return statements


def parts_written(sent):
    return {row["part"] for statement, rows in sent if statement == adapter._PUT_RECEIPT for row in rows}


def before_a_call(monkeypatch, owner, method, number, act):
    """Counting from 0."""
    calls, original = count(), getattr(owner, method)

    def interrupted(*arguments):
        if next(calls) == number:
            act()
        return original(*arguments)

    monkeypatch.setattr(owner, method, interrupted)


def test_it_follows_every_kind_of_change(kb, database, tmp_path):
    changes = {
        "nothing": lambda: None,
        "a backup": lambda: kb.backup(tmp_path / "backup.zip"),
        "a sighting before an episode": lambda: kb.observe("ann", "cup-1", place="kitchen", time=at(seconds=-20.5)),
        "a sighting weeks late": lambda: kb.observe("cy", "keys-1", time=at(days=-30)),
        "a stay": lambda: kb.observe(item="cup-2", surface="shelf", position=(1, 2.5, 0), time=at(days=12)),
        "a longer stay": lambda: kb.observe(item="cup-2", surface="shelf", time=at(days=12, minutes=1)),
        "an activity": lambda: kb.observe("bob", activity="lunch", place="hall", time=at(), end=at(hours=1)),
        "a withdrawal": lambda: kb.withdraw("bob", "cup-1"),
        "a gift": lambda: kb.state("cup-1", "bob", since=at(days=11)),
        "taking the gift back": kb.undo,
        "sharing": lambda: kb.state("cup-2", ["ann", "bob"]),
        "a word": lambda: kb.ask("cup-2 is the stripy navy one"),
        "denying it": lambda: kb.ask("cup-2 is not stripy"),
        "a merge of people": lambda: kb.merge("bob", "ann"),
        "undoing that": kb.undo,
        "a merge of items": lambda: kb.merge("cup-2", "cup-1"),
        "undoing that too": kb.undo,
        "a name that looks like Cypher": lambda: kb.rename("ann", "Zoë O'Neil`}) DETACH DELETE n //"),
        "another cycle": lambda: setattr(kb, "cycle", "72h"),
        "forgetting": lambda: kb.forget("zebedee"),
        "a restore": lambda: kb.restore(tmp_path / "backup.zip"),
    }
    mirror = database.mirror(kb)
    for name, change in changes.items():
        change()
        mirror.sync()
        assert database.graph() == view(kb), f"after {name}"
    assert all(f'"{kind}"' in "".join(view(kb)) for kind in ("Episode", "ownsInstance", "ownsInstanceInCycle"))


def test_queries_give_the_same_rows(kb, database):
    if database.run("MATCH (n) WHERE n:Person OR n:Item OR n:Episode RETURN 1 LIMIT 1"):
        pytest.skip("this database has other people or items, which the queries would find too")
    database.mirror(kb).sync()
    sentences = ["bring me my cup", "whose is the hat", "where is bob's cup"]
    queries = [kb.ask(each, speaker="ann", at=at(days=11)).cypher for each in sentences]
    queries += [
        "MATCH (p:Person) RETURN p.name",
        "MATCH (:Person {name: 'ann'})-[o:ownsInstance]->(i:Item {category: 'cup'}) RETURN i.name, o.weight",
        "MATCH (p:Person)-[c:ownsInstanceInCycle]->(i) RETURN p.name, i.name, c.cycle, c.weight, c.selected",
        "MATCH (e:Episode)-[:person]->(p) WHERE e.startedAt > datetime('2026-03-05T00:00:00Z') RETURN p.name, count(e)",
    ]
    for query in queries:
        assert sorted(database.run(query), key=repr) == sorted(kb.cypher(query).rows, key=repr) != [], query


def test_what_is_not_ours_is_left_alone(kb, database):
    mirror = database.mirror(kb)
    mirror.sync()
    database.run(
        """MATCH (ann:Person {whoseHome: $home, name: 'ann'})-[owns:ownsInstance]->(cup)
        MATCH (episode:Episode {whoseHome: $home, iri: $episode})
        CREATE (theirs:Person {madeBy: $home, name: 'ann', iri: ann.iri})-[:ownsInstance {madeBy: $home}]->(cup),
            (ann)-[:ownsInstance {madeBy: $home}]->(cup), (theirs)-[:noticed {madeBy: $home}]->(episode),
            (:Person {madeBy: $home, name: 'zebedee'})
        SET ann.note = 'tall', owns.note = 'a present', episode.note = 'breakfast'""",
        episode=kb.cypher("MATCH (e:Episode)-[:item]->({name: 'cup-1'}) RETURN e.iri ORDER BY e.startedAt").rows[0][0],
    )
    with fresh() as next_door:
        use(next_door, "zebedee", "cup-1", [0, 1])
        with closing(database.mirror(next_door, database.uri)) as theirs:
            theirs.sync()
        database.homes.append(json.loads((next_door._link.folder / "neo4j.json").read_text())["home"])
        next_doors = view(next_door)

    kb.observe("ann", "cup-1", place="kitchen", time=at(minutes=6))
    kb.state("cup-1", "ann")
    kb.rename("ann", "Anne")
    kb.forget("zebedee")
    mirror.sync()

    assert database.graph(database.homes[1]) == next_doors
    assert sorted(database.run("MATCH (n {madeBy: $home}) RETURN n.name")) == [["ann"], ["zebedee"]]
    assert database.run("MATCH ()-[e {madeBy: $home}]->() RETURN count(e)") == [[3]]
    assert database.run(
        """MATCH (ann:Person {whoseHome: $home, name: 'Anne'})-[owns:ownsInstance {whoseHome: $home}]->()
        MATCH ()-[:noticed]->(episode:Episode {whoseHome: $home})
        RETURN ann.note, owns.note, episode.note, episode.sightingCount"""
    ) == [["tall", "a present", "breakfast", 3]]


@pytest.mark.parametrize(("name", "traces"), [("zebedee", ["zebedee", "attic"]), ("hat-1", ["hat-1", "attic"])])
def test_nothing_is_left_of_what_was_forgotten_while_it_was_off(kb, database, name, traces):
    def found():
        everything = database.run("MATCH (n {whoseHome: $home}) RETURN properties(n)")
        everything += database.run("MATCH ()-[e {whoseHome: $home}]->() RETURN properties(e)")
        return [trace for trace in traces if trace in json.dumps(everything)]

    kb.state("cup-2", "zebedee", since=at(days=11))
    kb.state("cup-2", "ann", since=at(days=12))
    with closing(database.mirror(kb)) as mirror:
        mirror.sync()
    assert found() == traces
    kb.forget(name)
    database.mirror(kb).sync()
    assert found() == []
    assert database.graph() == view(kb)


def test_only_what_changed_is_sent(kb, database, sent):
    database.mirror(kb).sync()
    sent.clear()
    (restarted := database.mirror(kb)).sync()
    assert parts_written(sent) == set()
    kb.observe("bob", "cup-2", place="study", time=at(days=10, minutes=6))
    restarted.sync()
    assert {name.rpartition("/")[0] for name in parts_written(sent)} == {"", "episodes/cup-2"}
    assert len(parts_written(sent)) == 2


@pytest.mark.parametrize("writes_before", range(4))
@pytest.mark.parametrize("merged", [("bob", "ann"), ("cup-2", "cup-1")], ids="-into-".join)
def test_a_merge_that_is_undone_in_mid_sync(kb, database, monkeypatch, merged, writes_before):
    mirror = database.mirror(kb)
    mirror.sync()
    before = database.graph()
    kb.merge(*merged)
    before_a_call(monkeypatch, Replica, "write", writes_before, kb.undo)
    mirror.sync()
    mirror.sync()
    assert database.graph() == before


def test_forgetting_in_mid_sync(kb, database, monkeypatch):
    before_a_call(monkeypatch, Replica, "write", 0, lambda: kb.forget("zebedee"))
    database.mirror(kb).sync()
    assert database.graph() == view(kb)


@pytest.mark.parametrize("transactions_before", range(7))
def test_a_removal_that_breaks_off_and_is_undone(kb, database, monkeypatch, transactions_before):
    def fail():
        raise UnreachableError("down")

    mirror = database.mirror(kb)
    mirror.sync()
    before = database.graph()
    monkeypatch.setattr(adapter, "_ROWS_A_TRANSACTION", 7)
    kb.merge("bob", "ann")
    before_a_call(monkeypatch, adapter._Database, "run_together", transactions_before, fail)
    with pytest.raises(UnreachableError):
        mirror.sync()
    kb.undo()
    mirror.sync()
    assert database.graph() == before


@only_on_our_server
def test_it_resumes_after_an_outage_in_mid_sync(kb, database, cable, sent, monkeypatch):
    mirror = database.mirror(kb, cable.uri)
    monkeypatch.setattr(adapter, "_ROWS_A_TRANSACTION", 20)
    before_a_call(monkeypatch, adapter._Database, "run_together", 3, lambda: setattr(cable, "is_pulled", True))
    with pytest.raises(UnreachableError, match="cannot reach Neo4j at bolt://127"):
        mirror.sync()
    assert 0 < len(database.graph()) < len(view(kb))

    sent.clear()
    cable.is_pulled = False
    mirror.sync()
    assert database.graph() == view(kb)
    assert "home" not in parts_written(sent)
    assert max(len(rows) for statement, rows in sent if "MERGE" in statement) <= 20


@pytest.mark.parametrize("then", ["nothing", "a sighting", "a restart"])
@pytest.mark.parametrize("labels", ["Whose WhosePart", "Person", "Episode", "WhosePart"])
def test_what_somebody_deletes_is_put_back(kb, database, labels, then):
    mirror = database.mirror(kb)
    mirror.sync()
    for label in labels.split():
        database.run(f"MATCH (n:{label} {{whoseHome: $home}}) DETACH DELETE n")
    if then == "a sighting":
        kb.observe("ann", "cup-1", time=at(days=40))
    (database.mirror(kb) if then == "a restart" else mirror).sync()
    assert database.graph() == view(kb)


def test_it_follows_a_busy_home_by_itself_and_ends_in_step(kb, database):
    def people():
        return {name for (name,) in database.run("MATCH (n:Person {whoseHome: $home}) RETURN n.name")}

    def keep_busy():
        for second in count():
            kb.observe("cy", "phone-1", place="hall", time=at(days=11, seconds=second))
            if done.wait(0.01):
                return

    mirror, done, camera = database.mirror(kb), threading.Event(), threading.Thread(target=keep_busy)
    mirror.start()
    camera.start()
    try:
        assert eventually(lambda: people() == {"ann", "bob", "cy", "zebedee"})
        kb.forget("zebedee")
        assert eventually(lambda: people() == {"ann", "bob", "cy"})
    finally:
        done.set()
        camera.join()
    kb.observe("dev", "keys-1", time=at(days=12))
    mirror.close()
    assert database.graph() == view(kb)


def test_an_idle_home_sends_nothing(kb, database, sent):
    mirror = database.mirror(kb)
    mirror.sync()
    sent.clear()
    mirror._follow(thorough=False)
    assert sent == []


@only_on_our_server
def test_a_server_that_is_down_at_the_start_is_waited_for(kb, database, cable, caplog):
    cable.is_pulled = True
    database.mirror(kb, cable.uri).start()
    cable.is_pulled = False
    assert eventually(lambda: "in step again" in caplog.text)
    assert caplog.text.count("cannot reach Neo4j") == 1
    assert database.graph() == view(kb)


@only_on_our_server
def test_a_silent_server_holds_up_neither_the_home_nor_the_close(kb, database, cable, monkeypatch, caplog):
    mirror = database.mirror(kb, cable.uri)
    mirror.sync()
    mirror.start()
    cable.is_stalled = True
    kb.observe("ann", "cup-1", place="hall", time=at(days=11))
    monkeypatch.setattr(mirroring, "_PATIENCE_AT_CLOSE", 0.5)
    mirror.close()
    assert "is not yet in step" in caplog.text
    assert kb.ask("bring me my cup", speaker="ann", at=at(days=11)).goals[0].item == "cup-1"


@only_on_our_server
def test_credentials_in_the_address_come_first_and_are_never_shown(kb, database, caplog):
    caplog.set_level("DEBUG")
    with pytest.raises(AccessError, match="refused the user or password") as refusal:
        database.mirror(kb, database.uri.replace("//", "//root:not-this-one@")).start()
    assert "not-this-one" not in f"{refusal.value} {caplog.text}"

    uri = database.uri.replace("bolt://", f"neo4j://root:{quote(bolt_server.PASSWORD, safe='')}@")
    database.mirror(kb, f"{uri}#{database.home}").sync()
    assert database.graph() == view(kb)


@only_on_our_server
def test_a_missing_database_is_an_error(kb, database, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "elsewhere")
    with pytest.raises(StoreError, match=r"no such database.*NEO4J_DATABASE"):
        database.mirror(kb).start()


@pytest.mark.parametrize(
    "uri",
    [
        "",
        "localhost:7687",
        "http://localhost:7474",
        "bolt://",
        "bolt://[::1",
        "bolt://neo4j:secret@localhost:port",
        "bolt://neo4j:secret@localhost/graph",
        "bolt://neo4j:1#secret@localhost",
        "bolt://neo4j:secret/@localhost",
    ],
)
def test_a_malformed_address_is_refused_without_showing_it(uri):
    with fresh() as kb, pytest.raises(InputError, match="not a Neo4j address") as refusal:
        Mirroring(kb._link.owner, uri)
    assert "secret" not in str(refusal.value)


def test_without_the_driver_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "neo4j", None)
    with fresh() as kb, pytest.raises(ModelError, match=r"pip install .*\[neo4j\]"):
        Mirroring(kb._link.owner, "bolt://127.0.0.1:1").start()


def test_serve_keeps_it_in_step(kb, database, tmp_path):
    kb.close()
    address = f"{database.uri}#{database.home}"
    with serving(tmp_path / "home", "--neo4j", address), KnowledgeBase(tmp_path / "home") as guest:
        guest.observe("cy", "hat-9")
        assert eventually(lambda: ["cy"] in database.run("MATCH (p:Person {whoseHome: $home}) RETURN p.name"))
        guest.forget("cy")
        expected = view(guest)
    assert database.graph() == expected


@only_on_our_server
def test_the_login_may_come_from_the_settings(kb, database, tmp_path, monkeypatch):
    login = {key: os.environ[f"NEO4J_{key.upper()}"] for key in ("username", "password", "database")}
    for key in login:
        monkeypatch.delenv(f"NEO4J_{key.upper()}")
    written = {"url": f"{database.uri}#{database.home}", **login}
    (tmp_path / "settings.toml").write_text("".join(f"neo4j.{key} = '{value}'\n" for key, value in written.items()))
    settings = Settings(tmp_path / "settings.toml")
    assert [finding.status for finding in servers.neo4j(settings)] == ["ok"]
    with Service(kb, **settings.service(port=0)):
        pass
    assert database.graph() == view(kb)
