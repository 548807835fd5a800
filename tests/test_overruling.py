import pytest

import whose
from whose import Added

from support import at, column, daily_life, diary, everything

HOME = {**daily_life(14), "cup-1": "BB|" * 14, "cup-2": "C|CA|" * 7, "remote-1": "AB|CD|" * 7}

embedded_only = pytest.mark.parametrize("store", [None], ids=["embedded"])
"""For long tables, which would take minutes on the servers."""


@pytest.fixture
def store(any_store):
    return any_store


@pytest.fixture
def home(kb):
    kb.ingest(diary(HOME))
    return kb


def users_of(kb, item):
    return [episode.person for episode in reversed(kb.why(item).episodes)]


@pytest.mark.parametrize(
    ("owner", "expected"),
    [("Ann", ("ann", False, ())), (["cy", "ann"], (None, True, ("ann", "cy"))), (None, (None, True, ()))],
)
def test_a_statement_beats_all_earlier_evidence_also_after_a_restart(home, tmp_path, owner, expected):
    home.state("cup-1", owner, shared=owner is None)
    assert home.ask("take my cup", speaker="bob").status == "unknown"
    home.close()
    with whose.KnowledgeBase(tmp_path / "home") as kb:
        row = kb.owner("cup-1")
    assert (row.owner, row.shared, row.sharers, row.weight, row.stated) == (*expected, 1, True)


def test_borrowing_does_not_shake_a_statement(home):
    home.state("cup-1", "ann", since=at(days=14, hours=-12))
    home.ingest(diary({**daily_life(6), "cup-1": "B|A|AB|A|A|B"}, first_day=14))
    assert home.ask("take my cup", speaker="ann").goals[0].item == "cup-1"


def test_a_clear_contradiction_gets_a_question_and_no_flip(home):
    home.state("cup-1", "ann", since=at(days=14, hours=-12))
    home.ingest(diary({**daily_life(20), "cup-1": "BB|" * 20}, first_day=14))
    row = home.owner("cup-1")
    assert (row.owner, row.sure, row.disputed) == ("ann", False, True)
    assert home.questions()[0].say == "I keep seeing Bob with cup-1. Is it still Ann's?"
    assert [home.ask("take my cup", speaker=name).status for name in ("ann", "bob")] == ["clarify"] * 2


@pytest.mark.parametrize("answer", [("state", "ann"), ("deny", "bob")])
def test_an_answered_dispute_stays_settled_until_somebody_else_takes_it(home, answer):
    home.state("cup-1", "ann", since=at(days=14, hours=-12))
    home.ingest(diary({**daily_life(20), "cup-1": "BB|" * 20}, first_day=14))
    getattr(home, answer[0])("cup-1", answer[1], since=at(days=34, hours=-12))
    home.ingest(diary({**daily_life(20), "cup-1": "BB|" * 20}, first_day=34))
    assert (home.owner("cup-1").owner, home.owner("cup-1").sure) == ("ann", True)
    home.ingest(diary({**daily_life(20), "cup-1": "DD|" * 20}, first_day=54))
    assert home.owner("cup-1").disputed


def test_a_denial_leaves_the_next_best(home):
    home.deny("cup-2", "cy")
    home.deny("cup-1", "bob")
    home.deny("remote-1", shared=True)
    assert home.owner("cup-2").owner == "ann"
    assert (home.owner("cup-1").owner, home.owner("cup-1").shared, home.owner("cup-1").weight) == (None, False, 0)
    assert home.ask("whose is cup-1").status == home.ask("take my cup", speaker="bob").status == "unknown"
    assert not home.owner("remote-1").shared


def test_somebody_who_was_denied_is_asked_about_but_never_named(home):
    home.deny("cup-2", "cy", since=at(days=14, hours=-12))
    home.ingest(diary({**daily_life(30), "cup-2": "CC|" * 30}, first_day=14))
    row = home.owner("cup-2")
    assert (row.owner != "cy", row.sure, row.disputed) == (True, False, True)
    assert home.ask("take my cup", speaker="cy").status == "clarify"


def test_the_last_word_stands(home):
    home.deny("cup-1", "ann")
    home.state("cup-1", "ann")
    assert home.owner("cup-1").owner == "ann"
    home.deny("cup-1", "ann")
    assert home.owner("cup-1").owner == "bob"


def test_a_denial_outlasts_a_statement_of_somebody_else(home):
    home.deny("cup-1", "bob")
    home.state("cup-1", "ann")
    home.deny("cup-1", "ann")
    assert home.owner("cup-1").owner is None


def test_what_looks_shared_but_is_not_is_asked_about(home):
    home.deny("remote-1", shared=True)
    assert home.owner("remote-1").weight == pytest.approx(0.25, abs=0.05)
    assert home.ask("take my remote", speaker="dev").status == "clarify"


def test_two_others_dispute_what_two_were_said_to_share(home):
    home.state("cup-1", ["ann", "bob"], since=at(days=14, hours=-12))
    home.ingest(diary({**daily_life(10), "cup-1": "CDCD|" * 10}, first_day=14))
    assert home.questions()[0].say == "I keep seeing Cy and Dev with cup-1. Is it still shared by Ann and Bob?"


def test_a_split_follows_its_person_into_a_merge(kb):
    kb.ingest(diary({"cup-1": "AE|" * 10, "hat-1": "B"}))
    kb.split("cup-1", "cup-3", person="eve")
    kb.merge("eve", "bob")
    kb.ingest(diary({"cup-1": "AB|" * 10}, first_day=10))
    assert [row.owner for row in kb.owners(category="cup")] == ["ann", "bob"]


@pytest.mark.parametrize("day", ["2026-09-05", "6 September 2026"])
def test_a_day_without_a_midnight(kb, time_zone, day):
    time_zone("America/Santiago")
    for date in ("2026-09-05 23:30", "2026-09-06 01:30"):
        kb.observe("ann", "cup-1", time=date)
    kb.withdraw("ann", at=day)
    assert len(kb.why("cup-1").episodes) == 1


@pytest.mark.parametrize(
    ("when", "left"),
    [
        ({}, 6),
        ({"at": "2026-03-03 08:03"}, 6),
        ({"at": "2026-03-03"}, 6),
        ({"since": "2026-03-09"}, 3),
        ({"until": "2026-03-05"}, 5),
    ],
)
def test_withdrawn_evidence_stays_out(home, when, left):
    home.withdraw("ann", "cup-2", **when)
    assert home.ingest(diary(HOME)) == Added(0, 0)
    assert users_of(home, "cup-2").count("ann") == left
    query = 'SELECT ?it { ?it whose:person/rdfs:label "ann" ; sosa:hasFeatureOfInterest/rdfs:label "cup-2" }'
    assert len(home.sparql(query)) == left


def test_a_correction_reaches_late_sightings_of_its_episode_and_no_others(kb):
    kb.observe("ann", "cup-1", place="hall", time=at())
    kb.withdraw("ann", "cup-1")
    assert kb.observe("ann", "cup-1", time=at(minutes=1)) == Added(1, 0)
    assert (kb.owners()[0].weight, kb.owners("paper")[0].weight) == (0, 0)
    assert kb.ask("where is cup-1").status == "unknown"
    kb.observe("ann", "cup-1", time=at(hours=1))
    assert users_of(kb, "cup-1") == ["ann"]


def test_reassigning(home):
    home.reassign("bob", "cup-1", to_person="dev", since="2026-03-01")
    home.reassign("ann", "cup-2", to_item="cup-1")
    assert home.owner("cup-1").owner == "dev"
    assert (users_of(home, "cup-1").count("ann"), users_of(home, "cup-2").count("ann")) == (1, 6)


def test_merged_people_keep_both_names_and_what_was_said_of_them(home):
    home.mark("eve", "resident")
    home.state("remote-1", "eve")
    home.merge("eve", "bob")
    home.merge("bob", "dev")
    assert {row.item for row in home.owners(person="eve")} >= {"cup-1", "remote-1", "phone-1", "phone-3"}
    assert home.ask("take my cup", speaker="bob").goals[0].item == "cup-1"
    assert column(home, "SELECT ?name { [] a whose:Person ; rdfs:label ?name }") == ["ann", "cy", "dev"]


def test_merged_items_pool_their_evidence(kb):
    kb.ingest(diary({"cup-1": "A||A", "cup-7": "|A||A"}))
    assert kb.ask("take my cup", speaker="ann").status == "clarify"
    kb.merge("cup-7", "cup-1")
    kb.observe("ann", "cup-7", place="garden", time=at(days=5))
    assert [(row.item, row.sure) for row in kb.owners()] == [("cup-1", True)]
    assert kb.ask("take cup-7").goals == [whose.Goal("take", "cup-1", "garden")]


def test_two_cups_that_were_taken_for_one(kb):
    kb.ingest(diary({**daily_life(14), "x": "AB|" * 14}))
    kb.observe("ann", "x", category="mug", time=at(days=3, hours=6))
    kb.split("x", "Blue", person="bob")
    kb.observe("bob", "x", place="garden", time=at(days=14))
    assert [(row.item, row.owner, row.sure) for row in kb.owners(category="cup")] == [
        ("Blue", "bob", True),
        ("x", "ann", True),
    ]
    assert kb.ask("where is my cup", speaker="bob").answer == ["garden"]


@pytest.mark.parametrize(
    ("method", "arguments", "options", "say"),
    [
        ("state", ["cup-1", ["ann", "cy"]], {}, "cup-1 is Ann's and Cy's."),
        ("deny", ["cup-1"], {"shared": True, "since": "2026-03-05"}, "cup-1 is not shared since 5 March 2026."),
        ("mark", ["bob", "visitor"], {}, "Bob is a visitor."),
        ("mark", ["marai", "carer"], {}, "Marai is a carer."),
        ("withdraw", ["bob"], {"until": "2026-03-05"}, "I did not really see Bob until 23:59 on 5 March 2026."),
        (
            "reassign",
            ["ann", "cup-2"],
            {"to_person": "bob", "to_item": "cup-1", "at": "2026-03-03"},
            "was Bob with cup-1.",
        ),
        (
            "split",
            ["cup-1", "cup-9"],
            {"since": "2026-03-09"},
            "What I took for cup-1 from 00:00 on 9 March 2026 was cup-9.",
        ),
        ("merge", ["bob", "ann"], {}, "Bob is Ann."),
        ("merge", ["cup-1", "cup-2"], {}, "cup-1 and cup-2 are the same thing."),
    ],
)
@embedded_only
def test_undo_leaves_no_trace(home, method, arguments, options, say):
    before = everything(home)
    statement = getattr(home, method)(*arguments, **options)
    assert statement.say.endswith(say)
    assert home.statements() == [statement]
    assert everything(home) != before
    assert home.undo() == statement
    assert everything(home) == before


def test_undoing_one_of_each_kind_leaves_no_trace(home):
    before = everything(home)
    home.state("cup-1", ["ann", "cy"])
    home.mark("marai", "carer")
    home.withdraw("bob", until="2026-03-05")
    home.split("cup-1", "cup-9", since="2026-03-09")
    home.merge("bob", "ann")
    assert everything(home) != before
    while home.statements():
        home.undo()
    assert everything(home) == before


@pytest.mark.parametrize(
    ("method", "arguments", "options", "cause"),
    [
        ("state", ["cup-1"], {}, "name an owner"),
        ("state", ["cup-1", "ann"], {"shared": True}, "not both"),
        ("state", ["cup1", "ann"], {}, "did you mean 'cup-1'"),
        ("state", ["cup-1", "zed"], {}, "mark them as a resident"),
        ("state", ["cup-1", "ann"], {"since": "2162-03-02"}, "in the future"),
        ("mark", ["ann", "boss"], {}, "choose from resident"),
        ("withdraw", ["ann"], {}, "name an item or a time"),
        ("withdraw", ["ann", "cup-1"], {}, "no sighting of ann with cup-1"),
        ("withdraw", ["bob", "cup-1"], {"at": "2026-03-03 03:00"}, "at that time"),
        ("withdraw", ["bob"], {"at": "2026-03-03", "since": "2026-03-03"}, "not both"),
        ("withdraw", ["bob"], {"since": "2026-03-05", "until": "2026-03-03"}, "swap"),
        ("withdraw", ["bob"], {"since": "02/03/2026"}, "two ways"),
        ("reassign", ["bob", "cup-1"], {}, "change nothing"),
        ("split", ["cup-1", "cup-2"], {"person": "bob"}, "is taken"),
        ("split", ["cup-1", "cup-9"], {}, "say which sightings"),
        ("merge", ["ann", "ANN"], {}, "already one"),
        ("merge", ["ann", "cup-1"], {}, "no person is called 'cup-1'"),
        ("forget", ["kitchen"], {"kind": "place"}, "a person or an item"),
        ("rename", ["ann", "x"], {"kind": "dog"}, "no kind 'dog'"),
        ("undo", [3], {}, "no statement 3"),
        ("why", ["kazoo"], {}, "no item is called"),
    ],
)
@embedded_only
def test_a_bad_statement_changes_nothing(home, method, arguments, options, cause):
    with pytest.raises(whose.InputError, match=cause):
        getattr(home, method)(*arguments, **options)
    assert home.statements() == []
