import json
from contextlib import closing
from itertools import islice

import whose
from whose.store.journal import changes

from support import at
from web import TOKEN, Web


class Listener:
    def __init__(self, web, last_id=None):
        headers = {} if last_id is None else {"Last-Event-ID": last_id}
        self._response = web.request("GET", "/events", headers, preload_content=False)
        assert self._response.headers["Content-Type"].startswith("text/event-stream")
        self._events = self._read()
        next(self._events)

    def take(self, count=None):
        return [json.loads(event["data"]) for event in islice(self._events, count)]

    def close(self):
        self._response.close()

    def _read(self):
        fields = {}
        for line in self._response:
            name, _, value = line.decode().rstrip("\n").partition(": ")
            if line != b"\n":
                fields[name] = value
            elif "id" in fields:
                self.last_id = fields["id"]
                yield fields
                fields = {}


def told(events):
    return [(each["kind"], each["item"], each["after"] and each["after"][each["kind"]]) for each in events]


def move(kb, place, hour):
    kb.observe("ann", "cup-1", place=place, time=at(days=9, hours=hour))


def test_changes_of_owner_and_place_are_streamed(web, home):
    with closing(Listener(web)) as listener:
        move(home, "hall", 1)
        move(home, "hall", 2)
        home.state("cup-1", "bob")
        events = listener.take(2)
    assert told(events) == [("place", "cup-1", "hall"), ("owner", "cup-1", "bob")]
    assert (events[0]["before"]["place"], events[1]["before"]["owner"]) == ("kitchen", "ann")


def test_a_page_is_also_stirred_by_what_changes_no_owner_and_no_place(web, home):
    with closing(web.request("GET", "/events?stirs", preload_content=False)) as response:
        stirs = (line for line in response if line == b"event: stir\n")
        next(stirs)
        home.keep_private("bedroom")
        assert next(stirs)


def test_it_resumes_after_a_dropped_connection_and_a_restart(home, tmp_path):
    with whose.Service(home, token=TOKEN) as service:
        (listener := Listener(Web(service.url))).close()
        move(home, "hall", 1)
        move(home, "garden", 2)
        listener = Listener(Web(service.url), listener.last_id)
        assert told(listener.take(1)) == [("place", "cup-1", "hall")]
        listener.close()
    home.close()
    with whose.KnowledgeBase(tmp_path / "home") as between:
        move(between, "attic", 3)
    with whose.KnowledgeBase(tmp_path / "home") as again, whose.Service(again, token=TOKEN) as service:
        listener = Listener(Web(service.url), listener.last_id)
        assert told(listener.take(2)) == [("place", "cup-1", "garden"), ("place", "cup-1", "attic")]
    assert listener.take() == []


def test_a_revoked_listener_hears_no_more(service, home, tokens):
    listener = Listener(Web(service.url, tokens.grant("wall", read_only=True)))
    tokens.revoke("wall")
    move(home, "hall", 1)
    assert listener.take() == []


def test_following_the_changes_gives_the_present(home, tmp_path):
    board, last = {}, 0

    def follow():
        nonlocal last
        for change in home.changes(last):
            last = change.number
            if change.kind == "reset":
                board.clear()
            board[change.item] = change.after
        assert {item: it.owner for item, it in board.items() if it} == {row.item: row.owner for row in home.owners()}

    home.backup(tmp_path / "before.zip")
    for step in (
        lambda: home.rename("ann", "Anna"),
        lambda: home.rename("cup-1", "mug"),
        lambda: home.merge("cup-2", "mug"),
        home.undo,
        lambda: home.forget("bob"),
        lambda: home.restore(tmp_path / "before.zip"),
    ):
        step()
        follow()
        assert "bob" not in repr(home.changes()) or "bob" in repr(home.cypher("MATCH (p:Person) RETURN p"))


def test_a_gap_is_never_passed_over_in_silence(web, home, monkeypatch):
    monkeypatch.setattr(changes, "MOST_KEPT", 2)
    last = home.changes()[-1].number
    for hour in range(4):
        move(home, f"room {hour}", hour)
    assert [change.kind for change in home.changes(last + 2)] == ["place", "place"]
    for unknown in (last + 1, last + 99):
        with closing(Listener(web, str(unknown))) as listener:
            assert [(each["kind"], each["number"]) for each in listener.take(1)] == [("reset", last + 4)]
    assert web.get("/events", after="yesterday").status == 400
