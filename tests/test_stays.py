"""Items and people seen alone, activities and locations."""

import io
import marshal
import random
import re
import socket
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count, pairwise

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import whose
from whose import Added, InputError
from whose.interfaces.cli import main
from whose.ontology.days import ALWAYS
from whose.ontology.space import Location
from whose.ontology.stays import Stay, in_turn
from whose.ontology.times import DAY, MINUTE, milliseconds
from whose.ontology.values import Sighting
from whose.reasoning.whereabouts import whereabouts
from whose.store.embedded import EmbeddedGraph
from whose.store.record import locations, runs
from whose.store.record.runs import Run

from support import at, column, fresh, log, shared, traces
from web import TOKEN, Web

NOON = milliseconds(at())
ON_THE_TABLE = {"place": "kitchen", "surface": "table", "position": (1234.567, -2, 0.8), "seen_from": (0, 0.5)}
LOCATION = Location("table", (1234.567, -2, 0.8), (0, 0.5))


def triples(kb):
    """Without the schema, and the times at which statements were made."""
    with kb._turn() as home:
        rows = home.store.graph.select("SELECT ?s ?p ?o { ?s ?p ?o }")
    left_out = re.compile("urn:whose:ontology|urn:whose:setting/schema|http")
    return {tuple(row) for row in rows if not left_out.match(row[0]) and "generatedAt" not in row[1]}


def exported_and_ingested(kb):
    kb.export(file := io.BytesIO(), format="csv")
    with fresh() as copy:
        copy.ingest(io.BytesIO(file.getvalue()))
        return triples(copy)


def timeline(kb, read, subject, *limits):
    """In minutes after noon."""
    with kb._turn() as home:
        stays = getattr(home.store.timelines, read)(subject, *(limits or [ALWAYS if read == "activities" else 9]))
    return [
        (round((s.start - NOON) / MINUTE), round((s.end - NOON) / MINUTE), s.activity or s.place, *filter(None, [s[3]]))
        for s in stays
    ]


def believed(kb, item):
    with kb._turn() as home:
        return whereabouts(home.learner.record(item))


def seen(kb, minutes, **sighting):
    return kb.ingest(log({"time": at(minutes=minute).isoformat(), **sighting} for minute in minutes))


def test_an_item_only_ever_seen_alone_can_be_fetched(kb):
    assert kb.observe(item="a3f9", category="kettle", place="kitchen", time=at()) == Added(1, 0)
    assert kb.ask("bring me the kettle", speaker="ann").goals == [whose.Goal("bring", "a3f9", "kitchen", "ann")]
    seen(kb, range(0, 40 * 24 * 60, 24 * 60), item="a3f9", place="study")
    assert (kb.owner("a3f9").category, kb.owner("a3f9").weight) == ("kettle", 0)
    assert kb.ask("where is the kettle?").answer == ["study"]


def test_they_are_no_evidence_of_ownership(home):
    def verdicts():
        return home.owners(), home.owners("paper"), home.why("cup-1"), home.questions()

    before = verdicts()
    assert seen(home, range(0, 9000, 30), item="cup-1", category="hat", place="attic").episodes == 0
    assert seen(home, range(0, 9000, 30), person="zed", place="attic", activity="reading") == Added(300, 0)
    assert verdicts() == before
    assert [(each.item, each.after.place) for each in home.changes()[-1:]] == [("cup-1", "attic")]


def test_a_long_stay_is_one_node_and_a_repeat_adds_nothing(kb):
    rows = [Sighting(NOON + 200_000 * n, "", "cup-1", place="hall", location=LOCATION) for n in range(25_000)]
    assert kb._intake.record(rows) == Added(25_000, 0)
    assert kb._intake.record(rows[::-7]) == Added(0, 0)
    assert timeline(kb, "of_item", "cup-1", 1) == [(0, 83330, "hall")]
    assert len([row for row in triples(kb) if "stay/" in row[0]]) < 25
    assert exported_and_ingested(kb) == triples(kb)


def test_timelines_join_holds_and_stays(kb):
    seen(kb, range(0, 61, 2), item="cup-1", place="kitchen")
    seen(kb, [20, 23], person="ann", item="cup-1", place="study", activity="reading")
    seen(kb, [0, 4, 8], person="ann", place="hall")
    kb.observe("ann", activity="Lunch", time=at(minutes=30), end=at(minutes=50))
    assert timeline(kb, "of_item", "cup-1") == [(0, 20, "kitchen"), (20, 23, "study", "ann"), (23, 60, "kitchen")]
    assert timeline(kb, "of_item", "cup-1", 9, NOON + 10 * MINUTE) == [(0, 10, "kitchen")]
    assert timeline(kb, "of_person", "ann") == [(0, 8, "hall"), (20, 23, "study")]
    assert timeline(kb, "activities", "ann") == [(20, 20, "reading"), (23, 23, "reading"), (30, 50, "lunch")]
    assert timeline(kb, "activities", "ann", (NOON + 40 * MINUTE, NOON + DAY)) == [(30, 50, "lunch")]


def test_with_localisation_lost_the_place_is_unknown(kb):
    seen(kb, [0, 2], person="ann", item="hat", place="kitchen")
    seen(kb, range(4, 61, 2), person="ann", item="hat")
    assert timeline(kb, "of_item", "hat") == [(0, 2, "kitchen", "ann"), (2, 60, "", "ann")]
    seen(kb, range(0, 61, 2), item="cup-1", place="kitchen")
    seen(kb, range(1, 62, 2), item="cup-1", place=None, sensor="robot")
    assert timeline(kb, "of_item", "cup-1") == [(0, 60, "kitchen"), (61, 61, "")]
    assert [kb.whereabouts("cup-1", at=at(minutes=minute)).guessed for minute in (60, 62)] == [False, True]


@pytest.mark.parametrize("places", [("attic", "study"), ("study", "attic")])
@pytest.mark.parametrize("holder", [None, "ann"])
def test_a_stay_that_ends_gives_way_to_what_begins_then(kb, places, holder):
    kb.observe(item="cup-1", place=places[0], surface="shelf", time=at(hours=-1), end=at())
    kb.observe(holder, "cup-1", place=places[1], surface="desk", time=at())
    assert (believed(kb, "cup-1").placed, believed(kb, "cup-1").location) == ((NOON, places[1]), Location("desk"))


def test_a_stay_that_ends_in_the_future_is_pointed_out(kb, caplog):
    soon = datetime.now().astimezone() + timedelta(hours=2)
    kb.observe("ann", activity="work", end=soon)
    assert not caplog.text
    kb.observe(item="cup-1", place="hall", end=soon)
    assert "in the future" in caplog.text


def test_a_reader_is_told_what_changed_since_it_looked(kb):
    def changed_by(write):
        with kb._turn() as home:
            revision = home.store.timelines.revision
        write()
        with kb._turn() as home:
            changed = home.store.timelines.changed_since(revision)
        return {subject.id: time // DAY - NOON // DAY for subject, time in changed.items()}

    assert changed_by(lambda: seen(kb, [0, 3000], item="cup", place="hall")) == {"cup": 0}
    assert changed_by(lambda: seen(kb, [0], item="cup", place="hall")) == {}
    assert changed_by(lambda: seen(kb, [3000], person="ann", item="hat")) == {"ann": 2, "hat": 2}
    assert changed_by(lambda: seen(kb, [0], person="bob", place="hall")) == {"bob": 0}
    assert changed_by(lambda: kb.merge("bob", "ann")).keys() >= {"ann", "bob"}


@pytest.mark.parametrize("holder", [None, "ann"])
@pytest.mark.parametrize(
    "since",
    [
        lambda kb: kb.observe(item="cup-1", time=at(minutes=1)),
        lambda kb: kb.observe(item="cup-1", place="kitchen", time=at(minutes=1)),
        lambda kb: kb.observe("ann", "cup-1", place="kitchen", time=at(minutes=1)),
        lambda kb: kb.ask("cup-1 is in the kitchen", speaker="ann"),
        lambda kb: kb.report(kb.claim("tiago").goals[0].id, "picked-up", robot="tiago"),
        lambda kb: kb.report(kb.claim("tiago").goals[0].id, "not-there", robot="tiago", place="kitchen"),
    ],
    ids=["lost", "no depth", "held", "told", "moved", "missed"],
)
def test_a_location_stands_only_while_nothing_newer_is_known(kb, holder, since):
    kb.mark("ann", "resident")
    kb.observe(holder, "cup-1", time=at(), **ON_THE_TABLE)
    kb.observe(holder, "cup-1", time=at(minutes=-1), place="kitchen", position="9,9,9")
    assert (believed(kb, "cup-1").location, believed(kb, "cup-1").time) == (LOCATION, NOON)
    kb.ask("bring me cup-1", speaker="ann")
    since(kb)
    assert believed(kb, "cup-1").location is None
    assert not [row for row in triples(kb) if "urn:whose:item/cup-1" in row and row[1].endswith(("#x", "#surface"))]


def test_sparql_and_cypher_read_them_on_every_store(any_store, tmp_path):
    with whose.KnowledgeBase(tmp_path, create=True, store=any_store) as kb:
        kb.observe(item="cup-1", time=at(), confidence=0.123456789, **ON_THE_TABLE)
        kb.observe("ann", activity="lunch", place="kitchen", time=at(), end=at(hours=1))
    with whose.KnowledgeBase(tmp_path) as kb:
        assert column(kb, "SELECT ?x { [] a whose:Item ; whose:x ?x ; whose:surface 'table' }") == [1234.567]
        assert kb.cypher("MATCH (s:Stay)-[:ofItem]->(i) RETURN s.x, s.y, i.x").rows == [[1234.567, -2, 1234.567]]
        kb.observe(item="cup-1", time=at(minutes=1), confidence=1, **{**ON_THE_TABLE, "position": (3, 0, 0)})
        assert kb.cypher("MATCH (s:Stay)-[:ofItem]->(i) RETURN s.x, s.y, i.x").rows == [[3, 0, 3]]
        numbers = [row for row in triples(kb) if row[1].endswith(("#x", "#y", "#confidence"))]
        assert sorted(float(row[2]) for row in numbers) == [0, 0, 1, 3, 3]
        doing = "MATCH (p)<-[:ofPerson]-(s)-[:inPlace]->(r) RETURN p.name, s.activity, r.name, s.endedAt"
        assert kb.cypher(doing).rows == [["ann", "lunch", "kitchen", "2026-03-02T13:00:00Z"]]
        who = (
            "SELECT ?who { [] a sosa:Observation ; whose:activity 'lunch' ; sosa:hasFeatureOfInterest/rdfs:label ?who }"
        )
        assert column(kb, who) == ["ann"]
        kb.withdraw("ann", at=at())
        assert column(kb, who) == kb.cypher(doing).rows == []


def some_sightings(chance, number):
    """Around the end of a week."""
    for _ in range(number):
        person, item = chance.choice([("", "x"), ("", "X"), ("", "y"), ("ann", ""), ("bob", ""), ("ann", "x")])
        time = 1772668800_000 + 110_000 * chance.randint(-12, 12)
        activity = chance.choice(["", "tea"]) if person else ""
        end = time + chance.choice([0, 9 * MINUTE]) if activity and chance.random() < 0.5 else None
        location = chance.choice([None, None, LOCATION, Location("", (chance.randint(0, 2), 0.0004, 0))])
        details = item and chance.choice(["", "mug"]), "holds", chance.choice(["hall", "Hall", "hall", "den", ""])
        yield Sighting(time, person, item, *details, chance.choice([None, 0.5]), "", activity, location, end)


CORRECTIONS = [
    lambda kb: kb.merge("y", "x"),
    lambda kb: kb.split("x", "z", since=1772668900),
    lambda kb: kb.reassign("bob", to_person="ann", since=1772668500, until=1772669000),
    lambda kb: kb.withdraw("ann", since=1772668700, until=1772668790),
    lambda kb: kb.withdraw(item="x", since=1772668000, until=1772668300),
]


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_sightings_and_corrections_gives_the_same_record(seed):
    def record(kb):
        return {row for row in triples(kb) if "enrolledAs" not in row[1] and "urn:whose:item/z" not in row[:1]}

    chance = random.Random(seed)
    known = [Sighting(1772668000_000 + 700_000 * n, *pair) for n in range(3) for pair in [("ann", "x"), ("bob", "y")]]
    rows = list(some_sightings(chance, 70))
    with fresh() as at_once, fresh() as piecemeal:
        at_once._intake.record(known + rows)
        uncorrected = triples(at_once)
        piecemeal._intake.record(known)
        for correct in CORRECTIONS:
            correct(at_once)
            for row in chance.sample(rows, 10):
                piecemeal._intake.record([row])
            correct(piecemeal)
        for start in range(7):
            piecemeal._intake.record(rows[start::7])
        assert record(piecemeal) == record(at_once)
        assert piecemeal._intake.record(rows) == Added(0, 0)

        for _ in CORRECTIONS:
            piecemeal.undo()
        assert triples(piecemeal) == uncorrected == exported_and_ingested(piecemeal)


def test_corrections_cut_a_stay_and_can_be_undone(kb):
    seen(kb, range(0, 61, 2), item="cup-1", place="kitchen")
    seen(kb, range(0, 61, 2), person="ann", place="hall")
    kb.mark("bob", "resident")
    kb.split("cup-1", "cup-2", since=at(minutes=30))
    kb.reassign("ann", to_person="bob", since=at(minutes=10), until=at(minutes=20))
    assert [timeline(kb, "of_item", each) for each in ("cup-1", "cup-2")] == [
        [(0, 30, "kitchen")],
        [(30, 60, "kitchen")],
    ]
    assert timeline(kb, "of_person", "ann") == [(0, 10, "hall"), (20, 60, "hall")]
    assert timeline(kb, "of_person", "bob") == [(10, 20, "hall")]
    kb.withdraw(item="cup-2")
    assert believed(kb, "cup-2").placed is None
    for _ in range(3):
        kb.undo()
    assert (timeline(kb, "of_item", "cup-1"), timeline(kb, "of_person", "bob")) == ([(0, 60, "kitchen")], [])
    assert [each.item for each in kb.owners()] == ["cup-1"]


@pytest.mark.parametrize(("when", "left"), [(None, [(0, 21), (21, 41)]), (at(minutes=30), [(0, 21), (41, 60)])])
def test_withdrawing_a_stay_leaves_the_episodes_during_it(kb, when, left):
    seen(kb, range(0, 61, 2), item="cup-1", place="kitchen")
    seen(kb, [21, 41], person="ann", item="cup-1", place="kitchen")
    kb.withdraw(item="cup-1", at=when)
    assert len(kb.why("cup-1").episodes) == 2
    assert [stay[:2] for stay in timeline(kb, "of_item", "cup-1") if "ann" not in stay] == left


def test_withdrawing_an_items_latest_episode_leaves_the_one_just_before(kb):
    seen(kb, [0], person="ann", item="cup-1")
    seen(kb, [2], person="bob", item="cup-1")
    kb.withdraw(item="cup-1")
    assert [each.person for each in kb.why("cup-1").episodes] == ["ann"]


def test_forget_erases_them_and_a_restore_does_not_bring_them_back(kb, tmp_path):
    seen(kb, range(0, 61, 2), person="zelda", place="boudoir", activity="fencing", surface="chaise")
    seen(kb, [90, 92], person="zelda", place="hall")
    seen(kb, [0], item="diary-7", place="crypt", surface="lectern")
    seen(kb, [0], person="ann", item="cup-1", place="study")
    seen(kb, [5], item="cup-1", place="pantry")
    seen(kb, [200], person="ann", place="pantry")
    kb.reassign("zelda", to_person="ann", at=at(minutes=91))
    kb.reassign("ann", to_person="zelda", at=at(minutes=200))
    kb.backup(tmp_path / "backup.zip")
    kb.forget("zelda")
    kb.forget("diary-7")
    for _ in range(2):
        assert (
            traces(kb, tmp_path / "home", ["zelda", "boudoir", "fencing", "chaise", "diary-7", "crypt", "lectern"])
            == []
        )
        assert timeline(kb, "of_person", "ann") == [(0, 0, "study"), (90, 92, "hall")]
        assert kb.ask("where is cup-1?").answer == ["pantry"]
        kb.restore(tmp_path / "backup.zip")


def test_privacy_leaves_them_out(kb):
    kb.keep_private("bedroom")
    kb.keep_private(hours="23:00-05:00")
    kb.opt_out("zelda")
    kb.set_layout([whose.Outline("bedroom", [(0, 0), (4, 4)]), whose.Outline("hall", [(4, 0), (8, 4)])])
    forbidden = [
        {"person": "ann", "position": (1, 1, 1), "time": at()},
        {"item": "cup-1", "place": "Bedroom", "time": at()},
        {"person": "ann", "activity": "nap", "place": "bedroom", "time": at()},
        {"person": "ann", "activity": "sleep", "time": at(hours=10), "end": at(hours=19)},
        {"person": "Zelda", "activity": "tea", "time": at()},
        {"person": "zelda", "place": "hall", "time": at()},
    ]
    assert [kb.observe(**each) for each in forbidden] == [Added(left_out=1)] * 6
    assert kb.observe("ann", activity="tea", time=at(hours=10), end=at(hours=11)) == Added(1, 0)
    assert kb.observe(item="cup-1", position=(5, 1, 1), time=at()) == Added(1, 0)


def test_what_a_robot_carries_is_not_seen_lying_about(kb):
    kb.observe("ann", "cup-1", place="kitchen", time=at())
    kb.ask("bring me my cup", speaker="ann")
    kb.report(kb.claim("tiago").goals[0].id, "picked-up", robot="tiago")
    assert kb.observe(item="cup-1", place="hall") == kb.observe("tiago", place="hall") == Added(0, 0)
    assert believed(kb, "cup-1").carried_by == "tiago"


def test_seeing_somebody_unnamed_alone_is_meeting_them(kb):
    with kb._turn() as home:
        stranger, met = home.store.unnamed.make_up("person"), home.store.unnamed._met_here
        met.clear()
    kb.observe(stranger, place="hall")
    assert list(met) == [stranger]


def test_a_spool_of_the_earlier_release_is_applied(tmp_path):
    whose.KnowledgeBase(tmp_path, create=True).close()
    with closing(sqlite3.connect(tmp_path / "spool.sqlite")) as spool, spool:
        spool.execute("CREATE TABLE runs (slot, count, sightings)")
        old = NOON, "ann", "cup-1", "cup", "holds", "hall", None, ""
        spool.execute("INSERT INTO runs VALUES (0, 1, ?)", [marshal.dumps([old], 4)])
    with whose.KnowledgeBase(tmp_path) as kb:
        assert kb.ask("where is cup-1?").answer == ["hall"]


def test_a_service_takes_them_posted_and_from_a_client_that_had_to_keep_them(kb):
    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    with whose.KnowledgeBase(url := f"http://127.0.0.1:{port}", token=TOKEN) as client:
        assert client.observe(item="cup-1", time=at(), **ON_THE_TABLE) == Added(kept=1)
        with whose.Service(kb, port=port, token=TOKEN):
            assert client.ask("where is cup-1?").answer == ["kitchen"]
            assert client.observe("ann", activity="tea", time=at(), end=at(minutes=9)) == Added(1, 0)
            posted = [{"time": at().isoformat(), "activity": "nap"}, {"time": NOON, "item": "hat", **ON_THE_TABLE}]
            assert Web(url).post("/sightings?person=bob", posted).json() == {"sightings": 2, "episodes": 0}
    assert believed(kb, "cup-1").location == believed(kb, "hat").location == LOCATION
    assert [timeline(kb, "activities", each) for each in ("ann", "bob")] == [[(0, 9, "tea")], [(0, 0, "nap")]]


@pytest.mark.parametrize("writes_before", range(1, 5))
def test_a_failure_in_mid_correction_loses_nothing(tmp_path, monkeypatch, writes_before):
    with whose.KnowledgeBase(tmp_path, create=True) as kb:
        seen(kb, [0, 2], item="cup-1", place="hall")
        seen(kb, [4, 6], item="cup-2", place="hall")
        kb.owners()
        apply, writes = EmbeddedGraph.apply, count()

        def failing(graph, change):
            if next(writes) >= writes_before:
                raise whose.StoreError("the power is cut")
            apply(graph, change)

        with monkeypatch.context() as patched:
            patched.setattr(EmbeddedGraph, "apply", failing)
            kb.merge("cup-2", "cup-1")
            with pytest.raises(whose.StoreError):
                kb.owners()
    with whose.KnowledgeBase(tmp_path) as kb:
        assert timeline(kb, "of_item", "cup-1") == [(0, 6, "hall")]
        assert believed(kb, "cup-1").seen_alone == NOON + 6 * MINUTE


def test_the_command_line(tmp_path):
    def command(*arguments):
        return CliRunner().invoke(main, ["--db", str(tmp_path), *arguments])

    assert command("observe", "--item", "cup-1", "--surface", "table", "--position", "1,-2,0.8").exit_code == 0
    assert (
        command(
            "observe", "ann", "--activity", "tea", "--at", "2026-03-02 12:00", "--until", "2026-03-02 12:10"
        ).exit_code
        == 0
    )
    assert "--person or --item" in command("observe", "cup-1", "--place", "hall").output
    with whose.KnowledgeBase(tmp_path) as kb:
        assert believed(kb, "cup-1").location == Location("table", (1, -2, 0.8))
        assert timeline(kb, "activities", "ann") == [(0, 10, "tea")]
    assert "cup-1" in command("withdraw", "--item", "cup-1").output


@pytest.mark.parametrize(
    ("sighting", "cause"),
    [
        ({}, "both empty"),
        ({"person": " ", "item": "cup"}, "the person is empty"),
        ({"item": "cup", "activity": "tea"}, "whose activity 'tea' is"),
        ({"person": "ann", "category": "cup"}, "the item is empty"),
        ({"person": "ann", "item": "cup", "end": at(hours=1)}, "a hold has no end"),
        ({"person": "ann", "end": at(hours=-1)}, "before the start"),
        ({"person": "ann", "end": at(days=365)}, "over 31 days"),
        ({"item": "cup", "position": (1, 2)}, "should be x, y, z"),
        ({"item": "cup", "position": (1, 2, float("nan"))}, "should be x, y, z"),
        ({"item": "cup", "seen_from": 7}, "should be x, y in"),
    ],
)
def test_a_bad_sighting(sighting, cause):
    with pytest.raises(InputError, match=cause), fresh() as kb:
        kb.observe(**sighting, time=at())


def test_the_shared_routines_go_in_as_they_are(kb):
    folder = shared("data/routines/household_b")
    assert kb.ingest(folder / "moves.csv", folder / "activities.csv", person="ann") == Added(5029 + 1281, 0)
    moves = [line.split(",") for line in (folder / "moves.csv").read_text().splitlines()[1:]]
    last_places = {item: place for _, item, place, _ in moves}
    assert {item: believed(kb, item).placed[1] for item in last_places} == last_places


spans = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 9), st.sampled_from("abc")), max_size=12)


@given(spans, st.integers(0, 12))
def test_runs_fold_the_same_in_any_order(drawn, cut):
    some = [Run(start, start + length, point) for start, length, point in drawn]
    whole = runs.joined(some, 3)
    assert runs.joined([*runs.joined(some[cut:], 3), *runs.joined(some[:cut], 3), *some[::2]], 3) == whole
    assert all(later.start - earlier.end > 3 for earlier, later in pairwise(whole))


@given(spans)
def test_stays_in_turn_do_not_overlap_and_cover_the_same_time(drawn):
    def covered(stays):
        return {time for stay in stays for time in range(stay.start, stay.end)}

    stays = [Stay(start, start + length, place) for start, length, place in drawn]
    assert (turns := in_turn(stays, 0)) == in_turn(stays[::-1], 0)
    assert all(earlier.end <= later.start for earlier, later in pairwise(turns))
    assert covered(turns) == covered(stays)
    assert all(covered([turn]) <= covered(stay for stay in stays if stay.place == turn.place) for turn in turns)


metres = st.integers(-(10**10), 10**10).map(lambda millimetres: millimetres / 1000)


@given(st.builds(Location, st.text("a| "), st.none() | st.tuples(metres, metres, metres), st.tuples(metres, metres)))
def test_a_location_survives_being_written(location):
    assert locations.from_text(locations.as_text(location)) == location
