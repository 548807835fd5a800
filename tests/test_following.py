"""A small write costs little, and leaves what reading everything afresh gives."""

import random
from contextlib import suppress
from unittest import mock

import pytest

import whose
from whose.knowledge.learning import Learner
from whose.store.record.timelines import Timelines

from support import at, daily_life, diary, log


@pytest.mark.parametrize("seed", range(2))
def test_a_long_timeline_follows_each_write(kb, seed):
    chance = random.Random(seed)

    def sighting(minute):
        person, place = chance.choice([None, None, "ann", "bob"]), chance.choice(["hall", "study", "study", None])
        row = {"time": at(minutes=minute).isoformat(), "item": "cup-1", "person": person, "place": place}
        return row | ({"relation": "holds"} if person else {})

    kb.ingest(log(sighting(minute) for minute in range(-8000, 0, 20)))
    minute = 0
    for step in range(60):
        minute += chance.choice([1, 2, 4, 30, 900])
        kb.observe(**sighting(minute - chance.choice([0, 0, 0, 3, 60, 3000])))
        if step % 20 == 19:
            with suppress(whose.InputError):
                kb.withdraw(item="cup-1")
        with kb._turn(learned=False) as home:
            store = home.store
            store.recover()
            afresh = Timelines(store.graph, store.record, store.timelines._touches)
            assert store.timelines.of_item("cup-1", 2) == afresh.of_item("cup-1", 2)


def test_correcting_today_leaves_the_habits_unless_nothing_of_today_is_left(kb):
    kb.ingest(diary(daily_life(8)))
    for item in ("phone-0", "phone-1"):
        kb.observe("cy", item, time=at(days=9))
    kb.owners()
    with mock.patch.object(Learner, "_learn_habits", autospec=True, side_effect=Learner._learn_habits) as relearning:
        for item, times in (("phone-0", 0), ("phone-1", 1)):
            kb.withdraw("cy", item)
            assert kb.owners() == kb.owners(at="2030-01-01")
            assert relearning.call_count == times


def test_a_guests_sightings_are_found_wherever_corrections_have_put_them(kb):
    kb.ingest(diary({"cup-1": "G", "cup-2": "A", "cup-3": "B", "hat-1": "C", "hat-2": "D"}))

    def holding():
        with kb._turn() as home:
            return home.store.record.items_holding("person", ["gus"])

    assert holding() == {"cup-1"}
    kb.reassign("gus", to_person="ann", since=at(days=-1))
    assert holding() == {"cup-1", "cup-2"}
    kb.withdraw("ann", since=at(days=-1))
    assert "cup-1" in holding()
