"""Placing what a robot sees: the geometry by itself, and then whole drives through the staged flat."""

import math
import shutil
import threading
import time

import numpy as np
import pytest

import whose
from whose import Pose
from whose.adapters import maps, outlines
from whose.knowledge.sight.registry import Registry
from whose.knowledge.watch.bearings import Bearings
from whose.knowledge.watch.news import News
from whose.ontology.layout import Layout
from whose.ontology.space import Location
from whose.ontology.times import HOUR, SECOND, now
from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.carrying import Hold
from whose.perception.following.evidence import Evidence
from whose.perception.following.lone import standing_of
from whose.perception.following.tracks import Rest, ThingTrack
from whose.perception.geometry import GREY, Box, Depth
from whose.perception.space.placing import Vantage
from whose.perception.space.ranging import distance_of_thing
from whose.perception.space.sites import Site
from whose.perception.space.veils import Veil
from whose.store.record.episodes import GAP

from staging import Actor, Prop
from staging.flat import MAP, OUTLINES, Somebody, Something, calibration, film, write_drive
from staging.tables import FOCAL_LENGTH
from support import at, column

SOUTH = -math.pi / 2
ANN, MINE, STRANGE = Actor(face=0, outfit=0), Prop("cup4"), Prop("cup5")
AT_THE_TABLE, BY_THE_KITCHEN = Pose(1.7, 2.7, SOUTH), Pose(2, 3.4, SOUTH)
ON_THE_TABLE = 1.9, 1.2, 0.75
PEOPLE = "SELECT ?name { [] a whose:Person ; rdfs:label ?name }"


@pytest.fixture(scope="module")
def flat():
    return Layout(outlines.read(OUTLINES), maps.read(MAP).grid)


def site_of(foot, pose, layout, *, has_depth=True, is_glass=False):
    thing = Something(STRANGE, foot)
    (bare, behind), (picture, metres) = film(pose), film(pose, [thing])
    box = Box.around(np.argwhere((picture != bare).any(axis=2))[:, ::-1].astype(np.float32))
    depth = Depth(behind if is_glass else metres, FOCAL_LENGTH) if has_depth else None
    return Vantage.on_the_map(calibration(pose), layout, "attic").site_of_thing(box, depth, None)


@pytest.mark.parametrize("how", [{}, {"has_depth": False}, {"is_glass": True}], ids=str)
def test_a_thing_seen_through_a_door_is_on_its_table_in_the_other_room(flat, how):
    site = site_of(ON_THE_TABLE, BY_THE_KITCHEN, flat, **how)
    assert (site.place, site.seen_in, site.location.surface) == ("kitchen", "hallway", "table")
    assert site.position == pytest.approx((1.9, 1.2, 0.82), abs=0.1)


def test_with_no_depth_the_room_is_told_only_where_a_wall_settles_it(flat):
    before_a_wall, before_a_door = (site_of((x, 3.2, 1), Pose(x, 4.3, SOUTH), flat, has_depth=False) for x in (3.5, 2))
    assert (before_a_wall.place, before_a_door.place, before_a_wall.position) == ("hallway", "", None)


def test_the_given_place_counts_only_where_no_room_has_an_outline(flat):
    site = site_of(ON_THE_TABLE, AT_THE_TABLE, Layout(flat.furniture), has_depth=False)
    assert (site.place, site.location.surface) == ("attic", "table")
    site = site_of(ON_THE_TABLE, AT_THE_TABLE, Layout())
    assert (site.place, site.location.surface, site.location.seen_from) == ("attic", "", (1.7, 2.7))
    assert (
        site_of(ON_THE_TABLE, AT_THE_TABLE, Layout([whose.Outline("shed", [(20, 0), (25, 5)]).checked()])).place == ""
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_things_distance_is_its_own_between_a_wall_and_an_arm(seed):
    rng, box = np.random.default_rng(seed), Box(80, 80, 120, 120)
    far, width, covered = rng.uniform(1, 4), rng.integers(14, 40), rng.integers(0, 16)
    metres = np.full((200, 200), far + rng.uniform(0.4, 3), np.float32)
    metres[80:120, 100 - width // 2 : 100 + width // 2] = far
    metres[80 : 80 + covered] = far * 0.6
    metres[rng.random(metres.shape) < 0.1] = np.nan
    assert distance_of_thing(box, Depth(metres, 500)) == pytest.approx(far)


def test_glass_in_a_hand_is_with_its_holder_and_not_at_the_wall_behind(flat):
    metres = np.full((480, 640), 3.3, np.float32)
    metres[:, 100:300] = 0.3
    hold = Hold(Body(Box(100, 0, 300, 480)), None, "holds")
    site = Vantage.on_the_map(calibration(BY_THE_KITCHEN), flat, "").site_of_thing(
        Box(320, 200, 360, 260), Depth(metres, FOCAL_LENGTH), hold
    )
    assert (site.place, site.position[1]) == ("hallway", pytest.approx(3.1))


@pytest.mark.parametrize("has_depth", [True, False])
@pytest.mark.parametrize("pose", [Pose(4.6, 4.3, SOUTH), Pose(3.8, 3.8, -0.7), Pose(5.9, 4.1, -2)], ids=str)
def test_no_pixel_of_a_private_room_is_left_and_most_of_its_wall_is(flat, pose, has_depth):
    picture, metres = film(pose)
    veil = Veil(flat, [each for each in flat.rooms if each.name == "bathroom"])
    veiled, _ = veil.over(picture, Depth(metres, FOCAL_LENGTH) if has_depth else None, calibration(pose))
    x, y, _ = calibration(pose).to_room(np.argwhere(metres > 0)[:, ::-1], metres[metres > 0]).T
    is_veiled = (veiled == GREY).all(axis=2)[metres > 0]
    assert is_veiled[(abs(x - 5) < 1.1) & (y < 2.8)].all()
    assert is_veiled[y > 2.95].mean() < (0.1 if has_depth else 0.5)


@pytest.mark.parametrize(
    ("shift", "looks_carried", "is_taken_along"), [(0.1, 5, False), (0.5, 2, True), (None, 2, False), (None, 5, True)]
)
def test_to_a_driving_robot_only_the_map_or_a_hand_that_stays_says_that_a_thing_moved(
    shift, looks_carried, is_taken_along
):
    box = Box(0, 0, 9, 9)
    track = ThingTrack(
        box, box, np.ones(1), looks=5, moved=True, looks_carried=looks_carried, has_camera_travelled=True
    )
    for x in (0, shift):
        track.site = Site("hall", Location("", shift and (x, 2, 1), (0, 0)))
        track.note_displacement()
    assert track.was_taken_along == is_taken_along


def test_a_thing_that_stays_is_reported_seldom_but_so_that_it_makes_one_stay():
    box, site, times = Box(0, 0, 9, 9), Site("hall"), []
    track = ThingTrack(box, box, np.ones(1), site=site, rest=Rest(site, looks=2), was_handled=True)
    for track.last_seen in range(SECOND, HOUR, 31 * SECOND):
        times += [each.time for each in [standing_of(track, Evidence(None, None))] if each]
    assert len(times) < 20
    assert max(np.diff(times)) <= GAP


def test_a_camera_elsewhere_gets_the_layout_and_looks_neither_from_a_private_alcove_nor_place(tmp_path):
    with whose.KnowledgeBase(tmp_path / "home", create=True) as kb:
        kb.set_layout([*outlines.read(OUTLINES), whose.Outline("alcove", [(9, 0), (10, 1)])], map=MAP)
        kb.keep_private("bedroom")
        kb.keep_private("cot")
        assert Registry(kb._link).whole_layout().grid.is_free((2, 2.5))  # As for a goal. The grid keeps its work.
        with whose.Service(kb) as service, whose.KnowledgeBase(service.url, token=service.token) as robot:
            news = News(Registry(robot._link))

    def reason(pose, place=""):
        vantage = Vantage.on_the_map(calibration(pose), news.layout, place)
        return Bearings("robot", place, None, news).forbids(vantage, now())

    assert news.layout.grid.is_free((2, 2.5))
    assert (reason(AT_THE_TABLE), reason(Pose(9.5, 0.5, 2))) == (None, "private place")
    assert "may be in cot" in reason(AT_THE_TABLE, "Cot")


@pytest.fixture(scope="module")
def taught(tmp_path_factory, models):
    """The robot drives up to Ann, who walks across the living room with her cup. Gives the home, and what it saw."""
    folder, seen = tmp_path_factory.mktemp("taught"), []
    shots = [(Pose(3, 5.55 + 0.03 * n, -SOUTH), [Somebody(ANN, (2.85 + 0.12 * n, 7), MINE, 1 + n)]) for n in range(4)]
    with whose.KnowledgeBase(folder / "home", create=True, models=models) as kb:
        kb.set_layout(OUTLINES, map=MAP)
        kb.watch(write_drive(folder / "drive", shots, at()), person="ann", place="attic", on_sighting=seen.append)
    return folder / "home", seen


@pytest.fixture
def kb(taught, tmp_path, models):
    with whose.KnowledgeBase(shutil.copytree(taught[0], tmp_path / "home"), models=models) as opened:
        yield opened


@pytest.fixture
def drive(kb, tmp_path):
    """Gives the sightings, an hour later each time."""

    def watched(shots, watch=None, **how):
        seen, hours = [], len(list(tmp_path.glob("drive-*"))) + 1
        bag = write_drive(tmp_path / f"drive-{hours}", shots, at(hours=hours), **how)
        kb.watch(bag, on_sighting=seen.append, **watch or {})
        return seen

    return watched


def wanted(kb):
    (goal,) = kb.ask("bring me my cup", speaker="ann").goals
    return goal


def ann_by(x, y, prop=MINE):
    return [[Somebody(ANN, (x + 0.08 * (n - 1), y), prop)] for n in range(3)]


def test_each_sighting_is_where_the_cup_was_at_its_frames_time(kb, taught):
    seen = taught[1]
    assert {(each.person, each.item, each.place) for each in seen} == {("ann", "cup-1", "living room")}
    walked = [each.location.position[0] - 0.36 * (each.time - seen[0].time) / 1000 for each in seen]
    assert len(walked) >= 3
    assert np.ptp(walked) < 0.06
    assert [each.location.position[1] for each in seen] == pytest.approx([7] * len(seen), abs=0.03)
    goal = wanted(kb)
    assert (goal.from_, goal.surface, goal.position) == ("living room", None, seen[-1].location.position)
    assert math.dist((goal.pose.x, goal.pose.y), goal.position[:2]) == pytest.approx(0.75, abs=0.02)


def test_driving_past_a_known_cup_finds_it_once_and_a_strange_one_never(kb, drive):
    cast = [Something(MINE, ON_THE_TABLE), Something(STRANGE, (1.5, 1.3, 0.75))]
    (seen,) = drive([(Pose(1.4 + 0.15 * n, 2.7, SOUTH), cast) for n in range(4)])
    assert (seen.person, seen.item, seen.place) == ("", "cup-1", "kitchen")
    goal = wanted(kb)
    assert (goal.from_, goal.surface, goal.position) == ("kitchen", "table", pytest.approx((1.9, 1.2, 0.82), abs=0.04))
    assert [row.item for row in kb.owners()] == ["cup-1"]


def test_a_recording_that_is_watched_after_newer_news_is_kept_too(kb, drive):
    kb.observe(item="cup-1", place="study", time=at(days=1))
    drive([(AT_THE_TABLE, [Something(MINE, ON_THE_TABLE)])])
    assert column(kb, "SELECT ?on { [] a whose:Stay ; whose:surface ?on }") == ["table"]
    assert wanted(kb).surface is None


def test_one_of_two_that_cannot_be_told_apart_is_not_reported(drive):
    assert drive([(AT_THE_TABLE, [Something(MINE, ON_THE_TABLE), Something(MINE, (1.5, 1.2, 0.75))])] * 2) == []


def test_a_hand_that_the_robots_motion_sweeps_over_a_cup_has_not_handled_it(drive):
    cast = [Something(MINE, (2, 1.35, 0.75)), Somebody(ANN, (1.7, 1.7))]
    seen = drive([(Pose(1.5 + 0.15 * n, 2.9, SOUTH), cast) for n in range(5)])
    assert ("ann", "") in {(each.person, each.item) for each in seen} <= {("ann", ""), ("", "cup-1")}


def test_a_cup_that_is_put_down_is_on_the_table(kb, drive):
    carried = [(Pose(1.8, 2.9, SOUTH), cast) for cast in ann_by(1.8, 1.3)]
    seen = drive(carried + [(Pose(1.8, 2.9, SOUTH), [Something(MINE, (1.65, 1.35, 0.75))])] * 7)
    assert [(each.person, each.item) for each in (seen[0], seen[-1])] == [("ann", "cup-1"), ("", "cup-1")]
    assert wanted(kb).surface == "table"


def test_while_it_is_lost_the_place_is_unknown_and_with_a_private_one_it_does_not_look(kb, drive, caplog):
    shots, lost = [(AT_THE_TABLE, cast) for cast in ann_by(1.7, 1.3)], {"lost": range(3), "watch": {"place": "kitchen"}}
    assert {(each.place, each.location.position) for each in drive(shots, **lost)} == {("", None)}
    assert wanted(kb).position is None
    kb.keep_private("bathroom")
    assert drive(shots, **lost) == []
    assert "it is lost" in caplog.text


def test_a_private_room_is_seen_neither_from_within_nor_through_its_door(kb, drive):
    guest = [[each._replace(actor=Actor(face=1, outfit=1)) for each in cast] for cast in ann_by(5, 2.1)]
    through_the_door = [(Pose(5, 3.6, SOUTH), cast) for cast in guest]
    kb.keep_private("bathroom")
    assert drive(through_the_door + [(Pose(5, 0.6, -SOUTH), cast) for cast in guest]) == []
    assert column(kb, PEOPLE) == ["ann"]
    kb.lift(1)
    assert {(each.person, each.place) for each in drive(through_the_door)} == {("person-1", "bathroom")}


def test_the_live_view_has_who_faces_the_robot_and_where_until_they_opt_out(kb):
    views, foci, overlays = [], [], []
    picture, metres = film(AT_THE_TABLE, [Somebody(ANN, (1.7, 1.3))])
    camera = whose.Camera(
        [whose.DepthPhoto(picture, metres, FOCAL_LENGTH)] * 600, None, at(hours=1), calibration(AT_THE_TABLE)
    )
    live, until = kb._link.live, threading.Event()

    def note(done, total):
        views.extend(live.now())
        overlays.extend(live.overlays.newest(patience=0))
        if len(views) == 2:
            kb.opt_out("ann")
        elif len(views) > 2 and views[-1].people[0].name is None:
            until.set()
        elif len(views) > 2:
            time.sleep(0.1)

    kb.watch(camera, progress=note, until=until, on_focus=foci.append)
    (ann,), (somebody,) = views[0].people, views[-1].people
    assert (views[0].place, ann.name, ann.faces_the_camera) == ("kitchen", "ann", True)
    assert (*ann.position[:2], ann.heading) == pytest.approx((1.7, 1.3, -SOUTH), abs=0.4)
    assert (somebody.name, somebody.position) == (None, None)
    assert [overlays[0].jpeg, overlays[1].jpeg[:2], overlays[-1].jpeg] == [None, b"\xff\xd8", None]
    assert (foci[0].place, foci[0].point[1]) == ("kitchen", pytest.approx(1.3, abs=0.4))
    assert (live.now(), live.overlays.newest()) == ([], [])
