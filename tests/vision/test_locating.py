"""Locating one cup among several, with real models."""

import base64
import io
import math
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import whose
from whose.adapters.photos import read_depth
from whose.adapters.sources import Frame
from whose.interfaces.cli import main
from whose.knowledge.sight.locating import located_in
from whose.knowledge.sight.pictures import picture_of
from whose.knowledge.watch import live
from whose.ontology.times import now
from whose.perception.detecting.detr import Detr
from whose.perception.space.viewpoints import Viewpoint
from whose.perception.things.appearance import load_embedder

from footage import rgb
from remembering import networks_remembering
from staging import Actor, Prop, Walk, stage
from staging.tables import FOCAL_LENGTH, INTRINSICS, Standing, lay_table
from support import shared
from web import TOKEN, Web

CUPS = {"white": "cup1", "aces": "cup4", "orange": "cup5"}
AT_THE_TABLE = [[0, 0, 1, 2], [-1, 0, 0, 3], [0, -1, 0, 0.9], [0, 0, 0, 1]]
"""The camera is at 2, 3 on the map, and looks along x."""
ON_THE_MAP = whose.Calibration(INTRINSICS, AT_THE_TABLE)


def photos_of(model):
    return [shared(f"data/instances/eth80/{model}/{side}.jpg") for side in ("066-063", "090-000")]


@pytest.fixture(scope="module", autouse=True)
def _each_picture_through_a_network_once():
    with networks_remembering():
        yield


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("cups") / "home"
    with whose.KnowledgeBase(folder, create=True, models=models) as kb:
        for name, model in CUPS.items():
            kb.enroll(name, photos_of(model), category="cup")
    return folder


@pytest.fixture
def kb(enrolled, tmp_path, models):
    with whose.KnowledgeBase(shutil.copytree(enrolled, tmp_path / "home"), models=models) as opened:
        yield opened


@pytest.fixture(scope="module")
def three():
    return lay_table([Standing("cup1", -0.2, 0.6), Standing("cup4", 0, 0.7, "090-000"), Standing("cup5", 0.2, 0.55)])


@pytest.fixture(scope="module")
def twins():
    """The third is a stranger's plain white cup."""
    things = [Standing("cup4", -0.2, 0.6, "090-000"), Standing("cup3", 0, 0.7), Standing("cup4", 0.2, 0.6)]
    return lay_table(things, seed=1)


@pytest.fixture
def show(kb, monkeypatch):
    """Puts a photo into the live view, where it stays however slow the machine is."""
    monkeypatch.setattr(live, "_FRESH_SECONDS", math.inf)

    def from_camera(photo, camera=0, place="kitchen", viewpoint=None):
        kb._link.live.show(camera, live.View(Frame(now(), photo.photo, read_depth(photo), viewpoint), place, []))

    return from_camera


def overlap(mask, truth):
    return (mask & truth).sum() / (mask | truth).sum()


def xyz(position):
    return [position.x, position.y, position.z]


def on_the_map(point):
    return (np.array(AT_THE_TABLE) @ [*point, 1])[:3].tolist()


def as_png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "png")
    return file.getvalue()


def millimetres(photo):
    return as_png((np.nan_to_num(photo.depth) * 1000).round().astype(np.uint16))


def test_each_of_three_cups_is_found_with_its_mask_and_position(kb, three):
    for name, mask, position in zip(CUPS, three.masks, three.positions, strict=True):
        located = kb.locate(name, three.photo)
        assert (located.status, located.by, located.held, located.candidates) == ("found", "looks", False, [])
        assert overlap(located.mask.array, mask) > 0.8
        assert xyz(located.position) == pytest.approx(position, abs=0.015)
        assert (located.position.frame_id, located.position.on_map) == ("camera", False)
    placed = kb.locate("orange", three.photo, calibration=ON_THE_MAP).position
    assert (xyz(placed), placed.on_map) == (pytest.approx(on_the_map(three.positions[2]), abs=0.015), True)
    assert kb.locate("orange", three.photo.photo).position is None


def test_a_survey_names_things_that_nobody_holds(kb, three):
    survey = kb._surveyor.survey(picture_of(three.photo))
    assert [(each.category, each.carrier) for each in survey.things] == [("cup", None)] * 3
    assert max(survey.things, key=lambda each: each.box.x1).name == "orange"


def test_what_is_not_there_is_absent_and_a_strangers_cup_is_not_taken_for_it(kb, twins):
    absent = kb.locate("orange", twins.photo)
    assert (absent.status, absent.box, absent.mask, absent.candidates) == ("absent", None, None, [])
    unsure = kb.locate("white", twins.photo)
    assert (unsure.status, unsure.box, unsure.position) == ("ambiguous", None, None)


@pytest.mark.parametrize("is_enrolled", [False, True])
def test_identical_cups_are_ambiguous(kb, twins, is_enrolled):
    if is_enrolled:
        kb.enroll("spare", photos_of("cup4"), category="cup")
    located = kb.locate("aces", twins.photo)
    assert (located.status, located.box, located.mask, located.position) == ("ambiguous", None, None, None)
    left, right = sorted(located.candidates, key=lambda each: each.box)
    assert min(overlap(left.mask.array, twins.masks[0]), overlap(right.mask.array, twins.masks[2])) > 0.8
    assert sorted(left.could_be) == ["aces", "spare"][: 1 + is_enrolled]


def test_a_twin_that_the_detector_hardly_notes_still_counts(kb, twins, monkeypatch):
    read = Detr._detections

    def with_the_left_one_faint(detr, scores, boxes):
        return read(detr, scores * np.where(boxes[:, :1] < 0.35, 0.2, 1), boxes)

    monkeypatch.setattr(Detr, "_detections", with_the_left_one_faint)
    assert len(kb._surveyor.survey(picture_of(twins.photo)).things) == 2
    left, right = sorted(kb.locate("aces", twins.photo).candidates, key=lambda each: each.box)
    assert min(overlap(left.mask.array, twins.masks[0]), overlap(right.mask.array, twins.masks[2])) > 0.8


def test_twins_are_told_apart_by_where_one_was_last_seen(kb, twins):
    kb.enroll("spare", photos_of("cup4"), category="cup")
    kb.observe(item="spare", place="kitchen", position=on_the_map(twins.positions[2]))
    spare, aces = (kb.locate(name, twins.photo, calibration=ON_THE_MAP) for name in ("spare", "aces"))
    assert (spare.by, aces.by) == ("position", "elimination")
    assert min(overlap(spare.mask.array, twins.masks[2]), overlap(aces.mask.array, twins.masks[0])) > 0.8
    assert kb.locate("spare", twins.photo).status == "ambiguous"
    # Once somebody has had it, it may stand anywhere.
    kb.observe("ann", "spare", time=(now() + 1000) / 1000)
    assert kb.locate("spare", twins.photo, calibration=ON_THE_MAP).status == "ambiguous"


def test_a_twin_in_its_owners_hand_is_theirs_until_they_opt_out(kb):
    (photo,) = map(rgb, stage([Walk(Actor(face=0, outfit=0), Prop("cup5"), view=1)], looks=1, seed=1))
    kb.enroll("ann", photo[:200])
    kb.enroll("spare", photos_of("cup5"), category="cup")
    assert kb.locate("orange", photo).status == "ambiguous"
    kb.state("orange", "ann")
    located = kb.locate("orange", photo)
    assert (located.by, located.holder, located.say) == ("holder", "ann", "I see orange, and Ann has it.")
    assert kb.locate("spare", photo).status != "found"
    kb.opt_out("ann")
    assert kb.locate("orange", photo).status == "absent"
    assert kb._surveyor.survey(picture_of(photo)).people == []


def test_an_item_of_a_category_that_nobody_defined_is_sought_too(kb, three):
    kb.forget("orange")
    kb.enroll("tub", photos_of("cup5"), category="ramekin")
    assert overlap(kb.locate("tub", three.photo).mask.array, three.masks[2]) > 0.8


def test_it_follows_renames_and_forgetting(kb, three):
    box = kb.locate("orange", three.photo).box
    kb.rename("orange", "tea cup")
    assert (kb.locate("orange", three.photo).item, kb.locate("Tea Cup", three.photo).box) == ("tea cup", box)
    kb.forget("tea cup")
    kb.observe("ann", "tea cup", category="cup")
    with pytest.raises(whose.InputError, match="whose enroll 'tea cup' PHOTO --category cup"):
        kb.locate("tea cup", three.photo)


def test_the_live_view_obeys_pauses_and_private_places(kb, three, show):
    with pytest.raises(whose.InputError, match="no camera is looking"):
        kb.locate("orange")
    show(three.photo, viewpoint=Viewpoint(whose.Calibration(INTRINSICS, np.eye(4)), False, "head_optical"))
    located = kb.locate("orange")
    assert (located.place, located.position.frame_id, located.position.on_map) == ("kitchen", "head_optical", False)
    for forbid, reason in ((kb.pause, "paused"), (lambda: kb.keep_private("kitchen"), "private place")):
        rule = forbid()
        with pytest.raises(whose.InputError, match=reason):
            kb.locate("orange")
        kb.lift(rule.number)


def test_two_cameras_see_one_cup_only_if_they_put_it_in_one_spot(kb, three, show):
    for camera in (0, 1):
        show(three.photo, camera, viewpoint=Viewpoint(ON_THE_MAP, True, "map"))
    assert kb.locate("orange").status == "found"
    show(three.photo, 1, "study")
    assert sorted(each.place for each in kb.locate("orange").candidates) == ["kitchen", "study"]


def test_twins_side_by_side_stay_two_though_another_camera_sees_only_one(kb, twins):
    side_by_side = whose.Calibration(np.multiply(INTRINSICS, [[10, 1, 1], [1, 10, 1], [1, 1, 1]]), AT_THE_TABLE)
    one, both = (kb._surveyor.survey(picture_of(twins.photo, side_by_side)) for _ in range(2))
    one.things[:] = [max(one.things, key=lambda each: each.box.area)]
    with kb._surveyor.known() as known:
        located = located_in([one, both], kb._sought("aces"), kb._spots, known, load_embedder(kb._models.embedder))
    assert len(located.candidates) == 2


@pytest.mark.usefixtures("show")
def test_another_program_locates_in_the_view_of_a_running_watch(kb, three, tmp_path):
    is_done, has_looked = threading.Event(), threading.Event()

    def frames():
        while not is_done.wait(0.3):
            yield three.photo

    def note_progress(*_):
        has_looked.set()

    with whose.Service(kb), whose.KnowledgeBase(tmp_path / "home") as guest, ThreadPoolExecutor(1) as pool:
        watch = pool.submit(kb.watch, frames(), place="kitchen", progress=note_progress)
        try:
            assert has_looked.wait(120)
            located = guest.locate("orange")
        finally:
            is_done.set()
        watch.result()
    assert (located.status, located.place) == ("found", "kitchen")
    assert overlap(located.mask.array, three.masks[2]) > 0.8


def test_over_http(kb, three, tmp_path):
    photo, depth = (base64.b64encode(each).decode() for each in (as_png(three.photo.photo), millimetres(three.photo)))
    asked = {"item": "orange", "photo": photo, "depth": depth}
    with whose.Service(kb, token=TOKEN) as service:
        web, tokens = Web(service.url), whose.Tokens(tmp_path / "home")
        located = web.post("/locate", asked | {"intrinsics": INTRINSICS, "pose": AT_THE_TABLE}).json()
        assert (located["status"], located["mask"]["size"]) == ("found", [480, 640])
        assert [located["position"][axis] for axis in "xyz"] == pytest.approx(on_the_map(three.positions[2]), abs=0.015)
        assert Web(service.url, tokens.grant("screen", read_only=True)).post("/locate", asked).status == 403
        for wrong, cause in [
            ({}, "focal_length"),
            ({"pose": AT_THE_TABLE}, "intrinsics"),
            ({"focal_length": -1}, "positive"),
            ({"focal_length": 525, "depth": photo}, "picture of depth"),
            ({"photo": base64.b64encode(b"%!PS-Adobe-3.0").decode()}, "no JPEG or PNG"),
            ({"photo": base64.b64encode(as_png(np.zeros((4001, 4000), bool))).decode()}, "scale it down"),
            ({"photo": None}, "send the photo too"),
            ({"item": "ornage", "depth": None}, "did you mean"),
        ]:
            refusal = web.post("/locate", asked | wrong)
            assert (refusal.status, cause in refusal.json()["error"]) == (400, True), refusal.json()


def test_the_command_saves_a_mask_and_leaves_no_stale_one(kb, three, twins, tmp_path, monkeypatch, models):
    kb.close()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHOSE_FACE_MODEL", models.faces)
    files = {"three": as_png(three.photo.photo), "twins": as_png(twins.photo.photo), "depth": millimetres(three.photo)}
    for name, content in files.items():
        (tmp_path / f"{name}.png").write_bytes(content)

    def locate(options):
        return CliRunner().invoke(main, f"--db home locate orange {options}").output

    said = locate(f"three.png --depth depth.png --focal-length {FOCAL_LENGTH} --mask cup.png")
    assert "0.55 m from the camera" in said
    assert overlap(np.asarray(Image.open("cup.png")) == 255, three.masks[2]) > 0.8
    assert locate("twins.png --mask cup.png") == "I don't see orange.\n"
    assert not (tmp_path / "cup.png").exists()
    assert "not an earlier drawing" in locate("three.png --mask twins.png")
    assert "together" in locate("three.png --depth depth.png")
