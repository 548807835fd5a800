import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import whose
from whose.store import galleries

from support import everything

ENDLESS = {
    "sparql": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }",
    "cypher": "WITH range(1, 9999) AS l RETURN reduce(s=0, a IN l | reduce(t=s, b IN l | reduce(u=t, c IN l | u+1)))",
}
GREEDY = {
    "sparql": "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?c ?f ?i",
    "cypher": "RETURN size(reduce(text = 'x', step IN range(1, 40) | text + text))",
}
QUICK = {"sparql": "ASK { [] rdfs:label 'ann' }", "cypher": "MATCH (p:Person {name: 'ann'}) RETURN p"}


@pytest.mark.parametrize("language", QUICK)
def test_a_query_ends_at_the_time_limit(home, language, monkeypatch):
    monkeypatch.setenv("WHOSE_QUERY_SECONDS", "1")
    with pytest.raises(whose.InputError, match="stopped after 1 seconds"):
        getattr(home, language)(ENDLESS[language])
    assert getattr(home, language)(QUICK[language])


@pytest.mark.parametrize("language", QUICK)
def test_a_query_ends_at_the_memory_limit(home, language, monkeypatch):
    monkeypatch.setenv("WHOSE_QUERY_MEGABYTES", "100")
    monkeypatch.setenv("WHOSE_QUERY_SECONDS", "600")
    with pytest.raises(whose.InputError, match="over 100 MB of memory"):
        getattr(home, language)(GREEDY[language])
    assert getattr(home, language)(QUICK[language])


@pytest.mark.parametrize("language", QUICK)
def test_others_are_answered_meanwhile_and_a_forget_ends_it(home, language, monkeypatch):
    monkeypatch.setenv("WHOSE_QUERY_SECONDS", "600")
    query = getattr(home, language)
    with ThreadPoolExecutor(1) as pool:
        runaway = pool.submit(query, ENDLESS[language])
        for number in range(10):
            home.observe("ann", f"hat-{number}")
            assert query(QUICK[language])
            assert home.ask("take my cup", speaker="ann").goals
        assert not runaway.done()
        home.forget("bob")
        with pytest.raises(whose.StoreError, match="run it again"):
            runaway.result()


def test_ctrl_c_ends_a_query(home, monkeypatch):
    monkeypatch.setenv("WHOSE_QUERY_SECONDS", "600")
    assert home.sparql(QUICK["sparql"])
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        home.sparql(ENDLESS["sparql"])
    assert home.sparql(QUICK["sparql"])


@pytest.mark.parametrize(
    ("language", "query"),
    [
        ("sparql", f"SELECT ?text {{ ?a ?b ?c . ?d ?e ?f BIND ('{'x' * 90_000}' AS ?text) }}"),
        ("cypher", f"UNWIND range(1, 500) AS n RETURN '{'é' * 90_000}' AS text"),
    ],
    ids=["sparql", "cypher"],
)
def test_a_result_is_whole_or_an_error(home, language, query):
    with pytest.raises(whose.InputError, match="result is over 256 MB"):
        getattr(home, language)(query)


def test_no_query_sees_a_face(home, tmp_path):
    before = everything(home), home.cypher("MATCH (n) RETURN properties(n) ORDER BY n.iri")
    home.close()
    views = {"ann": np.full((1, 64), 0.125, np.float32)}
    galleries.write(galleries.gallery_file(tmp_path / "home", "faces", "model"), views, str)
    with whose.KnowledgeBase(tmp_path / "home") as again:
        assert (everything(again), again.cypher("MATCH (n) RETURN properties(n) ORDER BY n.iri")) == before


def test_a_bad_limit_is_named(home, monkeypatch):
    monkeypatch.setenv("WHOSE_QUERY_SECONDS", "long")
    with pytest.raises(whose.InputError, match="WHOSE_QUERY_SECONDS is 'long'"):
        home.sparql("ASK {}")
