"""People's words for things: in commands and questions, in the graph, and as they drift."""

import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictured import let_the_camera_learn, views

import whose
from whose.ontology.concepts import Link, remarks_in, saying
from whose.reasoning.concepts import said_of

from support import diary, everything, run, traces

LINKS = """SELECT ?item ?word ?ground {
    [] whose:describes/rdfs:label ?item ; whose:concept/rdfs:label ?word ; whose:ground ?ground ; whose:strength ?weight
    FILTER (?weight > 0) }"""


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    """Ann has three cups and two bags, and Bob one bag. The camera knows the cups."""
    folder = tmp_path_factory.mktemp("concepts") / "home"
    anns = dict.fromkeys(["cup-1", "cup-2", "cup-3", "bag-1", "bag-2"], "AA|AA|AA|AA")
    with whose.KnowledgeBase(folder, create=True) as kb:
        kb.ingest(diary({**anns, "bag-3": "BB|BB|BB|BB"}))
        for item, form, colour in (("cup-1", "a b", "blue"), ("cup-2", "c d", "red"), ("cup-3", "a b", "blue green")):
            let_the_camera_learn(kb, item, views(form, colour, 4))
        kb.owners()
    return folder


@pytest.fixture
def home(furnished, tmp_path):
    with whose.KnowledgeBase(shutil.copytree(furnished, tmp_path / "home")) as kb:
        yield kb


def say(kb, *sentences, speaker="ann"):
    return [kb.ask(sentence, speaker=speaker) for sentence in sentences][-1]


def taken(kb, *sentences, speaker="ann"):
    return [goal.item for goal in say(kb, *sentences, speaker=speaker).goals]


def links(kb):
    return {(row["item"], row["word"], row["ground"]) for row in kb.sparql(LINKS)}


def test_a_remark_picks_the_thing_out(home):
    for remark, command, item in [
        ("cup-1 is the stripy one", "take the striped one", "cup-1"),
        ("bag-2 is my gym bag", "bring me my gym bag", "bag-2"),
        ("the red cup is chipped", "take my chipped cup", "cup-2"),
        ("I call bag-1 my monster", "fetch the monster", "bag-1"),
        ("cup-3 is navy", "take my navy cup", "cup-3"),
    ]:
        assert say(home, remark).status == "noted", remark
        assert taken(home, command) == [item], command


def test_a_question_uses_the_words_and_the_cameras_colours(home):
    assert say(home, "cup-1 is the stripy one", "take a look", "take my cup").say.startswith(
        "Which one: the stripy one, the red one or "
    )
    assert taken(home, "the stripy one") == ["cup-1"]
    assert taken(home, "take my cup", "red") == ["cup-2"]


def test_a_colour_is_seen_guessed_or_said(home):
    assert taken(home, "take my red cup") == ["cup-2"]
    assert (say(home, "take my green cup").say, taken(home, "yes")) == ("Is cup-3 the green one?", ["cup-3"])
    assert taken(home, "cup-2 is orange", "take my orange cup") == ["cup-2"]
    assert say(home, "what colour is cup-2?").answer == ["orange"]
    assert taken(home, "take my red cup") == []


def test_a_word_carries_over_as_a_question_whose_answer_is_kept(home):
    say(home, "cup-1 is stripy")
    assert {("cup-1", "stripy", "said"), ("cup-3", "stripy", "guessed")} == {e for e in links(home) if "stripy" in e}
    assert say(home, "take all my stripy cups").say == "Is cup-3 the stripy one?"
    assert taken(home, "no") == taken(home, "take all my stripy cups") == ["cup-1"]
    home.undo()
    assert taken(home, "take all my stripy cups", "yes") == taken(home, "take all my stripy cups") == ["cup-1", "cup-3"]


def test_a_word_moves_to_a_new_bag_and_back_on_undo(home):
    say(home, "bag-1 is my gym bag", "bag-1 is my gym bag")
    say(home, "bag-3 is my gym bag", speaker="bob")
    assert taken(home, "take my gym bag") == ["bag-1"]
    assert taken(home, "bag-2 is my gym bag", "take my gym bag") == ["bag-2"]
    assert taken(home, "take my gym bag", speaker="bob") == ["bag-3"]
    home.undo()
    assert taken(home, "take my gym bag") == ["bag-1"]
    say(home, "that's not my gym bag")
    assert (taken(home, "take my gym bag"), home.owner("bag-1").owner) == ([], "ann")


def test_the_colour_follows_a_new_look(home):
    let_the_camera_learn(home, "cup-2", views("c d", "yellow", 8))
    assert taken(home, "take my yellow cup") == ["cup-2"]
    assert taken(home, "take my red cup") == []


def test_undoing_leaves_the_graph_as_it_was(home):
    before = everything(home)
    say(home, "cup-1 is the stripy one", "cup-2 is silver", "cup-3 is not stripy")
    assert everything(home) != before
    for _ in range(3):
        home.undo()
    assert everything(home) == before


def test_cypher_has_the_same_links_and_the_hierarchy(home):
    say(home, "cup-1 is the stripy one", "bag-1 is navy")
    rows = home.cypher("MATCH (i:Item)-[d:describedAs]->(c:Concept) RETURN i.name, c.name, d.ground")
    assert {tuple(row.values()) for row in rows} == links(home)
    query = "MATCH (i:Item)-[:describedAs]->(:Concept)-[:broader]->(:Concept {name: 'blue'}) RETURN i.name AS item"
    assert [row["item"] for row in home.cypher(query)] == ["bag-1"]


def test_they_follow_a_merge_a_rename_a_restore_and_a_forget(home, tmp_path):
    say(home, "cup-3 is the stripy one")
    home.backup(tmp_path / "copy.zip")
    before = links(home)
    home.merge("cup-3", "cup-2")
    home.rename("cup-2", "beaker")
    assert taken(home, "take the stripy one") == ["beaker"]
    home.restore(tmp_path / "copy.zip")
    assert links(home) == before
    home.forget("cup-3")
    assert traces(home, tmp_path / "home", ["cup-3", "stripy"]) == []


def test_they_are_kept_on_a_server(tmp_path, oxigraph):
    with whose.KnowledgeBase(tmp_path / "home", create=True, store=oxigraph.new_home()) as kb:
        kb.ingest(diary({"cup-1": "AA", "cup-2": "AA"}))
        let_the_camera_learn(kb, "cup-1", views("a", "blue"))
        say(kb, "cup-1 is the stripy one", "cup-2 is the stripy one")
    with whose.KnowledgeBase(tmp_path / "home") as kb:
        assert taken(kb, "take the stripy one") == ["cup-2"]
        kb.undo()
        assert links(kb) == {("cup-1", "blue", "seen"), ("cup-1", "stripy", "said")}
        kb.forget("cup-1")
        assert not kb.sparql("ASK { { [] a whose:Concept } UNION { [] whose:strength [] } }").boolean


def test_a_cold_ask_uses_them_without_numpy(home, tmp_path):
    say(home, "cup-1 is the stripy one", "where is it?")
    home.close()
    program = """import sys, whose
with whose.KnowledgeBase(sys.argv[1]) as kb:
    items = [kb.ask(f"take my {word} cup", speaker="ann").goals[0].item for word in ("stripy", "red")]
print(items, "numpy" in sys.modules)"""
    assert run("-c", program, tmp_path / "home", program=sys.executable).stdout == "['cup-1', 'cup-2'] False\n"


def test_what_is_no_lasting_look_is_not_kept(home):
    for sentences in (["cup-1 is dirty"], ["cup-1 is missing", "no"], ["that's a shame"], ["no, it's the big one"]):
        say(home, "take cup-1", *sentences)
        assert home.statements() == [], sentences


STATEMENTS = st.builds(
    saying,
    st.sampled_from("abc"),
    st.lists(st.sampled_from(["gym", "stripy", "red", "blue"]), min_size=1, max_size=2, unique=True),
    holds=st.booleans(),
    singling_out=st.sampled_from([None, "", "tea cup"]),
)


@given(st.lists(STATEMENTS, min_size=1, max_size=8))
def test_the_last_remark_stands_and_only_one_thing_has_a_title(statements):
    remarks = [list(remarks_in(each)) for each in statements]
    said = said_of(remarks, {"a": 1, "b": 1, "c": 2})
    for item, word, holds, singles_out in remarks[-1]:
        assert said[item][word] == Link(float(holds), "said")
        if singles_out and word in ("gym", "stripy"):
            assert sum(said.get(each, {}).get(word) == (1, "said") for each in "ab") <= 1 or item == "c"
