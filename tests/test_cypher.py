import contextlib
import json
import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whose
from whose.store.sandbox import reach
from whose.store.sandbox.limits import nothing_opens

import household
from support import ROOT, at, diary, run_json

WHOLE_VIEW = "MATCH (a) OPTIONAL MATCH (a)-[edge]->(b) RETURN properties(a), type(edge), properties(edge), b.iri"


def rows(result):
    return sorted(json.dumps(row, sort_keys=True) for row in result)


def test_each_replys_cypher_gives_the_rows_of_its_sparql(kb):
    household.furnish(kb)
    kb.rename("laptop-1", "it's \\ o'clock")
    kb.state("laptop-1", ["ann", "bob"])
    kb.observe("ann", "cup-1", place="hall", time=at(days=20, hours=9, milliseconds=120))
    labels = map(json.loads, (ROOT / "tests/sentences.jsonl").read_text("utf-8").splitlines())
    asked = [*((each["sentence"], each["speaker"]) for each in labels), ("whose is laptop-1", "ann")]
    compared = 0
    for number, (sentence, speaker) in enumerate(asked):
        if (reply := kb.ask(sentence, speaker=speaker, at=at(days=21, hours=number))).sparql:
            expected = rows(kb.sparql(reply.sparql))
            assert rows(kb.cypher(reply.cypher)) == expected, sentence
            compared += bool(expected)
    assert compared > 150


def test_beliefs_episodes_and_cycles_are_those_of_the_graph(home):
    weight = home.owner("cup-1").weight
    owned = "MATCH (:Person {name: 'ann'})-[o:ownsInstance]->(i:Item {category: 'cup'}) RETURN i.name, o.weight"
    assert home.cypher(owned) == whose.CypherResult(["i.name", "o.weight"], [["cup-1", weight]])
    episodes = home.cypher(
        """MATCH (p)<-[:person]-(e:Episode)-[:item]->(i)
        RETURN p.name AS who, i.name AS what, e.startedAt AS start, e.sightingCount AS count"""
    )
    assert rows(episodes) == rows(
        home.sparql(
            """SELECT ?who ?what ?start ?count { [] whose:person/rdfs:label ?who ; whose:sightingCount ?count ;
            sosa:hasFeatureOfInterest/rdfs:label ?what ; prov:startedAtTime ?start }"""
        )
    )
    assert len(episodes) == len(home.cypher("MATCH (n) WHERE n.name IS NULL RETURN n;")) == 14
    cycles = home.cypher("MATCH ()-[e:ownsInstanceInCycle]->() RETURN e.cycle AS c, e.weight AS w, e.selected AS s")
    query = "SELECT ?c ?w ?s { GRAPH ?g { ?g prov:startedAtTime ?c ; whose:selected ?s . [] whose:weight ?w } }"
    assert rows(cycles) == rows(home.sparql(query)) != []


def test_a_property_that_nothing_has_yet_matches_nothing(home):
    assert home.cypher("MATCH (i:Item {stated: true}) RETURN i").rows == []
    home.state("cup-1", "ann")
    assert home.cypher("MATCH (i:Item {stated: true}) RETURN i.name").rows == [["cup-1"]]


def test_the_command_takes_parameters(home, tmp_path):
    home.close()
    said = run_json(
        "--db", tmp_path / "home", "cypher", "RETURN $a AS a, $b + 1 AS b", "--set", "a=o'x", "--set", "b=1"
    )
    assert said == {"columns": ["a", "b"], "rows": [["o'x", 2]]}


STEPS = {
    "late": lambda kb: kb.observe("ann", "cup-1", place="hall", time=at(hours=-5, minutes=-2)),
    "across weeks": lambda kb: [kb.observe("bob", "cup-2", time=at(days=2, hours=12, minutes=m)) for m in (1, -1)],
    "new": lambda kb: kb.observe("cy", "hat-9", place="attic", time=at(days=30)),
    "withdraw": lambda kb: kb.withdraw("ann", "cup-1"),
    "state": lambda kb: kb.state("cup-1", "bob"),
    "merge people": lambda kb: kb.merge("bob", "ann"),
    "merge items": lambda kb: kb.merge("cup-2", "cup-1"),
    "undo": lambda kb: kb.undo(),
    "rename": lambda kb: kb.rename("ann", "Anna"),
    "cycle": lambda kb: setattr(kb, "cycle", "6h"),
    "read a little": lambda kb: kb.cypher("MATCH (p:Person) RETURN p.name"),
    "read owners": lambda kb: kb.cypher("MATCH (:Person)-[o:ownsInstance]->(:Item) RETURN o.weight"),
    "read it all": lambda kb: kb.cypher(WHOLE_VIEW),
}


@settings(max_examples=12)
@given(steps=st.lists(st.sampled_from(sorted(STEPS)), min_size=6, max_size=10))
def test_the_view_follows_writes_as_if_it_were_made_afresh(tmp_path_factory, steps):
    with whose.KnowledgeBase(folder := tmp_path_factory.mktemp("home"), create=True) as kb:
        kb.ingest(diary({"cup-1": "A|AB|" * 5, "cup-2": "B|" * 10}))
        kb.cypher(WHOLE_VIEW)
        for step in steps:
            with contextlib.suppress(whose.InputError):
                STEPS[step](kb)
        followed = rows(kb.cypher(WHOLE_VIEW))
        kb.backup(folder.with_suffix(".zip"))
        kb.restore(folder.with_suffix(".zip"))
        assert rows(kb.cypher(WHOLE_VIEW)) == followed


@pytest.mark.parametrize(
    ("query", "episodes", "cycles"),
    [
        ("MATCH (:Person {name: 'Episode (x)--'})-[o:ownsInstance]->(i) RETURN count(i)", False, False),
        ("MATCH (it:Item {name: $name}) OPTIONAL MATCH (it)<-[:shares|mayOwn]-(p) RETURN p // (n)", False, False),
        ("MATCH (n) RETURN n", True, False),
        ("match(n {relation: 'holds'}) return n", True, False),
        ("MATCH (p:Person), () RETURN p", True, False),
        ("MATCH (p)<-[:person]-(e) RETURN e", True, False),
        ("MATCH (p)<-[:shares | item]-(e) RETURN e", True, False),
        ("MATCH (n:Person|Episode) RETURN n", True, False),
        ("MATCH (p)-[:ownsInstanceInCycle]->(i) RETURN i", False, True),
        ("MATCH (p:Person)--(x) RETURN x", True, True),
        ("MATCH (p:Person)-[r*1..2]->(x) RETURN x", True, True),
        ("MATCH (p:Person)-[:!shares]->(x) RETURN x", True, True),
        ("MATCH (p:Person)-[:`person`]-(x) RETURN x", True, True),
        ("MATCH (p:Person)-[:$($type)]-(x) RETURN x", True, True),
        ("MATCH (p:Person)-[:$type]-(x) RETURN x", True, True),
        ("MATCH (n:Person|$label) RETURN n", True, True),
        ("MATCH (p:Person) RETURN degree(p)", True, True),
        ("CALL db.labels()", True, True),
    ],
)
def test_only_what_a_query_may_read_is_made_for_it(query, episodes, cycles):
    assert (reach.may_read_episodes(query), reach.may_read_cycles(reach.Cypher(query))) == (episodes, cycles)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("MATCH (n) DETACH DELETE n", "only read"),
        ("MATCH (n) CALL { WITH n SET n.name = 'x' } RETURN 1", "write clauses"),
        ("CREATE INDEX FOR (n:Person) ON (n.name)", "only read"),
        ("CALL db.cdc.enable()", "only read"),
        ("MATCH (n RETURN n", "cannot be run"),
        ("MATCH (p:Person) RETURN p; MATCH (i:Item) RETURN i;", "one at a time"),
        ("RETURN $missing", "missing"),
        ("RETURN 1 FORMAT CSV", "leave it out"),
        ("MATCH (a:Person)-[*]-(b) RETURN b", r"as in \*1"),
        ("MATCH (a:Person)-[:shares*2..]-(b) RETURN b", r"as in \*1"),
        ("RETURN " + "(" * 20_000 + "1" + ")" * 20_000, "nest"),
    ],
    ids=range(11),
)
def test_a_bad_query_changes_nothing(home, query, cause):
    before = rows(home.cypher(WHOLE_VIEW))
    with pytest.raises(whose.InputError, match=cause):
        home.cypher(query)
    assert rows(home.cypher(WHOLE_VIEW)) == before


@pytest.mark.parametrize(
    "spelling", ["LOAD CSV", "load/**/Csv", "LOAD // \n CSV", "`LOAD` CSV", "WITH 1 AS x LOAD\tCSV"]
)
def test_a_query_reaches_no_file_and_no_network(home, tmp_path, spelling):
    (tmp_path / "secret.csv").write_text("the secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for place in ((tmp_path / "secret.csv").as_uri(), f"http://127.0.0.1:{listener.getsockname()[1]}/"):
            with pytest.raises(whose.InputError):
                home.cypher(f"{spelling} FROM $place AS line RETURN line", {"place": place})
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_whatever_the_spelling_the_kernel_opens_nothing():
    with nothing_opens():
        for attempt in (ROOT.joinpath("README.md").read_text, socket.socket):
            with pytest.raises(OSError, match="Too many open files"):
                attempt()


def test_the_words_are_allowed_as_text(home):
    home.observe("ann", "load csv -[*]-")
    assert home.cypher("MATCH (i:Item {name: 'load csv -[*]-'}) RETURN count(i)").rows == [[1]]
