"""Choosing among things in view, masks as runs, and which way a body faces."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

import whose
from whose.adapters.photos import read_photo
from whose.perception.anatomy.bodies import SMALLEST_BODY, Body, find_bodies
from whose.perception.anatomy.landmarks import load_landmarker
from whose.perception.anatomy.orientation import Orientation, orientation_of
from whose.perception.detecting.detections import PERSON, Detection
from whose.perception.faces.choosing import face_of
from whose.perception.geometry import Box
from whose.perception.things.picking import InView, Wanted, pick

from footage import frames_of, rgb
from support import shared

OURS = Wanted("ours", (), {"ours": "ann", "twin": "bob"}, {})
TWINS = OURS._replace(twins=["twin"])
HERE, THERE = (1, 1, 0.8), (1.3, 1, 0.8)


def thing(ours, other=2, twin=None, holder=None, at=None):
    distances = {"ours": ours, "other": other} | ({} if twin is None else {"twin": twin})
    return InView(distances, 0.9, holder is not None, holder or None, at)


def twin(**details):
    return thing(0.6, twin=0.6, **details)


@pytest.mark.parametrize(
    ("wanted", "things", "expected"),
    [
        (OURS, [], "absent"),
        (OURS, [thing(1.8), thing(1.2, other=0.6)], "absent"),
        (OURS, [thing(1.3, other=1.2), thing(0.7)], (1, "looks")),
        (OURS, [thing(1.3), thing(0.7)], "ambiguous"),
        (OURS, [thing(1.1)], "ambiguous"),
        (OURS, [thing(0.7, other=0.75)], "ambiguous"),
        (OURS, [thing(0.7, other=0.75), thing(1.4, other=0.5)], (0, "looks")),
        (OURS, [thing(0.5), thing(0.85)], "ambiguous"),
        (OURS, [thing(0.85), thing(0.95)], "ambiguous"),
        (OURS, [thing(1.1, holder="ann")], (0, "holder")),
        (OURS, [thing(1.1, holder="bob")], "ambiguous"),
        (OURS, [thing(1.1, other=1.05, holder="ann")], "ambiguous"),
        (OURS, [thing(1.2, holder="ann"), thing(0.95)], "ambiguous"),
        (OURS._replace(spots={"ours": HERE}), [thing(1.1, at=HERE), thing(1.1, at=THERE)], (0, "position")),
        (OURS._replace(spots={"ours": HERE}), [thing(1.4, at=HERE)], "ambiguous"),
        (TWINS, [twin()], "ambiguous"),
        (TWINS, [thing(0.4, twin=0.8), thing(0.8, twin=0.4)], "ambiguous"),
        (TWINS, [twin(), twin(holder="ann")], (1, "holder")),
        (TWINS, [twin(), twin(holder="bob")], (0, "elimination")),
        (TWINS, [twin(), twin(), twin(holder="bob")], "ambiguous"),
        (TWINS, [twin(holder="ann"), twin(holder="ann")], "ambiguous"),
        (TWINS, [twin(holder=""), twin(holder="cy")], "ambiguous"),
        (TWINS._replace(owners={"ours": "ann", "twin": "ann"}), [twin(holder="ann")], "ambiguous"),
        (TWINS._replace(spots={"ours": HERE}), [twin(at=THERE), twin(at=HERE)], (1, "position")),
        (TWINS._replace(spots={"ours": HERE}), [twin(at=(1.1, 1, 0.8)), twin(at=HERE)], "ambiguous"),
        (TWINS._replace(spots={"ours": HERE}), [twin(), twin(at=HERE)], "ambiguous"),
        (TWINS._replace(spots={"ours": HERE, "twin": HERE}), [twin(at=HERE)], "ambiguous"),
        (TWINS._replace(spots={"ours": HERE}), [twin(at=HERE), twin(holder="ann")], "ambiguous"),
    ],
)
def test_which_it_is(wanted, things, expected):
    picked = pick(wanted, things)
    assert (picked[1:] if picked.by else "ambiguous" if picked.candidates else "absent") == expected


def test_the_order_of_things_does_not_matter_and_no_thing_is_two_items():
    rng = random.Random(0)
    for _ in range(2000):
        things = [
            thing(*(rng.uniform(0.3, 1.7) for _ in range(3)), rng.choice([None, None, "ann", "bob"]), (x, 1, 0.8))
            for x in rng.sample([1, 1.1, 1.3, 2], rng.randint(1, 4))
        ]
        spots = {item: rng.choice([HERE, THERE]) for item in ("ours", "twin") if rng.random() < 0.5}
        ours, theirs = (Wanted(one, [other], OURS.owners, spots) for one, other in (("ours", "twin"), ("twin", "ours")))
        found, reverse = pick(ours, things).found, pick(ours, things[::-1]).found
        assert reverse is None if found is None else things[found] is things[::-1][reverse]
        assert found is None or found != pick(theirs, things).found


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2)))
def test_a_mask_comes_back_from_its_runs(pixels):
    assert np.array_equal(whose.Mask.of(pixels).array, pixels)


def test_runs_go_down_the_columns_and_begin_outside():
    assert whose.Mask.of(np.array([[True, False, False], [True, True, False]])) == whose.Mask((2, 3), [0, 2, 1, 1, 2])


def seen(image, box):
    (body,) = find_bodies(image, [Detection(box, {PERSON: 1})], 1, load_landmarker(), SMALLEST_BODY)
    body.face = face_of(image, body)
    return orientation_of(body)


def test_which_way_people_face():
    portrait = read_photo(shared("data/holders/ccp/0915.jpg"))
    front = seen(portrait, Box.of(portrait))
    assert (front.turn, front.faces_the_camera) == (pytest.approx(0, abs=0.6), True)
    aisle = rgb(frames_of("store_aisle.mp4")[3])
    walking_away = seen(aisle, Box(342, 87, 414, 269))
    assert (abs(walking_away.turn) > 2, walking_away.faces_the_camera) == (True, False)
    assert orientation_of(Body(Box(0, 0, 10, 30))) == Orientation(None, False)


def test_a_turn_to_the_pictures_right_on_the_map():
    # The camera looks north, so its right is east.
    assert Orientation(math.pi / 2, False).heading(at=(0, 2), camera=(0, 0)) == pytest.approx(0)
    assert Orientation(0, True).heading(at=(0, 2), camera=(0, 0)) == pytest.approx(-math.pi / 2)
