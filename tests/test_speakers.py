"""Who "me" is when no speaker is named."""

import pytest

from whose.knowledge.watch.live import Bystander, View

from support import at


def show(kb, *people, camera=0, place="hall"):
    """A name in brackets looks away, and `?` is not recognised."""
    present = [Bystander(None if "?" in name else name.strip("()"), "(" not in name) for name in people]
    kb._link.live.show(camera, View(None, place, present))


@pytest.fixture(autouse=True)
def views_stay_fresh(monkeypatch):
    monkeypatch.setattr("whose.knowledge.watch.live._FRESH_SECONDS", 3600)


def brought(reply):
    return [(goal.item, goal.to) for goal in reply.goals]


@pytest.mark.parametrize(
    ("people", "expected"),
    [
        (["ann"], [("cup-1", "ann")]),
        (["(ann)", "bob", "(?)"], [("cup-2", "bob")]),
        (["ann", "bob"], []),
        (["ann", "?"], []),
        (["(ann)"], []),
        (["somebody who was forgotten"], []),
    ],
)
def test_the_one_who_faces_the_robot(home, people, expected):
    show(home, *people)
    reply = home.ask("bring me my cup")
    assert (brought(reply), reply.say == "Who is asking?") == (expected, not expected)


def test_a_name_goes_before_a_face(home):
    show(home, "ann")
    assert brought(home.ask("bring me my cup", speaker="bob")) == [("cup-2", "bob")]
    assert brought(home.ask("Hi, it's Bob. Bring me my cup.")) == [("cup-2", "bob")]
    assert [each.speaker for each in home.history()] == ["bob", "bob"]


def test_a_camera_in_another_room_names_nobody(home):
    show(home, "ann")
    show(home, camera=1, place="study")
    assert home.ask("bring me my cup").status == "clarify"
    show(home, camera=1)
    assert brought(home.ask("bring me my cup")) == [("cup-1", "ann")]


@pytest.mark.parametrize(("seen", "named"), [([], None), (["ann"], None), (["bob"], None), ([], "ann")])
def test_it_asks_who_and_carries_on(home, seen, named):
    for answer in ("it's Ann", "This is Ann.", "I'm Ann", "Ann", "it's me, Ann", "Ann here", "oh sorry, its ann again"):
        show(home)
        assert home.ask("bring me my cup").say == "Who is asking?"
        show(home, *seen)
        reply = home.ask(answer, speaker=named)
        assert brought(reply) == [("cup-1", "ann")], answer
        assert home.goal(reply.goal_ids[0]).speaker == "ann"


def test_its_me_needs_a_face_and_a_stranger_is_not_taken_for_it(home):
    home.ask("bring me my cup")
    assert home.ask("it's me").say == "I don't know who that is. Who is asking?"
    show(home, "bob")
    assert home.ask("it's Carol").say.endswith("Who is asking?")
    assert home.ask("it's Ann", speaker="bob").goals == []
    assert brought(home.ask("it's me")) == [("cup-2", "bob")]


def test_a_name_holds_for_one_command(home):
    home.ask("bring me my cup")
    home.ask("Ann")
    assert home.ask("bring me my phone").say == "Who is asking?"
    assert home.ask("this is Ann, bring her my cup").goals == []


@pytest.mark.parametrize(("seconds", "seen", "is_taken"), [(10, [], True), (40, [], False), (10, ["bob"], False)])
def test_a_lone_introduction_holds_for_the_next_sentence(home, seconds, seen, is_taken):
    assert home.ask("I'm Ann", at=at(days=9)).say == "Hello, Ann."
    show(home, *seen)
    assert bool(home.ask("bring me my cup", at=at(days=9, seconds=seconds)).goals) == is_taken
    show(home)
    assert home.ask("bring me my phone", at=at(days=9, seconds=seconds)).say == "Who is asking?"


def test_the_asker_may_turn_away_but_nobody_answers_for_them(home):
    show(home, "ann")
    assert home.ask("bring me the cup").status == "clarify"
    show(home)
    assert brought(home.ask("mine")) == [("cup-1", "ann")]
    show(home, "ann")
    home.ask("bring me the cup")
    show(home, "bob")
    assert home.ask("the one in the study").goals == []


def test_whoever_says_stop_at_the_robot_stops_it(home):
    show(home, "ann")
    given = [home.ask(f"bring me my {noun}", at=at(days=9)).goal_ids[0] for noun in ("cup", "phone")]
    show(home, "bob")
    assert home.ask("stop", at=at(days=9, minutes=7)).event.goal_ids == given


def test_a_retry_is_one_whoever_faces_the_robot_by_then(home):
    show(home, "ann")
    first = home.ask("bring me my cup", request="r")
    show(home, "bob")
    assert home.ask("bring me my cup", request="r") == first
