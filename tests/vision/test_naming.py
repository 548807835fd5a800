"""Who a track is taken to be, with made-up embeddings over a real store."""

from types import SimpleNamespace

import numpy as np
import pytest

import whose
from whose.knowledge.sight import known_looks
from whose.knowledge.sight.enrolling import Enrolment
from whose.knowledge.sight.known_looks import KnownLooks
from whose.ontology.names import is_ignored
from whose.ontology.times import HOUR, milliseconds, now
from whose.perception.faces.classifier import Limits
from whose.perception.following.snaps import Crop
from whose.perception.following.tracks import Carry, PersonTrack, ThingTrack
from whose.perception.following.watcher import Handling, Report
from whose.perception.geometry import Box, unit
from whose.perception.naming.namer import Namer
from whose.perception.naming.unclaimed import Unclaimed
from whose.perception.things.colours import histogram

from support import at, column

ANN, OTHER, THIRD = np.eye(3, dtype=np.float32)
ANYWHERE = Box(0, 0, 1, 1), Box(0, 0, 1, 1), ANN
NOON = milliseconds(at())
WHITE, RED, BLUE = (230, 230, 230), (200, 30, 30), (30, 30, 200)


def looks(model, colour=WHITE, *, variant=None, light=0):
    """Views of a thing. Another `variant` is a little different, and in another `light` the same thing is."""

    def direction(*seed):
        return np.random.default_rng(seed).normal(size=384)

    form = direction(model) + 0.32 * direction(model, variant or 0, 1) + 0.25 * direction(light, 0, 2)
    lit = np.array([[colour]], np.uint8) - 12 * (light % 3)
    rest = [*histogram(lit, np.ones(1)), 0, 1, np.nan, np.nan]
    return [np.float32([*unit(form + 0.3 * direction(light, side, 3)), *rest]) for side in range(5)]


MUG, JUMPER, SHIRT = looks(1), looks(2, RED), looks(3, BLUE)


@pytest.fixture
def home(kb, monkeypatch):
    model = SimpleNamespace(limits=Limits(0.5, 0.6), fingerprint="made-up")
    monkeypatch.setattr(known_looks, "load_face_embedder", lambda _: model)
    monkeypatch.setattr(known_looks, "load_embedder", lambda _: model)
    return KnownLooks(kb._registry, whose.Models())


@pytest.fixture
def record(kb, home):
    """Takes a report as one recording's, and gives who has been seen with what so far."""
    unclaimed = Unclaimed()

    def recorded(report):
        sightings = Namer(home, None, unclaimed).sightings(report)
        home.save()
        kb._intake.record(sightings, made=home.known_at)
        return column(kb, EPISODES)

    return recorded


EPISODES = """SELECT (CONCAT(?who, " ", ?what) AS ?pair) {
    [] whose:person/rdfs:label ?who ; sosa:hasFeatureOfInterest/rdfs:label ?what }"""


def person(face=None, hours=0, **details):
    views, time = [] if face is None else [face, face], NOON + hours * HOUR
    usual = {"looks": 9, "looks_in_front": 9, "ended": True, "views": views, "last_seen": time}
    return PersonTrack(*ANYWHERE, **usual | details)


def holding(track, views=MUG, category="cup", **details):
    thing = ThingTrack(*ANYWHERE, views=views, **details)
    return Report([track], [Handling(thing, track, category, 1, [Carry(track.last_seen, "holds")])])


def holders(namer, report):
    return [sighting.person for sighting in namer.sightings(report)]


def test_another_face_than_the_named_persons_is_someone_else(home, caplog):
    home.faces.learn(home.person("ann"), [ANN])
    namer = Namer(home, "ann", Unclaimed())
    assert [holders(namer, holding(person(face))) for face in (OTHER, OTHER, ANN)] == [["person-1"]] * 2 + [["ann"]]
    assert caplog.text.count("not the one known as ann's") == 1


def test_a_known_face_goes_before_a_misspelt_name(kb, home, caplog):
    home.faces.learn(home.person("anne"), [ANN])
    assert holders(Namer(home, "ann", Unclaimed()), holding(person(ANN))) == ["anne"]
    assert "recorded as anne" in caplog.text
    kb.rename("anne", "ann")


def test_a_made_up_persons_face_follows_when_they_are_joined(kb, home, caplog):
    assert holders(Namer(home, None, Unclaimed()), holding(person(ANN))) == ["person-1"]
    assert holders(Namer(home, "ann", Unclaimed()), holding(person(ANN))) == ["ann"]
    assert "whose rename person-1" in caplog.text
    home.save()
    kb.rename("person-1", "ann")
    assert holders(Namer(home, None, Unclaimed()), holding(person(ANN))) == ["ann"]
    assert holders(Namer(home, None, Unclaimed()), holding(person(OTHER))) == ["person-2"]


def test_faces_part_again_when_a_merge_is_undone(kb, home):
    home.faces.learn(home.person("ann"), [ANN])
    home.faces.learn(home.person("bob"), [OTHER])
    home.save()
    kb.merge("bob", "ann")
    home.refresh()
    assert len(home.faces.views["ann"]) == 2
    home.faces.learn("ann", [THIRD])
    home.save()
    kb.undo()
    home.refresh()
    assert [home.whose_face([face], ["ann", "bob"]).nearest for face in (ANN, OTHER, THIRD)] == ["ann", "bob", "ann"]


def test_a_forgotten_face_is_a_strangers(kb, home):
    home.faces.learn(home.person("ann"), [ANN])
    home.save()
    kb.forget("ann")
    assert holders(Namer(home, None, Unclaimed()), holding(person(ANN))) == ["person-1"]


def test_a_forget_reaches_somebody_who_is_still_in_view(kb, home):
    namer, track = Namer(home, None, Unclaimed()), person(ANN, ended=False)
    assert holders(namer, holding(track)) == ["person-1"]
    kb.rename("person-1", "ann")
    home.person()
    home.save()
    home.faces.learn("person-1", [THIRD])
    kb.forget("ann")
    assert holders(namer, holding(track)) == []
    assert home.faces.views == KnownLooks(kb._registry, whose.Models()).faces.views == {}


def test_a_camera_out_of_reach_names_the_known_and_holds_back_the_new(kb, home):
    assert holders(Namer(home, None, Unclaimed()), holding(person(ANN))) == ["person-1"]
    home.save()
    with whose.Service(kb) as service:
        robot = whose.KnowledgeBase(service.url, token=service.token)
        namer = Namer(KnownLooks(robot._registry, whose.Models()), None, Unclaimed())
        assert holders(namer, holding(person(ANN))) == ["person-1"]
    assert [holders(namer, holding(person(face))) for face in (ANN, OTHER)] == [["person-1"], []]
    with whose.Service(kb, port=int(service.url.rpartition(":")[2]), token=service.token), robot:
        assert holders(namer, Report([], [])) == ["person-2"]


def test_someone_seen_beside_the_named_person_is_not_them(home):
    assert holders(Namer(home, "ann", Unclaimed()), holding(person(not_identities={"ann"}))) == ["person-1"]


def test_a_face_that_shows_late_claims_what_was_carried_before(home):
    home.faces.learn(home.person("ann"), [ANN])
    namer, turned_away = Namer(home, None, Unclaimed()), person(ended=False)
    assert holders(namer, holding(turned_away)) == []
    turned_away.views += [ANN, ANN]
    assert holders(namer, Report([turned_away], [])) == ["ann"]


def test_clothes_name_somebody_until_the_day_ends(record):
    record(holding(person(ANN, outfit=JUMPER)))
    record(holding(person(hours=1, outfit=JUMPER)))
    record(holding(person(hours=2, outfit=SHIRT)))
    assert record(holding(person(hours=24, outfit=JUMPER))) == ["person-1 cup-1"] * 2


def test_a_face_in_a_later_recording_claims_a_known_thing_and_a_new_one(kb, record):
    record(holding(person(ANN, hours=-24)))
    record(holding(person(outfit=JUMPER)))
    unplaced = holding(person(hours=1, outfit=JUMPER), looks(4, BLUE), "book")
    assert record(unplaced) == ["person-1 cup-1", "person-2 book-1"]
    assert record(Report([person(ANN, hours=2, outfit=JUMPER)], [])) == ["person-1 book-1"] + ["person-1 cup-1"] * 2


def test_a_new_face_joins_the_clothes_that_were_seen_before_it(record):
    record(holding(person(outfit=JUMPER)))
    record(Report([person(ANN, hours=1, outfit=JUMPER)], []))
    assert record(holding(person(ANN, hours=24))) == ["person-1 cup-1"] * 2


def test_two_in_one_uniform_are_not_guessed(record):
    record(holding(person(ANN, outfit=JUMPER)))
    record(Report([person(OTHER, hours=1, outfit=JUMPER)], []))
    assert record(holding(person(hours=2, outfit=JUMPER))) == ["person-1 cup-1"]


def test_a_slightly_different_white_cup_becomes_an_item_on_its_second_occasion(record):
    record(holding(person(ANN)))
    first = holding(person(OTHER, hours=1), looks(1, variant=1, light=1))
    assert record(first) == record(first) == ["person-1 cup-1"]
    second = holding(person(OTHER, hours=2), looks(1, variant=1, light=2))
    assert record(second) == ["person-1 cup-1"] + ["person-2 cup-2"] * 2


def test_the_same_model_in_another_colour_is_new_at_once_and_in_the_same_is_borrowed(record):
    record(holding(person(ANN), looks(1, RED)))
    record(holding(person(OTHER, hours=1), looks(1, BLUE)))
    assert record(holding(person(THIRD, hours=2), looks(1, RED, light=1))) == [
        "person-1 cup-1",
        "person-2 cup-2",
        "person-3 cup-1",
    ]


def test_twins_seen_at_once_are_two_and_neither_has_a_sure_owner(kb, record):
    for day in range(8):
        anns, others = (holding(person(face, hours=24 * day), looks(1, RED, light=day)) for face in (ANN, OTHER))
        one, other = anns.handlings[0].thing, others.handlings[0].thing
        one.beside.add(other)
        other.beside.add(one)
        record(Report(anns.people + others.people, anns.handlings + others.handlings))
    rows = [(row.owner, row.sure, row.look_alikes) for row in kb.owners()]
    assert rows == [("person-1", False, ("cup-2",)), ("person-2", False, ("cup-1",))]


def test_a_thing_of_no_category_is_an_item_that_takes_one_later(kb, record):
    record(holding(person(ANN), category="item"))
    assert [(row.item, row.category) for row in kb.owners()] == [("thing-1", "item")]
    record(holding(person(ANN, hours=1)))
    assert [(row.item, row.category) for row in kb.owners()] == [("thing-1", "cup")]


def test_forgetting_an_item_takes_the_doubts_and_the_unclaimed_with_it(kb, tmp_path, record):
    record(holding(person(ANN)))
    record(holding(person(OTHER, hours=1), looks(1, variant=1, light=1)))
    record(holding(person(hours=2, outfit=JUMPER)))
    assert len(list(tmp_path.glob("home/doubts-*"))) == 1
    kb.forget("cup-1")
    assert record(Report([person(ANN, hours=3, outfit=JUMPER)], [])) == []
    assert list(tmp_path.glob("home/doubts-*")) == []


def test_a_forget_holds_for_the_named_person_and_for_a_thing_in_view(kb, home):
    namer, report = Namer(home, "ann", Unclaimed()), holding(person(ANN, ended=False))
    assert holders(namer, report) == ["ann"]
    kb.forget("cup-1")
    assert (holders(namer, report), kb.owners()) == ([], [])
    kb.forget("ann")
    assert holders(namer, holding(person())) == ["person-1"]


def test_a_mirror_makes_no_second_person(record):
    record(holding(person(ANN)))
    record(Report([person(ANN, hours=1, not_identities={"person-1"})], []))
    assert record(holding(person(ANN, hours=24))) == ["person-1 cup-1"] * 2


def test_two_faceless_in_one_uniform_are_not_both_given_to_a_face(record):
    record(holding(person(outfit=JUMPER)))
    before = record(holding(person(outfit=JUMPER, not_identities={"person-1"}), looks(4, BLUE), "book"))
    assert record(Report([person(ANN, hours=1, outfit=JUMPER)], [])) == before == ["person-1 cup-1", "person-2 book-1"]


def test_an_old_recording_leaves_todays_clothes(record):
    record(holding(person(ANN, outfit=JUMPER)))
    record(Report([person(ANN, hours=-48, outfit=SHIRT)], []))
    assert record(holding(person(hours=1, outfit=JUMPER))) == ["person-1 cup-1"] * 2


@pytest.fixture
def opted_out(kb, record):
    """Ann, who was seen yesterday."""
    record(holding(person(ANN, hours=-24)))
    kb.rename("person-1", "ann")
    assert kb.opt_out("ann").has_face


@pytest.fixture
def photos(home, monkeypatch):
    """A face's view stands for its photo."""
    crop = Crop.of_face(np.zeros((64, 64, 3), np.uint8), Box(16, 16, 48, 48))
    monkeypatch.setattr(Enrolment, "_portrait_in", lambda _, photo: (photo, crop))


def known(kb):
    return sorted(name for kind in ("person", "item") for name in kb._registry.roll().names[kind].values())


def test_somebody_who_opted_out_is_ignored_by_face_and_then_by_clothes(kb, home, record, opted_out):
    tracks = [person(ANN, outfit=JUMPER), person(hours=1, outfit=JUMPER), person(ANN, not_identities={"bob"})]
    assert [record(holding(track, looks(4, BLUE), "book")) for track in tracks] == [[]] * 3
    assert ([track.is_forgotten for track in tracks], known(kb)) == ([True] * 3, ["cup-1"])
    assert record(holding(person(OTHER, hours=2, outfit=JUMPER))) == ["person-2 cup-1"]


def test_an_opt_out_reaches_somebody_in_view_and_a_face_that_shows_late(kb, home):
    namer, in_view, turned_away = Namer(home, None, Unclaimed()), person(ANN, ended=False), person(ended=False)
    assert holders(namer, holding(in_view)) == ["person-1"]
    assert holders(namer, holding(turned_away, looks(4, BLUE), "book")) == []
    home.save()
    kb.opt_out("person-1")
    turned_away.views += [ANN, ANN]
    assert holders(namer, holding(in_view)) == []
    assert (in_view.is_forgotten, turned_away.is_forgotten, namer.waiting, known(kb)) == (True, True, [], ["cup-1"])


def test_a_doubtful_track_is_blanked_until_another_face_shows(home, record, opted_out):
    record(Report([person(ANN, outfit=JUMPER)], []))
    namer, alike = Namer(home, None, Unclaimed()), person(outfit=JUMPER, ended=False)
    nearly = person(unit(ANN + 0.62 * OTHER))
    namer.screen([alike, nearly])
    assert (alike.is_forgotten, nearly.is_forgotten) == (True, True)
    alike.last_seen += 24 * HOUR
    assert (holders(namer, holding(alike)), alike.is_forgotten) == ([], True)
    alike.views += [OTHER, OTHER]
    assert (holders(namer, holding(alike)), alike.is_forgotten) == (["person-2"], False)


def test_a_faceless_stranger_who_turns_out_to_have_opted_out_is_erased_with_their_things(kb, record, opted_out):
    record(holding(person(outfit=JUMPER)))
    record(holding(person(hours=1, outfit=JUMPER), looks(4, BLUE), "book"))
    record(holding(person(hours=2, outfit=JUMPER), looks(5, RED), "bag"))
    kb.observe("bob", "bag-1", time=at())
    kb.rename("cup-1", "mug")
    assert known(kb) == ["bag-1", "bob", "book-1", "mug", "person-2"]
    assert record(Report([person(ANN, hours=3, outfit=JUMPER)], [])) == ["bob bag-1"]
    assert known(kb) == ["bag-1", "bob", "mug"]


def test_what_waits_unclaimed_goes_when_it_turns_out_to_be_theirs(kb, record, opted_out):
    record(holding(person(outfit=JUMPER)))
    record(Report([person(ANN, hours=1, outfit=JUMPER)], []))
    kb.opt_in("ann")
    assert record(Report([person(OTHER, hours=2, outfit=JUMPER)], [])) == []


def test_the_twin_of_a_thing_in_their_hands_is_no_item(kb, record, opted_out):
    hers = ThingTrack(*ANYWHERE, views=looks(6, RED), carrier=person(ANN, ended=False))
    record(holding(person(OTHER), looks(6, RED), neighbours={hers: None}))
    assert known(kb) == ["cup-1", "cup-2", "person-2"]


def test_the_users_word_ignores_somebody_whose_face_is_not_known(kb, home, caplog):
    assert not kb.opt_out("ann").has_face
    assert holders(Namer(home, "Ann", Unclaimed()), holding(person(ANN, outfit=JUMPER))) == []
    assert holders(Namer(home, None, Unclaimed()), holding(person(ANN, hours=1, outfit=JUMPER))) == []
    assert (known(kb), home.faces.views) == ([], {})
    assert "Ann has opted out" in caplog.text
    assert "give photos to `whose opt-out`" in caplog.text


def test_photos_opt_out_whom_the_camera_made_up_and_nothing_names_that_face_again(kb, home, record, photos):
    record(holding(person(ANN)))
    kb.enroll("bob", [OTHER])
    with pytest.raises(whose.InputError, match="known as bob's"):
        kb.opt_out("ann", [OTHER])
    with whose.Service(kb) as service, whose.KnowledgeBase(service.url, token=service.token) as robot:
        assert robot.opt_out("ann", [ANN]).say.startswith("Erased person-1. ")
    assert (kb.identify(ANN), kb.identify(OTHER), record(holding(person(ANN, hours=1)))) == (None, "bob", [])
    with pytest.raises(whose.InputError, match="face of somebody who has opted out"):
        kb.enroll("annie", [ANN])
    kb.opt_in("ann")
    assert record(holding(person(ANN, hours=2))) == ["person-2 cup-1"]
    assert not any(map(is_ignored, [*home.faces.views, *home.outfits._gallery.views]))


def test_a_camera_that_hears_of_a_pause_late_makes_nothing_of_it(kb, home):
    namer = Namer(home, None, Unclaimed())
    kb.pause("1h")
    assert holders(namer, holding(person(ANN, last_seen=now()))) == []
    assert known(kb) == []
    assert holders(namer, holding(person(ANN, last_seen=now() + 2 * HOUR))) == ["person-1"]
