import pytest
from hypothesis import given
from hypothesis import strategies as st

import whose
from whose.query.grammar import parse
from whose.query.requests import Phrase, Question, Step

MY_CUP = Phrase("cup", "me")


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("take my cup", Step("take", MY_CUP)),
        ("Robot, could you please pick up my CUP? ", Step("take", MY_CUP)),
        ("take my cup now. Thanks!", Step("take", MY_CUP)),
        ("can you get my can for me", Step("bring", Phrase("can", "me"), "me")),
        ("bring me Ann's phone", Step("bring", Phrase("phone", "ann"), "me")),
        ("bring me Ann\u2019s phone, thanks!", Step("bring", Phrase("phone", "ann"), "me")),
        ("fetch James' coffee mug", Step("bring", Phrase("coffee mug", "james"), "me")),
        ("get Mary Jane O'Brien's hat", Step("bring", Phrase("hat", "mary jane o'brien"), "me")),
        ("give Ann my cup", Step("bring", MY_CUP, "ann")),
        ("take my cup to the living room", Step("bring", MY_CUP, "living room")),
        ("bring the remote to me", Step("bring", Phrase("remote"), "me")),
        ("find cup-1", Step("find", Phrase("cup-1", bare=True))),
        ("whose is cup-1?", Question("owner", Phrase("cup-1", bare=True))),
        ("whose cup is cup-1", Question("owner", Phrase("cup-1", bare=True))),
        ("who does the hat belong to", Question("owner", Phrase("hat"))),
        ("where is my hat?", Question("place", Phrase("hat", "me"))),
        ("where's Zoë's hat", Question("place", Phrase("hat", "zoë"))),
        ("what do I own?", Question("belongings", Phrase("item", "me"))),
    ],
)
def test_sentences(sentence, meaning):
    assert parse(sentence) == meaning


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "take",
        "don't take my cup",
        "I already took my cup",
        "take my cup and throw it",
        "take any cup but mine",
        "take her cup",
        "get to the kitchen",
        "get up",
        "take my sister's cup",
        "take my cup if Ann is home",
    ],
)
def test_what_is_not_wholly_understood_has_no_meaning(sentence):
    assert parse(sentence) is None


def test_steps_as_json():
    step = {"action": "bring", "object": {"noun": "coffee mug", "owner": "ann"}, "to": {"noun": "me"}}
    assert whose.parse("bring me Ann's coffee mug") == {"steps": [step]}
    assert whose.parse("where is my hat") == {"steps": []}


def test_a_sentence_has_a_limit():
    with pytest.raises(whose.InputError, match="1,000 characters"):
        parse("take my " + "very " * 300 + "cup")


@given(st.text("bcdfgéж李-19", min_size=1), st.text("bcdfgéж李-19", min_size=1))
def test_nouns_and_names_are_open(name, noun):
    assert parse(f"take {name}'s {noun}") == Step("take", Phrase(noun, name))


@given(st.lists(st.sampled_from(["take", "bring", "me", "my", "the", "cup", "'s", "'", "to", "?"]) | st.text()))
def test_a_negation_never_acts_and_nothing_crashes(words):
    assert isinstance(parse(" ".join(words)[:900]), Step | Question | None)
    assert parse("don't " + " ".join(words)[:900]) is None
