import itertools
import math
import os
import sqlite3
import struct
from contextlib import closing

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import whose
from whose.adapters.ros import images
from whose.adapters.ros.clocks import Clock
from whose.adapters.ros.messages import Message
from whose.adapters.ros.rig import Rig
from whose.adapters.ros.transforms import MOST_SAMPLES, Transforms
from whose.adapters.sources import open_source, together
from whose.ontology import times

from staging import Actor, Prop, Walk
from staging.bags import OPTICAL, SECOND, compressed, depth, image, info, mounted, standing, transform, write_bag
from staging.tours import OUTLINES, Tour
from support import MONDAY

NOON = times.milliseconds(MONDAY)
T0, TENTH = NOON * 10**6, SECOND // 10
WIDTH, HEIGHT, FOCAL_LENGTH = 160, 120, 150
PICTURE = cv2.resize(np.random.default_rng(0).integers(0, 256, (3, 4, 3), np.uint8), (WIDTH, HEIGHT))
GREY = PICTURE[..., 0]
WALL = np.full((HEIGHT, WIDTH), 2.0)


def decoded(published):
    return Message(published.type, published.serialised(), 0).decoded()


def frames_of(source, **options):
    return [frame for _, frame in together([open_source(source, **options)], 10) if frame]


def drive(frames=12, begins=T0, **options):
    """Along x at a metre a second, with transforms between the pictures."""
    published = [mounted(begins)]
    for number in range(-1, frames):
        stamp = begins + (number + 1) * TENTH
        published += standing(stamp + TENTH // 2, number / 10 + 0.05, 2, 0, **options)
        if number >= 0:
            noise = np.random.default_rng(number).integers(0, 256, PICTURE.shape, np.uint8)
            noise[0, 0] = number
            published += [image(stamp, noise), depth(stamp, WALL + number), info(stamp, WIDTH, HEIGHT, FOCAL_LENGTH)]
    return published


def numbers(frames):
    return [int(frame.image[0, 0, 0]) for frame in frames]


@pytest.fixture
def watched(tmp_path):
    count = itertools.count()
    return lambda published, choice="": frames_of(f"{write_bag(tmp_path / str(next(count)), published)}{choice}")


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(
    ("encoding", "pixels", "expected"),
    [
        ("rgb8", PICTURE, PICTURE),
        ("bgr8", PICTURE[..., ::-1], PICTURE),
        ("8UC3", PICTURE[..., ::-1], PICTURE),
        ("rgba8", np.dstack([PICTURE, GREY]), PICTURE),
        ("bgra8", np.dstack([PICTURE[..., ::-1], GREY]), PICTURE),
        ("rgb16", (PICTURE.astype(int) * 256).astype(">u2"), PICTURE),
        ("mono8", GREY, np.dstack([GREY] * 3)),
        ("mono16", GREY.astype("<u2") * 256, np.dstack([GREY] * 3)),
        ("bayer_rggb8", np.tile(np.uint8([[200, 100], [100, 50]]), (4, 4)), np.tile([200, 100, 50], (8, 8, 1))),
        ("yuv422", np.tile(np.uint8([128, 235]), (4, 4, 1)), np.full((4, 4, 3), 255)),
    ],
)
def test_raw_pictures(encoding, pixels, expected, padding):
    assert np.array_equal(images.read_picture(decoded(image(T0, pixels, encoding, padding=padding))), expected)


@pytest.mark.parametrize(
    ("form", "suffix", "written"),
    [
        ("jpeg", ".jpg", PICTURE[..., ::-1]),
        ("rgb8; jpeg compressed bgr8", ".jpg", PICTURE[..., ::-1]),
        ("rgb8; png compressed rgb8", ".png", PICTURE),
    ],
)
def test_compressed_pictures(form, suffix, written):
    picture = images.read_picture(decoded(compressed(T0, cv2.imencode(suffix, written)[1], form)))
    assert np.abs(picture.astype(int) - PICTURE).mean() < 3


def test_depth_in_every_form():
    metres = np.array([[1.5, np.nan, 0.25], [4, 2, np.nan]])
    millimetres = np.nan_to_num(metres * 1000).astype(np.uint16)
    scale, offset = 10100, -1009
    inverse = np.nan_to_num(scale / metres + offset).round().astype(np.uint16)

    def png(levels):
        return struct.pack("<iff", 0, scale, offset) + cv2.imencode(".png", levels)[1].tobytes()

    for published in [
        image(T0, millimetres, "16UC1", padding=1),
        image(T0, millimetres.astype(">u2"), "16UC1"),
        image(T0, np.nan_to_num(metres, nan=np.inf).astype(">f4"), "32FC1", padding=4),
        compressed(T0, png(millimetres), "16UC1; compressedDepth"),
        compressed(T0, png(inverse), "32FC1; compressedDepth png"),
        compressed(T0, png(millimetres)[12:], "16UC1; png compressed"),
    ]:
        assert np.allclose(images.read_depth(decoded(published)), metres, atol=0.002, equal_nan=True)


def in_rvl(levels):
    counts, last, left = [], 0, levels.ravel().tolist()
    while left:
        zeros = len(list(itertools.takewhile(lambda each: not each, left)))
        run = list(itertools.takewhile(bool, left[zeros:]))
        steps = np.diff([last, *run]).tolist()
        counts += [zeros, len(run), *(2 * step if step >= 0 else -2 * step - 1 for step in steps)]
        last, left = [last, *run][-1], left[zeros + len(run) :]
    digits = [f"{count:o}"[::-1] for count in counts]
    nibbles = "".join(f"{int(digit) + 8 * (n < len(each)):x}" for each in digits for n, digit in enumerate(each, 1))
    words = [int(nibbles[at : at + 8].ljust(8, "0"), 16) for at in range(0, len(nibbles), 8)]
    return struct.pack(f"<12x{2 + len(words)}I", *levels.shape[::-1], *words)


@settings(max_examples=40)
@given(arrays(np.uint16, (5, 7), elements=st.just(0) | st.integers(0, 65535)))
def test_rvl(levels):
    metres = images.read_depth(decoded(compressed(T0, in_rvl(levels), "16UC1; compressedDepth rvl")))
    assert np.array_equal(np.nan_to_num(metres * 1000).round(), levels)


SMALL = [
    ("picture", image(T0, PICTURE[:4, :4])),
    ("picture", compressed(T0, cv2.imencode(".png", PICTURE[:4, :4])[1], "png")),
    ("depth", depth(T0, WALL[:4, :4])),
    ("depth", compressed(T0, in_rvl(np.eye(4, dtype=int) * 900), "32FC1; compressedDepth rvl")),
    ("picture info", info(T0, 4, 4, 5, d=[0.1, 0, 0, 0, 0])),
    ("depth info", info(T0, 4, 4, 6)),
    ("static tf", mounted(T0)),
    ("tf", transform(T0, "map", "base_link")),
]


@settings(max_examples=200)
@given(st.integers(0, len(SMALL) - 1), st.integers(0, 400), st.binary(max_size=4), st.booleans())
def test_no_damaged_message_stops_the_camera(which, where, junk, is_cut):
    rig = Rig({role: role for role, _ in SMALL}, "map", Clock())
    role, published = SMALL[which]
    data = published.serialised()
    where %= len(data)
    damaged = Message(published.type, data[:where] + junk + (b"" if is_cut else data[where + len(junk) :]), T0)
    sound = [(its, Message(each.type, each.serialised(), T0)) for its, each in SMALL if its != role or its == "picture"]
    shots = [shot for each in [(role, damaged), *sound] for shot in rig.take(*each)]
    assert sum(bool(shot.develop(shot.time)) for shot in [*shots, *rig.rest()]) >= 2


@pytest.mark.parametrize(
    ("name", "storage", "compression", "inside"),
    [
        ("run.bag", None, None, ""),
        ("run.bag", None, "bz2", ""),
        ("run.bag", None, "lz4", ""),
        ("run", "sqlite3", None, ""),
        ("run", "sqlite3", None, "run.db3"),
        ("run", "sqlite3", None, "metadata.yaml"),
        ("run", "sqlite3", "file", ""),
        ("run", "sqlite3", "message", "run.db3"),
        ("run", "mcap", None, "run.mcap"),
        ("run", "mcap", "storage", ""),
        ("run", "mcap", "file", ""),
    ],
)
def test_every_kind_of_bag(tmp_path, caplog, name, storage, compression, inside):
    path = write_bag(tmp_path / name, drive(), storage, compression) / inside
    frames = frames_of(path)
    assert numbers(frames) == list(range(12))
    for number, (time, _, seen, (calibration, is_localised, frame_id)) in enumerate(frames):
        assert (time, is_localised, frame_id) == (NOON + 100 * number + 100, True, "map")
        assert (seen.metres[5, 5], seen.focal_length) == (2 + number, FOCAL_LENGTH)
        ahead = calibration.to_room(np.array([[79.5, 59.5]]), np.array([2]))
        assert np.allclose(ahead, [[number / 10 + 2, 2, 1]], atol=1e-4)
    assert (open_source(path).total, caplog.text) == (12, "")


def test_a_bag_with_no_definitions_as_humble_writes_it(tmp_path, caplog):
    bag = write_bag(tmp_path / "run", drive())
    with closing(sqlite3.connect(bag / "run.db3")) as database:
        database.executescript(
            "DROP TABLE message_definitions; UPDATE schema SET schema_version = 3;"
            "ALTER TABLE topics DROP COLUMN type_description_hash"
        )
    assert [frame.viewpoint.is_localised for frame in frames_of(bag)] == [True] * 12
    assert caplog.text == ""


def test_ros_1_messages_in_an_mcap_file(tmp_path, caplog):
    def record(kind, *fields):
        body = b"".join(
            struct.pack("<I", len(each)) + each.encode() if isinstance(each, str) else each for each in fields
        )
        return struct.pack("<BQ", kind, len(body)) + body

    records = [
        record(1, "ros1", "a converter"),
        record(3, struct.pack("<H", 1), "sensor_msgs/Image", "ros1msg", ""),
        record(4, struct.pack("<HH", 1, 1), "/camera/image_raw", "ros1", ""),
        record(5, struct.pack("<HIQQ", 1, 0, T0, T0), image(T0, PICTURE).serialised(ros1=True)),
    ]
    (tmp_path / "old.mcap").write_bytes(b"\x89MCAP0\r\n" + b"".join(records))
    (frame,) = frames_of(tmp_path / "old.mcap")
    assert (frame.time, np.array_equal(frame.image, PICTURE), caplog.text) == (NOON, True, "")


def test_a_split_bag_is_one_recording(tmp_path):
    published = sorted(drive(), key=lambda each: each.time)
    (tmp_path / "split").mkdir()
    for part, at in zip((2, 10, 11), range(0, 69, 23), strict=True):
        (write_bag(tmp_path / str(part), published[at : at + 23]) / f"{part}.db3").rename(
            tmp_path / f"split/run_{part}.db3"
        )
    frames = frames_of(tmp_path / "split")
    assert numbers(frames) == list(range(12))
    assert all(frame.viewpoint.is_localised and frame.depth for frame in frames)


@pytest.mark.parametrize("harm", ["cut", "overwritten"])
@pytest.mark.parametrize(
    ("name", "storage", "compression"),
    [("run.bag", None, "lz4"), ("run", "sqlite3", None), ("run", "mcap", None), ("run", "mcap", "storage")],
)
def test_a_damaged_bag_is_watched_as_far_as_it_can_be(tmp_path, caplog, name, storage, compression, harm):
    bag = write_bag(tmp_path / name, drive(50), storage, compression)
    if bag.is_dir():
        (bag / "metadata.yaml").unlink()
    (file,) = bag.iterdir() if bag.is_dir() else [bag]
    whole = file.read_bytes()
    at = len(whole) * 6 // 10
    file.write_bytes(whole[:at] + (b"" if harm == "cut" else bytes(200_000) + whole[at + 200_000 :]))
    seen = numbers(frames_of(bag))
    assert seen[:20] == list(range(20))
    assert len(seen) < 50
    if harm == "cut":
        assert "is damaged or was not closed" in caplog.text
    elif (storage, compression) == ("mcap", None):
        assert seen[-1] == 49


def test_a_simulators_bag_ends_when_its_file_was_written(tmp_path):
    bag = write_bag(tmp_path / "run.bag", drive(begins=5 * SECOND))
    os.utime(bag, (NOON / 1000, NOON / 1000))
    frames = frames_of(bag)
    assert NOON - 100 <= frames[-1].time <= NOON
    assert all(frame.viewpoint.is_localised for frame in frames)
    assert [frame.time for frame in frames_of(bag)] == [frame.time for frame in frames]
    assert frames_of(bag, start=1000)[1].time == 1100


def test_a_simulator_that_starts_again_goes_on_in_time():
    clock = Clock()
    first, second, again = (clock.time_of(stamp) for stamp in (7 * SECOND + 5, 60 * SECOND, SECOND + 5))
    assert abs(first - times.now()) < times.HOUR
    assert second - first == 53_000
    assert again > second
    assert (clock.stamp_at(first), clock.stamp_at(again)) == (7 * SECOND + 5, SECOND + 5)


def test_a_picture_with_no_stamp_is_of_when_it_was_recorded(watched):
    assert [frame.time for frame in watched([image(0, PICTURE)._replace(time=T0)])] == [NOON]


def test_depth_and_transforms_that_come_late_are_waited_for(watched):
    late = [each if each.topic == "/camera/image_raw" else each.later(0.35) for each in drive(25)]
    frames = watched([each for each in late if "info" not in each.topic] + [info(T0, WIDTH, HEIGHT, FOCAL_LENGTH)])
    assert [frame.depth.metres[0, 0] for frame in frames] == list(range(2, 27))
    assert np.allclose([frame.viewpoint.calibration.pose[0, 3] for frame in frames], np.arange(25) / 10)


def test_the_first_picture_after_a_silence_waits_too(watched):
    again = [each.later(0.01 * (each.topic != "/camera/image_raw")) for each in drive(3, T0 + 60 * SECOND)]
    assert [bool(frame.depth) and frame.viewpoint.is_localised for frame in watched(drive(3) + again)] == [True] * 6


def test_a_picture_never_gets_the_depth_of_another_moment(watched):
    frames = watched([each for each in drive() if not ("depth" in each.topic and each.time == T0 + 5 * TENTH)])
    assert [number for number, frame in enumerate(frames) if frame.depth is None] == [4]


def test_a_robot_that_is_lost_is_not_where_it_last_was(watched):
    def is_lost(each):
        return each.topic == "/tf" and "'map'" in str(each.fields) and SECOND < each.time - T0 < 3 * SECOND

    frames = watched([each for each in drive(40) if not is_lost(each)])
    assert [number for number, frame in enumerate(frames) if not frame.viewpoint.is_localised] == list(range(9, 30))
    lost = frames[20].viewpoint
    assert lost.frame_id == OPTICAL
    assert np.array_equal(lost.calibration.pose, np.eye(4))
    assert {frame.viewpoint.is_localised for frame in watched(drive(is_localised=False))} == {False}


def test_a_camera_that_is_on_no_robot_is_simply_a_camera(watched, caplog):
    for left_out in (("/tf", "/tf_static"), ("/tf",)):
        frames = watched([each for each in drive() if each.topic not in left_out])
        assert [(frame.viewpoint, bool(frame.depth)) for frame in frames] == [(None, True)] * 12
    assert caplog.text == ""


def test_a_map_frame_of_another_name(watched):
    assert watched(drive(is_localised=False), "?map=odom")[0].viewpoint[1:] == (True, "odom")


def test_a_picture_in_the_axes_of_the_cameras_body(watched):
    published = [transform(T0, "map", "camera_link", (0, 0, 1)), image(T0, PICTURE, frame="camera_link")]
    (frame,) = watched(published)
    assert np.allclose(frame.viewpoint.calibration.to_room(np.array([[79.5, 59.5]]), np.array([2])), [[2, 0, 1]])


def buffered(*published):
    transforms = Transforms()
    for each in published:
        transforms.add(decoded(each).transforms[0], is_static=each.topic == "/tf_static")
    return transforms


@settings(max_examples=30)
@given(st.floats(-3, 3), st.floats(-3, 3), st.integers(0, 10))
def test_a_turn_is_followed_the_short_way_round(yaw, turn, tenths):
    transforms = buffered(*standing(T0 + SECOND, 1, 0, math.remainder(yaw + turn, math.tau)), *standing(T0, 0, 0, yaw))
    pose, between = transforms.between("map", "base_link", T0 + tenths * TENTH), yaw + turn * tenths / 10
    assert np.allclose([*pose[:2, 0], pose[0, 3]], [math.cos(between), math.sin(between), tenths / 10])
    assert np.allclose(transforms.between("base_link", "map", T0 + tenths * TENTH) @ pose, np.eye(4))


def test_transforms_that_say_nothing():
    corrected = buffered(*standing(T0, 0, 0, 0), *standing(T0 + TENTH, 5, 0, 0))
    assert corrected.between("map", "base_link", T0 + TENTH // 2) is None
    for links in [
        [transform(T0, "map", "a", (math.nan, 0, 0))],
        [transform(T0, "map", "a", turn=(0, 0, 0, 0))],
        [transform(T0, "a", "b"), transform(T0, "b", "a")],
    ]:
        assert buffered(*links).between("map", "a", T0) is None
    assert buffered(transform(T0, "/map", "/a")).between("map", "a", T0) is not None


def test_only_the_last_transforms_are_kept():
    transforms, link = Transforms(), decoded(transform(T0, "map", "a")).transforms[0]
    for nanosecond in range(MOST_SAMPLES + 1):
        link.header.stamp.nanosec = nanosecond + (nanosecond > 0) * TENTH
        transforms.add(link, is_static=False)
    assert transforms.between("map", "a", T0) is None
    transforms = buffered(*(transform(T0 + second * SECOND, "map", "a") for second in range(130)))
    assert [transforms.between("map", "a", T0 + second * SECOND) is None for second in (5, 125)] == [True, False]


def spot(frame):
    return np.argwhere(frame.image[..., 0] > 127).mean(axis=0)[::-1]


@pytest.mark.parametrize(
    ("size", "calibrated_at", "distortion"),
    [((160, 120), (640, 480), 0), ((2400, 1800), (2400, 1800), 0), ((320, 240), (320, 240), -0.3)],
)
def test_a_point_is_where_the_calibration_says(watched, size, calibrated_at, distortion):
    point, bending = np.array([[0.8, -0.5, 2]]), np.array([distortion, 0, 0, 0, 0.0])
    lens = info(T0, *size, size[0]).fields["k"].reshape(3, 3)
    pixel = cv2.projectPoints(point, np.zeros(3), np.zeros(3), lens, bending)[0].ravel()
    picture = cv2.circle(np.zeros(size[::-1], np.uint8), (pixel * 16).round().astype(int), 80, 255, -1, shift=4)
    (frame,) = watched(
        [
            *standing(T0, 0, 0, 0),
            mounted(T0),
            image(T0, picture, "mono8"),
            depth(T0, WALL),
            info(T0, *calibrated_at, calibrated_at[0], d=bending),
        ]
    )
    assert frame.depth.metres.shape == frame.image.shape[:2] <= (1440, 1920)
    assert np.allclose(frame.viewpoint.calibration.to_room(spot(frame)[None], np.array([2])), [2, -0.8, 1.5], atol=0.01)


def test_depth_from_beside_the_lens_is_moved_onto_the_picture(watched, caplog):
    metres = np.full((90, 120), 3.0)
    metres[35:55, 50:70] = 1
    published = [image(T0, PICTURE), info(T0, WIDTH, HEIGHT, FOCAL_LENGTH), depth(T0, metres, frame="infrared")]
    beside = transform(T0, OPTICAL, "infrared", (0.1, 0, 0), topic="/tf_static")
    (frame,) = watched([*published, beside, info(T0, 120, 90, 100, "/camera/depth/camera_info", "infrared")])
    near = np.argwhere(frame.depth.metres < 2)
    assert np.allclose(near.mean(axis=0), [59.5, 79.5 + 0.1 * FOCAL_LENGTH], atol=1)
    assert len(near) == pytest.approx(30 * 30, rel=0.15)
    assert watched(published)[0].depth is None
    assert "it is not aligned to the picture" in caplog.text


def test_the_topics_of_a_depth_camera_are_found(watched):
    (frame,) = watched(
        [
            image(T0, GREY, "mono8", "/d435/infra1/image_rect_raw", "infra1"),
            image(T0, PICTURE, "rgb8", "/d435/color/image_raw"),
            compressed(T0, cv2.imencode(".jpg", PICTURE)[1], "jpeg", "/d435/color/image_raw/compressed"),
            info(T0, WIDTH, HEIGHT, FOCAL_LENGTH, "/d435/color/camera_info"),
            depth(T0, WALL + 1, "/d435/depth/image_rect_raw", "infra1"),
            info(T0, WIDTH, HEIGHT, 99, "/d435/depth/camera_info", "infra1"),
            depth(T0, WALL, "/d435/aligned_depth_to_color/image_raw"),
        ]
    )
    assert np.array_equal(frame.image, PICTURE)
    assert (frame.depth.metres[0, 0], frame.depth.focal_length) == (2, FOCAL_LENGTH)


def test_one_of_several_cameras_is_chosen(watched):
    both = [image(T0, PICTURE * n, topic=f"/{name}/image", frame=name) for n, name in enumerate(["head", "wrist"])]
    with pytest.raises(whose.InputError, match=r"several cameras.*/head/image, /wrist/image.*\?camera=/head/image"):
        watched(both)
    assert [watched(both, f"?camera={name}")[0].image.any() for name in ("/head/image", "wrist")] == [False, True]
    with pytest.raises(whose.InputError, match="is called rear; it has /head/image, /wrist/image"):
        watched(both, "?camera=rear")
    with pytest.raises(whose.InputError, match="a bag takes camera, depth, map"):
        watched(both, "?topic=head")
    assert watched(drive(), "?depth=none")[0].depth is None


def test_what_is_no_bag_or_has_no_pictures(tmp_path, watched):
    (tmp_path / "notes.mcap").write_text("hello")
    with pytest.raises(whose.InputError, match="is not a ROS bag"):
        open_source(tmp_path / "notes.mcap")
    with pytest.raises(whose.InputError, match="there are no pictures"):
        watched([mounted(T0), depth(T0, WALL)])
    cv2.imwrite(str(tmp_path / "1.png"), PICTURE)
    assert len(frames_of(tmp_path)) == 1


def test_a_bag_teaches_where_a_cup_is_and_only_once(kb, tmp_path):
    tour = Tour(T0)
    tour.room = "study"
    positions = tour.watch(Walk(Actor(face=1, outfit=1), Prop("cup4"), 370, 250), looks=4)
    (tmp_path / "outlines.txt").write_text(OUTLINES)
    kb.set_layout(tmp_path / "outlines.txt")
    bag = write_bag(tmp_path / "tour.bag", tour.published)
    assert [kb.watch(bag, person="bob").episodes for _ in range(2)] == [1, 0]
    (goal,) = kb.ask("take my cup", speaker="bob").goals
    assert goal.from_ == "study"
    assert math.dist(goal.position, positions[max(positions)]) < 0.2
