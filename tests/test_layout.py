"""Outlines and maps: reading and keeping them, and the surface and pose that a goal gets from them."""

import json
import math
import random
import subprocess
import sys

import numpy as np
import pytest

import whose
from whose.adapters import maps, outlines
from whose.ontology.layout import Layout
from whose.ontology.space import Location
from whose.ontology.times import milliseconds, now
from whose.ontology.values import Sighting
from whose.reasoning.approaching import approach

from support import ROOT, at, run_json

OUTLINES, MAP = ROOT / "examples/outlines.txt", ROOT / "examples/map.yaml"
ON_THE_TABLE = Location("table", (1.7, 1.4, 0.8), (1.7, 2.6))
TABLE = whose.Outline("table", [(1, 0.5), (2.5, 0.5), (2.5, 2), (1, 2)], 0.75)


@pytest.fixture
def flat():
    return Layout(outlines.read(OUTLINES), maps.read(MAP).grid)


@pytest.fixture
def kb(tmp_path):
    with whose.KnowledgeBase(tmp_path / "home", create=True) as opened:
        opened.set_layout(OUTLINES)
        seen(opened, "kitchen", ON_THE_TABLE, person="ann", hours=-1)
        seen(opened, "kitchen", ON_THE_TABLE)
        opened.state("cup-1", "ann")
        yield opened


def seen(kb, place, location, person="", time=None, **later):
    time = time or milliseconds(at(**later))
    kb._intake.record([Sighting(time, person, "cup-1", "cup", place=place, location=location)])


def wanted(kb):
    (goal,) = kb.ask("bring me my cup", speaker="ann").goals
    return goal


def written(tmp_path, text):
    (path := tmp_path / "outlines.txt").write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "line",
    [
        "table: (1, 0.5) (2.5, 2) height 0.75",
        "- table : (1,.5), (2.5,2), Height: 75 cm  # by the window",
        "table: [[1, 0.5], [2.5, 0.5], [2.5, 2], [1, 2], [1, 0.5]] height=0.75m.",
        "\u201ctable\u201d: (1; 0,5) to (2,5; 2); height 0,75",
        "table: height 0.75 (1 0.5) (2,5 2)",
    ],
)
def test_an_outline_as_people_type_it(tmp_path, line):
    assert outlines.read(written(tmp_path, line)) == [TABLE]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("kitchen (0, 0) (4, 3)", "line 2.*not an outline"),
        ("kitchen: (0, 0) (4, 3) 0.75", "not an outline"),
        ("kitchen: (0,5,1,5) (4, 3)", "not an outline"),
        ("kitchen: (0, 0) (4, 0)", "line 2: kitchen has no area"),
        ("kitchen: (0, 0) (4, 3) (4, 0) (0, 3)", "crosses itself"),
        ("kitchen: (0, 0) (nan, 3)", "on no map"),
        ("table: (0, 0) (1, 1) height 75", "in metres"),
        ("", "no outline"),
    ],
)
def test_a_slip_in_an_outline_is_named(tmp_path, line, cause):
    with pytest.raises(whose.InputError, match=cause):
        outlines.read(written(tmp_path, f"# The flat\n{line}"))


def test_a_slip_in_json_makes_no_room_of_a_table(tmp_path):
    with pytest.raises(whose.InputError, match="hight"):
        outlines.read(written(tmp_path, '[{"name": "table", "corners": [[1, 0], [2, 2]], "hight": 0.75}]'))


def test_any_text_gives_outlines_or_a_message(tmp_path):
    rng, pieces = random.Random(0), [*"(),;:-.[]# \n", "1", "2.5", "e9", "height", "cm", "hall: ", "(1, 2)", "(3, 5)"]
    read = 0
    for _ in range(300):
        line = list("hall: (0, 0) (4, 0) (4, 3)")
        line.insert(rng.randrange(len(line)), "".join(rng.choices(pieces, k=rng.randint(1, 2))))
        try:
            read += all(each.area > 0 for each in outlines.read(written(tmp_path, "".join(line))))
        except whose.InputError:
            continue
    assert 30 < read < 270


@pytest.mark.parametrize(
    ("settings", "shades", "percentages"),
    [
        ("", [254, 0, 205, 128], [0, 100, -1, -1]),
        ("free_thresh: 0.25", [254, 0, 205, 200], [0, 100, -1, 0]),
        ("negate: 1", [1, 255, 128], [0, 100, -1]),
        ("negate: true\nmode: scale\nfree_thresh: 0.2\noccupied_thresh: 0.6", [0, 102, 255], [0, 50, 100]),
        ("mode: raw", [0, 40, 100, 255], [0, 40, 100, -1]),
    ],
)
def test_a_maps_shades_mean_what_its_description_says(tmp_path, settings, shades, percentages):
    (tmp_path / "a.pgm").write_text(f"P2\n# saved\n1 {len(shades)}\n255\n{' '.join(map(str, shades))}\n")
    (tmp_path / "a.yaml").write_text(f"image: a.pgm\nresolution: 5e-2\norigin: [-1, 2, 0.5]\n{settings}")
    found = maps.read(tmp_path / "a.yaml")
    assert (found.resolution, found.origin, found.width) == (0.05, whose.Pose(-1, 2, 0.5), 1)
    assert np.frombuffer(found.data, np.int8).tolist() == percentages[::-1]


def test_what_is_transparent_is_unknown_and_a_broken_map_is_named(tmp_path):
    maps.Image.fromarray(np.uint8([[[255, 255, 255, 255], [255, 255, 255, 0]]])).save(picture := tmp_path / "a.png")
    (description := tmp_path / "a.yaml").write_text("image: a.png\nresolution: 1\norigin: [0, 0, 0]")
    assert maps.read(description).data == b"\0\xff"
    picture.write_bytes(picture.read_bytes()[:40])
    with pytest.raises(whose.InputError, match="whole PGM or PNG"):
        maps.read(description)
    description.write_text("image: a.png\norigin: [0, 0, 0]")
    with pytest.raises(whose.InputError, match="resolution"):
        maps.read(description)


@pytest.mark.parametrize(
    ("foot", "is_held", "surface"),
    [
        ((1.5, 1, 0.77), False, "table"),
        ((0.95, 1, 0.7), True, "table"),
        ((1.5, 1, 0.02), False, "floor"),
        ((3.6, 1, 0.4), False, "counter"),
        ((3.6, 1, 0.4), True, ""),
        ((1.5, 1, 1.1), False, ""),
    ],
)
def test_the_surface_goes_by_a_things_foot(foot, is_held, surface):
    assert Layout(outlines.read(OUTLINES)).surface_at(foot, is_held=is_held) == surface


def test_every_pose_is_free_reachable_in_the_things_room_and_faces_it(flat):
    rng, can_reach, within_reach = random.Random(0), flat.grid.reach_from((5, 3.7), flat.radius), 0
    for _ in range(40):
        thing = rng.uniform(0.1, 9.9), rng.uniform(0.1, 7.9)
        pose = approach(thing, (5, 3.7), flat)
        spot, metres = (pose.x, pose.y), math.dist((pose.x, pose.y), thing)
        assert can_reach(spot)
        assert flat.room_at(spot) == flat.room_at(thing)
        assert all(each.distance_to(spot) > flat.radius for each in flat.furniture)
        assert (pose.x + metres * math.cos(pose.yaw), pose.y + metres * math.sin(pose.yaw)) == pytest.approx(
            thing, abs=0.01
        )
        within_reach += metres <= flat.reach + 0.01
    assert within_reach >= 39


def test_the_robot_goes_round_the_table_to_reach_and_never_through_a_wall(flat):
    assert approach((1.7, 0.85), (1.7, 2.6), flat).y < 0.8
    only_a_map = Layout(grid=flat.grid)
    assert approach((5.85, 1), (5, 2), only_a_map).x < 5.7
    assert approach((5, 1), (5, 3.7), Layout(flat.outlines, flat.grid, radius=0.5)) is None
    assert approach((5, 1), (5.9, -3), flat)


def test_with_no_layout_the_pose_is_on_the_line_of_sight():
    assert approach((3, 0), (0, 0), Layout()) == whose.Pose(2.3, 0, 0)
    assert approach((3, 0), (0, 0), Layout(), is_held=True) == whose.Pose(2.25, 0, 0)
    assert approach((3, 0), None, Layout()) is None


def test_a_goal_has_the_surface_and_the_pose_under_todays_names(kb):
    kb.rename("kitchen", "galley")
    reply = kb.ask("bring me my cup", speaker="ann")
    assert reply.say == "Getting your cup from the table in the galley."
    pose = whose.Pose(1.7, 2.1, -1.571)
    assert reply.goals == [whose.Goal("bring", "cup-1", "galley", "ann", None, "table", (1.7, 1.4, 0.8), pose)]
    assert kb.claim("tiago").goals[0].goal == reply.goals[0]
    assert kb.layout().outlines[0].name == "galley"


def test_a_goal_follows_its_item_and_never_keeps_an_old_position(kb):
    (number,) = kb.ask("bring me my cup", speaker="ann").goal_ids
    seen(kb, "study", Location("desk", (9, 7.4, 0.8), (8, 6)), time=now() - 1000)
    goal = kb.claim("tiago").goals[0].goal
    assert (goal.from_, goal.surface, goal.position) == ("study", "desk", (9, 7.4, 0.8))
    assert kb.report(number, "not-there", robot="tiago", place="study").goal.position is None
    assert wanted(kb).pose is None


def test_a_claimed_goal_starts_where_the_speaker_said_and_not_at_an_older_sighting(kb):
    (goal,) = kb.ask("bring me my cup from the study", speaker="ann").goals
    assert (goal.from_, goal.pose) == ("study", None)
    assert kb.claim("tiago").goals[0].goal == goal


@pytest.mark.parametrize("news", [("kitchen", None), ("", Location())], ids=["by a camera on no map", "while lost"])
def test_a_newer_sighting_ends_a_position(kb, news):
    seen(kb, *news, person="ann", hours=1)
    assert (wanted(kb).surface, wanted(kb).position, wanted(kb).pose) == (None, None, None)


def test_the_layout_outlasts_a_forget_and_a_restore_and_a_bad_one_changes_nothing(kb, tmp_path):
    before = kb.set_layout(map=MAP, reach=0.7)
    assert (len(before.outlines), before.map.width, before.radius, before.reach) == (9, 101, 0.3, 0.7)
    kb.backup(tmp_path / "home.zip")
    for bad in ({"radius": 0.8}, {"outlines": [whose.Outline("attic", [(0, 0)])]}, {"outlines": [TABLE] * 501}):
        with pytest.raises(whose.InputError):
            kb.set_layout(**bad)
    kb.forget("cup-1")
    assert kb.layout() == before
    assert kb.clear_layout() == whose.LayoutState([], None, 0.3, 0.85)
    kb.restore(tmp_path / "home.zip")
    assert kb.layout() == before


def test_a_layout_is_kept_on_a_server(oxigraph, tmp_path):
    address = oxigraph.new_home()
    with whose.KnowledgeBase(tmp_path / "on a server", create=True, store=address) as first:
        before = first.set_layout(OUTLINES, map=MAP)
        seen(first, "kitchen", ON_THE_TABLE, person="ann")
    with whose.KnowledgeBase(tmp_path / "elsewhere", store=address) as second:
        assert second.layout() == before
        assert second.ask("take cup-1", speaker="ann").goals[0].pose == whose.Pose(1.7, 2.15, -1.571)


def test_the_command_takes_back_what_it_prints_and_a_cold_ask_loads_no_numpy(kb, tmp_path):
    kb.owners()
    kb.close()
    db = "--db", tmp_path / "home"
    printed = run_json(*db, "layout", "--map", MAP)
    assert (
        run_json("--db", tmp_path / "other", "layout", written(tmp_path, json.dumps(printed)), "--map", MAP) == printed
    )
    program = (
        "import sys, whose; from whose.ontology.documents import to_json\n"
        "with whose.KnowledgeBase(sys.argv[1]) as kb: print(to_json(kb.ask('take my cup', speaker='ann').goals))\n"
        "assert 'numpy' not in sys.modules"
    )
    (goal,) = json.loads(subprocess.check_output([sys.executable, "-c", program, db[1]]))
    assert (goal["position"], goal["pose"]) == ([1.7, 1.4, 0.8], {"x": 1.7, "y": 2.1, "yaw": -1.571})
    with whose.KnowledgeBase(db[1]) as again:
        assert again.ask("stop", speaker="ann").event.goals[0].pose == whose.Pose(1.7, 2.1, -1.571)
