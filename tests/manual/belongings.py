"""A reader's own clips, photos and bags, staged. A file's name says what it shows."""

import re
import shutil
from functools import cache

import cv2
import numpy as np

from footage import rgb, write_clip
from staging import FACES, RATE, Actor, Prop, Walk, bags, stage
from staging.props import VIEWS
from staging.tables import FOCAL_LENGTH, Standing, lay_table
from support import MONDAY, shared

PEOPLE = ("ann", "bob", "mia", "maria")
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
    elif path.suffix in (".bag", ".mcap") or subject == "rosbag":
        _record(path, walk_of(face))
    elif subject == "frames":
        path.mkdir()
        for number, frame in enumerate(walk_of(face)):
            cv2.imwrite(f"{path}/{number}.jpg", frame)
    elif path.suffix == ".png" and "depth" in path.stem:
        cv2.imwrite(str(path), millimetres_of(table()))
    elif path.suffix in (".jpg", ".png"):
        cv2.imwrite(str(path), _photo(subject, face, int(number or 0)))


def millimetres_of(photo):
    return np.round(np.nan_to_num(photo.depth) * 1000).astype(np.uint16)


def _photo(subject, face, number):
    if subject in PEOPLE:
        return cv2.imread(str(sorted(shared(f"data/faces/lfw/{FACES[face]}").iterdir())[number]))
    if subject in ("cup", "mug"):
        return cv2.imread(str(photo_of("cup5", number)))
    if subject == "party":
        return stage([Walk(Actor(each, each), None, x, x) for each, x in enumerate((110, 320, 530))], looks=1)[0]
    return cv2.cvtColor(table().photo, cv2.COLOR_RGB2BGR) if subject == "table" else walk_of(face)[0]


def _record(path, frames):
    """A robot stands in the kitchen of examples/outlines.txt, with a camera on its head."""
    start = round(MONDAY.timestamp()) * bags.SECOND
    published = [bags.mounted(start), bags.transform(start, "world", "map", topic="/tf_static")]
    for number, frame in enumerate(frames):
        stamp = start + number * bags.SECOND // RATE
        published += [bags.image(stamp, rgb(frame), topic="/head/image_raw"), *bags.standing(stamp, 0.5, 2, 0)]
        published.append(bags.info(stamp, 640, 480, FOCAL_LENGTH, "/head/camera_info"))
    if path.suffix == ".mcap":
        shutil.move(next(bags.write_bag(path.with_suffix(""), published, "mcap").glob("*.mcap")), path)
    else:
        bags.write_bag(path, published)
