"""The reasoning about places and routines, and the words for them."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whose.ontology.stays import Stay
from whose.ontology.times import DAY, HOUR, MINUTE
from whose.query.english.meaning import Question
from whose.query.english.utterance import parse
from whose.query.saying import activities
from whose.query.saying.clock import time_meant
from whose.reasoning.odds import ranked
from whose.reasoning.routines import habits
from whose.reasoning.routines.days import Doing, Touch, spells_of, with_things
from whose.reasoning.routines.diary import Diary
from whose.reasoning.routines.schedule import DAYS_WEIGHED, Schedule
from whose.reasoning.trails import Trail

MONDAY = 20_514 * DAY
MORNING = ["wake", "shower", "breakfast", "teeth", "news", "leave"]


def on(day, hour):
    return MONDAY + day * DAY + round(hour * HOUR)


def seen(*sightings):
    return Trail(Stay(on(day, hour), on(day, hour), place) for day, hour, place in sightings)


def lived(days, order=MORNING, hour=7.0, jitter=0.2):
    chance, doings = random.Random(0), []
    for day in days:
        time = on(day, hour + chance.uniform(-jitter, jitter))
        for activity in order:
            doings.append(Doing(time, time + 15 * MINUTE, activity, things=frozenset([f"for {activity}"])))
            time += chance.randint(16, 25) * MINUTE
    return doings


def share_foreseen(past, today):
    schedule = Schedule(past, today[0].start)
    guesses = (schedule.outlook(today[:at], today[at - 1].end).activities()[0] for at in range(1, len(today)))
    return sum(guess.name == doing.activity for guess, doing in zip(guesses, today[1:], strict=True)) / len(today[1:])


def test_two_sightings_leave_the_last_first_and_doubt_grows():
    trail = seen((0, 8, "study"), (0, 9, "kitchen"))
    odds = [trail.odds_at(on(0, 9) + wait) for wait in (0, 10 * MINUTE, 3 * HOUR, 300 * DAY)]
    assert [ranked(each)[0] for each in odds] == ["kitchen"] * 4
    assert odds[0]["kitchen"] == 1 > odds[2]["kitchen"] > odds[3]["kitchen"] > 0.5


def test_the_hour_and_the_wait_decide():
    days = [(day, hour, place) for day in range(9) for hour, place in ((7, "kitchen"), (10, "study"), (20, "sink"))]
    trail = seen(*days, (9, 7, "kitchen"))
    firsts = [ranked(trail.odds_at(on(9, hour)))[0] for hour in (8, 12, 22, 24 + 8)]
    assert firsts == ["kitchen", "study", "sink", "kitchen"]


def test_from_a_new_place_only_what_always_goes_back_does():
    outings = [each for day in range(9) for each in ((day, 9, f"room {day}"), (day, 10, "shelf"))]
    assert ranked(seen(*outings, (9, 9, "bed")).odds_at(on(9, 15)))[0] == "shelf"
    assert ranked(seen((0, 9, "shelf"), (8, 9, "shelf"), (9, 9, "bed")).odds_at(on(9, 15)))[0] == "bed"


@pytest.mark.parametrize(("outings", "first"), [(1, "study"), (2, "study"), (3, "kitchen")])
def test_it_takes_three_departures_to_doubt_a_sighting(outings, first):
    rooms = [(9 - day, hour, place) for day in range(outings) for hour, place in ((9, "study"), (10, "kitchen"))]
    assert ranked(seen((0, 9, "kitchen"), *rooms, (10, 9, "study")).odds_at(on(10, 12)))[0] == first


_TIMES = st.integers(0, 9 * 24 * 6).map(lambda step: MONDAY + step * 10 * MINUTE)
_SPELLS = st.lists(st.tuples(_TIMES, st.sampled_from([0, MINUTE, HOUR, DAY]), st.sampled_from("abcd")), max_size=30)


@settings(max_examples=60)
@given(_SPELLS, _TIMES)
def test_any_record_gives_probabilities(spells, now):
    doings = sorted(Doing(start, start + length, name, name, frozenset("x")) for start, length, name in spells)
    trail, begun = Trail(Stay(*each[:3]) for each in doings), [each for each in doings if each.start <= now]
    diary = Diary(Schedule(begun, now), begun, now, "a")
    coming = diary.outlook.activities()
    for odds in (
        trail.odds_at(now),
        trail.usual_odds(now),
        diary.under_way(now),
        {e.name: e.probability for e in coming},
    ):
        assert min(odds.values(), default=0) >= 0
        assert sum(odds.values()) <= 1 + 1e-9
    assert all(each.start >= now and 0 <= each.probability < 1 for each in [*coming, *diary.needs()])
    assert all(0 < each.share <= 1 + 1e-9 for each in habits.usual_day(diary.days()))


@settings(max_examples=25)
@given(_SPELLS, _SPELLS)
def test_learning_more_equals_a_rebuild(earlier, later):
    before, after = (sorted(Doing(a, a + b, c) for a, b, c in some) for some in (earlier, earlier[3:] + later))
    followed, rebuilt = Schedule(after, on(10, 8), Schedule(before, on(9, 8))), Schedule(after, on(10, 8))
    assert followed.outlook(after, on(10, 8)).activities() == rebuilt.outlook(after, on(10, 8)).activities()


def test_only_the_newest_days_count():
    doings, now = lived(range(DAYS_WEIGHED + 9)), on(DAYS_WEIGHED + 9, 6)
    whole, newest = (Schedule(some, now).outlook(some, now) for some in (doings, doings[8 * len(MORNING) :]))
    assert whole.activities() == newest.activities()


def test_on_a_late_morning_the_order_still_holds():
    assert share_foreseen(lived(range(20)), lived([20], hour=9.5)) == 1


def test_after_activities_that_went_unseen_the_hour_decides():
    doings = sorted([*lived(range(20)), *lived(range(20), ["lunch"], hour=12.5), *lived([20], MORNING[:2])])
    (first, *_) = Schedule(doings, on(20, 12)).outlook(doings, on(20, 12)).activities()
    assert (first.name, round((first.start - on(20, 12.5)) / HOUR)) == ("lunch", 0)


@pytest.mark.parametrize(
    "change",
    [{"order": MORNING[::-1]}, {"order": [*MORNING[:2], "teeth", "breakfast", *MORNING[4:]]}, {"hour": 10}],
    ids=["all of it", "two swapped", "later"],
)
def test_a_changed_routine_is_followed_within_a_week(change):
    doings = lived(range(60)) + lived(range(60, 65), **change)
    schedule, today = Schedule(doings, on(65, 5)), lived([65], **change)
    assert (share_foreseen(doings, today), schedule.changed_on) == (1, on(60, 5) // DAY)
    first = habits.usual_day(schedule.weighted_days(None))[0]
    assert (first.activity, round(first.time / HOUR)) == (today[0].activity, change.get("hour", 7))


def test_one_odd_day_is_no_change():
    assert Schedule(lived(range(40)) + lived([40], MORNING[::-1]) + lived([41]), on(42, 5)).changed_on is None


def test_weekends_may_have_a_routine_of_their_own():
    lazy = ["wake", "breakfast", "news", "shower"]
    doings = sorted([*lived(d for d in range(33) if d % 7 < 5), *lived((d for d in range(33) if d % 7 > 4), lazy)])
    assert share_foreseen(doings, lived([33], lazy)) == share_foreseen(doings, lived([35])) == 1


def test_an_activity_that_is_reported_now_and_then_is_one_spell():
    reports = [Stay(on(0, 8) + m * MINUTE, on(0, 8) + m * MINUTE, activity=a) for m, a in enumerate("aaab")]
    assert [(each.activity, (each.end - each.start) // MINUTE) for each in spells_of(reports)] == [("a", 2), ("b", 0)]


def test_things_belong_to_the_activities_that_they_were_touched_in():
    touches = [Touch(10, 10, "put away"), Touch(8, 12, "held on"), Touch(25, 25, "idly"), Touch(30, 30, "at once")]
    doings = with_things([Doing(0, 10, "a"), Doing(10, 20, "b"), Doing(30, 40, "c")], touches)
    assert [each.things for each in doings] == [{"put away", "held on"}, {"held on"}, {"at once"}]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("brush her teeth", ["brushing_teeth"]),
        ("have breakfast", ["breakfast"]),
        ("get up", ["wake_up"]),
        ("go to bed", ["sleep"]),
        ("take a shower", ["showering"]),
        ("take his pills", ["taking_medication"]),
        ("get dressed", ["getting_dressed"]),
        ("be back", ["come_home"]),
        ("leave the house", ["leave_home"]),
        ("do the dishes", ["wash_dishes_breakfast", "wash_dishes_dinner"]),
        ("watch the telly", ["watching_tv"]),
        ("take a nap", ["Napping"]),
        ("brush the dog", []),
    ],
)
def test_the_words_for_an_activity(words, meant):
    known = """brushing_teeth breakfast wake_up sleep showering taking_medication getting_dressed come_home leave_home
        wash_dishes_breakfast wash_dishes_dinner watching_tv Napping"""
    assert activities.meant(words, known.split()) == meant


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("at six", 18),
        ("at 9", 21),
        ("at 11", 11),
        ("at 06:15", 24 + 6.25),
        ("at 7 a.m.", 24 + 7),
        ("at quarter to five", 16.75),
        ("at eight o'clock tonight", 20),
        ("tomorrow at 9", 24 + 9),
        ("tomorrow evening", 24 + 20),
        ("at noon", 12),
        ("in half an hour", 10.5),
        ("in 2 hours", 12),
        ("later", 11),
    ],
)
def test_the_time_that_is_meant_at_ten(words, hours):
    (question,) = parse(f"where will Ann be {words}?").clauses
    assert time_meant(question.circumstances, on(0, 10)) == on(0, hours)


_WORDS = "what when where will does is i ann my usually do be need after for at in the 25 7:30 pm next cup 's , half"


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=7), st.sampled_from(["what does ann", "where will i be"]))
def test_a_question_about_routines_never_becomes_a_command(words, opening):
    utterance = parse(" ".join([opening, *words]))
    assert not utterance or isinstance(utterance.clauses[0], Question)
