"""Perception's own reasoning, with no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whose.perception.anatomy.bodies import Anchor, Body
from whose.perception.anatomy.carrying import hold_on
from whose.perception.following.tracker import Seen, Tracker
from whose.perception.following.tracks import ThingTrack
from whose.perception.gallery import MOST_VIEWS, Gallery
from whose.perception.geometry import Box, cut_out
from whose.perception.things.colours import colours_in


def body(part, x, y):
    return Body(Box(0, 0, 400, 400), [Anchor(part, np.array([[x, y]], np.float32), limb=40)])


CUP = Box(100, 100, 130, 130)


@pytest.mark.parametrize(
    ("part", "x", "kinds", "relation"),
    [
        ("hand", 140, {"cup"}, "holds"),
        ("hand", 155, {"cup"}, None),
        ("ankle", 115, {"cup"}, None),
        ("ankle", 115, {"boots", "footwear"}, "wears"),
        ("head", 115, {"hat"}, "wears"),
        ("hand", 115, {"hat"}, "holds"),
    ],
)
def test_what_is_carried_where(part, x, kinds, relation):
    hold = hold_on(CUP, kinds, [body(part, x, 115)])
    assert (hold and hold.relation) == relation


def test_the_closest_anchor_wins():
    far, near = body("hand", 140, 115), body("hand", 95, 115)
    assert hold_on(CUP, {"cup"}, [far, near]).body is near


STANDING = Body(Box(100, 50, 200, 350))


@pytest.mark.parametrize(
    ("box", "kinds", "relation"),
    [
        (Box(90, 110, 140, 200), {"backpack", "bag"}, "wears"),
        (Box(120, 300, 180, 350), {"backpack", "bag"}, None),
        (Box(145, 105, 155, 170), {"tie"}, "wears"),
        (Box(60, 10, 240, 120), {"umbrella"}, "holds"),
        (Box(60, 10, 240, 70), {"umbrella"}, None),
        (Box(0, 0, 600, 120), {"umbrella"}, None),
        (Box(135, 150, 165, 180), {"cup"}, None),
    ],
)
def test_what_lies_in_the_box_of_somebody_with_no_keypoints(box, kinds, relation):
    hold = hold_on(box, kinds, [STANDING])
    assert (hold and hold.relation) == relation


def picture(*painted):
    image = np.zeros((300, 400, 3), np.uint8)
    for box, colour in painted:
        image[box.y1 : box.y2, box.x1 : box.x2] = colour
    return image


def follow(tracker, time, *painted):
    return tracker.follow(time, [Seen(box, colours_in(picture(*painted), box)) for box, _ in painted])


def test_two_things_that_swap_places_keep_their_tracks():
    left, right, red, blue = CUP, Box(130, 100, 160, 130), (200, 0, 0), (0, 0, 200)
    tracker = Tracker(ThingTrack)
    before = follow(tracker, 0, (left, red), (right, blue))
    assert follow(tracker, 300, (left, blue), (right, red)) == before[::-1]
    before[0].name("cup-1")
    assert before[1].not_identities == {"cup-1"}


def test_two_of_one_colour_that_cross_keep_their_tracks():
    tracker = Tracker(ThingTrack)
    steps = [[(Box(x, 100, x + 60, 250), 200) for x in (20 + 50 * n, 290 - 50 * n)] for n in range(6)]
    assert len({tuple(follow(tracker, 300 * n, *step)) for n, step in enumerate(steps)}) == 1


@pytest.mark.parametrize(("then", "moved"), [(Box(100, 85, 130, 115), True), (Box(100, 114, 130, 130), False)])
def test_being_half_hidden_is_not_being_moved(then, moved):
    tracker = Tracker(ThingTrack)
    for time, box in enumerate([CUP, then]):
        (track,) = follow(tracker, time, (box, 200))
    assert (track.looks, track.moved) == (2, moved)


@given(st.integers(0, 2**32 - 1), st.integers(1, 80), st.integers(1, 80))
def test_a_gallery_stays_bounded_keeps_its_first_view_and_takes_none_twice(seed, count, at_once):
    views, gallery = np.random.default_rng(seed).normal(size=(count, 8)).astype(np.float32), Gallery()
    for start in range(0, count, at_once):
        gallery.learn("cup-1", list(views[start : start + at_once]))
    kept = gallery.views["cup-1"]
    assert (len(kept), kept[0].tolist()) == (min(count, MOST_VIEWS), views[0].tolist())
    gallery.learn("cup-1", list(kept))
    assert gallery.views["cup-1"] is kept


@given(st.integers(0, 300), st.integers(0, 200), st.integers(20, 100), st.sampled_from([8, 64, 256]))
def test_a_cut_out_shows_its_box(x, y, side, size):
    box = Box(x, y, x + side, y + side)
    assert np.median(cut_out(picture((box, 255)), box, size)) == 255
