"""The occupancy map, beside plain and slow ways to get the same answers."""

import array
import math
import random

import pytest

import whose
from whose.ontology.occupancy import Grid
from whose.ontology.space import Pose

CORNER = Pose(0, 0, 0)
PERCENT = {".": 0, "#": 100, "?": -1}


def drawn(*rows, resolution=1.0, origin=CORNER):
    """The first row is the top one."""
    return Grid.of_message(resolution, origin, len(rows[0]), [PERCENT[cell] for row in rows[::-1] for cell in row])


def test_the_way_leads_round_a_wall_and_not_into_a_closed_room():
    grid = drawn("..#..#.", "..#..#.", ".....#.")
    travel = grid.travel_from((0.5, 2.5), 0)
    assert travel((4.5, 2.5)) == pytest.approx(4 + 2 * math.sqrt(2))
    assert travel((6.5, 0.5)) == travel((2.5, 2.5)) == travel((-3, 0)) == math.inf
    assert grid.sees((0.5, 0.5), (4.5, 0.5))
    assert not grid.sees((0.5, 2.5), (4.5, 2.5))
    assert grid.sees((0.5, 2.5), (2.5, 2.5), spare=0.6)


def test_a_slanting_wall_has_no_chinks():
    grid = drawn("#..", ".#.", "..#")
    assert not grid.sees((0.5, 1.5), (1.5, 2.5))
    assert not grid.reach_from((0.5, 0.5), 0)((2.5, 2.5))


def test_a_wide_robot_does_not_pass_a_narrow_door():
    grid = drawn(*["." * 15 + ("." if 5 <= row < 10 else "#") + "." * 15 for row in range(15)], resolution=0.1)
    assert [grid.reach_from((0.7, 0.7), radius)((2.4, 0.7)) for radius in (0.2, 0.3)] == [True, False]
    # One that has come too near to the wall can still set out.
    assert grid.travel_from((1.45, 0.25), 0.3)((0.7, 0.7)) == pytest.approx(0.9, abs=0.15)


def test_a_turned_map_keeps_its_place_when_its_unknown_margin_goes():
    grid = drawn("????", "?.#?", "????", origin=Pose(10, 20, math.pi / 2))
    assert (grid.width, grid.height) == (2, 1)
    assert [grid.is_free(at) for at in [(8.5, 21.5), (8.5, 22.5), (9.5, 21.5)]] == [True, False, False]


def test_a_messages_data_may_be_any_kind_of_array():
    data = [0, 100, -1, 50]
    grids = {Grid.of_message(1, CORNER, 2, each) for each in (data, array.array("b", data), array.array("i", data))}
    assert len(grids) == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ((0, CORNER, 1, [0]), "resolution"),
        ((1, Pose(math.nan, 0, 0), 1, [0]), "origin"),
        ((1, CORNER, 2, [0, 0, 0]), "whole rows"),
        ((1, CORNER, 1, [-1]), "nothing on the map"),
    ],
)
def test_a_broken_map_is_refused(fields, cause):
    with pytest.raises(whose.InputError, match=cause):
        Grid.of_message(*fields)


@pytest.mark.parametrize("seed", range(12))
def test_room_and_reach_are_as_a_search_of_all_cells_has_them(seed):
    rng = random.Random(seed)
    rows = ["".join(rng.choices(".#?", (30, 1, 1), k=17)) for _ in range(13)]
    grid, radius = drawn(*rows), rng.choice((0, 0.6, 1, 1.7))
    free = {(x, y) for y, row in enumerate(rows[::-1]) for x, cell in enumerate(row) if cell == "."}
    disc = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if math.hypot(x, y) <= (radius and radius + 0.5)]
    roomy = {(x, y) for x, y in free if all((x + dx, y + dy) in free for dx, dy in disc)}
    cells = {(x, y): (x + 0.5, y + 0.5) for x in range(-1, 18) for y in range(-1, 14)}
    assert {cell for cell, at in cells.items() if grid.is_free(at, radius)} == roomy

    reached = {start := min(roomy)}
    for _ in roomy:
        reached |= roomy & {to for x, y in reached for to in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]}
    can_reach, travel = grid.reach_from(cells[start], radius), grid.travel_from(cells[start], radius)
    assert {cell for cell, at in cells.items() if can_reach(at)} == reached
    assert all(math.dist(start, cell) - 1e-9 <= travel(cells[cell]) < math.inf for cell in reached)
