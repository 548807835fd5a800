from functools import cache
from itertools import combinations

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whose
from whose.perception.attention import MOVED, Attention, Calibration, Motion, RoomMap
from whose.perception.attention.gaze import Gaze
from whose.perception.attention.maps import entropy_weight
from whose.perception.foreground import contrasting_thing
from whose.perception.geometry import Box, Depth

from support import shared

RED, SKIN, STILL = (200, 30, 30), (200, 150, 125), np.eye(2, 3)
KINECT = np.array([[520.9, 0, 325.1], [0, 521, 249.7], [0, 0, 1]])
SMALL_LENS = np.array([[230, 0, 159.5], [0, 230, 119.5], [0, 0, 1]])
NOISE = 3 * np.random.default_rng(0).standard_normal((2, 480, 640, 3), np.float32)


@cache
def photo(path):
    return cv2.cvtColor(cv2.imread(str(shared(f"data/saliency/{path}"))), cv2.COLOR_BGR2RGB)


def desk(number=1):
    return photo(f"rgbd/{number}_rgb.jpg")


def desk_depth(number=1):
    raw = cv2.imread(str(shared(f"data/saliency/rgbd/{number}_depth.png")), cv2.IMREAD_UNCHANGED)
    return Depth(np.where(raw, raw / 5000, np.nan).astype(np.float32), 521)


def wall(level=150):
    return np.full((480, 640, 3), level, np.uint8)


def laid(picture, piece, left, top=0):
    picture = picture.copy()
    picture[top : top + piece.shape[0], left : left + piece.shape[1]] = piece
    return picture


def with_cup(picture, left, top=370, colour=RED):
    return laid(picture, np.full((30, 30, 3), colour), left, top)


def speckled(picture, seed=0):
    chance = np.random.default_rng(seed).random(picture.shape[:2])[..., None]
    return np.where(chance < 0.1, np.uint8(255) * (chance < 0.05), picture)


def warped(picture, matrix):
    return cv2.warpPerspective(picture, matrix, (640, 480), borderMode=cv2.BORDER_REFLECT)


def turn(tilt=0, pan=0, roll=0, zoom=1):
    rotation = cv2.Rodrigues(np.radians([tilt, pan, roll]))[0]
    return KINECT @ np.diag([zoom, zoom, 1]) @ rotation @ np.linalg.inv(KINECT)


def filmed(*frames):
    return [cv2.add(frame, NOISE[index % 2], dtype=cv2.CV_8U) for index, frame in enumerate(frames)]


def movements(*frames):
    motion = Motion()
    return [motion.step(frame) for frame in filmed(*frames)][1:]


def moved_pixels(movement):
    return np.argwhere(movement.strength >= MOVED)[:, ::-1] * 8 + 4


def distance(one, other):
    return np.linalg.norm(np.subtract(one, other), axis=-1)


LAMP = 1 + 0.4 * np.exp(-(((np.indices((480, 640)) - 100) / 350) ** 2).sum(axis=0))[..., None]
DISTURBANCES = {
    "sensor noise": lambda picture: cv2.add(picture, 5 * NOISE[1], dtype=cv2.CV_8U),
    "salt and pepper": speckled,
    "compression": lambda picture: cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 20])[1], 1),
    "brighter": lambda picture: cv2.convertScaleAbs(picture, alpha=1.3),
    "dimmer": lambda picture: picture // 2,
    "warmer": lambda picture: cv2.transform(picture, np.diag([1.1, 1, 0.85])),
    "a lamp": lambda picture: cv2.convertScaleAbs(picture * LAMP),
}


@pytest.mark.parametrize("disturb", DISTURBANCES.values(), ids=DISTURBANCES)
def test_noise_and_light_are_no_movement_and_hide_none(disturb):
    before = with_cup(desk(), 200)
    (nothing,), (something,) = (movements(before, disturb(with_cup(desk(), left))) for left in (200, 210))
    assert nothing.strength.max() < MOVED
    assert not nothing.is_cut
    assert (nothing.camera == STILL).all()
    assert 0 < distance(moved_pixels(something), (220, 385)).max(initial=0) < 40


@settings(max_examples=20)
@given(st.floats(-3, 3), st.floats(-5, 5), st.floats(-4, 4), st.floats(0.95, 1.05))
def test_the_cameras_motion_is_measured_and_taken_out(tilt, pan, roll, zoom):
    matrix = turn(tilt, pan, roll, zoom)
    (movement,) = movements(with_cup(desk(), 200), warped(with_cup(desk(), 215), matrix))
    cup, point = cv2.perspectiveTransform(np.array([[[222.0, 385], [200, 160]]]), matrix)[0]
    assert 0 < distance(moved_pixels(movement), cup).max(initial=0) < 45
    assert distance(movement.camera @ (200, 160, 1), point) < 5


def test_the_cameras_steps_are_from_frame_to_frame():
    shifts = [0, 3, 6, 9, 9, 3, 30, 60]
    steps = movements(*(warped(desk(), np.array([[1.0, 0, x], [0, 1, 0], [0, 0, 1]])) for x in shifts))
    assert [step.camera[0] @ (320, 240, 1) - 320 for step in steps] == pytest.approx(np.diff(shifts), abs=0.7)


def test_a_real_move_with_parallax_leaves_little():
    (movement,) = movements(desk(1), desk(2))
    assert not movement.is_cut
    assert (movement.strength >= MOVED).mean() < 0.02


@pytest.mark.parametrize(("left", "step"), [(0, 3), (0, 12), (150, 15)])
@pytest.mark.parametrize("room", [desk, wall])
def test_someone_who_fills_half_the_picture_is_not_the_camera(room, left, step):
    person = desk(2)[::-1, 100:420]
    (movement,) = movements(laid(room(), person, left), laid(room(), person, left + step))
    columns = moved_pixels(movement)[:, 0]
    assert (movement.camera == STILL).all()
    assert len(columns) > 50
    assert left - 8 < columns.min() < columns.max() < left + step + 328


@pytest.mark.parametrize("is_busy", [False, True])
def test_creeping_adds_up(is_busy):
    def frame(number):
        slow = cv2.warpAffine(
            with_cup(wall(), 200), np.array([[1, 0, number / 4], [0, 1, 0]]), None, borderMode=cv2.BORDER_REPLICATE
        )
        return with_cup(slow, 500 + 30 * (number % 2 * is_busy), 50)

    noticed = [(moved_pixels(step)[:, 0] < 320).any() for step in movements(*map(frame, range(24)))]
    assert not noticed[0]
    assert any(noticed)


def test_what_has_stopped_no_longer_moves():
    steps = movements(*(with_cup(desk(), left) for left in (200, 260)), speckled(with_cup(desk(), 260)))
    assert [step.strength.max() >= MOVED for step in steps] == [True, False]


def test_cuts():
    motion, other = Motion(), np.ascontiguousarray(desk()[::-1, ::-1])
    steps = [motion.step(frame) for frame in (desk(), desk(), other, other, other[:360], other[:360])]
    assert [step.is_cut for step in steps] == [True, False] * 3
    assert not any(step.strength.any() for step in steps)
    assert steps[-1].strength.shape == (45, 80)


@settings(max_examples=25)
@given(st.sampled_from([1, 2, 7, 90, 333, 1300]), st.sampled_from([1, 3, 50, 481]), st.integers(0, 9))
def test_any_picture_gives_maps_from_0_to_1(width, height, seed):
    random, attention = np.random.default_rng(seed), Attention()
    blotches = cv2.resize(random.integers(0, 256, (12, 12, 3), np.uint8), (width, height))
    depth = Depth(random.choice([np.nan, np.inf, 0, -1, 1e-9, 2], (height, width)), 500)
    for time, image in enumerate((blotches, np.roll(blotches, seed, axis=1), blotches[::-1], blotches * 0)):
        seen = attention.see(time, image, depth)
        assert all(0 <= each.min() <= each.max() <= 1.0001 for each in (seen.saliency, *seen.maps.values()))
        assert sum(seen.weights.values()) == pytest.approx(1) or not seen.saliency.any()
        assert seen.full_size().shape == (height, width)
        assert seen.focus is None or Box(-0.5, -0.5, width, height).distances(np.array(seen.focus)) == 0


def bars(colour=(60, 130, 60), degrees=0):
    """Upright and green, but for the one at (480, 140)."""
    picture = wall()
    for x in range(0, 641, 80):
        for y in range(60, 480, 80):
            is_odd = (x, y) == (480, 140)
            corners = cv2.boxPoints(((x, y), (9, 56), degrees * is_odd)).round().astype(np.int32)
            cv2.fillConvexPoly(picture, corners, colour if is_odd else (60, 130, 60), cv2.LINE_AA)
    return picture


@pytest.mark.parametrize(
    ("name", "odd"),
    [("colour", {"colour": (130, 60, 60)}), ("intensity", {"colour": (0, 70, 0)}), ("orientation", {"degrees": 45})],
)
def test_the_odd_one_out_draws_the_focus(name, odd):
    seen = Attention(centre_bias=0).see(0, *filmed(bars(**odd)))
    assert distance(np.multiply(cv2.minMaxLoc(seen.maps[name])[3], 8), (480, 140)) < 35
    assert distance(seen.focus, (480, 140)) < 35


def test_what_is_near_draws_the_focus():
    metres = np.full((480, 640), 3, np.float32)
    metres[100:180, 440:520], metres[300:400, 100:200] = 1.5, np.nan
    seen = Attention().see(0, bars(), Depth(metres, 520))
    assert distance(seen.focus, (480, 140)) < 35
    assert not seen.maps["depth"][38:50, 13:25].any()


@pytest.mark.parametrize("pan", [0, 3])
def test_what_moves_draws_the_focus_though_the_camera_turns(pan):
    attention, matrix = Attention(), turn(pan=pan)
    first, second = filmed(with_cup(desk(), 200, colour=90), warped(with_cup(desk(), 220, colour=90), matrix))
    cup = cv2.perspectiveTransform(np.array([[[225.0, 385]]]), matrix)[0, 0]
    assert distance(attention.see(0, first).focus, cup) > 80
    seen = attention.see(100, second)
    assert distance(seen.focus, cup) < 30
    assert max(seen.weights, key=seen.weights.get) == "motion"
    assert Attention().see(100, second, movement=movements(first, second)[0]).focus == seen.focus


def test_a_blank_wall_has_no_focus():
    seen = Attention().see(0, wall())
    assert (seen.focus, seen.foci()) == (None, [])
    assert Attention().see(0, *filmed(wall())).focus is None


@given(st.integers(1, 99), st.integers(1, 99))
def test_entropy_weights_follow_the_formula(few, more):
    weights = [entropy_weight((np.arange(200) < count).astype(np.float32)) for count in (0, few, few + more, 200)]
    assert weights == pytest.approx([0, *(1 - np.log([few, few + more]) / np.log(200)), 0], abs=1e-5)


@given(st.sampled_from([10, 20, 50, 100]))
def test_the_focus_dwells_moves_on_and_returns_at_any_frame_rate(interval):
    gaze, points, values = Gaze(5), 10 * np.eye(8, dtype=np.float32), np.linspace(1, 0.6, 8, dtype=np.float32)
    chosen = {time: gaze.choose(time, points, values).argmax() for time in range(0, 1100, interval)}
    assert [chosen[time] for time in range(0, 1100, 100)] == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 0]
    assert gaze.choose(1200, points, values).argmax() == 1
    assert gaze.choose(0, points, values).argmax() == 0
    assert gaze.choose(60_000, points, values).argmax() == 0


def test_inhibition_moves_with_the_picture():
    attention, shift = Attention(centre_bias=0), np.array([[1.0, 0, 45], [0, 1, 0], [0, 0, 1]])
    scene = with_cup(desk() // 5, 200, colour=(255, 0, 0))
    frames = [warped(scene, np.linalg.matrix_power(shift, step)) for step in range(4)]
    foci = [attention.see(200 * step, frame).focus for step, frame in enumerate(frames)]
    on_cup = [distance(focus, (215 + 45 * step, 385)) < 40 for step, focus in enumerate(foci)]
    assert on_cup == [True, False, False, False]


def test_foci_of_a_photo_are_apart_and_in_order():
    seen = Attention().see(0, desk())
    foci = seen.foci(5)
    values = [seen.saliency[int(y / 8), int(x / 8)] for x, y in foci]
    assert (len(foci), foci[0]) == (5, seen.focus)
    assert values == sorted(values, reverse=True)
    assert min(distance(*pair) for pair in combinations(foci, 2)) >= 80


def test_it_looks_where_people_do_and_withstands_salt_and_pepper():
    rows = np.genfromtxt(shared("data/saliency/osie/fixations.csv"), None, delimiter=",", names=True, encoding="utf8")
    areas, stays = [], []
    for name in np.unique(rows["image"])[1::4]:
        image, fixations = photo(f"osie/images/{name}"), rows[rows["image"] == name]
        seen = Attention().see(0, image)
        fixated = seen.saliency[(fixations["y"] // 8).astype(int), (fixations["x"] // 8).astype(int)]
        areas.append((fixated[:, None] > seen.saliency.ravel()).mean())
        stays.append(distance(seen.focus, Attention().see(0, speckled(image)).focus) < 80)
    assert np.mean(areas) > 0.8
    assert np.mean(stays) > 0.9


def camera_at(position, target=(2.5, 2, 0.6), intrinsics=SMALL_LENS):
    ahead = np.subtract(target, position) / distance(target, position)
    right = np.cross(ahead, (0, 0, 1)) / np.linalg.norm(ahead[:2])
    return Calibration(intrinsics, np.r_[np.c_[right, np.cross(ahead, right), ahead, position], [[0, 0, 0, 1]]])


CAMERAS = camera_at((0, 0, 2.4)), camera_at((5, 0.3, 2.4)), camera_at((2.8, 4.8, 1.3))
BALL, OTHER_BALL = (2.2, 2.4, 1.0), (3.2, 1.5, 0.5)


def rendered(camera, balls, time_ms=0, has_depth=True, radius=0.12):
    """Red balls over a grey floor."""
    across, down = np.meshgrid((np.arange(320) - 159.5) / 230, (np.arange(240) - 119.5) / 230)
    rays, eye = np.dstack([across, down, np.ones_like(down)]) @ camera.pose[:3, :3].T, camera.pose[:3, 3]
    metres = -eye[2] / np.minimum(rays[..., 2], -1e-3)
    image, lengths = np.full((240, 320, 3), 140, np.uint8), (rays**2).sum(axis=2)
    for ball in balls:
        nearest = rays @ (ball - eye) / lengths
        inside = (radius**2 - distance(ball, eye) ** 2) / lengths + nearest**2
        image[inside > 0] = RED
        metres = np.where(inside > 0, np.minimum(metres, nearest - np.sqrt(abs(inside))), metres)
    return Attention(centre_bias=0).see(time_ms, image, Depth(metres, 230) if has_depth else None)


def room_with(balls, depths):
    room = RoomMap((0, 5), (0, 5))
    for name, has_depth in enumerate(depths):
        room.add(name, CAMERAS[name], rendered(CAMERAS[name], balls, has_depth=has_depth))
    return room


@settings(max_examples=4)
@given(st.tuples(st.floats(1.8, 3.2), st.floats(1.5, 2.8), st.floats(0.3, 1.2)))
@pytest.mark.parametrize("depths", [[1], [1, 1, 1], [0, 0], [0, 0, 0], [1, 0]], ids=str)
def test_the_room_map_finds_a_ball_in_the_air(depths, ball):
    assert distance(room_with([ball], depths).focus(0), ball) < 0.2


def test_one_camera_without_depth_puts_things_on_the_floor_and_people_at_their_feet():
    assert distance(room_with([(2.2, 2.4, 0.05)], [0]).focus(0), (2.2, 2.4, 0)) < 0.25
    person = [(1.8, 1.6, height) for height in np.arange(0.1, 1.7, 0.1)]
    # The ray through the head meets the floor 4.8 m behind the feet.
    assert distance(room_with(person, [0]).focus(0), (1.8, 1.6, 0)) < 0.6


@pytest.mark.parametrize("depths", [[1, 1], [0, 0, 0]], ids=str)
def test_the_robot_looks_at_two_things_in_turn_and_back(depths):
    room = room_with([BALL, OTHER_BALL], depths)
    first, held, second, *later = (room.focus(time) for time in range(0, 1400, 100))
    assert (distance([BALL, OTHER_BALL], np.array([first, second])[:, None]).min(axis=0) < 0.2).all()
    assert distance(held, first) < 0.1
    assert distance(later, first).min() < 0.1


def test_cameras_are_averaged_and_old_views_fade():
    room = room_with([BALL], [0, 0])
    both = room.saliency(0)[22, 24, 10]
    assert room.saliency(3000)[22, 24, 10] == pytest.approx(both / 8)
    room.add(2, CAMERAS[2], rendered(CAMERAS[2], [], has_depth=False))
    assert room.saliency(0)[22, 24, 10] == pytest.approx(both * 2 / 3)
    room.add(2, CAMERAS[2], rendered(CAMERAS[2], [OTHER_BALL], 3000))
    assert distance(room.focus(3000), OTHER_BALL) < 0.2
    assert room.focus(10_000) is None


def test_depth_rules_out_rays_that_cross_in_empty_air():
    room = room_with([BALL], [0, 0])
    room.add(2, CAMERAS[2], rendered(CAMERAS[2], []))
    assert room.saliency(0)[22, 24, 10] == 0


def test_two_real_frames_put_the_monitor_and_the_red_can_in_the_same_places():
    sift, matcher = cv2.SIFT_create(400), cv2.BFMatcher(crossCheck=True)
    (points, features), (later_points, later_features) = (sift.detectAndCompute(desk(n), None) for n in (1, 2))
    pairs = np.array(
        [(points[m.queryIdx].pt, later_points[m.trainIdx].pt) for m in matcher.match(features, later_features)]
    )
    first = camera_at((0, 0, 1.5), (0, 2, 0.4), KINECT)
    places = first.to_room(pairs[:, 0], desk_depth().metres[tuple(pairs[:, 0, ::-1].astype(int).T)])
    known = np.isfinite(places[:, 0])
    _, rotation, shift, _ = cv2.solvePnPRansac(places[known], pairs[known, 1], KINECT, None, reprojectionError=3)
    second = Calibration(KINECT, np.linalg.inv(np.r_[np.c_[cv2.Rodrigues(rotation)[0], shift], [[0, 0, 0, 1]]]))
    pixels = np.array([(320, 115), (66, 290), (250, 360)])
    monitor, *others = first.to_room(pixels, desk_depth().metres[pixels[:, 1], pixels[:, 0]])
    for numbers in ([1], [2], [1, 2]):
        room = RoomMap((-2, 2), (0, 3), 1.5, cell=0.05)
        for number in numbers:
            room.add(number, (first, second)[number - 1], Attention(0).see(0, desk(number), desk_depth(number)))
        saliency = room.saliency(0)
        places = np.argwhere(saliency) * 0.05 - (2, 0, 0)
        can, bare_desk = (saliency[saliency > 0][distance(places, each) < 0.06].max() for each in others)
        assert can > 3 * bare_desk
        assert distance(room.focus(0), monitor) < 0.3


def held_cup(colour, background):
    """A cup with a waist, which no oval fits, and a thumb over it. The wrist is outside the region."""
    truth = np.zeros((480, 640), np.uint8)
    cv2.fillPoly(truth, [np.array([(280, 180), (360, 180), (335, 240), (360, 300), (280, 300), (305, 240)])], 1)
    image, metres = background.copy(), np.where(truth, 1, 2).astype(np.float32)
    image[truth > 0] = colour
    image[255:280, 325:362], image[250:285, 395:420], truth[255:280, 325:] = SKIN, SKIN, 0
    return filmed(image)[0], Depth(metres, 520), truth


CUP = Box(280, 180, 360, 300)
REGION, WRIST = CUP.scaled(1.5), np.float32([407, 267])


def overlap(mask, truth):
    truth = cv2.resize(truth[150:330, 260:380], mask.shape) > 0
    return (mask & truth).sum() / (mask | truth).sum()


def test_contrast_cuts_a_thing_from_clutter_and_the_wrist_takes_off_the_thumb():
    image, _, truth = held_cup((30, 170, 60), desk())
    with_thumb = overlap(contrasting_thing(image, CUP, REGION), truth)
    assert 0.75 < with_thumb < 0.88 < overlap(contrasting_thing(image, CUP, REGION, [WRIST]), truth)


def test_depth_cuts_a_white_cup_from_a_white_wall():
    image, depth, truth = held_cup(230, wall(230))
    assert overlap(contrasting_thing(image, CUP, REGION, [WRIST]), truth) < 0.7
    assert overlap(contrasting_thing(image, CUP, REGION, [WRIST], depth), truth) > 0.88


def test_glass_is_cut_without_its_depth():
    image, depth, truth = held_cup((30, 170, 60), desk())
    depth.metres[truth > 0] = np.nan
    assert (contrasting_thing(image, CUP, REGION, (), depth) == contrasting_thing(image, CUP, REGION)).all()


@settings(max_examples=30)
@given(*[st.sampled_from([-20, 0, 300, 470])] * 2, *[st.sampled_from([1, 40, 700])] * 2, st.booleans())
def test_a_cut_is_never_empty(left, top, width, height, has_depth):
    box = Box(left, top, max(left, 0) + width, max(top, 0) + height)
    region = box.scaled(1.5).clipped(Box.of(desk()))
    assert contrasting_thing(desk(), box, region, [box.centre], desk_depth() if has_depth else None).any()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Motion().step(wall()[..., 0]), "shape .480, 640."),
        (lambda: Motion().step(wall()[:0]), "shape .0, 640, 3."),
        (lambda: Attention().see(0, wall() / 255), "float64"),
        (lambda: Attention().see(0, None), "NoneType"),
        (lambda: Attention().see(float("nan"), wall()), "milliseconds"),
        (lambda: Attention().see(0, wall(), np.ones((480, 640))), "give Depth"),
        (lambda: Attention().see(0, wall(), Depth(np.ones((48, 64)), 1)), "registered"),
        (lambda: Attention().see(0, wall(), Depth(np.ones((480, 640), np.uint16), 1)), "floats in metres"),
        (lambda: Attention().see(0, wall(), movement=Motion().step(wall()[:100])), "not this picture's"),
        (lambda: whose.Attention(centre_bias=-1), "centre_bias"),
        (lambda: whose.Calibration(KINECT.T, np.eye(4)), "fx, 0, cx"),
        (lambda: Calibration("K", np.eye(4)), "intrinsics as numbers"),
        (lambda: Calibration(KINECT, np.eye(3, 4)), "4x4"),
        (lambda: Calibration(KINECT, np.full((4, 4), np.nan)), "NaN"),
        (lambda: Calibration(KINECT, CAMERAS[0].pose.T), "last row"),
        (lambda: Calibration(KINECT, np.diag([1, 1, -1, 1])), "mirrors"),
        (lambda: Calibration(KINECT, np.diag([2, 2, 2, 1])), "scales"),
        (lambda: whose.RoomMap(5, 4), "extent"),
        (lambda: RoomMap((5, 0), (0, 4)), "make no room"),
        (lambda: RoomMap((0, 5000), (0, 4000)), "in metres"),
        (lambda: RoomMap((0, 1), (0, 1)).add("hall", CAMERAS[0], wall()), "Attention.see"),
        (lambda: RoomMap((0, 1), (0, 1)).add("hall", CAMERAS[0], Attention().see(0, wall())), "scale the intrinsics"),
        (lambda: RoomMap((0, 1), (0, 1)).focus("now"), "milliseconds"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises(whose.InputError, match=words):
        call()
