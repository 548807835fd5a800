"""Days in a staged home: who owns what, and who walks past with what."""

import random
from collections import Counter
from datetime import datetime
from itertools import cycle
from typing import NamedTuple

from .bodies import OUTFITS
from .heads import FACES, PHOTOS
from .props import CARS, CUPS, VIEWS, Prop
from .scenes import Actor, Walk, stage
from support import at

PLACES = ("kitchen", "hall", "living room", "study")

_ACTORS, _CARS = 4, 2
_TWICE_A_DAY, _BORROWED, _TURNED_AWAY = 0.2, 0.12, 0.25
_IN_COMPANY, _CROSSING, _CUP_ON_SHELF = 0.25, 0.5, 0.2
_FIRST_HOUR, _HOURS = -4, 10
"""From noon."""


class Scene(NamedTuple):
    start: datetime
    walks: list[Walk]
    looks: int
    room: int
    on_shelf: Prop | None
    seed: int

    def frames(self):
        return stage(self.walks, self.looks, room=self.room, on_shelf=self.on_shelf, seed=self.seed)


class Script(NamedTuple):
    owners: dict[Prop, int]
    """The face of each prop's owner."""
    twins: tuple[Prop, ...]
    scenes: list[Scene]


def write_script(seed=0, days=5, *, twins=False):
    """More days add scenes to those of fewer."""
    rng = random.Random(seed)
    faces = rng.sample(range(len(FACES)), _ACTORS)
    props = [Prop(model) for model in (*rng.sample(CUPS, len(CUPS)), *rng.sample(CARS, _CARS))]
    owners = dict(zip(props, cycle(faces)))
    pair = (props[0], props[0]._replace(copy=1)) if twins else ()
    if twins:
        owners[pair[1]] = faces[1]
    # There are too few outfits for a new one every day, so each actor goes round a wardrobe of their own.
    outfits = rng.sample(range(len(OUTFITS)), len(OUTFITS))
    wardrobes = {face: cycle(outfits[number::_ACTORS]) for number, face in enumerate(faces)}
    photos = {face: cycle(rng.sample(range(PHOTOS), PHOTOS)) for face in faces}
    scenes = []
    for day in range(days):
        worn = {face: next(wardrobe) for face, wardrobe in wardrobes.items()}
        groups = _grouped(_handlings(owners, rng), rng)
        if twins and day % 2 == 0:
            groups.insert(rng.randint(0, len(groups)), [(owners[twin], twin) for twin in pair])
        for number, (group, facing) in enumerate(zip(groups, _facing(groups, rng), strict=True)):
            walks = [
                Walk(Actor(face, worn[face], next(photos[face])), prop, facing=facing, view=rng.randrange(len(VIEWS)))
                for face, prop in group
            ]
            start = at(days=day, hours=_FIRST_HOUR, minutes=60 * _HOURS * number // len(groups))
            scenes.append(_scene(start, walks, rng))
    return Script(owners, pair, scenes)


def _handlings(owners, rng):
    """A day's pairs of face and prop, in order."""
    own = [(face, prop) for prop, face in owners.items() for _ in range(1 + (rng.random() < _TWICE_A_DAY))]
    lent = [each for each in own if rng.random() < _BORROWED / (1 - _BORROWED)]
    handlings = own + [(rng.choice(sorted({*owners.values()} - {face})), prop) for face, prop in lent]
    return rng.sample(handlings, len(handlings))


def _grouped(handlings, rng):
    groups = []
    for face, prop in handlings:
        fits = groups and len(groups[-1]) == 1 and groups[-1][0][0] != face and groups[-1][0][1] != prop
        if fits and rng.random() < _IN_COMPANY:
            groups[-1].append((face, prop))
        else:
            groups.append([(face, prop)])
    return groups


def _facing(groups, rng):
    """Whether each scene of a day shows faces. Everybody's is shown in one at least."""
    facing = [True] * len(groups)
    shown = Counter(face for group in groups for face, _ in group)
    for number in rng.sample(range(len(groups)), len(groups)):
        faces = [face for face, _ in groups[number]]
        if facing.count(False) < round(_TURNED_AWAY * len(groups)) and all(shown[face] > 1 for face in faces):
            facing[number] = False
            shown.subtract(faces)
    return facing


def _scene(start, walks, rng):
    looks = rng.randint(4, 6)
    if len(walks) == 1:
        middle, reach = rng.uniform(270, 370), rng.uniform(15, 24) * (looks - 1)
        routes = [(middle - reach, middle + reach)]
    elif rng.random() < _CROSSING:
        looks, routes = 6, [(160, 480), (480, 160)]
    else:
        routes = [(135, 205), (435, 505)]
    way = rng.choice((1, -1))
    walks = [
        walk._replace(start=route[::way][0], end=route[::way][1]) for walk, route in zip(walks, routes, strict=True)
    ]
    idle = [Prop(cup) for cup in CUPS if all(walk.prop.model != cup for walk in walks)]
    on_shelf = rng.choice(idle) if rng.random() < _CUP_ON_SHELF else None
    return Scene(start, walks, looks, rng.randrange(len(PLACES)), on_shelf, rng.getrandbits(32))
