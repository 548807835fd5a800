"""Conversations, statements, house rules and stopping, in the home of `household`."""

import shutil

import pytest

import whose
from whose import Event, Goal

import household
from support import ROOT, at, diary, everything, run, run_json


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("furnished") / "home"
    with whose.KnowledgeBase(folder, create=True) as kb:
        household.furnish(kb)
    return folder


@pytest.fixture
def home(furnished, tmp_path):
    with whose.KnowledgeBase(shutil.copytree(furnished, tmp_path / "home")) as kb:
        yield kb


def talk(kb, *lines):
    """The reply to the last of some lines such as `ann: take my cup`."""
    for line in lines:
        speaker, _, sentence = line.rpartition(": ")
        reply = kb.ask(sentence, speaker=speaker or None, at=household.EVENING)
    return reply


def items(reply):
    return [goal.item for goal in reply.goals]


def test_model_labelled_sentences(home):
    missed = list(household.misses(home, ROOT / "tests/sentences.jsonl"))
    assert [(label["sentence"], reply.say) for label, reply in missed if reply.goals] == []
    assert len(missed) <= 3


def test_a_question_that_a_person_can_answer(home):
    assert talk(home, "mia: take the cup").say == "Which one: the blue one, the red one or the one in the bedroom?"
    assert talk(home, "mia: take the hat").say == "Which one: Bob's or May's?"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("the red one", ["cup-2"]),
        ("Blue, please.", ["cup-1"]),
        ("the one in the bedroom", ["cup-3"]),
        ("the kitchen one", ["cup-1"]),
        ("in the study", ["cup-2"]),
        ("mine", ["cup-1"]),
        ("I meant Will's", ["cup-3"]),
        ("cup two", ["cup-2"]),
        ("the second one", ["cup-2"]),
        ("all of them", ["cup-1", "cup-2", "cup-3"]),
        ("the green one", []),
        ("hat-1", []),
        ("yes", []),
        ("none of them", []),
        ("never mind", []),
    ],
)
def test_answers(home, answer, expected):
    assert items(talk(home, "ann: bring me the cup", f"ann: {answer}")) == expected


@pytest.mark.parametrize(
    ("lines", "goals"),
    [
        (["bring me my phone", "it's Mia"], [("phone-2", "mia")]),
        (["bring me my book", "Ann", "the one in the study"], [("book-1", "ann")]),
        (["ann: take the cup", "ann: not the red one", "ann: the last one"], [("cup-3", None)]),
        (["ann: bring Bobb his hat", "ann: yes"], [("hat-1", "bob")]),
        (["ann: bring Anne's phone", "ann: no"], []),
        (["ann: where is Bob's hat?", "ann: take it to him"], [("hat-1", "bob")]),
        (["ann: where is the red cup?", "ann: bring me mine"], [("cup-1", "ann")]),
        (["ann: what does Ann own", "ann: find it"], []),
        (["ann: take the cup", "bob: the red one"], []),
        (["ann: take the cup", "bob: take the hat", "ann: the red one"], [("cup-2", None)]),
        (["ann: take my phone and the cup", "ann: red"], [("phone-1", None), ("cup-2", None)]),
        (["ann: take my phone and my umbrella"], []),
        (["ann: take my phone, then go to the moon"], []),
        (["bob: bring me any cup but mine", "bob: either"], [("cup-1", "bob")]),
        (["bob: bring me a cup"], [("cup-2", "bob")]),
        (["ann: bring the book in the study"], [("book-1", "ann")]),
        (["ann: bring my phone in the study"], [("phone-1", "study")]),
        (["ann: take my phome", "ann: yes"], [("phone-1", None)]),
        (["ann: Jeeves, take my phone", "ann: yes"], []),
        (["ann: Marvin, take my phone", "ann: yes"], [("phone-1", None)]),
        (["ann: Bob, take my phone"], []),
        (["ann: bring Will a cup"], [("cup-3", "will")]),
        (["ann: put my phone away", "ann: in the hall"], [("phone-1", "hall")]),
        (["ann: stop by the hall and take my phone"], [(None, "hall"), ("phone-1", None)]),
        (["ann: take my phone to the lounge", "ann: yes"], [("phone-1", "living room")]),
        (["ann: bring me my cup", "ann: thanks", "ann: and my phone too"], [("phone-1", "ann")]),
        (["ann: put my cup in the hall", "ann: and Bob's hat", "ann: and cup-3"], [("cup-3", "hall")]),
        (["ann: take my cup to Bob", "ann: sorry, I meant my phone"], [("phone-1", "bob")]),
        (["ann: where is my cup?", "ann: what about my phone?", "ann: bring it"], [("phone-1", "ann")]),
        (["ann: take my cup to Bob", "ann: no, Mia"], []),
        (["ann: take my cup", "ann: what about Bob's hat?"], []),
        (["ann: take my cup and Bob's hat", "ann: no, my phone"], []),
        (["ann: Bob, take my cup", "ann: and my phone"], []),
        (["ann: take my cup", "bob: and my hat"], []),
        (["ann: bring me my cup", "ann: wash the red cup", "ann: and my phone"], []),
        (["ann: my cup, please"], [("cup-1", "ann")]),
        (["ann: my cup"], []),
        (["ann: remote, please"], [("remote-1", "ann")]),
        (["ann: if cup-1 is Bob's, take it to him"], []),
        (["ann: is cup-1 Bob's? Then take it to him"], []),
        (["ann: wash keys please"], []),
        (["ann: take my cup to Bob", "ann: the red cup please"], []),
        (["ann: take my cup to Bob", "ann: and my phone please"], [("phone-1", "bob")]),
        (["ann: I'd like my phone"], [("phone-1", "ann")]),
        (["ann: take the cup", "ann: pardon?", "ann: thanks", "ann: the red one"], [("cup-2", None)]),
        (["ann: take the cup", "ann: I don't know", "ann: the red one"], []),
    ],
)
def test_conversations(home, lines, goals):
    assert [(goal.item, goal.to) for goal in talk(home, *lines).goals] == goals


def test_the_one_that_i_used_this_morning(home):
    home.observe("ann", "book-2", time=at(days=21, hours=-3))
    home.observe("ann", "book-1", time=at(days=21, hours=2))
    assert items(home.ask("take the book that I used this morning", speaker="ann", at=at(days=21, hours=6))) == [
        "book-2"
    ]


def test_a_conversation_expires(home):
    home.ask("take the cup", speaker="ann", at=at(days=21))
    assert home.ask("the red one", speaker="ann", at=at(days=21, minutes=6)).status == "unsupported"


def test_a_conversation_goes_on_in_the_next_command(home, tmp_path):
    home.close()
    assert run_json("--db", tmp_path / "home", "ask", "take the cup", "--as", "ann")["status"] == "clarify"
    assert run_json("--db", tmp_path / "home", "ask", "the red one", "--as", "ann")["goals"][0]["item"] == "cup-2"
    stopped = run_json("--db", tmp_path / "home", "ask", "stop", "--as", "ann")
    assert stopped["event"]["goals"] == [{"action": "take", "item": "cup-2", "from": "study", "to": None}]


def test_chat(home, tmp_path):
    home.close()
    done = run("--db", tmp_path / "home", "chat", "--as", "ann", input="take the cup\n\nred\n@bob find my hat\n")
    assert done.stdout.splitlines()[2::2] == ["goal: take cup-2 from study", "goal: find hat-1 from hall"]


def test_forgetting_ends_conversations(home, tmp_path):
    talk(home, "ann: Zoë is my sister", "Zoë: nobody else may move my glasses", "ann: bring Zoë the cup")
    home.close()
    with whose.KnowledgeBase(tmp_path / "home") as kb:
        kb.forget("zoë")
        assert talk(kb, "ann: the red one").status == "unsupported"
        assert [each.say for each in kb.statements()] == ["cup-1 is blue.", "cup-2 is red."]


@pytest.mark.parametrize(("answer", "owner"), [("yes", "bob"), ("no", "ann")])
def test_an_answer_tells_who_owns_what(kb, answer, owner):
    kb.ingest(diary({"cup-1": "A|B"}))
    assert talk(kb, "bob: take my cup").say == "Is cup-1 yours?"
    assert bool(talk(kb, f"bob: {answer}").goals) == (owner == "bob")
    assert kb.owner("cup-1").owner == owner


def test_an_answer_teaches_a_colour_and_a_relation(home):
    assert talk(home, "ann: take my sister's green phone").say == "Who is your sister?"
    assert talk(home, "ann: Mia").say == "Is the phone in the bedroom the green one?"
    assert items(talk(home, "ann: yes")) == ["phone-2"]
    assert (
        items(talk(home, "bob: take the green phone")) == items(talk(home, "ann: take my sisters phone")) == ["phone-2"]
    )


@pytest.mark.parametrize(
    ("told", "then", "item"),
    [
        (["bob: cup-3 is mine", "bob: cup-2 isn't mine"], "bob: take my cup", "cup-3"),
        (["bob: I gave my hat to Ann"], "ann: take my hat", "hat-1"),
        (["ann: phone-2 is everyone's"], "ann: take our phone", "phone-2"),
        (["mia: May is my mum"], "mia: take Mum's hat", "hat-2"),
        (["mia: Grandpa is Will"], "bob: take grandads cup", "cup-3"),
        (["bob: call me Bobby"], "ann: take Bobby's hat", "hat-1"),
        (["ann: JL is Jean-Luc", "ann: yes"], "ann: take jl's keys", "keys-1"),
        (["ann: whose is the red cup?", "ann: no, that's Mia's"], "mia: take my cup", "cup-2"),
        (["ann: I gave Bob his cup"], "ann: take my cup", "cup-1"),
        (["ann: my phone is my brick", "ann: yes"], "ann: take my brick", "phone-1"),
        (["ann: phone-2 is everyone's", "ann: no problem"], "ann: take our phone", "phone-2"),
    ],
)
def test_statements(home, told, then, item):
    assert talk(home, *told).status == "noted"
    assert items(talk(home, then)) == [item]


def test_a_stated_place_holds_until_the_next_sighting(home):
    talk(home, "Jean-Luc: my keys are in the garage")
    assert talk(home, "jean luc: fetch my keys").goals == [Goal("bring", "keys-1", "garage", "Jean-Luc")]
    home.observe("ann", "keys-1", place="study", time=at(days=22))
    assert talk(home, "where are the keys").answer == ["study"]


def test_a_place_is_added_only_if_it_is_meant_as_a_new_one(home):
    assert talk(home, "ann: my phone is in the kitchn").say == "Noted: phone-1 is in the kitchen."
    assert talk(home, "ann: my phone is in the lounge").say == "Do you mean the living room?"
    assert talk(home, "ann: no").say == "Noted: phone-1 is in the lounge."
    assert talk(home, "ann: I left my phone in the car", "ann: yes").say == "Noted: phone-1 is in the car."


def test_things_with_everyday_names(home):
    for item, category in (("Bruno", "teddy bear"), ("walking stick", "walking stick"), ("headphones", "headphones")):
        home.observe("mia", item, category=category, place="hall", time=household.EVENING)
        home.state(item, "mia")
    assert items(talk(home, "mia: fetch my stick")) == ["walking stick"]
    assert talk(home, "bob: fetch a stick").say == "Do you mean the walking stick?"
    assert talk(home, "bob: whose are the headphones?").say == "headphones are Mia's."
    assert talk(home, "bob: where is Mia?", "bob: bring her bruno").goals[0].to == "mia"


def test_whether_somebody_had_a_thing(home):
    home.observe("bob", "cup-1", place="hall", time=household.EVENING)
    assert talk(home, "ann: has Bob been using my cup?").say.startswith("I last saw your cup with Bob at")
    assert talk(home, "bob: when did Ann last use her cup?").say.startswith("I saw Ann with Ann's cup at")
    assert talk(home, "ann: did Zoë take my cup?").say.startswith("I haven't seen Zoë with your cup lately. I last")


def test_picking_a_thing_up_is_not_said_twice(home):
    reply = talk(home, "bob: pick up my hat and put it in the study")
    assert reply.say == "Getting your hat from the hall, to put in the study."
    assert [goal.action for goal in reply.goals] == ["take", "put"]
    assert talk(home, "bob: take my hat and my cup, and put the hat in the study").say.count("Getting") == 2


def test_a_thing_that_was_asked_for_by_no_kind_is_named(home):
    assert talk(home, "bob: bring me something of Mia's").say.startswith("Getting phone-2 from the bedroom.")


@pytest.mark.parametrize(("sentence", "stops"), [("undo that", False), ("no", False), ("wait, not yet", True)])
def test_taking_a_statement_back_leaves_an_earlier_errand_alone(home, sentence, stops):
    reply = talk(home, "ann: bring me my phone", "ann: hat-2 is mine", f"ann: {sentence}")
    assert (bool(reply.event), home.owner("hat-2").owner) == (stops, "ann" if stops else "may")


@pytest.mark.parametrize(("name", "said"), [("iPhone", "iphone"), ("thermos", "thermos"), ("work phone", "phone")])
def test_a_name_may_begin_with_its_owner(home, name, said):
    home.rename("phone-1", f"Ann's {name}")
    home.rename("phone-2", f"Mia\u2019s {name}")
    assert items(talk(home, f"ann: bring me my {said}")) == [f"Ann's {name}"]
    assert items(talk(home, f"ann: bring me Mia's {said}")) == [f"Mia\u2019s {name}"]
    assert talk(home, f"bob: bring me the {said}").status == "clarify"


def test_an_owner_who_may_have_two_tells_neither_apart(home):
    home.observe("bob", "hat-3", place="hall", time=household.EVENING)
    assert talk(home, "mia: take the hat").say == "Which one: hat-1, May's or hat-3?"


def test_the_first_things_that_people_say(home):
    replies = {
        "Hi there!": "Hello, Bob.",
        "ok, what can you do?": "I learn whose things are",
        "who owns what?": "Jean-Luc's: keys-1. Zoë's: glasses-1. Ann's: book-1, book-2, cup-1 and phone-1.",
        "what rooms are there": "I know the bedroom, the hall, the kitchen, the living room and the study.",
        "say that again": "I know the bedroom,",
        "what's in the kitchen?": "In the kitchen, I last knew of cup-1.",
        "do I have a phone?": "I don't know of any phone of yours.",
        "do I have a mat?": "I don't know of any mat of yours.",
        "how many cups have we got?": "I know of 3 cups",
        "has Mia got a phone": "Of Mia's, I know phone-2.",
        "tell me about hat-1": "hat-1 is yours. I last saw hat-1 in the hall",
        "my hat is missing": "I last saw your hat in the hall",
        "I lent my hat to Ann": "A loan changes no owner",
        "turn on the light": "I can't do that.",
        "is anything of mine in the study?": "In the study, I last knew of cup-2 and laptop-1.",
        "is anything of Mia's in the study?": "I don't know of anything of Mia's in the study.",
        "is there anything of Mia's in the bedroom?": "I know of 1 thing of Mia's last seen in the bedroom: phone-2.",
        "do you know where Mia left her phone?": "I last saw Mia's phone in the bedroom",
        "I don't feel well": "If you need help, say: help.",
        "Mia needs her phone": "To have it brought,",
        "I'm Sam": "I don't know that name.",
        "I'm tired": "I didn't understand that.",
    }
    before = everything(home)
    for sentence, say in replies.items():
        assert talk(home, f"bob: {sentence}").say.startswith(say), sentence
    assert everything(home) == before


@pytest.mark.parametrize(
    "sentence",
    [
        "is cup-2 mine",
        "cup-2 is mine?",
        "cup-2 is mine, right?",
        "cup-2 is mine, isn't it",
        "my cup is in the hall?",
        "bob is tired",
        "maybe cup-2 is mine",
        "cup-2 is mine, I think",
    ],
)
def test_a_question_is_never_stored(home, sentence):
    before = everything(home)
    assert talk(home, f"ann: {sentence}").status in ("answer", "clarify")
    assert everything(home) == before


def test_questions_about_the_last_thing(home):
    assert talk(home, "bob: who had the blue cup last?").answer == ["ann"]
    assert talk(home, "bob: when?").say.startswith("I last saw cup-1 with Ann at 08:05 on 22 March 2026")
    assert talk(home, "bob: is it mine?").say == "No, cup-1 is Ann's."
    assert talk(home, "bob: why do you think so?").say == home.why("cup-1").say


def test_that_wasnt_ann(home):
    home.observe("ann", "hat-1", time=at(days=20, hours=5))
    assert talk(home, "bob: who had my hat last", "bob: that wasn't Ann", "bob: who had it last").answer == ["bob"]


def test_only_an_owner_gives_away_what_was_stated(home):
    talk(home, "ann: cup-1 is mine")
    replies = [
        talk(home, line) for line in ("bob: cup-1 is mine", "bob: I gave cup-1 to Mia", "bob: cup-1 is not Ann's")
    ]
    assert [reply.status for reply in replies] == ["clarify", "refused", "refused"]
    assert (talk(home, "cup-1 is Bob's").say, home.owner("cup-1").owner) == ("Who is asking?", "ann")
    assert home.questions()[0].say == "Bob says that cup-1 is Bob's. Is it, or is it still Ann's?"
    talk(home, "ann: cup-1 is Bob's")
    assert (home.owner("cup-1").owner, [each for each in home.questions() if each.item == "cup-1"]) == ("bob", [])


def test_a_house_rule(home):
    def statuses(*speakers):
        return [talk(home, f"{name}: go to the hall and take phone-1".lstrip(": ")).status for name in speakers]

    assert talk(home, "bob: nobody else may move phone-1").status == "refused"
    assert talk(home, "ann: nobody else may move my phone").status == "noted"
    assert talk(home, "bob: bring me Ann's phone").say == "I can't move phone-1: Ann said that nobody else may."
    assert statuses("ann", "bob", "a guest", "") == ["goal", "refused", "refused", "clarify"]
    assert items(talk(home, "bob: find Ann's phone")) == ["phone-1"]
    assert talk(home, "bob: anyone may move phone-1 again").status == "refused"
    talk(home, "bob: phone-1 is mine", "ann: Mia may take my phone")
    assert statuses("bob", "mia") == ["refused", "goal"]
    talk(home, "ann: anyone can move my phone again")
    assert statuses("bob", "") == ["goal", "goal"]
    talk(home, "ann: don't let Bob touch my phone")
    assert talk(home, "ann: everyone can use my phone except Bob").status == "unsupported"
    assert statuses("bob", "mia") == ["refused", "goal"]
    assert talk(home, "mia: bring Bob Ann's phone").status == "refused"


@pytest.mark.parametrize(
    "lines",
    [
        ["ann: I can't use my phone"],
        ["ann: call me back"],
        ["ann: Mia is asleep", "ann: yes"],
        ["ann: I gave Bob's hat to Mia"],
        ["ann: I gave the remote to Bob"],
        ["ann: I gave my phone to Bob", "ann: never mind"],
        ["ann: nobody else may move my phone", "ann: no"],
        ["ann: my phone is on silent"],
        ["ann: my phone is in the way", "ann: no"],
        ["mia: where is the remote?", "mia: it's my turn"],
        ["mia: the remote is Bob's fault", "mia: no"],
        ["mia: where is the remote?", "mia: that's good"],
        ["mia: where is the remote?", "mia: it's dark"],
        ["mia: Bob is a good dad"],
        ["mia: where is the remote?", "mia: it's my call"],
        ["ann: my phone is in the other room"],
        ["ann: I gave Bob a phone"],
        ["ann: I gave my phone to Bob, he's making a call"],
        ["ann: Mia has my phone"],
        ["ann: I gave my phone to Bob", "ann: pardon?", "ann: no"],
        ["mia: where is Ann's phone?", "mia: here is my phone"],
    ],
)
def test_nothing_is_kept(home, lines):
    before = everything(home)
    talk(home, *lines)
    assert everything(home) == before


def test_medicine_is_never_fetched_on_a_guess(home):
    home.observe("ann", "pills-1", time=at(days=20))
    assert talk(home, "ann: bring me my pills").status == talk(home, "bob: bring me the pills").status == "clarify"
    assert (
        items(talk(home, "ann: bring me my pills", "ann: yes"))
        == items(talk(home, "ann: fetch my meds"))
        == ["pills-1"]
    )
    assert talk(home, "bob: bring me some medicine").status == "clarify"
    assert talk(home, "mia: where are the pills", "mia: bring them to me").status == "clarify"


@pytest.mark.parametrize(
    "sentence",
    [
        "stop",
        "Stop! Stop!",
        "never mind",
        "stop doing that at once",
        "no, not that one",
        "oh god stop",
        "can you stop",
        "don't",
        "don't take my phone",
        "wait a minute",
        "no, the red one",
        "that's not my phone",
    ],
)
def test_stopping_withdraws_the_last_goal(home, sentence):
    events = []
    home.on_event(events.append)
    goals = talk(home, "ann: take my phone").goals
    talk(home, f"ann: {sentence}", "ann: stop")
    assert events == [Event("stop", "ann", sentence, goals), Event("stop", "ann", "stop")]


def test_a_correction_withdraws_the_goal_and_a_kind_word_does_not(home):
    assert talk(home, "ann: take my cup", "ann: no rush").event is None
    reply = talk(home, "ann: no, my phone")
    assert (items(reply), items(reply.event)) == (["phone-1"], ["cup-1"])
    assert [each.goal.item for each in home.goals()] == ["phone-1"]


def test_finding_it_oneself_ends_the_goal_and_takes_nothing_back(home):
    assert items(talk(home, "ann: find my cup", "ann: oh, I've found it").event) == ["cup-1"]
    talk(home, "ann: my phone's in the study", "ann: I'll get it")
    assert talk(home, "ann: where is my phone?").answer == ["study"]


def test_the_other_one(home):
    reply = talk(home, "ann: bring me my book", "ann: the one in the study", "ann: no, the other one")
    assert (items(reply), items(reply.event)) == (["book-2"], ["book-1"])
    reply = talk(home, "ann: take my cup", "ann: no, the other one")
    assert (reply.say, items(reply.event)) == ("I don't know of any other cup of yours.", ["cup-1"])


@pytest.mark.parametrize(
    ("sentence", "is_a_call"),
    [
        ("Help!", True),
        ("somebody help me", True),
        ("help I've fallen and I can't get up", True),
        ("please call an ambulance", True),
        ("I need help", True),
        ("the kitchen is on fire", True),
        ("Grandma fell over", True),
        ("bring my phone, Bob is not breathing", True),
        ("I can't move", True),
        ("heeelp", True),
        ("I can't move the sofa", False),
        ("my cup fell", False),
        ("I've fallen behind, bring my laptop", False),
        ("help me find my keys", False),
        ("I don't need help", False),
        ("bring the fire extinguisher", False),
    ],
)
def test_a_call_for_help(home, sentence, is_a_call):
    assert talk(home, sentence).event == (Event("help", None, sentence) if is_a_call else None)
