"""Talk about scenes that are given by their labels. tests/vision/test_scenery.py makes them from pictures."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictured import MODEL, ask, let_the_camera_learn, scene, thing, views

import whose
from whose.ontology.scenes import Sight
from whose.store import galleries

from support import ROOT, at, everything, run_json, traces

ROOM = scene(
    ["bob", None],
    thing("cup", "blue", "cup-1", by=0),
    thing("handbag", "red", by=1, how="wears", x=20),
    thing("hat", "black", by=1, how="wears"),
    thing("cup", x=40),
    thing("cup", "green", x=50),
    thing("book", "green", x=60),
)
NEW_BAG = scene(["ann"], thing("backpack", "red", by=0), thing("shoes", by=0, how="wears"), thing("cup"))


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes") / "home"
    with whose.KnowledgeBase(folder, create=True) as kb:
        kb.ingest(ROOT / "examples/sightings.csv")
        let_the_camera_learn(kb, "cup-1", views("cup", "blue"))
        kb.owners()
    return folder


@pytest.fixture
def home(furnished, tmp_path):
    with whose.KnowledgeBase(shutil.copytree(furnished, tmp_path / "home")) as kb:
        yield kb


def taught(kb):
    gallery = galleries.read(galleries.gallery_file(kb._link.folder, "things", MODEL), str)
    return {item: len(rows) for item, rows in gallery.items()}


ANSWERS = {
    "who is here?|who's there|who do you see|who is this?|who is in the photo": ["bob"],
    "what is Bob holding?|what's in Bob's hand|what does Bob have in his hand|tell me what Bob is carrying": ["cup-1"],
    "what is the woman wearing": ["handbag", "hat"],
    "what is Bob wearing|who is holding a phone": [],
    "how many cups?|how many mugs are there|how many cups can you see in the picture|count the cups": ["3"],
    "how many people are here|how many green things do you see": ["2"],
    "how many cups do I have|how many people are wearing a hat|how many cups is Bob holding": ["1"],
    "how many phones": ["0"],
    "is there a book?|are there any bags|do you see my cup|is anyone here|is Bob here|is the book green": ["yes"],
    "is there a phone|is there a red cup|can you see Bob's cup|is Bob wearing a hat|is the hat white": ["no"],
    "what colour is her bag?|what color bag is she carrying|what's the colour of the bag": ["red"],
    "what colour is this cup|what colour is my cup|what colour is cup-1": ["blue"],
    "whose cup is this?|whose is this|whose cup is Bob holding|who does this cup belong to|is this mine": ["ann"],
    "who is holding my cup|who's holding a cup": ["bob"],
    "what is this|what's that|is this my phone|is this my gym cup": ["cup-1"],
    "is this Bob's cup|is that my blue cup": ["ann"],
    "is that Bob|is this a cup|are there three cups|is anybody in the kitchen": ["yes"],
    "are there four cups|are there three people": ["no"],
    "what colour is the cup Bob is holding": ["blue"],
    "what kind of bag is that": ["handbag"],
    "who is in the kitchen|what's his name": ["bob"],
}


def test_questions(home):
    for hour, (sentence, answer) in enumerate((e, its) for some, its in ANSWERS.items() for e in some.split("|")):
        reply = ask(home, sentence, ROOM, at=at(days=9, hours=hour))
        assert (reply.status, reply.answer) == ("answer", answer), sentence
    assert home.statements() == []


def test_a_scene_is_described_in_the_households_words(home):
    home.ask("cup-1 is the stripy one")
    for sentence in ("what do you see?", "describe the scene", "what's in this picture", "tell me what you can see"):
        assert ask(home, sentence, ROOM, speaker="bob").say.startswith(
            "I see you and somebody whom I don't recognise. You are holding Ann's stripy blue cup. "
            "Somebody is carrying a red handbag, and wearing a black hat. I also see a white cup, a green cup and a"
        )
    assert ask(home, "what do you see?", scene([], thing("cup", "blue"))).say == "I see a blue cup that looks stripy."
    in_doubt = scene([], thing("cup", "green", could_be=["cup-2", "cup-1"]))
    assert ask(home, "what do you see?", in_doubt).say.endswith("may be Bob's cup or your stripy blue cup.")


def test_what_it_cannot_see_it_does_not_deny(home):
    for sentence in ["are there keys", "is there a dog", "how many women", "is there a broken cup", "is it raining"]:
        assert ask(home, sentence, ROOM).say == "I can't tell.", sentence
    for sentence in ["how many people are on the sofa", "is this a dog"]:
        assert ask(home, sentence, ROOM).say == "I can't tell.", sentence
    assert ask(home, "what is Ann holding", ROOM, speaker="bob").say.startswith("I don't recognise Ann here.")
    assert ask(home, "do you see my cup", scene([], thing("cup", could_be=["cup-1"]))).answer == ["perhaps"]
    assert ask(home, "make me a tea", ROOM).status == "unsupported"


def test_a_network_is_not_asked_about_the_family(home):
    def outcome(sentence):
        return home._ask_in_view(sentence, "ann", None, None, None, True, Sight(None, "photo", ROOM))

    assert outcome("is it raining").look.wanted == "guess"
    for sentence in ["does Bob like my cup", "is the one in the red hat Bob", "what is the dog called"]:
        assert outcome(sentence).reply.say == "I can't tell.", sentence


def test_it_asks_which_thing_in_view_is_meant(home):
    assert ask(home, "this is mine", scene([], *ROOM.things[4:])).options == ["the cup", "the book"]
    assert ask(home, "what colour is the cup?", scene([], *ROOM.things[3:])).options == [
        "the white cup",
        "the green cup",
    ]
    assert home.ask("not the white one", speaker="ann").answer == ["green"]
    home.ask("bring me the cup", speaker="ann")
    assert ask(home, "this one", ROOM).goals[0].item == "cup-1"


def test_a_command_may_point(home):
    live = scene(["bob"], ROOM.things[0], source="live", place="study")
    assert [(goal.item, goal.from_) for goal in ask(home, "bring this to Ann", live).goals] == [("cup-1", "study")]
    assert ask(home, "take this cup", scene(["bob"], thing("cup", by=0))).status == "unknown"
    home.ask("where is my hat?", speaker="ann")
    assert ask(home, "take this", scene(["ann"], source="live")).say == "I don't see what you mean. Is it hat-1?"


def test_this_is_mine_teaches_looks_and_owner_and_undo_takes_both_back(home):
    items = home.owners()
    assert ask(home, "this is mine", NEW_BAG).say == "Noted: backpack-1 is yours."
    assert (home.owner("backpack-1").owner, taught(home)) == ("ann", {"backpack-1": 1, "cup-1": 1})
    assert home.ask("bring me my red bag", speaker="ann").goals[0].item == "backpack-1"
    home.undo()
    assert (home.owners(), taught(home)) == (items, {"cup-1": 1})


@pytest.mark.parametrize(
    ("sentence", "said", "command"),
    [
        ("this is my gym bag", "bag-1 is your gym bag", "take my gym bag"),
        ("here is my bag", "bag-1 is yours", "take my bag"),
        ("this one is Bob's", "backpack-1 is Bob's", "take Bob's rucksack"),
        ("look, this one's mine", "backpack-1 is yours", "take my bag"),
        ("that's our picnic rucksack", "backpack-1 is the shared picnic rucksack", "take the picnic bag"),
        ("this is the stripy one", "backpack-1 is the stripy one", "take the stripy one"),
    ],
)
def test_ways_of_showing(home, sentence, said, command):
    assert ask(home, sentence, NEW_BAG).say == f"Noted: {said}."
    assert home.ask(command, speaker="ann").goals[0].item == said.split()[0]


def test_a_new_word_is_no_typo_of_a_kind(home):
    assert ask(home, "this is my mat", scene(["ann"], thing("item", by=0))).say == "Noted: mat-1 is yours."


def test_it_asks_who_and_which_and_goes_on_in_the_next_program(home, tmp_path):
    both_hands = scene([None], thing("book", by=0), thing("backpack", by=0, x=20))
    assert ask(home, "this is mine", both_hands, speaker=None).say == "Who is asking?"
    assert home.ask("it's Zoe").say == "I don't know who that is. Who is asking?"
    assert home.ask("it's Bob").say == "Which one: the book or the backpack?"
    home.close()
    assert run_json("--db", tmp_path / "home", "ask", "the book")["say"] == "Noted: book-1 is yours."
    assert run_json("--db", tmp_path / "home", "ask", "whose is book-1")["answer"] == ["bob"]


@pytest.mark.parametrize(
    ("shown", "speaker", "answer", "item"),
    [
        (thing("phone", by=0), "ann", "yes", "phone-1"),
        (thing("phone", by=0), "ann", "a new one", "phone-2"),
        (thing("cup", "blue", "cup-1", by=0, seed=1), "bob", "no", "cup-3"),
    ],
    ids=["known from a log", "a second one", "like somebody else's"],
)
def test_it_asks_whether_a_thing_is_one_that_it_knows(home, shown, speaker, answer, item):
    assert ask(home, "this is mine", scene([speaker], shown), speaker=speaker).say.endswith("or a new one?")
    home.ask(answer, speaker=speaker)
    assert (home.owner(item).owner, home.owner("cup-1").owner, taught(home)[item]) == (speaker, "ann", 1)


def test_a_double_with_another_title_is_not_taken_for_the_first(home):
    double = scene(["ann"], thing("cup", "blue", "cup-1", by=0, seed=1))
    home.ask("cup-1 is my tea cup", speaker="ann")
    assert ask(home, "this is my coffee mug", double).say == "Is this cup-1, your blue tea cup, or a new one?"
    home.ask("a new one", speaker="ann")
    assert [home.ask(f"take my {each} cup", speaker="ann").goals[0].item for each in ("tea", "coffee")] == [
        "cup-1",
        "cup-3",
    ]


def test_its_mine_after_an_unknown_thing(home):
    assert ask(home, "whose is this?", NEW_BAG).status == "unknown"
    assert home.ask("it's mine", speaker="ann").say == "Noted: backpack-1 is yours."
    assert home.ask("never mind", speaker="ann").say.startswith("I've taken that back.")
    assert taught(home) == {"cup-1": 1}


def test_nothing_is_learned_unless_it_is_clear_and_allowed(home):
    before = everything(home)
    assert ask(home, "this is mine", scene(["ann"], *NEW_BAG.things[1:])).say.startswith("I don't see what you mean.")
    assert ask(home, "this is my phone", NEW_BAG).say == "What I see looks like a backpack. Is that the phone?"
    assert ask(home, "this is my cup", NEW_BAG).options == ["the backpack", "the cup"]
    assert ask(home, "this is a disaster", NEW_BAG).status == "clarify"
    assert ask(home, "this is mine", NEW_BAG, learn=False).status == "refused"
    assert ask(home, "this is mine", NEW_BAG, speaker="a guest").status == "unknown"
    ask(home, "is this mine?", NEW_BAG)
    assert (everything(home), taught(home)) == (before, {"cup-1": 1})


def test_forgetting_the_teacher_forgets_what_only_they_showed(home, tmp_path):
    ask(home, "this is my parachute", scene(["bob"], thing("item", by=0)), speaker="bob")
    assert home.ask("take my parachute", speaker="bob").goals[0].item == "parachute-1"
    home.forget("bob")
    assert (taught(home), home.sparql("ASK { [] rdfs:label 'parachute-1' }").boolean) == ({"cup-1": 1}, False)
    ask(home, "this is my gymnastics bag", NEW_BAG)
    home.forget("bag-1")
    assert traces(home, tmp_path / "home", ["bag-1", "gymnastics"]) == []


def test_a_pause_and_a_forget_hold_for_a_scene_that_was_being_surveyed(home):
    home.pause(place="study")
    reply = ask(home, "who is here?", scene(["bob"], source="live", place="study"))
    assert reply.say == "I can't see anything just now."
    home.forget("bob")
    assert ask(home, "who is here?", scene(["bob"], source="live", place="hall")).answer == []


def test_only_what_needs_the_live_view_waits_for_it(home):
    def outcome(sentence, sight=None):
        return home._ask_in_view(sentence, "ann", None, None, None, True, sight or Sight(None, "live"))

    for sentence in ["take my cup", "no, this is mine", "whose is cup-2", "that's mine", "take that hat"]:
        assert outcome(sentence).reply, sentence
    look = outcome("take this cup").look
    outcome("stop")
    assert outcome("take this cup", Sight(None, "live", ROOM, look.stops)).reply.goals == []


def test_with_no_camera_the_graph_says_what_it_can(home):
    home.observe("ann", "hat-1")
    assert home.ask("what is Ann holding?").answer == ["hat-1"]
    assert home.ask("what is Bob holding?").status == home.ask("what do you see?").status == "unknown"
    assert home.ask("how many cups?").say == "I can't see anything just now. I know of 2 cups: cup-1 and cup-2."
    assert home.ask("what colour is my cup?", speaker="ann").say == "Your cup looks blue."


@pytest.fixture(scope="module")
def listener(furnished, tmp_path_factory):
    with whose.KnowledgeBase(shutil.copytree(furnished, tmp_path_factory.mktemp("listener") / "home")) as kb:
        yield kb


OPENINGS = "what is|what colour is|how many|is there|do you see|whose is|who is holding|this is|that's not|is|describe"
PHRASES = (
    "this|that|it|them|mine|me|you|her|Bob|cup-1|the one|the red one|our things|her bag|the man's hat|a dog|two|ones"
)
ENDINGS = "| holding| wearing it| red| here| in the study| on the table| mine| my gym bag| carrying a cup"


@settings(max_examples=250)
@given(st.tuples(*(st.sampled_from(each.split("|")) for each in (OPENINGS, PHRASES, ENDINGS))), st.integers(0, 3))
def test_any_such_sentence_gets_a_reply(listener, words, which):
    sentence, seen = "{} {}{}".format(*words), [ROOM, NEW_BAG, scene([], source="live"), None][which]
    reply = ask(listener, sentence, seen, learn=False) if seen else listener.ask(sentence, speaker="ann", learn=False)
    assert reply.say
    assert not reply.goals
