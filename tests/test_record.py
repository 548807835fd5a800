from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whose
from whose import Added
from whose.store.record.episodes import GAP, fold, unpack
from whose.store.record.spool import BATCH

from support import ROOT, at, column, everything, fresh, log, use

EXAMPLE = ROOT / "examples/sightings.csv"


@pytest.fixture
def store(any_store):
    return any_store


def test_a_run_of_sightings_is_one_episode(kb):
    assert kb.observe("ann", "cup-1", place="kitchen", time=at()) == Added(1, 1)
    assert kb.observe("ann", "cup-1", place="study", time=at(minutes=5)) == Added(1, 0)
    assert kb.observe("ann", "cup-1", time=at(minutes=6)) == Added(1, 0)
    (episode,) = kb.sparql(
        """SELECT ?start ?end ?count ?place { [] a sosa:Observation ; prov:startedAtTime ?start ;
           prov:endedAtTime ?end ; whose:sightingCount ?count ; whose:place/rdfs:label ?place }"""
    )
    assert episode == {"start": "2026-03-02T12:00:00Z", "end": "2026-03-02T12:06:00Z", "count": 3, "place": "study"}


def test_a_late_sighting_joins_two_episodes(kb):
    kb.observe("ann", "cup-1", time=at())
    assert kb.observe("ann", "cup-1", time=at(minutes=8)) == Added(1, 1)
    assert kb.observe("ann", "cup-1", time=at(minutes=4)) == Added(1, 0)
    assert column(kb, "SELECT ?count { [] whose:sightingCount ?count }") == [3]


def test_a_sighting_is_its_time_person_item_and_sensor(kb):
    kb.observe("ann", "cup-1", time=at())
    assert kb.observe("Ann ", "CUP-1", place="study", time=at()).sightings == 0
    assert kb.observe("ann", "cup-1", sensor="hall", time=at()).sightings == 1
    assert kb.observe("bob", "cup-1", time=at()).sightings == 1


def test_the_same_file_twice_adds_nothing(kb):
    assert kb.ingest(EXAMPLE) == Added(21, 14)
    before = everything(kb)
    assert kb.ingest(EXAMPLE) == Added(0, 0)
    assert everything(kb) == before


def test_files_go_in_whole_or_not_at_all(kb, tmp_path):
    before = everything(kb)
    rows = [{"time": 1772435700 + 30 * n, "person": "ann", "item": "cup-9"} for n in range(25_000)]
    with pytest.raises(whose.InputError, match="line 25001"):
        kb.ingest(EXAMPLE, log([*rows, {"time": "never", "person": "ann", "item": "cup-9"}]))
    assert everything(kb) == before
    assert kb.ingest(log(rows)) == Added(25_000, 1)


def test_the_frame_rate_is_no_evidence():
    def weight(per_second):
        with fresh() as kb:
            times = (1772435700 + n / per_second for n in range(60 * per_second + 1))
            kb.ingest(log({"time": time, "person": "bob", "item": "cup-1"} for time in times))
            use(kb, "ann", "cup-1", range(1, 4))
            return kb.owners()

    assert weight(1) == weight(30)


sightings = st.fixed_dictionaries(
    {
        # Around midnight at the end of a week, where both episodes' files and cycles change.
        "time": st.integers(-12, 12).map(lambda step: 1772668800 + 110 * step),
        "person": st.sampled_from(["ann", "Ann", "bob"]),
        "item": st.sampled_from(["x", "X", "cup-1"]),
    },
    optional={
        "category": st.sampled_from(["mug", "hat", "kazoo"]),
        "relation": st.sampled_from(["holds", "wears"]),
        "place": st.sampled_from(["hall", "Hall", "study"]),
        "confidence": st.sampled_from([0, 0.5]),
        "sensor": st.sampled_from(["a", "b"]),
    },
)


@settings(max_examples=40)
@given(st.lists(st.lists(sightings, max_size=8), min_size=2, max_size=4), st.randoms(use_true_random=False))
def test_any_order_of_files_gives_the_same_graph(files, chance):
    with fresh() as at_once, fresh() as piecemeal:
        at_once.ingest(log(sorted((row for file in files for row in file), key=lambda row: row["time"])))
        for file in chance.sample(files, len(files)):
            if chance.random() < 0.5:
                piecemeal.ingest(log(file))
            else:
                for row in file:
                    piecemeal.observe(**row)
            everything(piecemeal)
        assert everything(piecemeal) == everything(at_once)


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(1, 200)), min_size=1, max_size=6))
def test_folding_long_runs_keeps_every_sighting_once(spans):
    def rows(times):
        return [(time * GAP // 10, "", "", "holds", "", "", None, "") for time in times]

    episodes = []
    for first, count in spans:
        for old, new in list(fold(episodes, rows(range(first, first + count)))):
            episodes = [*(episode for episode in episodes if episode not in old), new]
    distinct = rows(sorted({time for first, count in spans for time in range(first, first + count)}))

    assert sorted(row for episode in episodes for pack in episode.packs for row in unpack(pack)) == distinct
    assert sum(episode.sightings for episode in episodes) == len(distinct)
    assert all(later.start - earlier.end > GAP for earlier, later in pairwise(sorted(episodes)))
    assert sorted(episodes) == [new for _, new in fold([], distinct)]


@pytest.mark.parametrize("name", ['a" } ; DROP ALL #', "x> <y", "back\\slash", "李明", "Zoë", "a/b%2Fc", "..", "{0}"])
def test_a_name_stays_text(kb, name):
    kb.observe(name, name, category=name, place=name, sensor=name)
    kb.observe(name, name, category=name, place=name, sensor=name)
    assert [(row.item, row.owner) for row in kb.owners()] == [(name, name)]
    assert kb.owners("paper")[0].owner == name
    assert kb.ask("take my thing", speaker=name).goals == [whose.Goal("take", name, name)]
    assert everything(kb)


def test_renaming_keeps_the_evidence_and_the_first_name(tmp_path, store):
    with whose.KnowledgeBase(tmp_path, create=True, store=store) as kb:
        kb.ingest(EXAMPLE)
        kb.rename("ann", "Anna")
        kb.rename("cup-1", "blue mug")
        kb.rename("kitchen", "galley")
    with whose.KnowledgeBase(tmp_path) as kb:
        assert kb.ingest(EXAMPLE) == Added(0, 0)
        assert kb.ask("take my cup", speaker="anna").goals == [whose.Goal("take", "blue mug", "galley")]
        assert kb.ask("whose is the blue mug?").answer == ["Anna"]


def test_a_name_given_by_mistake_can_go_to_someone_else(kb):
    kb.observe("person-1", "cup-1")
    kb.observe("person-2", "cup-2")
    for old, new in [("person-1", "ann"), ("ann", "bob"), ("person-2", "ann")]:
        kb.rename(old, new)
    assert [row.owner for row in kb.owners()] == ["bob", "ann"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("zed", "x", "is called 'zed'"), ("ann", "Bob", "is taken"), ("study", "x", "say which kind")],
)
def test_a_bad_rename(kb, old, new, cause):
    kb.ingest(EXAMPLE)
    kb.observe("ann", "study")
    with pytest.raises(whose.InputError, match=cause):
        kb.rename(old, new)


def test_renaming_a_made_up_person_to_a_known_one_joins_them(tmp_path, store):
    rows = [
        {"time": 1772435700 + second, "person": person, "item": item}
        for second, person, item in [(0, "person-1", "cup-1"), (0, "ann", "cup-1"), (60, "person-1", "cup-1")]
    ] + [{"time": 1772439000, "person": "person-1", "item": "hat-1"}]
    with whose.KnowledgeBase(tmp_path, create=True, store=store) as kb:
        kb.ingest(log(rows))
        kb.rename("person-1", "ann")
        assert kb.ingest(log(rows)) == Added(0, 0)
    with whose.KnowledgeBase(tmp_path) as kb, fresh() as always_ann:
        assert kb.ingest(log(rows)) == Added(0, 0)
        always_ann.ingest(log({**row, "person": "ann"} for row in rows))
        assert kb.owners() == always_ann.owners()
        assert kb.why("cup-1") == always_ann.why("cup-1")
        assert column(kb, "SELECT ?name { [] a whose:Person ; rdfs:label ?name }") == ["ann"]


def test_a_time_in_the_future_is_pointed_out(kb, caplog):
    kb.observe("ann", "cup-1", time="2162-03-02")
    assert "2162-03-02, in the future" in caplog.text


@pytest.mark.parametrize("count", [20, 2 * BATCH])
def test_a_log_with_a_mistyped_year_is_refused_whole(kb, count):
    rows = [{"time": at(minutes=minute).isoformat(), "person": "ann", "item": "cup-1"} for minute in range(count)]
    rows[3] = {"time": "2162-03-02T12:00", "person": "bob", "item": "cup-1"}
    with pytest.raises(whose.InputError, match="bob with cup-1 is dated 2162-03-02"):
        kb.ingest(log(rows))
    assert kb.owners() == []


def test_a_simulated_log_may_run_on_into_the_future(kb):
    today = datetime.now().astimezone()
    days = [*range(-50, 0), 30, 60]
    rows = [{"time": (today + timedelta(days=day)).isoformat(), "person": "ann", "item": "cup-1"} for day in days]
    assert kb.ingest(log(rows)).sightings == len(days)


def test_a_category_that_a_later_sighting_replaces_leaves_no_trace(kb):
    rows = [
        {"time": 1772435700 + n, "person": "ann", "item": "x", "category": word}
        for n, word in enumerate(["hat", "mug"])
    ]
    for row in rows:
        kb.observe(**row)
    with fresh() as at_once:
        at_once.ingest(log(rows))
        assert everything(kb) == everything(at_once)


def test_a_category_outlasts_the_sightings_that_named_it(kb):
    kb.observe("ann", "a3f9", category="mug", time=at())
    use(kb, "ann", "a3f9", range(7, 100, 7))
    assert kb.owner("a3f9").category == "cup"
