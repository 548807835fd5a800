import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whose.query.cameras import NOT_PAUSED
from whose.query.dialogue import urgent_reply
from whose.query.own_voice import OwnVoice

GETTING = "Getting your cup from the kitchen."
WHICH = "Do you mean the blue cup or the red cup?"
WHO = "Who is asking?"
HINT = "I didn't understand that. You can say: take my cup, bring me Ann's phone, whose is cup-1, or where is my hat."
HELP = "I heard you call for help."
STILL_ON = f"All right. {NOT_PAUSED}"
SENTENCES = [GETTING, WHICH, HINT, HELP, "Cup-1 is Ann's.", "Looking for phone-2 in the living room."]


def after(said, heard, seconds=1):
    now = [0]
    voice = OwnVoice(lambda: now[0])
    voice.says(said, ["ann", "bob"] if said == WHO else [])
    now[0] = seconds
    return voice.besides(heard)


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        (GETTING, "getting your cup from the kitchen"),
        (GETTING, "Get in your cop from the kitten."),
        (GETTING, "from the kitchen"),
        (GETTING, "getting your cup from the kitchen uh"),
        ("Going to the kitchen.", "go into the kitchen"),
        ("Cup-1 is Ann's.", "cup one is Anne's"),
        (WHICH, "to you mean the blue cup or the read cup"),
        (WHICH, "the blue cup or the red cup"),
        (WHO, "who's asking"),
        (HINT, "bring me Ann's phone"),
        (HELP, "I hurt you call for help"),
        ("All right.", "alright"),
        (STILL_ON, STILL_ON),
        (STILL_ON, "to pause them say stop watching"),
        ("Getting your peas from the freezer.", "getting your peas from the freeze"),
    ],
)
def test_its_own_voice_is_ignored(said, heard):
    assert after(said, heard) == ""


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        (GETTING, "get my cup from the kitchen"),
        (GETTING, "not from the kitchen"),
        ("I'm stopping.", "stop"),
        ('Say "stop watching" to pause the cameras.', "stop"),
        (STILL_ON, "stop watching"),
        (HELP, "help"),
        (HELP, "can you call for help"),
        ("Going to the bedroom.", "go to the bathroom"),
        ("Cup-1 is Ann's.", "cup-1 is not Ann's"),
        ("Bob's cup is in the kitchen.", "where is Bob's hat"),
        (WHICH, "the blue cup"),
        (WHICH, "the red cup"),
        (WHICH, "I mean the red cup"),
        ("Is it the blue cup?", "it is the blue cup"),
        ("Is it the blue cup?", "the blue cup"),
        ("Do you mean Ann or Anna?", "Anna"),
        (WHO, "Ann is asking"),
        (WHO, "it's Ann"),
    ],
)
def test_people_are_heard(said, heard):
    assert after(said, heard) == heard


@pytest.mark.parametrize(
    ("said", "rest"), [(WHO, "it's Ann"), (GETTING, "stop"), (WHICH, "the red one"), (HELP, "stop")]
)
def test_what_follows_its_voice_in_one_breath_is_kept(said, rest):
    assert after(said, f"{said} {rest}") == rest


def test_an_echo_does_not_come_long_after():
    assert after(HINT, "take my cup", seconds=9) == "take my cup"
    assert after(HINT, HINT, seconds=14) == ""
    assert after("Cup-1 is Ann's.", "cup-1 is Ann's", seconds=14) == "cup-1 is Ann's"


def test_nearly_all_mangled_sentences_are_ignored():
    rng = random.Random(0)

    def mangled(sentence):
        words = [word for word in sentence.lower().split() if rng.random() > 0.08]
        return "".join(rng.choice("aeiou") if rng.random() < 0.06 else letter for letter in " ".join(words))

    heard = [after(sentence, mangled(sentence)) for sentence in SENTENCES * 40]
    assert heard.count("") >= 0.95 * len(heard)


@pytest.mark.parametrize("said", [GETTING, WHICH, HINT, STILL_ON])
@pytest.mark.parametrize("cry", ["stop", "freeze", "never mind", "help", "help please", "I fell"])
def test_a_cry_is_acted_on_wherever_it_cuts_into_its_voice(said, cry):
    words, kind = said.split(), urgent_reply(cry, None).event.kind
    for at in range(len(words) + 1):
        reply = urgent_reply(after(said, heard := " ".join([*words[:at], cry, *words[at:]])), None)
        assert (reply and reply.event.kind) == kind, heard


def test_a_call_for_help_is_heard_through_its_reply_to_the_last():
    assert after(HELP, "I heard you help call for help") == "help"


@given(st.sampled_from(SENTENCES), st.integers(0, 25), st.integers(0, 25))
def test_a_stop_is_heard_through_a_part_of_its_voice(said, at, length):
    words = said.split()[:length]
    assert "stop" in after(said, " ".join([*words[:at], "stop", *words[at:]])).split()


@given(st.text(), st.text())
def test_any_text_is_taken(said, heard):
    assert set(after(said, heard)) <= {*heard, " "}
