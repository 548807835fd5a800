"""Pauses, private places and hours, and people who opt out. What the cameras make of those is in vision/test_naming."""

import json
from datetime import timedelta

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import whose
from whose.adapters import outbox
from whose.interfaces.cli import main
from whose.knowledge import intake
from whose.knowledge.private import privacy as private_life
from whose.knowledge.sight.registry import checksum
from whose.ontology import times
from whose.ontology.days import day_of
from whose.ontology.hours import WEEKDAYS, Hours
from whose.ontology.privacy import PrivacyState
from whose.ontology.times import DAY, HOUR, MINUTE, milliseconds
from whose.query.english.meaning import Watching
from whose.query.english.utterance import parse
from whose.query.saying import privacy as worded
from whose.store import galleries
from whose.store import privacy as stored

from servers import free_port
from support import at, column, log, traces
from web import TOKEN, Web

PEOPLE = "SELECT ?name { [] a whose:Person ; rdfs:label ?name }"
FACE = np.random.default_rng(0).random((2, 16), np.float32)
NEW, LEFT_OUT = whose.Added(1, 1), whose.Added(left_out=1)


@pytest.fixture
def clock(monkeypatch):
    """The home's, which starts on Monday at noon. Set its one entry."""
    time = [milliseconds(at())]
    for module in (stored, intake, times, private_life, worded):
        monkeypatch.setattr(module, "now", lambda: time[0])
    return time


def seen(kb, place=None, person="bob", **later):
    return kb.observe(person, "hat-9", place=place, time=at(**later))


def forbids(kb, place="", **later):
    return kb._registry.privacy_in_force().forbids(place, milliseconds(at(**later)))


def album(kb, name, **learned):
    exchange = kb._registry.exchange_looks
    known = {each: checksum(rows) for each, rows in exchange(name, "m", {}, {}).changed.items()}
    exchange(name, "m", known, {each: galleries.as_bytes(np.array(rows)) for each, rows in learned.items()})
    return {each: galleries.from_bytes(rows).tolist() for each, rows in exchange(name, "m", {}, {}).changed.items()}


@pytest.mark.parametrize(
    ("hours", "read"),
    [
        *[(each, "22:00-07:00") for each in ("22:00-07:00", "10pm-7am", "10 P.M. to 7 a.m.", "22-7", "2200 - 0700")],
        ("from 22.30\N{EN DASH}6h15", "22:30-06:15"),
        ("12am-12pm", "00:00-12:00"),
        ("noon until midnight", "12:00-00:00"),
        ("18:00-24:00", "18:00-00:00"),
        ("00:00-24:00", ""),
        *[(each, "morning from evening") for each in ("9-5", "9-11pm", "10pm-7:00", "noon-3")],
        *[(each, "are not hours") for each in ("", "22:00", "25:00-07:00", "13pm-7am", "1-2-3", "22:60-07:00")],
        ("7am-07:00", "ends when it begins"),
    ],
)
def test_hours_as_people_type_them(hours, read):
    if read[:1].isalpha():
        with pytest.raises(whose.InputError, match=read):
            Hours.read(hours, None)
    else:
        assert "-".join(Hours.read(hours, None).ends) == read


@pytest.mark.parametrize(
    ("days", "read"),
    [
        ("mon-fri", "01234"),
        ("Friday to Monday", "0456"),
        ("weekends and Wed.", "256"),
        (["sat", "Tuesdays"], "15"),
        ("every day", "0123456"),
    ],
)
def test_days_as_people_type_them(days, read):
    assert Hours.read(None, days).days == tuple(map(int, read))


@given(st.integers(0, 1439), st.integers(1, 1439), st.sets(st.integers(0, 6), min_size=1), st.booleans(), st.data())
def test_hours_cover_what_a_calendar_says(start, minutes, days, with_halves, data):
    begins = at(hours=-12, minutes=start)
    ends = [begins, begins + timedelta(minutes=minutes)]
    written = "-".join(f"{each:%I:%M %p}".lstrip("0") if with_halves else f"{each:%H:%M}" for each in ends)
    hours = Hours.read(written, [WEEKDAYS[day][:3] for day in days])
    for day in range(7):
        for after in (-1, 0, minutes - 1, minutes, data.draw(st.integers(0, 1439))):
            is_inside = 0 <= after < minutes and day in days
            assert hours.cover(milliseconds(begins + timedelta(days=day, minutes=after))) == is_inside


@given(st.text("0123456789:.-apmh to,sunwekd\N{ARABIC-INDIC DIGIT ONE}", max_size=12), st.booleans())
def test_any_text_is_read_or_refused_with_advice(text, as_days):
    try:
        hours = Hours.read(None, text) if as_days else Hours.read(text, None)
    except whose.InputError as error:
        hours, advice = None, str(error)
    assert ";" in advice if hours is None else 0 <= hours.start < 1440 >= hours.minutes > 0


def test_a_pause_holds_across_a_restart_and_for_what_is_reported_later(kb, clock, tmp_path):
    assert kb.pause().say == "The cameras are paused until they are resumed."
    kb.close()
    clock[0] += HOUR
    with whose.KnowledgeBase(tmp_path / "home") as later:
        assert (later.privacy().watching, seen(later, hours=1), seen(later, days=-1)) == (False, LEFT_OUT, LEFT_OUT)
        assert later.resume() == PrivacyState(True, "The cameras may watch.", [])
        assert [seen(later, minutes=each) for each in (-30, 0, 59, 60)] == [NEW, LEFT_OUT, LEFT_OUT, NEW]
        assert [forbids(later, minutes=each) for each in (-30, 30, 60)] == [None, "paused", None]


def test_a_timed_pause_ends_by_itself_and_is_never_cut_short_by_another(kb, clock):
    seen(kb, "Kitchen", days=-1)
    assert kb.pause("1h", place="kitchen").say == "The cameras in the Kitchen are paused until 13:00."
    assert kb.pause(timedelta(minutes=5), place="KITCHEN").until == at(hours=1)
    assert kb.privacy().say == "The cameras may watch, except in the Kitchen."
    assert [forbids(kb, *where) for where in (["kitchen"], ["hall"], [])] == ["paused", None, None]
    assert forbids(kb, "kitchen", hours=1) is None
    clock[0] += HOUR
    assert kb.privacy().rules == []


def test_bad_rules_are_refused_and_a_misspelt_place_is_pointed_out(home):
    home.pause()
    for call, complaint in [
        (lambda: home.pause("0m"), "cannot last"),
        (lambda: home.pause(place=" "), "place is empty"),
        (lambda: home.resume(place="kitchen"), "all cameras are paused"),
        (home.keep_private, "name a place"),
        (lambda: home.keep_private(days="mon-"), "not days of the week"),
        (lambda: home.lift(7), "no privacy rule 7"),
        (lambda: home.opt_in("ann"), "has opted out"),
    ]:
        with pytest.raises(whose.InputError, match=complaint):
            call()
    assert len(home.privacy().rules) == 1
    assert home.keep_private("bedrom").say.endswith("did you mean 'bedroom'?")


def test_a_private_place_follows_its_names_until_it_is_lifted(kb):
    assert seen(kb, "Guest room") == NEW
    rule = kb.keep_private("guest_room")
    assert kb.keep_private("GUEST ROOM") == rule
    kb.rename("guest room", "nursery")
    kb.rename("nursery", "den")
    assert {seen(kb, name, hours=1) for name in ("guest room", "Nursery", "DEN")} == {LEFT_OUT}
    assert (seen(kb, hours=2), seen(kb, "hall", hours=3), len(kb.why("hat-9").episodes)) == (NEW, NEW, 3)
    kb.rename("hall", "nursery")
    assert (forbids(kb, "nursery"), forbids(kb, "den")) == (None, "private place")
    assert kb.lift(rule.number).place == "den"
    assert seen(kb, "den", hours=4) == NEW


def test_private_hours_are_the_homes_also_for_a_camera_in_another_zone(kb, time_zone, clock):
    time_zone("Europe/Berlin")
    rule = kb.keep_private(hours="10pm-7am", days="fri")
    assert rule.say == "Nothing is watched from 22:00 to 07:00 on Friday."
    privacy = kb._registry.privacy_in_force()
    in_july = [milliseconds(f"2026-07-03 {clock}") for clock in ("21:59", "22:00")]
    assert [privacy.forbids("", each) for each in in_july] == [None, "private hours"]
    in_march = [milliseconds(f"2026-03-0{each}") for each in ("6 06:00", "6 22:00", "7 06:59", "7 07:00", "7 22:00")]
    time_zone("Asia/Tokyo")
    assert [bool(privacy.forbids("hall", each)) for each in in_march] == [False, True, True, False, False]


def test_every_way_in_says_what_it_left_out(kb, monkeypatch):
    monkeypatch.setattr(intake, "BATCH", 2)
    kb.keep_private("bath")
    kb.opt_out("cy")

    def rows(day):
        cases = enumerate([("ann", "hall"), ("ann", "bath"), ("Cy", "hall"), ("bob", "bath")])
        return [
            {"time": str(at(days=day, hours=n)), "person": who, "item": "cup", "place": at_} for n, (who, at_) in cases
        ]

    with whose.Service(kb, token=TOKEN) as service, whose.KnowledgeBase(service.url, token=TOKEN) as robot:
        assert kb.ingest(log(rows(0))) == robot.ingest(log(rows(1))) == whose.Added(1, 1, left_out=3)
        assert Web(service.url).post("/sightings", rows(2)).json() == {"sightings": 1, "episodes": 1, "left_out": 3}
        assert Web(service.url).post("/sightings", rows(3)[:1]).json() == {"sightings": 1, "episodes": 1}
        assert robot._registry.roll() == kb._registry.roll()
        assert robot._registry.privacy_in_force().forbids("Bath", 0) == "private place"
    assert column(kb, PEOPLE) == ["ann"]


def test_an_outbox_delivers_only_what_came_before_the_pause(kb, clock):
    port = free_port()
    with whose.KnowledgeBase(f"http://127.0.0.1:{port}", token=TOKEN) as robot:
        assert seen(robot, person="ann").kept == 1
        clock[0] += MINUTE
        kb.pause()
        clock[0] += MINUTE
        assert seen(robot, person="bob", minutes=2).kept == 1
        with whose.Service(kb, port=port, token=TOKEN), pytest.MonkeyPatch.context() as patch:
            patch.setattr(outbox, "now", lambda: clock[0])
            assert column(robot, PEOPLE) == ["ann"]


def test_a_cameras_token_adds_but_lifts_nothing(kb, tmp_path):
    kb.observe("ann", "cup-1")
    album(kb, "faces", ann=FACE)
    kb.opt_out("ann")
    token = whose.Tokens(tmp_path / "home").grant("camera", add_only=True)
    with whose.Service(kb) as service, whose.KnowledgeBase(service.url, token=token) as camera:
        assert seen(camera) == NEW
        for call in (camera.resume, lambda: camera.lift(1), lambda: camera.opt_in("ann"), lambda: camera.ask("hello")):
            with pytest.raises(whose.AccessError, match="only reads and adds"):
                call()
        (subject,) = album(camera, "faces")
        assert album(camera, "faces", **{subject: np.zeros((0, 16))}) == {subject: FACE.tolist()}


def test_somebody_who_opted_out_is_erased_and_learned_under_no_name_of_theirs(kb, tmp_path):
    for name in ("Zoë-Marie", "zouzou", "bob"):
        kb.observe(name, "cup-1", time=at())
    kb.merge("zouzou", "Zoë-Marie")
    kb.rename("Zoë-Marie", "Quilla")
    assert kb.ask("Quilla is also called Quiqui", speaker="bob").status == "noted"
    with pytest.raises(whose.InputError, match="may stand for 'Quilla'"):
        kb.opt_out("quiqui")
    done = kb.opt_out("quilla")
    assert (done.has_face, done.say[:15]) == (False, "Erased Quilla. ")
    assert "No face of theirs is known" in done.say
    assert {seen(kb, person=name) for name in ("QUILLA", "zoe marie", "Zouzou", "quiqui")} == {LEFT_OUT}
    for call in (
        lambda name: kb.mark(name, "resident"),
        lambda name: kb.state("cup-1", name),
        lambda name: kb.rename("bob", name),
        lambda name: kb._registry.introduce("person", name),
    ):
        with pytest.raises(whose.InputError, match="Quilla has opted out"):
            call("Quilla")
    assert kb.ask("take cup-1", speaker="Quilla").status == "goal"
    assert kb.ask("stop", speaker="Quilla").event.goals
    kb.ask("where is quillas cup?", speaker="bob")
    kb.ask("take my cup", speaker="cy")
    assert [each.speaker for each in kb.history()] == ["cy"]
    kb.close()
    with whose.KnowledgeBase(tmp_path / "home") as later:
        assert traces(later, tmp_path / "home", ["quilla", "quiqui", "zouzou", "marie"]) == []
        later.opt_in("quiqui")
        assert (seen(later, person="quilla"), later.privacy().rules) == (NEW, [])


def test_a_name_that_is_only_like_theirs_stays_its_bearers(kb):
    for name in ("Zoë", "Zoe"):
        kb.observe(name, "cup-1", time=at())
    kb.opt_out("Zoë")
    assert (seen(kb, person="Zoë"), seen(kb, person="Zoe")) == (LEFT_OUT, NEW)


def test_the_face_stays_until_they_opt_in_and_the_clothes_for_their_day(kb, clock):
    kb.observe("ann", "cup-1")
    album(kb, "faces", ann=FACE)
    album(kb, "outfits", ann=(clothes := [[day_of(clock[0]), 0.5]]))
    number = kb.opt_out("ann").number
    assert kb.opt_out("Ann").number == number
    for days, outfits in ((0, [clothes]), (100, [])):
        clock[0] += days * DAY
        kb._link.owner.forget_strangers()
        assert (list(album(kb, "faces").values()), list(album(kb, "outfits").values())) == ([FACE.tolist()], outfits)
    kb.lift(number)
    assert album(kb, "faces") == {}


def test_a_restore_lifts_no_rule_and_brings_back_none_that_was_lifted(kb, tmp_path):
    for name in ("ann", "bob", "cy"):
        seen(kb, "hall", name)
    album(kb, "faces", ann=FACE[:1], cy=FACE[1:])
    kb.opt_out("cy")
    kb.pause()
    kb.backup(backup := tmp_path / "backup.zip")
    kb.opt_in("cy")
    kb.resume()
    kb.opt_out("ann")
    kb.keep_private("hall")
    before, faces = kb.privacy(), album(kb, "faces")
    kb.restore(backup)
    assert (kb.privacy(), album(kb, "faces"), column(kb, PEOPLE)) == (before, faces, ["bob"])
    with whose.KnowledgeBase(tmp_path / "new", create=True) as new:
        new.keep_private("bath")
        new.restore(backup)
        rules = [(rule.number, rule.kind, rule.has_face) for rule in new.privacy().rules]
        assert rules == [(1, "place", False), (2, "opt-out", True), (3, "pause", False)]


def test_rules_go_with_a_home_that_is_taken_over_from_a_server(oxigraph, tmp_path):
    address = oxigraph.new_home()
    with whose.KnowledgeBase(tmp_path / "old", create=True, store=address) as kb:
        seen(kb, person="ann")
        kb.backup(tmp_path / "backup.zip")
        kb.opt_out("ann")
        kb.keep_private("bath")
    with whose.KnowledgeBase(tmp_path / "new", store=address) as heir:
        heir.restore(tmp_path / "backup.zip")
        assert (seen(heir, person="ann"), seen(heir, "bath"), column(heir, PEOPLE)) == (LEFT_OUT, LEFT_OUT, [])


@pytest.mark.parametrize(
    ("sentence", "wish", "place", "minutes"),
    [
        ("Robot, could you please stop watching me?", "pause", None, None),
        ("stop watching for an hour and a half", "pause", None, 90),
        ("stop recording for twenty-five minutes in the kitchen", "pause", "kitchen", 25),
        ("don't watch the living room for the next 2 hours", "pause", "living room", 120),
        ("turn the cameras off for half an hour, I'm getting changed", "pause", None, 30),
        ("pause the camera in the hall for 10m", "pause", "hall", 10),
        ("I need some privacy for a while", "pause", None, None),
        ("you can start watching again now", "resume", None, None),
        ("start watching the kitchen again", "resume", "kitchen", None),
        ("never film in the bedroom", "keep private", "bedroom", None),
        ("are you still watching us?", "ask", None, None),
        ("forget about me", "opt out", None, None),
    ],
)
def test_what_is_said_about_the_cameras(sentence, wish, place, minutes):
    (said,) = [each for each in parse(sentence).clauses if isinstance(each, Watching)]
    assert (said.wish, said.place and said.place.noun, said.length) == (wish, place, minutes and minutes * MINUTE)


def test_talking_about_watching(home, clock):
    def say(sentence):
        return home.ask(sentence, speaker="ann")

    assert say("take my mug").goals
    reply = say("stop watching for an hour")
    assert (reply.say, reply.event) == ("The cameras are paused until 13:00.", None)
    assert say("are you watching?").answer == ["no"]
    for unheeded in ("start watching at five", "don't start watching", "watch me now", "start watching the kitchen"):
        say(unheeded)
    assert not home.privacy().watching
    assert (say("start watching again").status, say("are you watching?").answer) == ("noted", ["yes"])
    assert (say("forget me").status, home.owner("cup-1").owner) == ("refused", "ann")
    assert "nothing has changed" in say("stop watching the attic").say
    reply = say("stop watching when I leave")
    assert (reply.event.kind, "has not paused" in reply.say, home.privacy().rules) == ("stop", True, [])
    assert say("stop").say == "All right."
    assert home.ask("take my cup").status == "clarify"
    assert home.ask("stop watching").status == "noted"
    say("start watching")
    assert (say("stop watching, stop!").event.kind, home.privacy().watching) == ("stop", False)


def test_the_commands(tmp_path):
    def command(line):
        return CliRunner().invoke(main, ["--db", str(tmp_path / "home"), *line.split()]).output

    assert "no knowledge base" in command("pause")
    command("keep-private bath --hours 22:00-07:00 --days weekends")
    assert "nothing is learned of ann" in command("opt-out ann")
    assert command("observe ann cup-1") == "Added 0 sightings and 0 episodes. Left out 1 sighting for privacy.\n"
    assert "paused until" in command("pause 1h --place hall")
    rules = json.loads(command("privacy --json"))["rules"]
    assert (rules[0]["hours"], rules[0]["days"], len(rules)) == ("22:00-07:00", ["Saturday", "Sunday"], 3)
    for line in ("resume --place hall", "lift 1", "opt-in ann"):
        command(line)
    assert command("privacy") == "The cameras may watch.\n"
    command("grant camera --add-only")
    assert "read and add" in command("tokens")
