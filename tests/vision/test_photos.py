from dataclasses import replace

import numpy as np
import onnx.parser
import pytest
from PIL import Image

import whose
from whose.adapters.photos import read_photo

from footage import frames_of, rgb
from support import run_json, shared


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
    (cup,) = seen["carried"]
    assert (seen["image"], cup["category"], cup["relation"]) == ("mug.jpg", "cup", "holds")
    assert cup["item_box"] == pytest.approx([371, 181, 455, 277], abs=10)
    assert [entry.name for entry in tmp_path.iterdir()] == ["mug.jpg"]


def test_of_three_bottles_only_the_one_in_the_hand_is_carried(models):
    frames = frames_of("bottles.mp4")
    assert whose.see(rgb(frames[0]), models=models) == []
    (bottle,) = whose.see(rgb(frames[720]), models=models)
    assert 250 < bottle.item_box[0] < 330


def test_a_crop_around_a_free_hand_finds_what_the_whole_picture_missed(models, pouring, monkeypatch):
    from whose.perception.detector import Detector

    whole_picture = Detector.in_picture
    monkeypatch.setattr(Detector, "in_picture", lambda *a: [d for d in whole_picture(*a) if d.label == "person"])
    (cup,) = whose.see(pouring, models=models)
    assert cup.item_box == pytest.approx([371, 181, 455, 277], abs=12)


@pytest.mark.parametrize("mode", ["L", "RGBA", "P", "CMYK", "I;16"])
def test_kinds_of_photo(tmp_path, mode):
    grey = (
        Image.new("I;16", (8, 6), 102 * 257) if mode == "I;16" else Image.new("RGB", (8, 6), (102,) * 3).convert(mode)
    )
    grey.save(tmp_path / "photo.tiff")
    assert np.array_equal(read_photo(tmp_path / "photo.tiff"), np.full((6, 8, 3), 102))


def test_what_is_not_a_photo(tmp_path):
    (tmp_path / "notes.jpg").write_text("not a photo")
    for photo, cause in [(tmp_path / "notes.jpg", "JPEG or PNG"), (tmp_path / "x", "No such"), (np.ones(3), "uint8")]:
        with pytest.raises(whose.InputError, match=cause):
            read_photo(photo)


def test_enrolled_faces_are_known_after_a_restart_and_strangers_are_not(tmp_path, models):
    with whose.KnowledgeBase(tmp_path, create=True, models=models) as kb:
        for who in ("Hans_Blix", "Ann_Veneman"):
            kb.enroll(who, [portrait(who, 1), portrait(who, 2)])
    with whose.KnowledgeBase(tmp_path, models=models) as kb:
        for who in ("Hans_Blix", "Ann_Veneman"):
            assert kb.identify(portrait(who, 3)) == who
        assert kb.identify(portrait("Gray_Davis", 1)) is None


def test_a_photo_with_no_one_face_is_named(kb, tmp_path):
    Image.fromarray(rgb(frames_of("bottles.mp4")[0])).save(tmp_path / "bottles.png")
    with pytest.raises(whose.InputError, match=r"bottles\.png"):
        kb.enroll("ann", [tmp_path / "bottles.png"])
    assert not kb.sparql("ASK { [] a whose:Person }")


def test_an_enrolled_item_has_no_owner_until_someone_is_seen_with_it(kb, pouring):
    kb.enroll("old faithful", pouring, category="mug")
    assert kb.owners() == [whose.Ownership("old faithful", "cup", None, False, 0.0, False)]
    assert kb.ask("whose is the cup?").status == "unknown"
    assert kb.identify(rgb(frames_of("coffee.mp4")[250]), category="cup") == "old faithful"
    assert kb.identify(rgb(frames_of("cup.mp4")[210]), category="cup") is None


STAND_IN_FOR_SFACE = """
<ir_version: 7, opset_import: ["" : 13]>
thumbnail (float[1, 3, 112, 112] face) => (float[1, 588] embedding) <float[1] grey = {128}> {
    small = AveragePool <kernel_shape = [8, 8], strides = [8, 8]> (face)
    flat = Flatten (small)
    embedding = Sub (flat, grey)
}
"""


def test_faces_reach_an_onnx_model_aligned(tmp_path, models):
    """The stand-in's embedding is a thumbnail, so a tilted copy matches only if it was turned back."""
    from whose.perception.faces import load_face_embedder, main_face

    onnx.save(onnx.parser.parse_model(STAND_IN_FOR_SFACE), tmp_path / "face_recognition_sface_2021dec.onnx")
    model = load_face_embedder(str(tmp_path))
    hans = Image.open(portrait("Hans_Blix", 1)).convert("RGB")
    images = [np.array(hans), np.array(hans.rotate(25).resize((400, 400))), read_photo(portrait("Gray_Davis", 1))]
    upright, tilted, other = (model.embed(image, main_face(image)) for image in images)
    assert np.linalg.norm(upright - tilted) < np.linalg.norm(upright - other) / 3


def test_a_folder_without_the_model_names_the_setting(tmp_path, models, pouring):
    with pytest.raises(whose.ModelError, match="WHOSE_DETECTOR"):
        whose.see(pouring, models=replace(models, detector=str(tmp_path)))
