"""A reader's own clips, photos and recordings, staged. A file's name says what it shows."""

import re
from functools import cache

import cv2
import numpy as np

import whose

from footage import write_clip
from staging import FACES, RATE, Actor, Prop, Walk, stage
from staging.props import VIEWS
from staging.tables import Standing, lay_table
from support import shared

PEOPLE = ("ann", "bob", "mia")
CUP = "cup4"
"""Ann's, which is on the table."""


@cache
def walk_of(face):
    return stage([Walk(Actor(face, outfit=face), Prop("cup5" if face else CUP), 280, 360)], looks=3)


@cache
def table():
    return lay_table([Standing(CUP, -0.1), Standing("cup5", 0.15)]).photo


def photo_of(thing, number):
    return shared(f"data/instances/eth80/{thing}/{VIEWS[number]}.jpg")


def make(path):
    """It shows Ann with her cup, unless it names somebody or something else."""
    subject, number = re.match(r"([a-z]*)\D*(\d?)", path.stem).groups()
    face = PEOPLE.index(subject) if subject in PEOPLE else 0
    if path.suffix == ".mp4":
        write_clip(path, walk_of(face), RATE)
    elif path.suffix == ".wav":
        whose.speak("Bring me my cup.", to=path)
    elif "depth" in path.stem:
        cv2.imwrite(str(path), np.round(np.nan_to_num(table().depth) * 1000).astype(np.uint16))
    else:
        cv2.imwrite(str(path), _photo(subject, face, int(number or 0)))


def _photo(subject, face, number):
    if subject in PEOPLE:
        return cv2.imread(str(sorted(shared(f"data/faces/lfw/{FACES[face]}").iterdir())[number]))
    if subject in ("cup", "mug"):
        return cv2.imread(str(photo_of("cup5", number)))
    if subject == "party":
        return stage([Walk(Actor(each, each), None, x, x) for each, x in enumerate((110, 320, 530))], looks=1)[0]
    return cv2.cvtColor(table().photo, cv2.COLOR_RGB2BGR) if subject == "table" else walk_of(face)[0]
