import pytest

from whose import Goal

from support import at, use


@pytest.fixture
def home(kb):
    use(kb, "ann", "cup-1", range(5))
    use(kb, "bob", "cup-1", [2], hour=3)
    use(kb, "bob", "cup-2", range(5), "study")
    use(kb, "ann", "phone-1", range(5), "living_room")
    use(kb, "bob", "hat-1", range(5), "hall", relation="wears")
    use(kb, "bob", "x7", range(5), "hall", category="trainers")
    for hour, person in enumerate(["ann", "bob", "mia", "gus"]):
        use(kb, person, "remote-1", range(8), "living_room", hour=hour)
    return kb


@pytest.mark.parametrize(
    ("speaker", "sentence", "goal", "say"),
    [
        ("ann", "take my cup", Goal("take", "cup-1", "kitchen"), "Getting your cup from the kitchen."),
        ("Bob", "bring me my mug", Goal("bring", "cup-2", "study", "bob"), "Getting your mug from the study."),
        (
            "guest",
            "bring me Ann's phone",
            Goal("bring", "phone-1", "living_room", "guest"),
            "Getting Ann's phone from the living room.",
        ),
        (
            "ann",
            "give Bob my cup",
            Goal("bring", "cup-1", "kitchen", "bob"),
            "Getting your cup from the kitchen for Bob. I'll look for Bob in the study first.",
        ),
        (
            None,
            "take cup 2 to the living room",
            Goal("bring", "cup-2", "study", "living_room"),
            "Getting cup-2 from the study, to take to the living room.",
        ),
        ("bob", "find my shoes", Goal("find", "x7", "hall"), "Looking for your shoes in the hall."),
        (None, "take the remote", Goal("take", "remote-1", "living_room"), "Getting the remote from the living room."),
    ],
)
def test_goals(home, speaker, sentence, goal, say):
    reply = home.ask(sentence, speaker=speaker)
    assert (reply.status, reply.goals, reply.say) == ("goal", [goal], say)


@pytest.mark.parametrize(
    ("sentence", "answer", "say"),
    [
        ("whose is cup-1?", ["ann"], "cup-1 is Ann's."),
        ("whose is cup-2?", ["bob"], "cup-2 is yours."),
        ("whose is the remote?", [], "remote-1 is shared."),
        ("where is my hat?", ["hall"], "I last saw your hat in the hall with you, 2 hours ago."),
        ("what does Ann own?", ["cup-1", "phone-1"], "Of Ann's, I know cup-1 and phone-1."),
    ],
)
def test_answers(home, sentence, answer, say):
    reply = home.ask(sentence, speaker="bob", at=at(days=4, hours=3))
    assert (reply.status, reply.answer, reply.say, reply.goals) == ("answer", answer, say, [])


@pytest.mark.parametrize(
    ("speaker", "sentence", "status", "say"),
    [
        ("mia", "take my cup", "unknown", "I don't know of any cup of yours."),
        ("stranger", "take my cup", "unknown", "I don't know of any cup of yours."),
        ("ann", "take my remote", "unknown", "I don't know of any remote of yours."),
        ("ann", "take my red cup", "clarify", "Is the cup in the kitchen the red one?"),
        ("bob", "take my cup-1", "unknown", "As far as I know, cup-1 isn't yours."),
        ("ann", "take Zed's cup", "unknown", "I don't know anyone called Zed."),
        ("ann", "take my cup to the moon", "unknown", "I don't know a person or place called moon."),
        ("ann", "take a photo", "unsupported", "I didn't understand that."),
        (None, "take my cup", "clarify", "Who is asking?"),
        (None, "bring me cup-1", "clarify", "Who is asking?"),
        ("ann", "take the cup", "clarify", "Which one: the one in the kitchen or the one in the study?"),
        ("ann", "don't take my cup", "unsupported", "I didn't understand that."),
    ],
)
def test_no_goal(home, speaker, sentence, status, say):
    reply = home.ask(sentence, speaker=speaker)
    assert (reply.status, reply.goals) == (status, [])
    assert reply.say.startswith(say)


def test_a_misspelt_speaker_is_a_guest_who_is_told_of_the_near_name(home):
    reply = home.ask("take my cup", speaker="anne")
    assert (reply.goals, reply.say) == ([], "I don't know of any cup of yours. I know Ann, but nobody called Anne.")


def test_two_of_ones_own_give_a_question(home):
    use(home, "ann", "cup-3", [0], "study")
    reply = home.ask("take my cup", speaker="ann")
    assert (reply.status, reply.options) == ("clarify", ["cup-1", "cup-3"])


def test_the_only_person_ever_seen_with_it_gets_it_with_a_caveat(kb):
    kb.observe("ann", "cup-1")
    reply = kb.ask("take my cup", speaker="ann")
    assert (reply.goals, reply.say) == ([Goal("take", "cup-1")], "Getting your cup. I'm not sure that it's yours.")


@pytest.mark.parametrize("speaker", ["ann", "bob"])
def test_a_contested_cup_gets_a_question(kb, speaker):
    use(kb, "ann", "cup-1", [0])
    use(kb, "bob", "cup-1", [1])
    reply = kb.ask("take my cup", speaker=speaker)
    assert (reply.status, reply.options, reply.goals) == ("clarify", ["cup-1"], [])


def test_a_reply_follows_the_latest_sighting(home):
    assert home.ask("where is cup-1").answer == ["kitchen"]
    home.observe("bob", "cup-1", place="garden", time=at(days=9))
    assert home.ask("take my cup", speaker="ann").goals == [Goal("take", "cup-1", "garden")]


def test_the_replys_query_is_the_one_that_decides(home):
    rows = home.sparql(home.ask("take my cup", speaker="bob").sparql)
    assert {(row["item"], row["owner"], row["place"]) for row in rows} == {("cup-2", "bob", "study")}


def test_a_newer_sighting_without_a_place_is_not_passed_off_as_the_older_one(home):
    home.observe("bob", "cup-1", time=at(days=9))
    reply = home.ask("where is cup-1", at=at(days=9, minutes=1))
    assert reply.say == "I last saw cup-1 with Bob, 1 minute ago. The last place I know is the kitchen, 4 days ago."


@pytest.mark.parametrize(
    ("item", "noun"),
    [("slippers-1", "trainers"), ("sunglasses-1", "reading glasses"), ("bottle-cap-1", "hat"), ("cap-1", "capes")],
)
def test_a_neighbouring_kind_is_not_fetched(kb, item, noun):
    kb.observe("ann", item)
    assert kb.ask(f"take my {noun}", speaker="ann").status == "unknown"


@pytest.mark.parametrize("name", ["cup A", "cup of tea", "the good cup", "Ann's cup", "can"])
def test_any_name_that_is_offered_can_be_said_back(home, name):
    home.rename("cup-2", name)
    assert name in home.ask("take the cup").options
    assert home.ask(f"bring me {name}, please", speaker="mia").goals[0].item == name


def test_calling_a_cup_my_cup_does_not_make_it_everybodys(home):
    home.rename("cup-2", "my cup")
    assert home.ask("take my cup", speaker="ann").goals[0].item == "cup-1"


def test_an_unseen_category_in_both_numbers(kb):
    kb.observe("ann", "x1", category="kazoo")
    kb.observe("ann", "x2", category="kazoos")
    assert kb.ask("take my kazoo", speaker="ann").options == ["x1", "x2"]
