import re
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whose import DRASiW, InputError
from whose.perception.geometry import Box

from support import ROOT, run, shared

seeds = st.integers(0, 2**32 - 1)
few = settings(max_examples=15, deadline=None, derandomize=True)
START = Box(130, 90, 190, 150)


def blotches(seed, count, size):
    colours = np.random.default_rng(seed).integers(256, size=(count, count, 3), dtype=np.uint8)
    return cv2.resize(colours, size, interpolation=cv2.INTER_CUBIC)


def scene(seed, box=None, room=0):
    """A blotchy oval in a room of duller blotches."""
    image = blotches([seed, room], 16, (320, 240)) // 2 + 64
    if box:
        (width, height), size = box.extent / 64, image.shape[1::-1]
        warp = np.array([[width, 0, box.x1], [0, height, box.y1]])
        oval = cv2.warpAffine(cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 31, 1, -1), warp, size) > 0
        image[oval] = cv2.warpAffine(blotches([seed, 99], 4, (64, 64)), warp, size)[oval]
    return image


def moved(box, x, y=0):
    return Box(box.x1 + x, box.y1 + y, box.x2 + x, box.y2 + y)


def settled(seed):
    tracker = DRASiW(scene(seed, START), START)
    for _ in range(3):
        tracker.follow(scene(seed, START))
    return tracker


@few
@given(seed=seeds)
def test_it_follows_jumps_of_a_third_of_its_size(seed):
    tracker, box = settled(seed), START
    for jump in np.random.default_rng(seed).uniform(-20, 20, (4, 2)):
        box = moved(box, *jump)
        assert tracker.follow(scene(seed, box)).iou(box) > 0.8


@few
@given(seed=seeds, wider=st.floats(0.6, 1.6), taller=st.floats(0.6, 1.6))
def test_it_follows_size_and_shape(seed, wider, taller):
    tracker = settled(seed)
    for step in np.linspace(0, 1, 25):
        width, height = 30 * wider**step, 30 * taller**step
        tracker.follow(scene(seed, box := Box(160 - width, 120 - height, 160 + width, 120 + height)))
    assert tracker.box.iou(box) > 0.8


@few
@given(seed=seeds, room=st.sampled_from([0, 1]))
def test_a_target_that_is_gone_is_lost_and_found_again_nearby(seed, room):
    tracker = settled(seed)
    box, image = tracker.box, tracker.mental_image()
    assert [tracker.follow(scene(seed, room=room)) for _ in range(5)] == [None] * 5
    assert tracker.confidence < 0.45
    assert tracker.box == box
    assert (tracker.mental_image() == image).all()
    assert tracker.follow(scene(seed, back := moved(START, 30, -10))).iou(back) > 0.8
    assert tracker.confidence > 0.6


@few
@given(seed=seeds)
def test_a_target_that_leaves_the_picture_is_lost(seed):
    tracker = settled(seed)
    boxes = [tracker.follow(scene(seed, moved(START, -10 * step))) for step in range(24)]
    assert boxes[15].x1 == 0
    assert boxes[20:] == [None] * 4


@few
@given(seed=seeds)
def test_it_does_not_settle_on_what_slides_over_the_target(seed):
    tracker, image, door = settled(seed), scene(seed, START), scene(seed, room=1)
    for edge in range(100, 260, 4):
        image[:, :edge] = door[:, :edge]
        box = tracker.follow(image)
        assert box is None or edge < START.x2


@few
@given(seed=seeds)
def test_a_dimmed_lamp_is_no_loss(seed):
    assert settled(seed).follow(scene(seed, box := moved(START, 8)) // 2).iou(box) > 0.8


def test_a_correction_moves_it_and_teaches_it_the_new_box():
    tracker, image, loose = settled(0), scene(0, START), START.scaled(1.4)
    tracker.correct(image, loose)
    assert (tracker.box, tracker.confidence) == (loose, 1)
    tracker.correct(image, loose)
    assert [tracker.follow(image) for _ in range(10)][-1].iou(loose) > 0.8


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_correction_far_away_or_after_a_loss_starts_afresh(is_lost):
    tracker, box = settled(0), START if is_lost else Box(10, 10, 50, 90)
    if is_lost:
        assert tracker.follow(scene(0)) is None
    tracker.correct(scene(1, box), box)
    image = scene(1, moved(box, 5))
    assert tracker.follow(image) == DRASiW(scene(1, box), box).follow(image) is not None


def test_the_mental_image_shows_the_shape():
    image = settled(0).mental_image()
    assert (image.dtype, image.shape) == (np.uint8, (22, 22))
    assert image[6:-6, 6:-6].mean() > 170
    assert image[::21, ::21].max() < 60


@settings(few, max_examples=60)
@given(seed=seeds, corners=st.lists(st.floats(-400, 700), min_size=4, max_size=4), side=st.sampled_from([1, 9, 320]))
def test_any_box_gives_boxes_in_the_picture(seed, corners, side):
    (x1, x2), (y1, y2) = sorted(corners[:2]), sorted(corners[2:])
    tracker = DRASiW(scene(seed, START), np.array([x1, y1, x2, y2]))
    for image in (scene(seed, START), scene(seed, START)[:side, :side].copy(), scene(seed, room=1)):
        box = tracker.follow(image)
        assert box is None or box.inside(Box.of(image)) == 1
        assert 0 <= tracker.confidence <= 1


@pytest.mark.parametrize("box", [Box(0, 0, 320, 240), Box(-50, -50, 900, 900), Box(150, 110, 156, 116)])
def test_the_largest_and_smallest_boxes_stay_put(box):
    image = blotches(0, 60, (320, 240))
    tracker = DRASiW(image, box)
    assert [tracker.follow(image) for _ in range(20)][-1].iou(box.clipped(Box.of(image))) > 0.8


@pytest.mark.parametrize("box", [(10, 10, 60, 60), (400, 10, 460, 60), (10, 10, 10, 10)])
def test_where_there_is_nothing_to_follow_it_is_lost_at_once(box):
    tracker = DRASiW(wall := np.full((240, 320, 3), 90, np.uint8), box)
    assert (tracker.confidence, tracker.follow(wall)) == (0, None)


@pytest.mark.parametrize("box", [(1, 2, 3), (9, 0, 1, 5), (0, 0, np.nan, 5), None, "cups"])
def test_a_bad_box_is_refused(box):
    with pytest.raises(InputError, match="four numbers"):
        DRASiW(scene(0), box)


@pytest.mark.parametrize("image", [None, scene(0)[..., 0], scene(0) / 255, scene(0)[:0]])
def test_a_bad_image_is_refused(image):
    with pytest.raises(InputError, match="uint8"):
        settled(0).follow(image)


@pytest.mark.parametrize("name", ["bag", "crossing"])
def test_it_holds_real_targets_on_every_third_frame(name):
    path = shared(f"data/tracking/{name}.mp4")
    video, boxes = cv2.VideoCapture(str(path)), np.loadtxt(path.with_suffix(".csv"), delimiter=",", skiprows=1)[:, 1:]
    first, *rest = [(cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2RGB), Box(*box)) for box in boxes][::3]
    tracker = DRASiW(*first)
    assert np.mean([found.iou(box) if (found := tracker.follow(image)) else 0 for image, box in rest]) > 0.55


def test_the_manual_is_true_without_scikit_learn():
    code = re.search(r"## The DRASiW.*?```python\n(.*?)```", (ROOT / "docs/parts.md").read_text(), re.DOTALL)[1]
    done = run("-c", f"import sys; sys.modules.update(sklearn=None)\n{code}", program=sys.executable)
    assert done.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", code), done.stderr
