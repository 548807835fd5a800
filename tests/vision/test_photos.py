from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

import whose
from whose.adapters.photos import read_photo
from whose.perception.geometry import Box
from whose.perception.things.appearance import load_embedder

from footage import frames_of, rgb
from staging import Actor, Prop, Walk, stage
from support import run, run_json, shared


def portrait(who, number):
    return shared(f"data/faces/lfw/{who}/{who}_000{number}.jpg")


@pytest.fixture(scope="module")
def pouring():
    return rgb(frames_of("coffee.mp4")[100])


@pytest.mark.usefixtures("models")
def test_see_needs_no_store_and_turns_a_photo_upright(tmp_path, pouring):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.fromarray(pouring).rotate(90, expand=True).save(tmp_path / "mug.jpg", exif=turned, quality=95)
    seen = run_json("see", "mug.jpg", cwd=tmp_path)
    cup, watch = seen["carried"]
    assert (watch["category"], watch["relation"]) == ("watch", "wears")
    assert (seen["image"], cup["category"], cup["relation"]) == ("mug.jpg", "cup", "holds")
    assert cup["item_box"] == pytest.approx([371, 181, 455, 277], abs=10)
    assert [entry.name for entry in tmp_path.iterdir()] == ["mug.jpg"]


def test_of_three_bottles_only_the_one_in_the_hand_is_carried(models):
    frames = frames_of("bottles.mp4")
    assert whose.see(rgb(frames[0]), models=models) == []
    (bottle,) = whose.see(rgb(frames[720]), models=models)
    assert 250 < bottle.item_box[0] < 330


def test_a_crop_around_a_free_hand_finds_what_the_whole_picture_missed(models, pouring, monkeypatch):
    from whose.perception.detecting.detector import Detector

    whole_picture = Detector.in_picture
    monkeypatch.setattr(
        Detector, "in_picture", lambda *a, **k: [d for d in whole_picture(*a, **k) if d.label == "person"]
    )
    cup, _ = whose.see(pouring, models=models)
    assert cup.item_box == pytest.approx([371, 181, 455, 277], abs=12)


def test_an_enrolled_item_has_no_owner_until_someone_is_seen_with_it(kb, pouring):
    kb.enroll("old faithful", pouring, category="mug")
    assert kb.owners() == [whose.Ownership("old faithful", "cup", None, False, 0.0, False)]
    assert kb.ask("whose is the cup?").status == "unknown"
    assert kb.identify(rgb(frames_of("coffee.mp4")[250]), category="cup") == "old faithful"
    assert kb.identify(rgb(frames_of("cup.mp4")[210]), category="cup") is None


def test_a_folder_without_the_model_names_the_setting(tmp_path, models, pouring):
    with pytest.raises(whose.ModelError, match="WHOSE_DETECTOR"):
        whose.see(pouring, models=replace(models, detector=str(tmp_path)))


def worn_by_the_main_person(photo, models):
    carried = whose.see(shared(f"data/holders/ccp/{photo}.jpg"), models=models)
    main = max((each.person_box for each in carried), key=lambda box: box[3] - box[1])
    return {each.category for each in carried if each.person_box == main}


@pytest.mark.parametrize(("photo", "things"), [("0255", {"handbag", "hat", "shoes"}), ("0035", {"glasses", "shoes"})])
def test_what_the_detector_has_no_class_for(models, photo, things):
    # The backpack lies at the detector's limit, and 16 bits or 32 decide.
    assert worn_by_the_main_person(photo, models) - {"backpack"} == things


def test_a_bald_head_is_no_hat(models):
    assert "hat" not in {each.category for each in whose.see(rgb(frames_of("three_faces.mp4")[20]), models=models)}


def test_a_home_names_whom_and_what_it_knows_and_draws_it(kb, tmp_path):
    ann = Actor(face=0, outfit=0)
    first, second = (rgb(frame) for frame in stage([Walk(ann, Prop("cup4"), view=1)], looks=2, seed=1))
    kb.enroll("ann", first[:200])
    (held,) = kb.see(first)
    left, top, right, bottom = map(round, held.item_box)
    kb.enroll("aces", first[top - 25 : bottom + 25, left - 25 : right + 25], category="cup")
    (cup,) = kb.see(second, draw=tmp_path / "seen.png")
    assert (cup.person, cup.relation, cup.item) == ("ann", "holds", "aces")
    left, top, _, bottom = (round(1.5 * edge) for edge in cup.item_box)
    assert tuple(read_photo(tmp_path / "seen.png")[(top + bottom) // 2, left + 1]) == (0xFF, 0xB0, 0)


def test_a_drawing_replaces_an_earlier_one_but_never_a_photo(tmp_path, models):
    models, photo = replace(models, detector=lambda _: []), np.zeros((30, 40, 3), np.uint8)
    for name in ("seen.jpg", "seen.jpg", "seen.png", "seen.png"):
        assert whose.see(photo, draw=tmp_path / name, models=models) == []
    Image.fromarray(photo).save(tmp_path / "holiday.jpg")
    for name, cause in [("holiday.jpg", "not an earlier drawing"), ("seen.txt", r"\.jpg or \.png")]:
        with pytest.raises(whose.InputError, match=cause):
            whose.see(photo, draw=tmp_path / name, models=models)


BLUE_THINGS = """
import cv2
import numpy as np

def detect(picture):
    blue = picture[..., 2].astype(int) - picture[..., 0] > 90
    x, y, width, height = cv2.boundingRect(cv2.erode(blue.astype(np.uint8), np.ones((9, 9))))
    with_its_handle = x - 4, y - 4, x + width + 25, y + height + 4
    return [("Person", (0, 0, *picture.shape[1::-1]), 0.6), ("Beaker Of Mine", with_its_handle, 0.6)]
"""


@pytest.mark.usefixtures("models")
def test_a_detector_of_ones_own_from_the_command_line(tmp_path, pouring, monkeypatch):
    (tmp_path / "blue.py").write_text(BLUE_THINGS)
    monkeypatch.setenv("WHOSE_DETECTOR", "blue.py:detect")
    Image.fromarray(pouring[140:, 340:]).save(tmp_path / "mug.png")
    run_json("--db", "home", "define", "beaker of mine", cwd=tmp_path)
    seen = run_json("--db", "home", "see", "mug.png", "--draw", cwd=tmp_path)
    assert (seen["carried"][0]["category"], seen["drawing"]) == ("beaker of mine", "mug-seen.jpg")
    assert read_photo(tmp_path / "mug-seen.jpg").shape[1] == 960


@pytest.mark.parametrize(
    ("detector", "cause"),
    [
        (lambda _: [("cup", (1, 2, 3), 0.9)], "each answer must be"),
        (lambda _: [("cup", (1, 2, 3, 4), 90)], "score from 0 to 1"),
        (lambda _: 1 / 0, "ZeroDivisionError"),
        ("no_such.module:detect", "WHOSE_DETECTOR"),
        (7, "a function"),
    ],
)
def test_a_detector_that_does_not_work(models, pouring, detector, cause):
    with pytest.raises(whose.ModelError, match=cause):
        whose.see(pouring, models=replace(models, detector=detector))


def cup(model, view):
    return read_photo(shared(f"data/instances/eth80/{model}/{view}.jpg"))


def test_the_foreground_leaves_out_background_and_hand(models, pouring):
    embedder = load_embedder(models.embedder)
    car = embedder.cut_out(cup("car3", "066-063"), None)
    mug = embedder.cut_out(pouring, Box(371, 181, 470, 277), [np.array([505, 215])])
    # The car is orange on blue, and the mug blue in a hand.
    in_the_car, in_the_mug = ((each.picture[each.mask] @ np.array([1, 0, -1]) > 0).mean() for each in (car, mug))
    assert in_the_car > 0.45
    assert in_the_mug < 0.1


def test_depth_tells_a_cup_from_a_larger_one_of_the_same_look(kb):
    def at(metres):
        photo = cup("cup5", "066-063")
        return whose.DepthPhoto(photo, np.full(photo.shape[:2], metres), focal_length=600)

    kb.enroll("espresso", at(0.3), category="cup")
    assert [kb.identify(photo, category="cup") for photo in (at(0.31), at(0.6), at(0.6).photo)] == [
        "espresso",
        None,
        "espresso",
    ]


def test_twins_are_not_guessed_until_one_is_marked(kb):
    plain = cup("cup2", "066-063")
    for name in ("left", "right"):
        kb.enroll(name, plain, category="cup")
    assert (kb.identify(plain, category="cup"), kb.owner("left").look_alikes) == (None, ("right",))
    marked = cv2.circle(plain.copy(), (128, 145), 32, (200, 20, 20), cv2.FILLED)
    kb.enroll("right", marked, category="cup")
    assert [kb.identify(photo, category="cup") for photo in (plain, marked)] == ["left", "right"]
    assert kb.owner("left").look_alikes == ()


def test_find_in_a_photo_a_video_and_from_the_command_line(kb, tmp_path, models, monkeypatch):
    frames = frames_of("three_faces.mp4")
    kb.enroll("bob", rgb(frames[-1])[:, 160:280])
    kb.enroll("hans", portrait("Hans_Blix", 1))
    in_the_video = kb.find("Bob", shared("data/videos/three_faces.mp4"))
    assert (in_the_video.name, in_the_video.present, in_the_video.seconds < 3) == ("bob", True, True)
    assert 190 < in_the_video.box[0] < 230
    assert kb.find("hans", rgb(frames[20])) == whose.Found("hans", False, None, None, 3)
    with pytest.raises(whose.InputError, match="whose enroll 'cy'"):
        kb.find("cy", rgb(frames[20]))

    kb.close()
    monkeypatch.setenv("WHOSE_FACE_MODEL", models.faces)
    cv2.imwrite(str(tmp_path / "party.JPG"), frames[20])
    assert run("--db", tmp_path / "home", "find", "bob", tmp_path / "party.JPG").stdout.startswith("bob is at ")


def test_enrolling_somebody_whom_the_camera_met_gives_them_the_name(kb):
    kb.enroll("person-1", [portrait("Hans_Blix", number) for number in (1, 2)])
    kb.observe("person-1", "cup-1")
    kb.enroll("hans", [portrait("Hans_Blix", number) for number in (3, 4)])
    assert (kb.identify(portrait("Hans_Blix", 5)), kb.owner("cup-1").owner) == ("hans", "hans")


@pytest.mark.parametrize(
    "photo", [np.zeros((300, 300, 3), np.uint8), np.arange(6000).reshape(2, 1000, 3).astype(np.uint8)]
)
def test_a_photo_of_nothing(kb, photo):
    with pytest.raises(whose.InputError, match="nothing to see in photo 1"):
        kb.enroll("mug", photo, category="cup")
    assert kb.identify(photo, category="cup") is None
