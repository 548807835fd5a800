"""When and where the networks look, with real attention and trackers on drawn frames, and no model."""

import cv2
import numpy as np
import pytest

from whose.perception.anatomy.bodies import Anchor
from whose.perception.attention import Motion
from whose.perception.following.glances import Glances
from whose.perception.following.hand_search import HandSearch
from whose.perception.following.pursuit import Pursuit
from whose.perception.following.tracker import Seen, Tracker
from whose.perception.following.tracks import ThingTrack
from whose.perception.geometry import Box
from whose.perception.things.colours import colours_in

WALL = cv2.resize(np.random.default_rng(0).integers(90, 160, (40, 80, 3), np.uint8), (1280, 640))
WHOLE = Box(0, 0, 640, 480)


def cup_at(x):
    return Box(x, 300, x + 50, 370)


def frame(x=None, panned=0):
    picture = WALL.copy()
    if x is not None:
        picture[300:370, x : x + 50] = 200, 30, 30
        picture[320:335, x : x + 50] = 250, 250, 250
    return np.ascontiguousarray(picture[:480, panned : panned + 640])


def looks(steps):
    """Ten frames a second, each with the box that a detector would find. Gives the looks by time, and the tracks."""
    motion, glances, pursuit, tracker, taken = Motion(), Glances(), Pursuit(), Tracker(ThingTrack), {}
    for number, (image, box) in enumerate(steps):
        time, movement = number * 100, motion.step(image)
        tracker.end_lost(time)
        for track in tracker.live:
            track.move_with_the_picture(movement.camera)
        glances.notice(time, image, movement, [], has_lost=bool(pursuit.step(time, image, movement)))
        if glances.is_due(time, [], tracker.live):
            glance = glances.choose(time, image, None, [], tracker.live)
            taken[time] = glance.window
            seen = [Seen(box, colours_in(image, box))] if box and box.inside(glance.window) == 1 else []
            tracker.follow(time, seen, window=glance.window)
            pursuit.take_up(time, image, tracker.live)
    return taken, tracker.live


def test_a_thing_that_stands_is_looked_at_once_and_not_forgotten():
    taken, (track,) = looks([(frame(100), cup_at(100))] * 300)
    assert (taken, track.moved) == ({0: WHOLE}, False)


def test_something_new_is_looked_at_at_once_and_only_there():
    taken, _ = looks([(frame(), None)] * 50 + [(frame(500), cup_at(500))] * 50)
    assert list(taken) == [0, 5000]
    assert cup_at(500).inside(taken[5000]) == 1
    assert taken[5000].area < WHOLE.area / 4


def test_what_keeps_moving_in_one_place_is_looked_at_seldom():
    taken, _ = looks([(frame(100 + 10 * (number % 2)), None) for number in range(200)])
    assert 8 <= len(taken) <= 12


def test_a_thing_that_is_taken_across_the_picture_keeps_its_track():
    path = [100] * 3 + list(range(100, 560, 12))
    taken, (track,) = looks([(frame(x), cup_at(x)) for x in path])
    assert (track.moved, track.first_box) == (True, cup_at(100))
    assert track.followed.iou(cup_at(path[-1])) > 0.5
    assert len(taken) < len(path) / 4


def test_after_a_gap_no_tracker_vouches_for_what_has_stirred():
    motion, pursuit, tracker = Motion(), Pursuit(), Tracker(ThingTrack)
    motion.step(frame(100))
    (track,) = tracker.follow(0, [Seen(cup_at(100), colours_in(frame(100), cup_at(100)))])
    pursuit.take_up(0, frame(100), [track])
    assert pursuit.step(3000, frame(100), motion.step(frame(100))) == []
    assert pursuit.step(6000, frame(110), motion.step(frame(110))) == [track]


def test_that_a_thing_once_moved_is_no_evidence_an_hour_later():
    _, (track,) = looks([(frame(x), cup_at(x)) for x in [100] * 3 + list(range(100, 200, 12))])
    assert track.moved
    track.settle(3_600_000)
    track.find_at(3_601_000, track.box)
    assert not track.moved


def test_a_turning_camera_moves_nothing_but_has_the_whole_picture_looked_at_again():
    taken, (track,) = looks([(frame(500, panned), cup_at(500 - panned)) for panned in range(0, 300, 6)])
    assert not track.moved
    assert 3 <= len(taken) <= 8
    assert set(taken.values()) == {WHOLE}


@pytest.mark.parametrize("carried", [[], [Box(590, 390, 610, 410)]])
def test_free_hands_are_searched_by_saliency_and_in_turn(carried):
    bright, dim, dark = hands = [Anchor("hand", np.array([[x, 400]], np.float32), limb=40) for x in (100, 300, 600)]
    saliency, search = np.zeros((60, 80), np.float32), HandSearch()
    saliency[50, [12, 37]] = 1, 0.5
    laden = [dark] if carried else []
    chosen = [search.choose(hands, frame(), saliency, carried) for _ in range(3)]
    assert chosen == [[*laden, bright], [*laden, dim], [*laden, bright]]
