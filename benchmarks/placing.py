"""A staged robot drives past a table with known and strange cups on it: what it reports, and how well placed."""

import argparse
import logging
import math
import random
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import whose

from staging import Actor, Prop
from staging.flat import MAP, OUTLINES, Somebody, Something, write_drive
from staging.props import VIEWS
from support import at
from tables import table

KNOWN, STRANGE = ("cup4", "cup5"), ("cup1", "cup2", "cup3", "cup6")
TOP, HALF_A_CUP = 0.75, 0.07
SAME_THING = 0.17
"""A sighting so near to a thing is of that one. They stand 0.4 m apart."""


def teach(kb, folder, number, model):
    """Somebody carries it past the robot once, turning it."""
    walk = [Somebody(Actor(number, number), (2.85 + 0.12 * look, 7), Prop(model), 1 + look) for look in range(4)]
    shots, seen = [(whose.Pose(3, 5.6, math.pi / 2), [each]) for each in walk], []
    kb.watch(write_drive(folder / model, shots, at(days=-1, hours=number)), on_sighting=seen.append)
    for item in {each.item for each in seen if each.person and each.item}:
        kb.rename(item, f"the {model}")


def drive_past(rng):
    """The two known cups and a strange one, each showing any side."""
    models = rng.sample([*KNOWN, rng.choice(STRANGE)], 3)
    cast = [
        Something(Prop(model), (1.3 + 0.4 * number, rng.uniform(1.1, 1.5), TOP), rng.randrange(len(VIEWS)))
        for number, model in enumerate(models)
    ]
    y, yaw = rng.uniform(2.5, 2.85), rng.uniform(-0.1, 0.1) - math.pi / 2
    return [(whose.Pose(1.4 + 0.15 * number, y, yaw), cast) for number in range(5)]


def scores(kb, folder, drives, has_depth):
    errors, wrong, surfaces = [], 0, 0
    for shots in drives:
        hours, seen = len(list(folder.glob("drive-*"))), []
        kb.watch(
            write_drive(folder / f"drive-{hours}", shots, at(hours=hours), has_depth=has_depth), on_sighting=seen.append
        )
        middles = {f"the {each.prop.model}": (*each.foot[:2], TOP + HALF_A_CUP) for each in shots[0][1]}
        for each in {each.item: each for each in seen}.values():
            error = math.dist(each.location.position or (0, 0, 0), middles.get(each.item, (0, 0, 9)))
            wrong += error > SAME_THING
            errors += [error] * (error <= SAME_THING)
            surfaces += (each.place, each.location.surface) == ("kitchen", "table")
    off = [f"{100 * of(errors):.0f} cm" if errors else "" for of in (statistics.median, max)]
    return f"{len(errors)} of {2 * len(drives)}", str(wrong), f"{surfaces} of {len(errors) + wrong}", *off


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drives", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("whose").setLevel(logging.ERROR)
    rng = random.Random(options.seed)
    drives = [drive_past(rng) for _ in range(options.drives)]
    with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(Path(folder, "home"), create=True) as kb:
        kb.set_layout(OUTLINES, map=MAP)
        for number, model in enumerate(KNOWN):
            teach(kb, Path(folder), number, model)
        rows = [(name, *scores(kb, Path(folder), drives, name == "with depth")) for name in ("with depth", "without")]
    table(("", "known cups reported", "wrong", "right room and surface", "median error", "worst"), rows)


if __name__ == "__main__":
    main()
