import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageCms, features

import whose
from whose.adapters import photos
from whose.adapters.photos import DepthPhoto, read_depth, read_photo

from support import lacking

ORIENTATION = 0x0112
# Each corner has its own colour, so any turn or flip shows.
UPRIGHT = np.kron([[(200, 30, 30), (30, 200, 30)], [(30, 30, 200), (230, 230, 230)]], np.ones((32, 48, 1))).astype("u1")
STORED_AS = {
    1: None,
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def turned(orientation):
    """The pixels and the EXIF that a camera held this way would store."""
    exif, picture = Image.Exif(), Image.fromarray(UPRIGHT)
    exif[ORIENTATION] = orientation
    return picture if orientation == 1 else picture.transpose(STORED_AS[orientation]), exif.tobytes()


def is_upright(image):
    return image.shape == UPRIGHT.shape and np.abs(image - UPRIGHT.astype(int)).mean() < 6


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "webp", "avif"])
def test_every_exif_orientation(tmp_path, suffix):
    if suffix == "avif" and "avif" not in features.get_supported():
        pytest.skip("this Pillow reads no AVIF")
    for orientation in STORED_AS:
        picture, exif = turned(orientation)
        picture.save(tmp_path / f"photo.{suffix}", exif=exif)
        assert is_upright(read_photo(tmp_path / f"photo.{suffix}")), orientation


def test_heic_is_turned_once_and_needs_no_encoder(tmp_path):
    try:
        import pillow_heif
    except ImportError:
        lacking("pillow-heif, which writes the test's HEIC, is not installed")
    for orientation in STORED_AS:
        picture, exif = turned(orientation)
        pillow_heif.from_bytes("RGB", picture.size, picture.tobytes()).save(tmp_path / f"{orientation}.heic", exif=exif)
    assert b"irot" in (tmp_path / "6.heic").read_bytes()
    reader = """
import sys, numpy
sys.modules["pillow_heif"] = None
from whose.adapters.photos import read_photo
numpy.savez("read", *(read_photo(f"{orientation}.heic") for orientation in range(1, 9)))
"""
    subprocess.run([sys.executable, "-c", reader], cwd=tmp_path, check=True)
    with np.load(tmp_path / "read.npz") as read:
        assert [is_upright(image) for image in read.values()] == [True] * 8


def test_a_photo_with_damaged_exif_is_still_turned(tmp_path):
    picture, _ = turned(6)
    exif = Image.Exif()
    exif.update({ORIENTATION: 6, 0x010F: "Maker"})
    # The maker's name is relabelled as a resolution, which should be a number.
    picture.save(tmp_path / "photo.jpg", exif=exif.tobytes().replace(b"\x01\x0f\x00\x02", b"\x01\x1a\x00\x02"))
    assert is_upright(read_photo(tmp_path / "photo.jpg"))


@pytest.mark.parametrize("mode", ["L", "LA", "RGBA", "P", "CMYK", "I;16", "I;16B", "I", "F"])
def test_kinds_of_pixel(tmp_path, mode):
    if mode[0] in "IF":
        grey = Image.new(mode, (8, 6), 0.401 if mode == "F" else 102 * 257)
    else:
        grey = Image.new("RGB", (8, 6), (102,) * 3).convert(mode)
    grey.save(tmp_path / "photo.tiff")
    assert np.array_equal(read_photo(tmp_path / "photo.tiff"), np.full((6, 8, 3), 102))


def test_what_is_transparent_is_white(tmp_path):
    pixels = np.array([[(9, 9, 9, 0), (9, 9, 9, 255)]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "photo.png")
    for photo in (tmp_path / "photo.png", pixels):
        assert read_photo(photo).tolist() == [[[255] * 3, [9] * 3]]


def test_colours_follow_the_profile_unless_it_is_broken(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "swap".encode("utf-16-be"))
    for profile, colour in [(swapped, [0, 0, 200]), (srgb, [200, 0, 0]), (b"broken", [200, 0, 0])]:
        Image.new("RGB", (1, 1), (200, 0, 0)).save(tmp_path / "photo.png", icc_profile=profile)
        assert read_photo(tmp_path / "photo.png")[0, 0].tolist() == pytest.approx(colour, abs=2)


@pytest.mark.parametrize("shape", [(6, 8), (6, 8, 1), (6, 8, 3)])
def test_arrays(shape):
    assert np.array_equal(read_photo(np.full(shape, 102, np.uint8)), np.full((6, 8, 3), 102))


def test_48_megapixels_are_read_whole_and_too_many_are_refused(tmp_path, monkeypatch):
    Image.new("L", (8000, 6000), 102).save(tmp_path / "photo.jpg", exif=turned(6)[1])
    assert read_photo(tmp_path / "photo.jpg").shape == (8000, 6000, 3)
    monkeypatch.setattr(photos, "MOST_PIXELS", 40_000_000)
    with pytest.raises(whose.InputError, match="scale it down"):
        read_photo(tmp_path / "photo.jpg")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_a_file_that_breaks_off_is_named(tmp_path, suffix):
    path = tmp_path / f"half.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(whose.InputError, match=path.name):
        read_photo(path)


def test_what_is_not_a_photo(tmp_path):
    (tmp_path / "notes.jpg").write_text("not a photo")
    files = [(tmp_path / "notes.jpg", "JPEG or PNG"), (tmp_path / "x", "No such"), (tmp_path, "directory")]
    others = [np.ones((6, 8, 3)), np.ones((6, 8, 2), np.uint8), np.ones((0, 8, 3), np.uint8), None]
    for photo, cause in [*files, *((other, "uint8") for other in others)]:
        with pytest.raises(whose.InputError, match=cause):
            read_photo(photo)


@pytest.mark.parametrize(
    "depth", [np.array([[1500, 0], [0, 0]], np.uint16), np.array([[1.5, 0], [np.nan, -np.inf]])], ids=["mm", "m"]
)
def test_depth_is_in_metres_and_nan_where_unknown(depth):
    photo, given = DepthPhoto(UPRIGHT[:2, :2], depth, 525), depth.copy()
    np.testing.assert_equal(tuple(read_depth(photo)), ([[1.5, np.nan], [np.nan, np.nan]], 525))
    np.testing.assert_equal(depth, given)
    assert np.array_equal(read_photo(photo), UPRIGHT[:2, :2])
    assert read_depth(UPRIGHT) is None


@pytest.mark.parametrize(
    ("depth", "focal_length", "cause"),
    [
        (np.ones((96, 64)), 525, "align"),
        (np.ones((64, 96), np.uint8), 525, "uint16"),
        (np.ones((64, 96, 3)), 525, "rows x columns"),
        ("depth.png", 525, "array"),
        (-np.ones((64, 96)), 525, "negative"),
        *((np.ones((64, 96)), wrong, "focal length") for wrong in (0, np.nan, None, "525")),
    ],
)
def test_depth_that_cannot_be_right(depth, focal_length, cause):
    with pytest.raises(whose.InputError, match=cause):
        read_photo(DepthPhoto(UPRIGHT, depth, focal_length))
