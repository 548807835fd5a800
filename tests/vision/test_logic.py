"""Perception's own reasoning, with no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whose.perception.bodies import Anchor, Body
from whose.perception.carrying import hold_on
from whose.perception.gallery import MOST_VIEWS, Gallery, Limits
from whose.perception.geometry import Box, cut_out
from whose.perception.tracks import ThingTrack, Tracker


def body(part, x, y):
    return Body(Box(0, 0, 400, 400), [Anchor(part, np.array([[x, y]], np.float32), limb=40)])


CUP = Box(100, 100, 130, 130)


@pytest.mark.parametrize(
    ("part", "x", "kinds", "relation"),
    [
        ("hand", 145, {"cup"}, "holds"),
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
    far, near = body("hand", 145, 115), body("hand", 95, 115)
    assert hold_on(CUP, {"cup"}, [far, near]).body is near


def picture(*painted):
    image = np.zeros((300, 400, 3), np.uint8)
    for box, colour in painted:
        image[box.y1 : box.y2, box.x1 : box.x2] = colour
    return image


def test_two_things_that_swap_places_keep_their_tracks():
    left, right, red, blue = CUP, Box(130, 100, 160, 130), (200, 0, 0), (0, 0, 200)
    tracker = Tracker(ThingTrack)
    before = tracker.follow(0, picture((left, red), (right, blue)), [left, right])
    after = tracker.follow(300, picture((left, blue), (right, red)), [left, right])
    assert after == before[::-1]
    before[0].name("cup-1")
    assert before[1].not_identities == {"cup-1"}


@pytest.mark.parametrize(("then", "moved"), [(Box(100, 85, 130, 115), True), (Box(100, 114, 130, 130), False)])
def test_being_half_hidden_is_not_being_moved(then, moved):
    tracker = Tracker(ThingTrack)
    for time, box in enumerate([CUP, then]):
        (track,) = tracker.follow(time, picture((box, 200)), [box])
    assert (track.looks, track.moved) == (2, moved)


@given(st.integers(0, 2**32 - 1), st.integers(1, 80))
def test_a_gallery_stays_bounded_and_keeps_its_first_view(seed, count):
    views = list(np.random.default_rng(seed).normal(size=(count, 8)).astype(np.float32))
    gallery = Gallery(Limits(0.1, 0.1))
    gallery.learn("cup-1", views)
    assert len(gallery.views["cup-1"]) == min(count, MOST_VIEWS)
    assert gallery.recognise(views[:1], ["cup-1"]) == "cup-1"
    assert gallery.recognise([views[0] + 50], ["cup-1"]) is None


@given(st.integers(0, 300), st.integers(0, 200), st.integers(20, 100), st.sampled_from([8, 64, 256]))
def test_a_cut_out_shows_its_box(x, y, side, size):
    box = Box(x, y, x + side, y + side)
    assert np.median(cut_out(picture((box, 255)), box, size)) == 255
