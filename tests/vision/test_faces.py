import importlib.util
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import onnx.parser
import pytest
from PIL import Image

import whose
from whose.adapters.photos import read_photo
from whose.knowledge.page.front import Page
from whose.perception.faces.choosing import face_of, main_face
from whose.perception.faces.classifier import Limits, classify
from whose.perception.faces.crowd import faces_in_crowd, find_in_crowd
from whose.perception.faces.dlib_network import DlibNetwork
from whose.perception.faces.embedders import load_face_embedder
from whose.perception.geometry import Box, fitted, unit

from footage import frames_of, rgb
from support import shared

DLIB = "dlib_face_recognition_resnet_model_v1.dat"
SFACE = "face_recognition_sface_2021dec.onnx"
HANS, ANN, GRAY = "Hans_Blix", "Ann_Veneman", "Gray_Davis"


def portrait(who, number):
    return shared(f"data/faces/lfw/{who}/{who}_000{number}.jpg")


def picture(who, number):
    return read_photo(portrait(who, number))


def collage(width, height, *placed):
    """Portraits on grey, each given with its left, top and side."""
    canvas = np.full((height, width, 3), 128, np.uint8)
    for image, left, top, side in placed:
        canvas[top : top + side, left : left + side] = fitted(image, side)
    return canvas


def view(model, image):
    return model.embed(image, main_face(image), thorough=True)


@pytest.fixture(scope="module")
def weights():
    return Path(importlib.util.find_spec("face_recognition_models").origin).with_name("models")


@pytest.fixture(scope="module")
def model(weights):
    return load_face_embedder(str(weights))


@pytest.fixture(scope="module")
def known(model):
    return {who: [view(model, picture(who, number)) for number in (1, 2)] for who in (HANS, ANN)}


@pytest.fixture(scope="module")
def three_faces():
    return [rgb(frame) for frame in frames_of("three_faces.mp4")]


@pytest.fixture
def home(tmp_path, weights):
    return lambda: whose.KnowledgeBase(tmp_path / "home", create=True, models=whose.Models(faces=str(weights)))


def test_enrolled_faces_are_known_after_a_restart_and_strangers_are_not(home):
    with home() as kb:
        for who in (HANS, ANN):
            kb.enroll(who, [portrait(who, 1), portrait(who, 2)])
    with home() as kb:
        assert [kb.identify(portrait(who, 3)) for who in (HANS, ANN, GRAY)] == [HANS, ANN, None]


def test_a_photo_with_no_one_face_is_named(home, tmp_path, three_faces):
    Image.new("RGB", (320, 240), "tan").save(tmp_path / "wall.png")
    Image.fromarray(three_faces[30]).save(tmp_path / "group.png")
    with home() as kb:
        with pytest.raises(whose.InputError, match=r"wall\.png.*group\.png"):
            kb.enroll("ann", [tmp_path / "wall.png", tmp_path / "group.png"])
        assert not kb.sparql("ASK { [] a whose:Person }")


def test_a_face_under_a_second_name_is_pointed_out_and_only_a_terminal_is_given_the_command(home, caplog):
    with home() as kb:
        kb.enroll("hans", [portrait(HANS, 1), portrait(HANS, 2)])
        kb.enroll("ann", [portrait(ANN, 1), portrait(ANN, 2)])
        kb.enroll("johann", portrait(HANS, 3))
        asked = Page(kb).enroll_sent("anna", photos := [portrait(ANN, 3).read_bytes()])
        assert (asked.is_anothers_face, asked.id) == (True, "ann")
        assert not kb.sparql("ASK { [] rdfs:label 'anna' }")
        on_the_page = Page(kb).enroll_sent("anna", photos, is_a_twin=True).notes
    assert caplog.messages == ["This face is already known as hans's. If they are one: whose merge hans johann"]
    assert on_the_page == ["This face is already known as ann's."]


@pytest.mark.parametrize("photo", ["orl/s01/04.png", "orl/s17/07.png", "lfw/Jack_Straw/Jack_Straw_0003.jpg"])
def test_a_face_that_fills_the_photo(photo):
    image = read_photo(shared(f"data/faces/{photo}"))
    assert not main_face(image).box.distances(Box.of(image).centre)


def test_the_small_face_of_a_full_length_photo():
    for photo in sorted(shared("data/holders/ccp").glob("*.jpg"))[:3]:
        assert main_face(read_photo(photo)).box.y2 < 160


def test_the_one_in_front_is_meant_but_not_one_of_equals_or_a_bystander():
    hans, ann, gray = picture(HANS, 1), picture(ANN, 3), picture(GRAY, 1)
    in_front = collage(640, 400, (ann, 20, 40, 150), (hans, 190, 100, 260), (gray, 470, 40, 150))
    assert main_face(in_front).box.inside(Box(190, 100, 450, 360)) == 1
    assert main_face(np.hstack([hans, ann])) is None
    assert main_face(np.hstack([ann, hans, gray])) is None
    assert main_face(collage(1000, 600, (ann, 0, 100, 150))) is None


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_photo_on_its_side(model, turns):
    upright = collage(400, 300, (picture(ANN, 3), 20, 10, 250))
    assert np.linalg.norm(view(model, np.rot90(upright, turns).copy()) - view(model, upright)) < 0.08


@pytest.mark.parametrize("side", [330, 5000])
def test_a_small_or_huge_face_in_48_megapixels_embeds_as_in_its_portrait(model, side):
    ann = picture(ANN, 3)
    assert np.linalg.norm(view(model, collage(8000, 6000, (ann, 2400, 700, side))) - view(model, ann)) < 0.1


def test_each_body_gets_its_own_face(three_faces):
    for x in (82, 226, 372):
        nose = np.array([[x, 105]], np.float32)
        for anchors in ([], [SimpleNamespace(part="head", points=nose, centre=nose[0], limb=70)]):
            face = face_of(three_faces[30], SimpleNamespace(box=Box(x - 70, 50, x + 70, 270), anchors=anchors))
            assert face.is_clear
            assert face.box.centre[0] == pytest.approx(x, abs=10)


LIMITS = Limits(same=0.37, different=0.4)
AXES = np.eye(64, dtype=np.float32)


def away(distance, direction=1):
    """An embedding at this distance from the first axis."""
    angle = 2 * np.arcsin(distance / 2)
    return np.cos(angle) * AXES[0] + np.sin(angle) * AXES[direction]


@pytest.mark.parametrize(("distance", "verdict"), [(0.3, ("ann", False)), (0.4, (None, False)), (0.5, (None, True))])
def test_known_in_doubt_or_a_stranger(distance, verdict):
    assert classify([away(distance)], {"ann": AXES[:1]}, LIMITS) == (*verdict, "ann", pytest.approx(distance))


def test_with_nobody_known_a_face_is_new_and_with_no_view_in_doubt():
    assert classify(AXES[:1], {"ann": []}, LIMITS)[:3] == (None, True, None)
    assert classify([], {"ann": AXES[:1]}, LIMITS)[:3] == (None, False, None)


def test_twins_are_not_guessed():
    twins = {"ann": [away(0.25, 1)], "bea": [away(0.26, 2)]}
    assert classify(AXES[:1], twins, LIMITS)[:3] == (None, False, "ann")


def test_views_on_all_sides_of_a_face_know_it_better_than_any_one():
    views = [away(0.45, direction) for direction in range(1, 5)]
    assert classify(AXES[:1], {"ann": views[:1]}, LIMITS).is_stranger
    assert classify(AXES[:1], {"ann": views}, LIMITS).recognised == "ann"


def test_stored_embeddings_need_not_have_unit_length():
    assert classify([away(0.3)], {"ann": 1.4 * AXES[:1]}, LIMITS).distance == pytest.approx(0.3)


def test_the_wanted_one_is_found_in_a_crowd_or_is_absent(model, known):
    folders = sorted(shared("data/faces/lfw").iterdir())
    others = [read_photo(min(folder.iterdir())) for folder in folders if folder.name not in known][:11]
    portraits = [*others[:5], picture(HANS, 3), *others[5:]]
    crowd = collage(1280, 720, *((each, n % 4 * 300, n // 4 * 240, 110) for n, each in enumerate(portraits)))
    assert len(faces_in_crowd(crowd)) >= 12
    assert find_in_crowd([(0, crowd)], model, HANS, known).find.box.inside(Box(300, 240, 410, 350)) == 1
    assert find_in_crowd([(0, crowd)], model, ANN, known).find is None


def test_a_search_of_a_video_stops_at_a_clear_find(model, three_faces):
    in_the_middle = view(model, three_faces[8][:, 165:290])
    frames = iter(enumerate([np.zeros_like(three_faces[0]), *three_faces[30:]]))
    find, faces = find_in_crowd(frames, model, "bob", {"bob": [in_the_middle]})
    assert (find.time, faces, next(frames)[0]) == (1, 3, 2)
    assert find.box.centre[0] == pytest.approx(226, abs=10)


def search(monkeypatch, views, known):
    """A face a frame, with these embeddings."""
    monkeypatch.setattr("whose.perception.faces.crowd.faces_in_crowd", lambda _: [SimpleNamespace(box=Box(0, 0, 1, 1))])
    model = SimpleNamespace(limits=LIMITS, embed=lambda image, _, thorough=False: image[0])
    return find_in_crowd(enumerate(each[None] for each in views), model, "ann", known).find


def test_a_faint_likeness_counts_among_few_faces_but_not_among_many(monkeypatch):
    alike, ann = away(0.36), {"ann": AXES[:1]}
    assert search(monkeypatch, [alike, AXES[2]], ann).time == 0
    assert search(monkeypatch, [alike, *[AXES[2]] * 62], ann).time == 0
    assert search(monkeypatch, [alike, *AXES[2:]], ann) is None


def test_a_face_that_is_more_like_somebody_else_is_not_the_one_wanted(monkeypatch):
    assert search(monkeypatch, [away(0.25)], {"ann": AXES[:1], "bea": [away(0.3)]}) is None


def test_dlibs_network_and_alignment_are_dlibs_own(model, weights):
    """So homes that hold embeddings made by dlib itself go on knowing their people."""
    dlib = pytest.importorskip("dlib")
    image = picture(HANS, 1) // np.array([1, 1, 2], np.uint8)
    face = main_face(image)
    place = dlib.rectangle(*map(round, Box.square(face.box.centre, face.box.size)))
    landmarks = dlib.shape_predictor(str(weights / "shape_predictor_5_face_landmarks.dat"))(image, place)
    chip = dlib.get_face_chip(image, landmarks)
    theirs = np.array(dlib.face_recognition_model_v1(str(weights / DLIB)).compute_face_descriptor(chip))
    assert DlibNetwork(weights / DLIB)(chip) == pytest.approx(theirs, abs=1e-4)
    assert np.linalg.norm(model.embed(image, face) - unit(theirs)) < model.limits.same / 3


STAND_IN_FOR_SFACE = """
<ir_version: 7, opset_import: ["" : 13]>
thumbnail (float[1, 3, 112, 112] face) => (float[1, 588] embedding) <float[1] grey = {128}> {
    small = AveragePool <kernel_shape = [8, 8], strides = [8, 8]> (face)
    flat = Flatten (small)
    embedding = Sub (flat, grey)
}
"""


def test_faces_reach_an_onnx_model_aligned_as_opencv_aligns_them(tmp_path):
    """The stand-in's embedding is a thumbnail, so a tilted copy matches only if it was turned back."""
    onnx.save(onnx.parser.parse_model(STAND_IN_FOR_SFACE), tmp_path / SFACE)
    model = load_face_embedder(str(tmp_path))
    hans = picture(HANS, 1) // np.array([1, 1, 2], np.uint8)
    images = [hans, np.array(Image.fromarray(hans).rotate(25).resize((700, 700))), picture(GRAY, 1)]
    upright, tilted, other = (view(model, image) for image in images)
    assert np.linalg.norm(upright - tilted) < np.linalg.norm(upright - other) / 3

    opencv, face = cv2.FaceRecognizerSF.create(str(tmp_path / SFACE), ""), main_face(hans)
    found = np.array([[*face.box[:2], *face.box.extent, *face.points.ravel()]], np.float32)
    theirs = opencv.feature(opencv.alignCrop(cv2.cvtColor(hans, cv2.COLOR_RGB2BGR), found))
    assert np.linalg.norm(model.embed(hans, face) - unit(theirs.ravel())) < 0.1


@pytest.mark.parametrize(("name", "length"), [(DLIB, 0), (DLIB, 1_000_000), (SFACE, 1000), ("other.dat", 0)])
def test_a_folder_with_no_whole_model(tmp_path, weights, name, length):
    (tmp_path / name).write_bytes((weights / DLIB).read_bytes()[:length])
    with pytest.raises(whose.ModelError, match=r"fetch it again|WHOSE_FACE_MODEL"):
        load_face_embedder(str(tmp_path))
