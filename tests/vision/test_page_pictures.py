"""The pictures that a camera and an enrolment leave, and the page's live view and enrolment."""

import io
import re

import numpy as np
import pytest
from PIL import Image

import whose
from whose.knowledge.page.front import Page
from whose.perception.faces.choosing import main_face
from whose.perception.following.snaps import Crop, Snapper
from whose.perception.following.tracks import PersonTrack, ThingTrack
from whose.perception.geometry import Box

import browsing
from browsing import go, press
from cameras import MjpegCamera
from footage import rgb
from staging import Actor, Prop, Walk, stage
from support import lacking, shared
from web import TOKEN, serving

BLACK = np.zeros((300, 500, 3), np.uint8)
DRAGGED = """bytes => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([new Uint8Array(bytes)], "a.jpg"));
    return dragged;
}"""


def portrait(number):
    return shared(f"data/faces/lfw/Hans_Blix/Hans_Blix_000{number}.jpg")


def pictures(kb):
    page = Page(kb)
    overview = page.overview()
    return {
        each.id: [np.array(Image.open(page.personal_picture(it.number).file)) for it in each.pictures]
        for each in (*overview.people, *overview.things)
    }


def walk():
    frames = stage([Walk(Actor(face=0, outfit=0, photo=0), Prop("cup4"))], looks=4, seed=1)
    return [(number / 3, rgb(frame)) for number, frame in enumerate(frames)]


def track(kind, *box):
    return kind(Box(*box), Box(*box), np.zeros(3, np.float32))


def test_nothing_is_cropped_that_somebody_else_reaches_into():
    alone, *pair = (track(PersonTrack, left, 0, left + 100, 300) for left in (0, 300, 380))
    held, passed = track(ThingTrack, 60, 100, 100, 140), track(ThingTrack, 370, 100, 410, 140)
    held.carrier, passed.carrier = alone, pair[0]
    (snapper := Snapper()).see(0, BLACK, [alone, *pair], [held, passed])
    assert [bool(snapper.take(each)) for each in (alone, *pair)] == [True, False, False]
    assert [bool(snapper.take(each, each.carrier)) for each in (held, passed)] == [True, False]


def test_a_crop_with_one_person_is_not_given_for_the_next():
    first, second = (track(PersonTrack, 0, 0, 100, 300) for _ in range(2))
    cup, snapper = track(ThingTrack, 60, 100, 100, 140), Snapper()
    cup.carrier = first
    snapper.see(0, BLACK, [first], [cup])
    assert snapper.take(cup, second) is None
    cup.carrier = second
    snapper.see(0, BLACK + 255, [second], [cup])
    assert snapper.take(cup, second).crop.picture.max() == 255


@pytest.mark.parametrize(("top", "is_at_a_head"), [(30, True), (120, False)])
def test_a_cup_at_the_mouth_counts_as_showing_somebody(top, is_at_a_head):
    cup = track(ThingTrack, 40, top, 70, top + 30)
    cup.carrier = drinker = track(PersonTrack, 0, 0, 100, 300)
    (snapper := Snapper()).see(0, BLACK, [drinker], [cup])
    assert snapper.take(cup, drinker).is_at_a_head == is_at_a_head


def test_nothing_can_be_made_out_around_the_subject():
    noise = np.random.default_rng(0).integers(0, 256, (200, 200, 1), np.uint8).repeat(3, axis=2)
    kept = np.array(Image.open(io.BytesIO(Crop.of(noise, Box(70, 10, 130, 190)).as_jpeg())))
    assert kept[:, :60].std() < 5 < 30 < kept[40:150, 85:105].std()


def test_a_camera_leaves_a_face_and_a_cup_until_that_person_opts_out(kb):
    kb.watch(walk(), start="2026-03-01T08:00")
    found = pictures(kb)
    (cup,) = (row.item for row in kb.owners())
    assert (len(found[cup]), bool(main_face(found["person-1"][0]))) == (1, True)
    kb.opt_out("person-1")
    kb.watch(walk(), start="2026-03-02T08:00")
    assert pictures(kb) == {cup: []}


@pytest.fixture
def browser():
    if browsing.MISSING:
        lacking(browsing.MISSING)
    with browsing.chromium() as launched:
        yield launched


def test_the_page_shows_the_camera_and_enrols_from_it_and_from_dropped_photos(browser, models, tmp_path, monkeypatch):
    from playwright.sync_api import expect

    monkeypatch.setenv("WHOSE_FACE_MODEL", models.faces)
    seen = np.array(Image.open(shared("data/faces/lfw/Ann_Veneman/Ann_Veneman_0001.jpg")))[..., ::-1]
    with (
        MjpegCamera([seen] * 10) as camera,
        serving(tmp_path / "home", "--watch", camera.url, "--place", "hall") as server,
        browsing.tab_at(browser, f"{server.url}/#code={TOKEN}") as tab,
    ):
        go(tab, "camera")
        expect(view := tab.get_by_alt_text("What the camera sees now: Hall")).to_be_visible()
        go(tab, "add")
        press(tab, "Use the robot's camera")
        press(tab, "Take a photo")
        expect(tab.get_by_alt_text("Photo 1")).to_be_visible()
        tab.get_by_label("Name").fill("Ann")
        press(tab, "Add this person")
        expect(tab.get_by_text("I now know Ann")).to_be_visible()

        for name, photo in (("Hans", portrait(1)), ("Johann", portrait(3))):
            tab.dispatch_event(
                ".drop", "drop", {"dataTransfer": tab.evaluate_handle(DRAGGED, list(photo.read_bytes()))}
            )
            expect(tab.get_by_alt_text("Photo 1")).to_be_visible()
            tab.get_by_label("Name").fill(name)
            press(tab, "Add this person")
            expect(tab.get_by_text("I now know Hans").or_(tab.get_by_role("dialog"))).to_be_visible()
        tab.get_by_label("Yes: add the photos to Hans").check()
        press(tab.get_by_role("dialog"), "Save")
        tab.get_by_role("link", name="Hans").click()
        expect(tab.get_by_alt_text("A picture of Hans")).to_have_attribute("src", re.compile("^blob:"))

        go(tab, "camera")
        press(tab, "Pause until I say")
        expect(tab.get_by_text("No picture. Paused.")).to_be_visible()
        expect(view).to_have_count(0)
        with whose.KnowledgeBase(tmp_path / "home", models=models) as kb:
            assert kb.identify(portrait(2)) == "Hans"
            assert not kb.sparql("ASK { [] rdfs:label 'Johann' }")
    assert server.returncode == 0
