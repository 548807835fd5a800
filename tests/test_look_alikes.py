"""Items that a camera cannot tell apart, and things of no known kind."""

import pytest

import whose
from whose.interfaces import display
from whose.ontology.values import Guess
from whose.reasoning.look_alikes import among_look_alikes

from support import at, column, diary, everything, fresh, traces, use

CUPS = {"cup-1": "A|" * 6, "cup-2": "B|" * 6, "cup-3": "C|" * 6}
LATER = at(days=7)


@pytest.fixture
def cups(kb):
    kb.ingest(diary(CUPS))
    kb._registry.note_look_alikes("cup-1", ["cup-2"])
    return kb


def alike(kb):
    return {row.item: row.look_alikes for row in kb.owners() if row.look_alikes}


def test_they_are_reported_and_never_sure(cups):
    assert cups._registry.roll().look_alikes == {"cup-1": ["cup-2"], "cup-2": ["cup-1"]}
    for rows in (cups.owners(), cups.owners(at=LATER)):
        assert [(row.owner, round(row.weight, 1), row.sure, row.look_alikes) for row in rows] == [
            ("ann", 0.5, False, ("cup-2",)),
            ("bob", 0.5, False, ("cup-1",)),
            ("cy", 1.0, True, ()),
        ]
    assert [row.weight < 0.5 for row in cups.owners("paper")] == [True, True, False]
    assert "looks like cup-2" in display.owners(cups.owners())
    assert column(cups, "SELECT ?name { [] rdfs:label 'cup-2' ; whose:looksLike/rdfs:label ?name }") == ["cup-1"]
    assert cups.cypher("MATCH (:Item {name: 'cup-1'})-[:looksLike]->(i) RETURN i.name").rows == [["cup-2"]]
    for say in (cups.why("cup-1").say, *(cups.ask(text).say for text in ("whose is cup-1?", "why do you think so?"))):
        assert say.count("cup-1 and cup-2 look alike") == 1
    assert {"cup-1", "cup-2"}.isdisjoint(question.item for question in cups.questions())


def test_a_new_set_takes_the_place_of_the_old(cups):
    cups._registry.note_look_alikes("cup-2", ["cup-3", "cup-2", "forgotten meanwhile"])
    assert alike(cups) == {"cup-2": ("cup-3",), "cup-3": ("cup-2",)}
    cups._registry.note_look_alikes("cup-3", [])
    with fresh() as never:
        never.ingest(diary(CUPS))
        assert everything(cups) == everything(never)


def test_one_persons_are_surely_theirs_until_one_changes_hands(kb):
    kb.ingest(diary({"cup-1": "A|" * 6, "cup-2": "A|" * 6}))
    kb._registry.note_look_alikes("cup-1", ["cup-2"])
    assert [row.sure for row in kb.owners()] == [True, True]
    kb.state("cup-2", "ann", since=at())
    kb.mark("bob", "resident")
    assert kb.owner("cup-1").sure
    kb.state("cup-2", "bob")
    assert [row.sure for row in kb.owners()] == [False, True]


def test_no_number_of_others_makes_up_for_one_of_another_owner():
    alone = {str(number): Guess("ann", 0.9999) for number in range(11)} | {"odd": Guess("bob", 0.9999)}
    guess = among_look_alikes(Guess("ann", 0.9999), list(alone), alone)
    assert (guess.weight, guess.rivals) == (0.89, ("bob",))
    mixed_up = Guess(None, 0.99)
    assert among_look_alikes(mixed_up, ["other"], {"other": mixed_up}).weight < 0.5


def test_a_stated_owner_stays_sure_however_they_are_mixed_up(cups):
    cups.state("cup-1", "ann", since=at(days=6))
    cups.ingest(diary({"cup-1": "BB|" * 12}, first_day=7))
    row = cups.owner("cup-1")
    assert (row.owner, row.sure, row.disputed, row.look_alikes) == ("ann", True, False, ("cup-2",))
    reply = cups.ask("take my cup", speaker="ann")
    assert (reply.goals[0].item, "look alike" in reply.say) == ("cup-1", True)


@pytest.mark.parametrize(("answer", "meant"), [("the one in the study", "cup-2"), ("either", "cup-1")])
def test_it_asks_and_the_answer_leads_to_a_goal(kb, answer, meant):
    use(kb, "ann", "cup-1", range(3))
    use(kb, "bob", "cup-2", range(3), place="study")
    kb._registry.note_look_alikes("cup-1", ["cup-2"])
    asked = kb.ask("take my cup", speaker="ann")
    assert asked.say == "The cups look alike. Which one: the one in the kitchen or the one in the study?"
    assert kb.ask(answer, speaker="ann").goals[0].item == meant


def test_it_does_not_go_by_the_only_candidate(cups):
    cups.state("cup-2", "bob")
    assert cups.ask("take my cup", speaker="ann").say == "The cups look alike. Is cup-1 yours?"
    assert [cups.ask(text, speaker="ann").goals[0].item for text in ("yes", "take my cup")] == ["cup-1"] * 2


def test_they_follow_merges_backups_and_forgetting(cups, tmp_path):
    cups.merge("cup-2", "cup-3")
    cups._registry.note_look_alikes("cup-1", ["cup-3"])
    assert alike(cups) == {"cup-1": ("cup-3",), "cup-3": ("cup-1",)}
    cups.merge("cup-3", "cup-1")
    assert alike(cups) == {}
    cups.backup(tmp_path / "backup.zip")
    with whose.KnowledgeBase(tmp_path / "other", create=True) as other:
        other.restore(tmp_path / "backup.zip")
        other.undo(), other.undo()
        assert alike(other) == {"cup-1": ("cup-2",), "cup-2": ("cup-1",)}
        other.forget("cup-2")
        assert (other.owner("cup-1").sure, traces(other, tmp_path / "other", ["cup-2"])) == (True, [])


def test_a_thing_of_no_known_kind_is_what_the_family_calls_it(kb):
    names = {"kettle": "kettle", "blue mug": "mug", "red watering can": "watering can", "box of tools": "box"}
    things = [kb._registry.make_up("item", "thing") for _ in range(len(names) + 1)]
    kb.ingest(diary(dict.fromkeys(things, "A|" * 4)))
    assert {row.category for row in kb.owners()} == {"item"}
    assert kb.ask("bring me thing-1", speaker="ann").goals[0].item == "thing-1"
    for thing, name in zip(things, names, strict=False):
        kb.rename(thing, name)
    kb._registry.introduce("item", things[-1], "kazoo")
    for name, noun in {**names, things[-1]: "kazoo"}.items():
        assert kb.ask(f"bring me my {noun}", speaker="ann").goals[0].item == name
