"""Whereabouts, routines and suggestions, through the knowledge base."""

import json
import re
import sys
from datetime import date
from time import tzset

import pytest

import whose
from whose.ontology import times
from whose.ontology.documents import to_json
from whose.query.english.utterance import parse

from support import ROOT, at, fresh, log, run, run_json, traces

EXAMPLE = ROOT / "examples/routine.csv"
"""Ann's ten days from 2 March. The morning of the 12th is seen until she has brushed her teeth."""
MID_MORNING = "2026-03-12T10:30"
BEFORE_READING = "2026-03-12T08:20"


def live(kb):
    kb.ingest(EXAMPLE)
    return kb


@pytest.fixture(scope="module")
def anns_home():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        tzset()
        with fresh() as kb:
            live(kb).observe("bob", "hat-1", place="hall", time="2026-03-11T08:00")
            yield kb


@pytest.fixture
def home(kb):
    return live(kb)


def offered(kb, time=BEFORE_READING):
    return [each.goal.item for each in kb.suggest(at=time)]


@pytest.mark.parametrize(
    ("sentence", "answer"),
    [
        ("where is my cup?", ["study"]),
        ("where do you think my cup is", ["study"]),
        ("where will my cup be in an hour", ["study"]),
        ("where is my cup usually at 7:30", ["kitchen"]),
        ("where do I usually leave my book", ["study"]),
        ("where is Bob", ["hall"]),
        ("wheres ann now", ["study"]),
        ("have you seen Ann?", ["study"]),
        ("where will I be at 8 in the evening", ["living room"]),
        ("where's Ann going to be at one", ["kitchen"]),
        ("do you know where Ann will be tonight", ["living room"]),
        ("where does Ann have lunch", ["kitchen"]),
        ("what will Ann do next?", ["lunch"]),
        ("what's next", ["lunch"]),
        ("what will Ann be doing at half past seven in the evening", ["watching_tv"]),
        ("what does Ann usually do after breakfast?", ["brushing_teeth"]),
        ("after she brushes her teeth, what does ann do", ["reading"]),
        ("what do I normally do before I watch television", ["lunch"]),
        ("what does ann do at 9am", ["reading"]),
        ("what's my morning routine", ["breakfast", "brushing_teeth", "reading"]),
        ("what does Ann need for breakfast", ["cup-1"]),
        ("what do I use to read", ["book-1", "cup-1"]),
        ("when does Ann usually brush her teeth", ["07:35"]),
        ("what time do I have lunch", ["12:35"]),
        ("when will Ann watch TV?", ["19:05"]),
        ("how long does Ann spend on lunch", ["30 minutes"]),
        ("what cups do I own", ["cup-1"]),
    ],
)
def test_questions(anns_home, sentence, answer):
    reply = anns_home.ask(sentence, speaker="ann", at=MID_MORNING)
    assert (reply.status, reply.answer) == ("answer", answer)


def test_the_time_of_day_is_no_activity(anns_home):
    assert anns_home.ask("what time is it", speaker="ann").status == "unsupported"


@pytest.mark.parametrize(
    ("time", "sentence", "say"),
    [
        ("07:08", "where is my cup", "I last saw your cup in the kitchen with you, 1 minute ago."),
        ("07:15", "where is my book", "I last saw your book in the bedroom, 35 minutes ago."),
        (
            "10:30",
            "where is my cup",
            "I last saw your cup in the kitchen with you, 3 hours ago. By now it is probably in the study.",
        ),
        ("10:30", "when did you last see Ann", "I last saw you in the bathroom, 2 hours ago."),
        ("07:10", "what am I doing", "You are busy with breakfast."),
        (
            "09:00",
            "what is Ann up to",
            "I last saw you busy with brushing teeth, 1 hour ago. By now you are probably busy with reading.",
        ),
        ("07:40", "what will I need next?", "For reading, you will probably need cup-1 and book-1."),
        ("07:40", "what does Bob do after lunch", "I haven't seen Bob do that. I know of using hat-1."),
        ("07:40", "what does Zed do after lunch", "I don't know anyone called Zed."),
        (
            "07:40",
            "when do I go swimming",
            "I haven't seen you do that. I know of breakfast, brushing teeth, lunch, reading and watching TV.",
        ),
    ],
)
def test_replies_tell_what_was_seen_from_what_is_guessed(anns_home, time, sentence, say):
    assert anns_home.ask(sentence, speaker="ann", at=f"2026-03-12T{time}").say == say


def test_a_goal_starts_where_the_item_is_likeliest_and_says_where_to_meet(anns_home):
    reply = anns_home.ask("bring Ann's cup to her", speaker="bob", at=MID_MORNING)
    assert reply.goals == [whose.Goal("bring", "cup-1", "study", "ann")]
    assert (reply.goals[0].look_in[:2], reply.goals[0].meet_in[0]) == (["study", "kitchen"], "study")
    assert reply.say == (
        "Getting Ann's cup from the study for Ann. That is a guess: the last place I know for Ann's cup is the "
        "kitchen, 3 hours ago. I'll look for Ann in the study first."
    )
    assert anns_home.goal(reply.goal_ids[0]).look_in[:2] == ["study", "kitchen"]
    anns_home.cancel(reply.goal_ids[0])


def test_a_place_that_was_said_beats_a_guess_and_no_guess_adds_no_field(anns_home):
    (said,) = anns_home.ask("take my cup from the kitchen", speaker="ann", at=MID_MORNING).goals
    assert (said.from_, said.look_in[:2]) == ("kitchen", ["kitchen", "study"])
    (plain,) = anns_home.ask("bring me my hat", speaker="bob", at=MID_MORNING).goals
    assert json.loads(to_json(plain)) == {"action": "bring", "item": "hat-1", "from": "hall", "to": "bob"}
    for speaker in ("ann", "bob"):
        anns_home.ask("stop", speaker=speaker, at=MID_MORNING)


def test_no_guess_goes_against_somebodys_word(home):
    home.ask("my cup is in the kitchen", speaker="ann", at="2026-03-12T07:30")
    (goal,) = home.ask("take my cup", speaker="ann", at=MID_MORNING).goals
    assert (goal.from_, goal.look_in[:2]) == ("kitchen", ["kitchen", "study"])
    assert home.ask("where is my cup", speaker="ann", at=MID_MORNING).answer == ["kitchen"]
    assert home.whereabouts("cup-1", at=MID_MORNING).say == (
        "I was told, 3 hours ago, that cup-1 is in the kitchen. By now it is probably in the study."
    )


def test_a_goal_starts_at_the_last_place_unless_another_is_probable(kb):
    rows = [(day, hour, place) for day in range(12) for hour, place in ((0, "hall"), (1, f"room {day % 3}"))]
    rows = [{"time": at(days=day, hours=hour).isoformat(), "place": place} for day, hour, place in rows[:-1]]
    kb.ingest(log({**row, "item": "keys-1"} for row in rows))
    later = at(days=11, hours=3)
    assert kb.whereabouts("keys-1", at=later).places[0].place != "hall"
    assert kb.ask("take keys-1", at=later).goals[0].from_ == "hall"


def test_whereabouts_go_by_what_was_known_at_the_time(anns_home):
    just_seen, later = (anns_home.whereabouts("cup-1", at=time) for time in ("2026-03-12T07:08", MID_MORNING))
    assert (just_seen.guessed, just_seen.places[0]) == (False, whose.Chance("kitchen", 1))
    assert (later.guessed, later.seen_in, later.seen_with, later.places[0].place) == (True, "kitchen", "ann", "study")
    assert anns_home.whereabouts("Ann", at="2026-03-05T12:50").seen_in == "kitchen"
    assert anns_home.whereabouts("cup-1", at="2026-01-01").places == []


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda kb: kb.whereabouts("nothing"), "nothing"),
        (lambda kb: kb.whereabouts("ann", kind="place"), "'item' or 'person'"),
        (lambda kb: kb.routine("cup-1"), "cup-1"),
        (lambda kb: kb.suggest(within="3d"), "twelve hours"),
        (lambda kb: kb.suggest(at="soonish"), "soonish"),
    ],
)
def test_bad_input(anns_home, call, complaint):
    with pytest.raises(whose.InputError, match=complaint):
        call(anns_home)


def test_what_goes_about_with_somebody_is_sought_where_they_were_seen(kb):
    rooms = ["kitchen", "study", "garden", "hall"]
    rows = []
    for hour in range(24):
        place, time = rooms[hour % 4], at(days=hour // 6, hours=hour % 6)
        rows.append({"time": time.isoformat(), "person": "ann", "place": place})
        rows.append({"time": time.replace(minute=20).isoformat(), "person": "ann", "item": "phone-1", "place": place})
        if place == "kitchen":
            rows.append({**rows[-1], "item": "kettle-1"})
    kb.ingest(log(rows))
    for item in ("phone-1", "kettle-1"):
        kb.observe("ann", item, place="kitchen", time=at(days=4))
    kb.observe("ann", place="attic", time=at(days=4, minutes=30))
    firsts = [kb.whereabouts(item, at=at(days=4, minutes=32)).places[0].place for item in ("phone-1", "kettle-1")]
    assert firsts == ["attic", "kitchen"]
    assert kb.whereabouts("phone-1", at=at(days=4, minutes=10)).places[0].place == "kitchen", "she had not left yet"


def test_a_place_that_was_searched_in_vain_comes_last_however_fresh_the_sighting(home):
    home.observe(item="cup-1", place="kitchen")
    (goal,) = home.ask("take my cup", speaker="ann").goal_ids
    home.claim("tiago")
    home.report(goal, "not-there", robot="tiago", place="kitchen")
    found = home.whereabouts("cup-1")
    assert (found.guessed, [each.place for each in found.places]) == (True, ["study", "kitchen"])


def test_a_routine(anns_home):
    routine = anns_home.routine("ann", at="2026-03-12T07:10")
    assert (routine.seen_doing, routine.next[0].activity, routine.changed_on) == ("breakfast", "brushing_teeth", None)
    assert routine.habits[0] == whose.Habit("breakfast", "07:00", 26, 1, "kitchen", ["cup-1"])
    assert anns_home.routine("bob", at="2026-03-01").habits == []


def test_without_reported_activities_the_use_of_things_makes_the_routine(kb):
    uses = [("cup-1", 0), ("book-1", 1), ("keys-1", 3)]
    moments = ((item, at(days=day, hours=hour)) for day in range(8) for item, hour in uses)
    kb.ingest(log({"time": time.isoformat(), "person": "ann", "item": item} for item, time in moments))
    assert kb.ask("what will I need next?", speaker="ann", at=at(days=7, minutes=10)).answer == ["book-1"]


def test_a_routine_has_what_is_borrowed_and_not_what_its_owner_uses(home):
    for day in range(2, 12):
        home.observe("ann", "radio-1", time=f"2026-03-{day:02}T07:12")
        home.observe("bob", "radio-1", time=f"2026-03-{day:02}T12:45")
    home.state("radio-1", "bob")
    things = {habit.activity: habit.things for habit in home.routine("ann", at=MID_MORNING).habits}
    assert (sorted(things["breakfast"]), things["lunch"]) == (["cup-1", "radio-1"], [])


def test_suggestions_are_only_offered(home):
    (_, book) = home.suggest(at=BEFORE_READING, within="1h")
    assert (book.goal, book.activity) == (whose.Goal("bring", "book-1", "bedroom", "ann"), "reading")
    assert (home.goals(), home.history(), home.statements()) == ([], [], [])
    assert offered(home, "2026-03-12T07:40") == offered(home, "2026-03-20T08:20") == []
    assert offered(home, "2026-03-04T08:20") == [], "two days make nothing sure"
    assert home.ask(book.command, speaker=book.person, at=BEFORE_READING).goals == [book.goal]
    assert "book-1" not in offered(home)


@pytest.mark.parametrize(
    "change",
    [
        lambda kb: kb.observe(item="book-1", place="study", time="2026-03-12T08:18"),
        lambda kb: kb.observe("ann", "book-1", place="bedroom", time="2026-03-12T08:15"),
        lambda kb: (kb.mark("bob", "resident"), kb.state("book-1", "bob")),
        lambda kb: (kb.state("book-1", shared=True), kb.rename("book-1", "pills")),
        lambda kb: kb.keep_private("Study"),
        lambda kb: kb.keep_private(hours="08:30-09:00"),
    ],
    ids=["where it is used", "in hand", "somebody else's", "medicine, not surely hers", "place", "hours"],
)
def test_what_is_not_suggested(home, change):
    assert "book-1" in offered(home)
    change(home)
    assert not {"book-1", "pills"} & set(offered(home))


def test_nothing_is_suggested_against_a_house_rule(home):
    home.mark("bob", "resident")
    home.state("book-1", "bob")
    assert home.ask("don't let Ann take my book", speaker="bob").status == "noted"
    assert home.ask("bring book-1 to ann", speaker="ann", at=BEFORE_READING).status == "refused"
    assert "book-1" not in offered(home)
    home.state("book-1", shared=True)
    (book,) = [each for each in home.suggest(at=BEFORE_READING) if each.goal.item == "book-1"]
    assert home.ask(book.command, speaker="ann", at=BEFORE_READING).goals == [book.goal]


def test_nothing_is_suggested_during_a_pause(home, monkeypatch):
    monkeypatch.setattr(times, "time_ns", lambda: times.milliseconds(BEFORE_READING) * 10**6)
    home.pause("5m")
    assert home.suggest() == []
    assert "book-1" in offered(home, "2026-03-12T08:26")


def test_nothing_is_foreseen_of_somebody_who_opted_out(home, tmp_path):
    habits = "MATCH (h:Habit) RETURN h.activity"
    assert home.cypher(habits).rows
    home.ask("what will Ann do next", speaker="bob", at=MID_MORNING)
    home.opt_out("ann")
    assert traces(home, tmp_path / "home", ["brushing", "lunch"]) == []
    home.ingest(EXAMPLE)
    assert (home.cypher(habits).rows, offered(home)) == ([], [])
    assert home.whereabouts("cup-1", at=MID_MORNING).seen_with is None
    assert home.ask("where is Ann", speaker="bob", at=MID_MORNING).status == "unknown"


def test_forecasts_follow_corrections_and_equal_a_rebuild(tmp_path):
    def foreseen(kb, person):
        places = (kb.whereabouts(each, at=MID_MORNING) for each in (person, "cup-1", "book-1"))
        return kb.routine(person, at=MID_MORNING), *places

    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        header, *rows = EXAMPLE.read_text().splitlines(keepends=True)
        for part in (rows[:60], rows[60:]):
            (tmp_path / "part.csv").write_text("".join([header, *part]))
            kb.ingest(tmp_path / "part.csv")
            foreseen(kb, "ann")
        kb.observe("cy", "book-2", place="hall", time="2026-03-01T12:00")
        kb.merge("book-1", "book-2")
        kb.rename("ann", "Anna")
        kb.withdraw("Anna", "cup-1", since=date(2026, 3, 3))
        followed = foreseen(kb, "Anna")
    assert {thing for habit in followed[0].habits for thing in habit.things} == {"book-2"}
    with whose.KnowledgeBase(tmp_path / "home") as kb:
        assert foreseen(kb, "Anna") == followed


@pytest.mark.parametrize("store", ["embedded", "oxigraph"], indirect=True)
def test_the_graph_has_the_forecasts_when_they_are_read(home, tmp_path):
    sparql = """SELECT ?name { GRAPH whose:foresight { [] whose:about ?it ; whose:likelyIn ?place ; whose:rank 1 }
        ?it rdfs:label "cup-1" . ?place rdfs:label ?name }"""
    cypher = "MATCH (:Item {name: 'cup-1'})-[:likelyIn {rank: 1}]->(p:Place) RETURN p.name"
    for place in ("quince orchard", "shed"):
        home.observe("ann", "cup-1", place=place)
        assert (list(home.sparql(sparql)), home.cypher(cypher).rows) == ([{"name": place}], [[place]])
    things = "MATCH (:Person)-[:hasHabit]->(h:Habit)-[:usuallyWith]->(i) RETURN h.activity, i.name ORDER BY h.usualTime"
    assert home.cypher(things).rows[0] == ["breakfast", "cup-1"]
    assert home.cypher("MATCH (:Person)-[edge]->(:Place) RETURN count(edge)").rows == [[0]]
    home.forget("ann")
    assert traces(home, tmp_path / "home", ["brushing", "quince"]) == []


@pytest.fixture
def store(request):
    return request.getfixturevalue("oxigraph").new_home() if getattr(request, "param", None) == "oxigraph" else None


def test_the_manuals_sentences_and_queries_work(anns_home):
    page = (ROOT / "docs/routines.md").read_text()
    rows = page.split("## In English")[1].split("\n\n")[1].splitlines()[2:]
    assert [each for row in rows for each in row.split("|")[2].split("·") if not parse(each)] == []
    for language, query in re.findall(r"```(sparql|cypher)\n(.*?)```", page, re.DOTALL):
        assert len(getattr(anns_home, language)(query)) > 0


def test_the_commands_and_a_cold_ask_without_numpy(tmp_path):
    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        live(kb).owners()
    (_, book) = run_json("--db", tmp_path / "home", "suggest", "--for", "ann", "--at", BEFORE_READING)
    assert (book["goal"]["item"], book["goal"]["from"]) == ("book-1", "bedroom")
    program = f"""import sys, whose
with whose.KnowledgeBase({str(tmp_path / "home")!r}) as kb:
    for said in ("bring my cup to Ann", "what will I need next"):
        print(kb.ask(said, speaker="ann", at={BEFORE_READING!r}).status, "numpy" in sys.modules)"""
    assert run("-c", program, program=sys.executable).stdout.split() == ["goal", "False", "answer", "False"]
