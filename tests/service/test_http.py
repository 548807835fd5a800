import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import whose
from whose.interfaces.http import protocol

from support import ROOT, at, run_json
from web import TOKEN, Web

SIGHTING = {"time": at(days=9).isoformat(), "person": "cy", "item": "hat-9"}


def test_replies_are_those_of_the_command_line(web, tmp_path):
    said = web.post("/ask", {"text": "bring me my mug", "speaker": "ann"}).json()
    (goal,) = said["goals"]
    assert goal.items() >= {"action": "bring", "item": "cup-1", "from": "kitchen", "to": "ann"}.items()
    assert said == run_json("--db", tmp_path / "home", "ask", "bring me my mug", "--as", "ann")
    assert web.get("/owners").json() == run_json("--db", tmp_path / "home", "owners")


def test_arguments_come_in_the_address_or_the_body(web):
    assert [row["item"] for row in web.get("/owners", person="bob", category="cup").json()] == ["cup-2"]
    assert len(web.get("/history", limit="1").json()) == 0
    assert web.post("/state", {"item": "cup-2", "owner": ["ann"], "since": "2026-03-01"}).json()["number"] == 1
    assert web.post("/undo", b"").json()["number"] == 1
    query = {"query": "MATCH (p:Person {name: $who}) RETURN p.name AS name", "parameters": {"who": "ann"}}
    assert web.post("/cypher", query).json() == {"columns": ["name"], "rows": [["ann"]]}
    assert web.get("/cypher", query="RETURN $a", parameters='{"a": 1}').json()["rows"] == [[1]]
    assert web.request("GET", "/owners?person=ann&person=bob").status == 400


@pytest.mark.parametrize(
    "body",
    [
        json.dumps([SIGHTING]),
        "\ufeff " + json.dumps([{name.upper(): value for name, value in SIGHTING.items()}], indent=2),
        json.dumps([{**SIGHTING, "time": at(days=9).timestamp(), "place": None}]),
        json.dumps(SIGHTING),
        f"time;person;item\n{';'.join(SIGHTING.values())}\n",
    ],
    ids=["a list", "spread out", "a Unix time", "one object", "CSV"],
)
def test_a_sighting_counts_once(web, home, body):
    assert web.post("/sightings", body.encode()).json() == {"sightings": 1, "episodes": 1}
    assert web.post("/sightings", [SIGHTING]).json() == {"sightings": 0, "episodes": 0}
    assert home.owner("hat-9").owner == "cy"


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/sightings", [SIGHTING, {**SIGHTING, "time": "soon"}], "line 2"),
        ("/sightings", [SIGHTING, 5], "a JSON object for each"),
        ("/sightings", b"[{", "cannot be read"),
        ("/sightings", b'[{"time": ' + b"[" * 100_000, "cannot be read"),
        ("/sightings?zone=Mars", [SIGHTING], "zone"),
        ("/ask", {"speaker": "ann"}, "`text`"),
        ("/ask", {"text": "take my cup", "as": "ann"}, "text, speaker, at"),
        ("/ask", {"text": 5}, "`str`"),
        ("/ask", b"\xff", "cannot be read"),
        ("/ask", {"text": "take " * 1000}, "one thing at a time"),
        ("/ask?speaker=ann", {"text": "take my cup"}, "all in the body"),
        ("/cypher", b'{"query": "RETURN 1", "parameters": {"a": ' + b"[" * 100_000, "cannot be read"),
        ("/mark", {"person": "zed", "role": "boss"}, "visitor or carer"),
        ("/why", {"item": "cup-7"}, "did you mean"),
        ("/history", {"limit": 0}, "at least one"),
        ("/changes", {"after": 10**30}, "number"),
        ("/restore", b"PK", "not a whole backup"),
        ("/internal/add", {"sightings": [[0, " ", "cup-1"]], "age": None}, "empty"),
        ("/internal/add_file", b"time,person,item\n", "/sightings"),
    ],
    ids=range(19),
)
def test_bad_input_names_its_cause_and_changes_nothing(web, home, path, body, cause):
    before = home.owners()
    response = web.post(path, body)
    assert (response.status, response.json()["kind"]) == (400, "InputError")
    assert cause in response.json()["error"]
    assert home.owners() == before


def test_a_body_that_is_too_large_is_refused(service, web):
    assert web.post("/cypher", b" " * 2_000_001).status == 413
    assert web.request("POST", "/ask", body=iter([b" " * 10**6] * 65)).status == 413
    with socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2]))) as connection:
        head = f"POST /sightings HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        connection.sendall(f"{head}Content-Length: 5000000000\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)


def test_endless_headers_are_cut_off(service):
    with socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2]))) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: ")
        with pytest.raises(ConnectionError):
            connection.sendall(b"a" * 50_000_000)


def test_an_offer_of_http_2_loses_no_body(web, home):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABkAAQCAAAAAAIAAAAA"}
    assert [web.post("/sightings", [SIGHTING], offer).json()["sightings"] for _ in range(2)] == [1, 0]
    assert web.get("/owner", offer, item="hat-9").json()["owner"] == "cy"


def test_a_silent_connection_is_closed(service, monkeypatch):
    monkeypatch.setattr(protocol, "_LONGEST_PAUSE_IN_A_HEAD", 0.1)
    for said in (b"", b"GET / HT"):
        with socket.create_connection(("127.0.0.1", int(service.url.rpartition(":")[2])), timeout=30) as connection:
            connection.sendall(said)
            assert connection.recv(1) == b""


def test_queries_end_when_their_clients_leave_or_the_service_does(home, monkeypatch):
    monkeypatch.setenv("WHOSE_QUERY_SECONDS", "600")
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
    with ThreadPoolExecutor(7) as pool:
        with whose.Service(home, token=TOKEN) as service:
            web = Web(service.url)
            patient = pool.submit(web.get, "/sparql", query=endless)
            hasty = [pool.submit(web.request, "GET", "/sparql", fields={"query": endless}, timeout=1) for _ in range(6)]
            assert all(each.exception() for each in hasty)
            assert web.get("/sparql", query="ASK {}").json()["boolean"]
        assert (patient.result().status, "run it again" in patient.result().json()["error"]) == (503, True)


def test_the_description_covers_what_is_served_and_documented(service):
    described = Web(service.url, None).get("/openapi.json").json()
    assert {"/ask", "/sparql", "/cypher", "/sightings", "/owners", "/events"} < described["paths"].keys()
    assert "from" in described["components"]["schemas"]["Goal"]["properties"]
    manual = (ROOT / "docs/service.md").read_text()
    assert [path for path in described["paths"] if f"{path}`" not in manual] == []


def test_a_port_in_use_is_reported(service, home):
    with pytest.raises(whose.InputError, match="another host or port"):
        whose.Service(home, port=int(service.url.rpartition(":")[2])).__enter__()
