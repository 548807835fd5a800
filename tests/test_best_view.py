"""Where to stand to see a face, and when that is offered."""

import json
import math
import random
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import whose
from whose import Pose
from whose.interfaces.cli import main
from whose.knowledge.watch import live
from whose.ontology.layout import Layout
from whose.reasoning.best_view import best_view

from support import ROOT

WEST, NORTH = math.pi, math.pi / 2
ROOMS = [whose.Outline("kitchen", [(0, 0), (5, 5)]), whose.Outline("study", [(5, 0), (10, 5)])]


def floor(*walls):
    """Ten metres by five. A wall is x1, y1, x2, y2."""
    cells = [((column + 0.5) / 10, (row + 0.5) / 10) for row in range(50) for column in range(100)]
    data = [100 * any(x1 < x < x2 and y1 < y < y2 for x1, y1, x2, y2 in walls) for x, y in cells]
    return whose.OccupancyMap(0.1, Pose(0, 0, 0), 100, data)


def off_centre(person, pose):
    return abs(math.remainder(math.atan2(pose.y - person.y, pose.x - person.x) - person.yaw, math.tau))


def test_in_the_open_it_is_in_front_of_them_and_faces_them():
    found = whose.best_view(Pose(5, 2.5, WEST), (3.5, 2.5), floor())
    assert (found.pose, found.utility) == (Pose(3.5, 2.5, 0), pytest.approx(1, abs=0.02))


def test_from_behind_it_drives_round_them_and_not_through():
    person = Pose(5, 2.5, WEST)
    found = whose.best_view(person, (7, 2.5), floor())
    assert off_centre(person, found.pose) < math.radians(45)
    assert found.travel > math.dist((7, 2.5), (found.pose.x, found.pose.y)) + 0.2


def test_a_wall_in_front_of_them_leaves_only_the_side():
    person = Pose(5, 2.5, WEST)
    found = whose.best_view(person, (8, 2.5), floor((4, 0, 4.1, 4)))
    assert found.pose.x > 4.4
    assert math.radians(50) < off_centre(person, found.pose) < math.radians(90)


def test_there_is_none_behind_a_door_that_is_too_narrow():
    door = floor((5, 0, 5.1, 2.2), (5, 2.7, 5.1, 5))
    poses = [whose.best_view(Pose(2, 2.5, WEST), (8, 2.5), door, radius=radius).pose for radius in (0.15, 0.3)]
    assert [each is None for each in poses] == [False, True]


@pytest.mark.parametrize("seed", range(12))
def test_it_is_free_reachable_and_in_sight_among_any_clutter(seed):
    rng = random.Random(seed)
    corners = [(rng.uniform(0, 9), rng.uniform(0, 4)) for _ in range(6)]
    grid = floor(*((x, y, x + rng.uniform(0.1, 1.5), y + rng.uniform(0.1, 1.5)) for x, y in corners)).grid
    spots = filter(lambda at: grid.is_free(at, 0.3), iter(lambda: (rng.uniform(2, 8), rng.uniform(1, 4)), None))
    person, robot = Pose(*next(spots), rng.uniform(-3, 3)), next(spots)
    found = best_view(person, robot, Layout(grid=grid))
    if not (pose := found.pose):
        ahead = person.x + 1.5 * math.cos(person.yaw), person.y + 1.5 * math.sin(person.yaw)
        assert not (grid.reach_from(robot, 0.3)(ahead) and grid.sees(ahead, (person.x, person.y)))
        return
    at, metres = (pose.x, pose.y), math.dist((pose.x, pose.y), (person.x, person.y))
    assert grid.sees(at, (person.x, person.y), 0.5)
    assert grid.travel_from(robot, 0.3)(at) <= found.travel + 0.01
    seen = (1 + math.cos(off_centre(person, pose))) / 2 * math.exp(-((metres - 1.5) ** 2) / 0.5)
    assert found.utility == pytest.approx(seen * math.exp(-found.travel / 5), abs=0.02)


def test_a_table_counts_though_the_map_has_only_its_legs(kb):
    table = whose.Outline("table", [(2.5, 2), (4.2, 3)], height=0.75)
    kb.set_layout([table], map=floor())
    pose = kb.best_view(Pose(5, 2.5, WEST), (1, 2.5)).pose
    assert table.checked().distance_to((pose.x, pose.y)) > 0.3


def test_it_keeps_out_of_private_places(kb):
    kb.set_layout(ROOMS, map=floor())
    person, robot = Pose(5.9, 2.5, WEST), (8, 2.5)
    assert kb.best_view(person, robot).pose.x < 5
    kb.keep_private("kitchen")
    assert kb.best_view(person, robot).pose.x > 5.3
    assert kb.best_view(Pose(4.5, 2.5, 0), robot) == whose.BestView(None, "They are in a private place.")
    kb.set_layout(ROOMS[1:])
    assert kb.best_view(person, robot).pose.x > 4.7
    kb.pause()
    assert kb.best_view(person, robot).pose is None


def test_it_does_not_drive_through_a_private_room(kb):
    kb.set_layout([whose.Outline("bathroom", [(4, 0), (6, 5)])], map=floor())
    assert kb.best_view(Pose(2, 2.5, NORTH), (8, 2.5)).pose
    kb.keep_private("bathroom")
    assert kb.best_view(Pose(2, 2.5, NORTH), (8, 2.5)).pose is None


def test_what_is_missing_or_wrong_is_named(kb):
    with pytest.raises(whose.InputError, match="no occupancy map"):
        kb.best_view(Pose(1, 1, 0), (2, 2))
    with pytest.raises(whose.InputError, match="on no map"):
        whose.best_view(Pose(1, 1, math.nan), (2, 2), floor())
    with pytest.raises(whose.InputError, match=r"whose\.Pose"):
        kb.best_view((1, 1, 0), (2, 2))
    assert "robot" in whose.best_view(Pose(1, 1, 0), (20, 2), floor()).say


def test_the_command_needs_no_home_if_it_has_a_map():
    options = ["--person", "2", "6", "-1.57", "--robot", "5", "3.75", "--map", str(ROOT / "examples/map.yaml")]
    pose = json.loads(CliRunner().invoke(main, ["--json", "best-view", *options]).output)["pose"]
    assert off_centre(Pose(2, 6, -1.57), Pose(**pose)) < math.radians(45)


@pytest.fixture
def offers(kb, monkeypatch):
    """The seconds at which a view is offered, while the robot stands at 8, 2.5 and sees these people."""
    monkeypatch.setattr(live, "_FRESH_SECONDS", math.inf)
    kb.set_layout(ROOMS, map=floor())
    viewpoint = SimpleNamespace(is_localised=True, calibration=SimpleNamespace(position=(8, 2.5, 1.2)))

    def during(seconds, people_at):
        def offer(second):
            frame = SimpleNamespace(time=1000 * second, viewpoint=viewpoint)
            kb._link.live.show(0, live.View(frame, "study", people_at(second)))
            return kb.offer_view()

        return [second for second in seconds if offer(second)]

    return during


def turned_away(x, y=2.5, name=None):
    return live.Bystander(name, False, (x, y, 1.1), WEST)


def test_a_view_is_offered_once_for_each_who_cannot_be_identified(offers):
    assert offers(range(200), lambda _: [turned_away(6), turned_away(3, 1)]) == [3, 63]
    assert offers(range(230, 240), lambda _: [turned_away(5, 3.5)]) == []
    assert offers(range(1000, 1010), lambda _: [turned_away(6)]) == [1003]


@pytest.mark.parametrize(
    "people_at",
    [
        lambda second: [turned_away(6, name="ann" if second < 2 else None)],
        lambda second: [turned_away(7 - 0.6 * second)],
        lambda _: [live.Bystander(None, True, (6.5, 2.5, 1.1), 0)],
        lambda _: [live.Bystander(None, False)],
    ],
    ids=["recognised before", "walking past", "a stranger in plain view", "on no map"],
)
def test_others_are_left_alone(offers, people_at):
    assert offers(range(10), people_at) == []


def test_none_is_offered_once_anybody_has_opted_out_as_it_may_be_them(kb, offers):
    kb.opt_out("maria")
    assert offers(range(10), lambda _: [turned_away(6)]) == []
    kb.opt_in("maria")
    assert len(offers(range(10, 20), lambda _: [turned_away(6)])) == 1
