import subprocess
import time
from dataclasses import replace

import cv2
import numpy as np
import pytest

import whose

from footage import frames_of, rgb, write_clip
from staging import RATE, Actor, Prop, Walk, stage
from support import ROOT, WHOSE, column, run_json, shared

PEOPLE = "SELECT ?name { [] a whose:Person ; rdfs:label ?name }"


def owners(kb):
    return {row.item: row.owner for row in kb.owners() if row.category != "watch"}


@pytest.fixture(scope="module")
def pouring():
    """Two seconds of a faceless person with the blue mug, and a watch."""
    return frames_of("coffee.mp4")[60:120]


@pytest.fixture
def mug_clip(tmp_path, pouring):
    return write_clip(tmp_path / "mug.mp4", pouring)


def test_things_standing_untouched_belong_to_nobody(kb, tmp_path):
    bottles = frames_of("bottles.mp4")
    kb.watch(write_clip(tmp_path / "still.mp4", bottles[:40]), person="ann")
    assert owners(kb) == {}
    # A hand takes the left one of three away.
    kb.watch(write_clip(tmp_path / "taken.mp4", bottles[150:260]), person="ann")
    assert owners(kb) == {"bottle-1": "ann", "bottle-2": None, "bottle-3": None}
    assert kb.owner("bottle-1").look_alikes == ("bottle-2", "bottle-3")


def test_shoppers_own_none_of_the_crockery_they_pass(kb):
    assert kb.watch(shared("data/videos/store_aisle.mp4")).frames == 67
    assert owners(kb) == {}


def test_new_people_and_things_get_names_that_can_be_changed(kb, tmp_path, mug_clip):
    kb.watch(mug_clip, place="kitchen", start="2026-03-02T08:00")
    assert owners(kb) == {"cup-1": "person-1"}
    kb.rename("person-1", "ann")
    kb.rename("cup-1", "blue mug")

    lamplight = (0.65, 0.8, 0.9)
    later = [(frame[:, ::-1] * lamplight).astype(np.uint8) for frame in frames_of("coffee.mp4")[200:260]]
    kb.watch(write_clip(tmp_path / "later.mp4", later), person="ann", place="study")
    assert owners(kb) == {"blue mug": "ann"}
    assert kb.ask("take my cup", speaker="ann").goals == [whose.Goal("take", "blue mug", "study")]
    assert column(kb, "SELECT ?start { [] prov:startedAtTime ?start }")[0].startswith("2026-03-02T08:00:0")


def test_the_same_mug_in_another_colour_is_another_mug(kb, tmp_path, pouring, mug_clip):
    def blue_to_green(frame):
        hsv = cv2.cvtColor(frame, cv2.COLOR_BGR2HSV)
        hue = hsv[..., 0]
        hue[(hue > 90) & (hue < 125)] -= 45
        return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)

    kb.watch(mug_clip, person="ann")
    kb.watch(write_clip(tmp_path / "green.mp4", [blue_to_green(frame) for frame in pouring]), person="bob")
    assert owners(kb) == {"cup-1": "ann", "cup-2": "bob"}


def test_a_known_thing_in_unknown_hands_is_no_evidence(kb, mug_clip, caplog):
    kb.watch(mug_clip, person="ann")
    assert kb.watch(mug_clip, start="2026-03-02T08:00").episodes == 0
    assert column(kb, PEOPLE) == ["ann"]
    assert "--person" in caplog.text


def test_people_are_told_apart_by_face(kb, tmp_path):
    frames = frames_of("three_faces.mp4")
    kb.watch(write_clip(tmp_path / "first.mp4", frames[14:30], 12.5), person="ann")
    # With three in view, nothing says which one is Ann.
    assert column(kb, PEOPLE) == ["person-1", "person-2", "person-3"]
    kb.watch(write_clip(tmp_path / "mirrored.mp4", [frame[:, ::-1] for frame in frames[30:]], 12.5))
    assert len(column(kb, PEOPLE)) == 3
    thirds = [rgb(frames[-1])[:, left:right] for left, right in [(40, 170), (160, 280), (275, 420)]]
    assert {kb.identify(third) for third in thirds} == {"person-1", "person-2", "person-3"}


def test_a_face_learned_from_one_recording_names_the_holder_in_the_next(kb, tmp_path, pouring):
    def staged(who, photo, below):
        """A portrait, pasted above the faceless torso."""
        portrait = cv2.resize(cv2.imread(str(shared(f"data/faces/lfw/{who}/{who}_000{photo}.jpg"))), (330, 330))
        head = cv2.copyMakeBorder(portrait[:280], 0, 0, 180, 130, cv2.BORDER_REPLICATE)
        return write_clip(tmp_path / f"{who}{photo}.mp4", [np.vstack([head, frame]) for frame in below])

    kb.watch(staged("Hans_Blix", 1, pouring[:30]), person="hans", start="2026-03-02T08:00")
    kb.watch(staged("Hans_Blix", 2, pouring[:30]), start="2026-03-03T08:00")
    kb.watch(staged("Amelie_Mauresmo", 1, pouring[:30]), start="2026-03-04T08:00")
    holders = column(kb, "SELECT ?name { [] whose:person/rdfs:label ?name ; sosa:hasFeatureOfInterest/a whose:Cup }")
    assert [name.partition("-")[0] for name in holders] == ["hans", "hans", "person"]


def test_two_who_cross_turned_away_are_known_by_the_days_clothes(kb, tmp_path):
    ann, bob, car = Actor(face=0, outfit=0), Actor(face=1, outfit=2), Prop("car3")
    crossing = stage([Walk(ann, Prop("cup4"), 160, 480, facing=False), Walk(bob, car, 480, 160, facing=False)], looks=6)
    kb.watch(write_clip(tmp_path / "crossing.mp4", crossing, RATE), start="2026-03-02T08:00")
    for name, actor in [("ann", ann), ("bob", bob)]:
        clip = write_clip(tmp_path / f"{name}.mp4", stage([Walk(actor)], looks=2, room=1, seed=1), RATE)
        kb.watch(clip, person=name, start="2026-03-02T17:00")
    assert owners(kb) == {"cup-1": "ann", "thing-1": "bob"}
    kb.rename("thing-1", "toy car")
    assert kb.ask("take my toy car", speaker="bob").goals[0].item == "toy car"


def test_without_a_face_model_it_says_what_it_cannot_do(tmp_path, models, caplog):
    clip = write_clip(tmp_path / "faces.mp4", frames_of("three_faces.mp4")[-9:], 12.5)
    with whose.KnowledgeBase(tmp_path / "home", create=True, models=replace(models, faces=str(tmp_path))) as kb:
        assert kb.watch(clip).frames == 9
        assert column(kb, PEOPLE) == []
    assert caplog.text.count("cannot be told apart by face") == 1


def test_a_robot_watches_through_the_service(kb, mug_clip):
    with whose.Service(kb) as service, whose.KnowledgeBase(service.url, token=service.token) as robot:
        assert robot.watch(mug_clip, person="ann", start="2026-03-02T08:00").episodes == 2
    assert kb.watch(mug_clip, person="ann", start="2026-03-03T08:00").episodes == 2
    assert owners(kb) == {"cup-1": "ann"}


def test_other_commands_work_while_it_watches_and_after_it_crashed(tmp_path, pouring):
    db, clip = ("--db", tmp_path / "watched"), write_clip(tmp_path / "long.mp4", pouring * 60)
    commands = [
        ["ingest", ROOT / "examples/sightings.csv"],
        ["ask", "take my cup", "--as", "bob"],
        ["sparql", "ASK {}"],
    ]
    with subprocess.Popen([WHOSE, *db, "watch", clip]) as watching:
        while not (tmp_path / "watched/service.json").exists():
            assert watching.poll() is None
            time.sleep(0.1)
        during = [run_json(*db, *command) for command in commands]
        assert watching.poll() is None
        watching.kill()
    assert (during[0]["sightings"], during[1]["goals"][0]["item"], during[2]["boolean"]) == (21, "cup-2", True)
    added, reply, found = (run_json(*db, *command) for command in commands)
    assert (added, reply["goals"], found) == ({"sightings": 0, "episodes": 0}, during[1]["goals"], during[2])


def test_a_bad_source(kb, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    for source, cause in [(tmp_path / "notes.mp4", "not a video"), (tmp_path / "x.mp4", "no video"), (63, "camera 63")]:
        with pytest.raises(whose.InputError, match=cause):
            kb.watch(source, person="ann")
    assert column(kb, PEOPLE) == []
