"""Robots that share a home over the network."""

import io
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta

import numpy as np
import pytest

import whose
from whose.adapters import outbox
from whose.adapters.generated import write_household_log
from whose.knowledge import intake
from whose.knowledge.access.operations import operations_of
from whose.ontology import times
from whose.ontology.privacy import PrivacyRule
from whose.store.erasing import tombstones

from servers import free_port
from support import MONDAY, ROOT, at, column, everything, fresh, run, run_json
from web import TOKEN

SIGHTINGS = "SELECT (SUM(?count) AS ?all) { [] whose:person/rdfs:label 'cy' ; whose:sightingCount ?count }"


@pytest.fixture
def port():
    return free_port()


def robot(port):
    return whose.KnowledgeBase(f"http://127.0.0.1:{port}", token=TOKEN)


def long_log():
    write_household_log(log := io.StringIO(), ["ann", "bob", "cy"], MONDAY, days=90)
    return io.StringIO(log.getvalue())


def test_every_operation_gives_the_same_from_afar(remote):
    calls = [
        ("observe", "Zoë", "hat-9", {"relation": "wears", "place": "None", "confidence": 0.5, "time": at(days=3)}),
        ("define", "thermos", {"parent": "bottle", "words": "flask"}),
        ("categories", {}),
        ("mark", "gus", "visitor", {}),
        ("state", "cup-2", {"ann"}, {"since": date(2026, 3, 3)}),
        ("deny", "hat-9", {"shared": 1, "since": at(days=3)}),
        ("withdraw", "zoë", "hat-9", {"at": at(days=3).timestamp()}),
        ("undo", {}),
        ("reassign", "zoë", "hat-9", {"to_person": "gus"}),
        ("split", "cup-1", "cup-3", {"since": "2026-03-04"}),
        ("merge", "cup-3", "cup-1", {}),
        ("rename", "gus", "Gus B", {"kind": "person"}),
        ("statements", {}),
        ("owners", "paper", {"cycle": timedelta(hours=6)}),
        ("owners", {"at": date(2026, 3, 3)}),
        ("owner", "cup-2", {}),
        ("why", "cup-1", {}),
        ("whereabouts", "cup-1", {"at": at(days=2)}),
        ("routine", "ann", {"at": at(days=2)}),
        ("suggest", {"at": at(days=2), "within": timedelta(hours=2)}),
        ("questions", np.int64(2), {}),
        ("ask", "bring me my cup-1", {"speaker": "ann", "at": at(days=9)}),
        ("ask", "stop", {"speaker": "ann", "at": at(days=9)}),
        ("set_rooms", ROOT / "examples/flat.txt", {}),
        ("rooms", {}),
        ("set_layout", ROOT / "examples/outlines.txt", {"map": whose.OccupancyMap(1, whose.Pose(0, 0, 0), 2, b"\0d")}),
        ("layout", {}),
        ("best_view", whose.Pose(2, 1.5, 3), (0.5, 0.5), {}),
        ("clear_layout", {}),
        ("preview", "take cup-2", {"speaker": "ann"}),
        ("plan", "bring me cup-2", {"speaker": "bob", "start": "hallway", "request": "r1"}),
        ("claim", "tiago", {}),
        ("report", 2, "not-there", {"robot": "tiago", "place": "study"}),
        ("goal", 2, {}),
        ("cancel", 2, {}),
        ("goals", {"finished": True}),
        ("history", {"speaker": "ann"}),
        ("sparql", "SELECT * { [] a whose:Item ; rdfs:label ?name } ORDER BY ?name", {}),
        (
            "cypher",
            "MATCH (i:Item) WHERE i.lastSeenAt > $from RETURN {from: i.name} ORDER BY i.name",
            {"from": at()},
            {},
        ),
        ("forget", "Gus B", {}),
        ("keep_private", "study", {"hours": "10pm-7am", "days": ["sat", "sun"]}),
        ("lift", 1, {}),
        ("pause", {"place": "study"}),
        ("resume", {}),
        ("opt_out", "Zoë", {}),
        ("opt_in", "zoë", {}),
        ("privacy", {}),
        ("changes", 10**6, {}),
    ]
    public = {each.name for each, _ in operations_of(remote) if each.is_public}
    # It needs models, so tests/vision/test_locating.py calls it from afar.
    assert public - {"locate"} <= {name for name, *_ in calls}

    def timeless(result):
        if isinstance(result, list):
            return list(map(timeless, result))
        is_of_now = isinstance(result, whose.Statement | whose.Change | whose.Errand | whose.Assignment | PrivacyRule)
        return (type(result), getattr(result, "say", None)) if is_of_now else result

    with fresh() as local:
        local.ingest(ROOT / "examples/sightings.csv")
        local.cycle = remote.cycle = timedelta(hours=1.5)
        assert remote.cycle == local.cycle
        for name, *arguments, options in calls:
            theirs, ours = (getattr(kb, name)(*arguments, **options) for kb in (remote, local))
            assert timeless(theirs) == timeless(ours), name


def test_errors_and_events_reach_the_client(remote):
    with pytest.raises(whose.InputError, match="did you mean 'cup-"):
        remote.why("cup-7")
    remote.on_event((heard := []).append)
    remote.ask("help me", speaker="bob")
    assert heard == [whose.Event("help", "bob", "help me")]


def test_a_long_log_arrives_whole_or_not_at_all(remote, home):
    before = everything(home)
    with pytest.raises(whose.InputError, match="Nothing was added"):
        remote.ingest(long_log(), io.StringIO("time,person,item\nsoon,ann,cup-1\n"))
    assert everything(home) == before
    assert remote.ingest(long_log()).sightings > 20_000
    assert home.ingest(long_log()) == whose.Added(0, 0)


def test_no_answer_is_stale_after_a_write(service):
    def work(number):
        with whose.KnowledgeBase(service.url, token=TOKEN) as client:
            for step in range(5):
                place = f"room {number} {step}"
                client.observe(f"p{number}", f"toy-{number}", place=place, time=at(days=9, hours=step))
                assert client.ask("take my toy", speaker=f"p{number}").goals[0].from_ == place
                assert client.sparql(f"ASK {{ [] whose:lastSeenIn/rdfs:label '{place}' }}")
                assert client.cypher("MATCH (:Episode)-[:place]->(p {name: $place}) RETURN p", {"place": place})

    with ThreadPoolExecutor(8) as pool:
        assert len(list(pool.map(work, range(8)))) == 8


def test_a_robot_out_of_reach_keeps_its_sightings_and_delivers_them_once(home, port, caplog):
    with robot(port) as client:
        assert [client.observe("cy", "hat-9", time=at(minutes=n)) for n in range(3)] == [whose.Added(kept=1)] * 3
        assert caplog.text.count("Keeping sightings") == 1
        with pytest.raises(whose.UnreachableError, match="cannot reach"):
            client.owners()
        with whose.Service(home, port=port, token=TOKEN):
            while column(home, SIGHTINGS) != [3]:
                time.sleep(0.1)
            assert client.owner("hat-9").owner == "cy"
            assert client.observe("cy", "hat-9", time=at(minutes=3)) == whose.Added(1, 0)
    assert column(home, SIGHTINGS) == [4]


def test_a_stop_and_a_call_for_help_need_no_network(port):
    with robot(port) as client:
        client.on_event((heard := []).append)
        assert [client.ask(text).goals for text in ("help!", "stop, and take my cup")] == [[], []]
        with pytest.raises(whose.UnreachableError):
            client.ask("take my cup")
    assert [event.kind for event in heard] == ["help", "stop"]


def test_what_was_kept_outlives_the_program_and_goes_before_a_question(home, port, tmp_path):
    db, environment = ("--db", f"http://127.0.0.1:{port}"), {**os.environ, "WHOSE_TOKEN": TOKEN}
    assert run_json(*db, "observe", "cy", "hat-9", env=environment) == {"sightings": 0, "episodes": 0, "kept": 1}
    with robot(port) as client:
        assert client.ingest(long_log()).kept > 20_000
    with whose.Service(home, port=port, token=TOKEN):
        assert "goal: take cup-3" in run(*db, "ask", "take my cup", "--as", "cy", env=environment).stdout
    assert (home.ingest(long_log()).sightings, home.owner("hat-9").owner) == (0, "cy")
    (kept,) = (tmp_path / "data/whose/outbox").iterdir()
    assert b"hat-9" not in kept.read_bytes()


@contextmanager
def losing_the_first_reply(service, port):
    def relay():
        with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", int(service.url[17:]))) as server:
            request = b""
            while not request.endswith(b"}"):
                request += client.recv(10_000)
            server.sendall(request)
            server.recv(1)

    with socket.create_server(("127.0.0.1", port)) as listener:
        (thread := threading.Thread(target=relay)).start()
        yield
        thread.join()


def test_a_lost_reply_counts_nothing_twice(service, home, port):
    with robot(port) as client:
        with losing_the_first_reply(service, port):
            assert client.observe("cy", "hat-9").kept == 1
        assert column(home, SIGHTINGS) == [1]
        with whose.Service(home, port=port, token=TOKEN):
            assert len(client.why("hat-9").episodes) == 1
        with losing_the_first_reply(service, port), pytest.raises(whose.UnreachableError, match="check whether"):
            client.mark("cy", "visitor")
    assert (column(home, SIGHTINGS), len(home.statements())) == ([1], 1)


@pytest.mark.parametrize("clock_ahead", [0, 60_000, -60_000])
def test_a_late_delivery_does_not_bring_back_the_forgotten(home, port, monkeypatch, clock_ahead):
    def robots_now():
        is_the_service = threading.current_thread().name.startswith("ThreadPool")
        return times.now() + clock_ahead * (not is_the_service)

    for module in (intake, outbox):
        monkeypatch.setattr(module, "now", robots_now)
    home.observe("cy", "hat-9")
    with monkeypatch.context() as earlier:
        earlier.setattr(tombstones, "now", lambda: times.now() - 30_000)
        home.forget("cy")
    with robot(port) as client:
        client.observe("bob", "cup-2")
        client.observe("cy", "hat-9")
        home.forget("Bob")
        with whose.Service(home, port=port, token=TOKEN):
            assert column(client, "SELECT ?name { [] a whose:Person ; rdfs:label ?name }") == ["ann", "cy"]


def test_what_is_refused_stays_kept(home, port, tokens, caplog):
    with robot(port) as client:
        client.observe("cy", "hat-9")
    with whose.Service(home, port=port, token=TOKEN) as service:
        with whose.KnowledgeBase(service.url, token=tokens.grant("wall", read_only=True)) as dashboard:
            assert column(dashboard, SIGHTINGS) == [0]
        assert "still kept" in caplog.text
        with whose.KnowledgeBase(service.url.replace("//", f"//:{TOKEN}@") + "/") as client:
            assert column(client, SIGHTINGS) == [1]


def test_what_was_refused_once_is_tried_again(home, port, caplog):
    with robot(port) as client:
        client.observe("cy", "hat-9")
        with whose.Service(home, port=port), pytest.raises(whose.AccessError):
            client.owners()
        with whose.Service(home, port=port, token=TOKEN):
            while column(home, SIGHTINGS) != [1]:
                time.sleep(0.1)
    assert caplog.text.count("still kept") == 1


def test_a_time_of_day_is_on_the_clients_clock(service):
    tokyo = {"env": {**os.environ, "WHOSE_TOKEN": TOKEN, "TZ": "Asia/Tokyo"}}
    for command in ("observe", "withdraw"):
        assert run("--db", service.url, command, "ann", "pen-1", "--at", "2026-03-10 08:00", **tokyo).stderr == ""


def test_a_forked_process_is_told_to_open_its_own(remote):
    if (child := os.fork()) == 0:
        try:
            remote.owners()
        except whose.StoreError as error:
            remote.close()
            os._exit("open it again" not in str(error))
        finally:
            os._exit(1)
    assert (os.waitpid(child, 0)[1], bool(remote.owners())) == (0, True)


@pytest.mark.parametrize(("address", "cause"), [("ftp://robot", "like http"), ("http://127.0.0.1:1", "needs a token")])
def test_a_bad_address(address, cause, monkeypatch):
    monkeypatch.delenv("WHOSE_TOKEN", raising=False)
    with pytest.raises(whose.WhoseError, match=cause):
        whose.KnowledgeBase(address)
