"""Measure which way bodies are taken to face: python benchmarks/orientation.py [tuning]

orientation.csv has people in the shared photos and clips, with the way that the trunk faces in the picture. They are
model-labelled, from contact sheets and before any prediction was seen. Those too hidden to tell were left out.
"""

import csv
import math
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from whose.adapters.photos import read_photo
from whose.perception.anatomy.bodies import SMALLEST_BODY, find_bodies
from whose.perception.anatomy.landmarks import load_landmarker
from whose.perception.anatomy.orientation import orientation_of
from whose.perception.detecting.detections import PERSON, Detection
from whose.perception.faces.choosing import face_of
from whose.perception.geometry import Box

from footage import frames_of, rgb
from support import shared
from tables import table

BINS = ("front", "front-right", "right", "back-right", "back", "back-left", "left", "front-left")
SOURCES = {"everyday photos": "holders/coco", "street portraits": "holders/ccp", "clips": "videos", "all": ""}


def labelled(part):
    with Path(__file__).with_suffix(".csv").open() as file:
        return [row for row in csv.DictReader(file) if row["part"] == part]


clip = cache(frames_of)


def body_of(row):
    """From the labelled box, so that the detector is not measured too."""
    file, frame = row["file"], row["frame"]
    image = rgb(clip(Path(file).name)[int(frame)]) if frame else read_photo(shared(f"data/{file}"))
    person = Detection(Box(*(float(row[edge]) for edge in Box._fields)), {PERSON: 1})
    (body,) = find_bodies(image, [person], 1, load_landmarker(), SMALLEST_BODY)
    body.face = face_of(image, body)
    return body


def bins_apart(turn, label):
    """No answer is as wrong as can be."""
    if turn is None:
        return len(BINS) // 2
    return abs(math.remainder(round(turn / math.tau * len(BINS)) - BINS.index(label), len(BINS)))


def share(hits):
    hits = list(hits)
    return f"{sum(hits) / len(hits):.0%}"


def scores(results):
    """Of pairs of a turn and a label."""
    apart = [bins_apart(*each) for each in results]
    return share(each == 0 for each in apart), share(each <= 1 for each in apart)


def main(part="test"):
    rows = labelled(part)
    bodies = [body_of(row) for row in rows]
    began = time.process_time()
    seen = [orientation_of(body) for body in bodies]
    print(f"{(time.process_time() - began) / len(rows) * 1000:.2f} ms a body, given its landmarks\n")
    lines = []
    for name, prefix in SOURCES.items():
        results = [
            (it.turn, row["facing"]) for it, row in zip(seen, rows, strict=True) if row["file"].startswith(prefix)
        ]
        ((commonest, _),) = Counter(label for _, label in results).most_common(1)
        guesses = [(BINS.index(commonest) / len(BINS) * math.tau, label) for _, label in results]
        answered = share(turn is not None for turn, _ in results)
        lines.append((name, str(len(results)), answered, *scores(results), " / ".join(scores(guesses))))
    table(("", "people", "answered", "right bin", "within one", "always the commonest"), lines)
    facing = {
        label: [it.faces_the_camera for it, row in zip(seen, rows, strict=True) if row["facing"] == label]
        for label in BINS
    }
    table(("trunk", *BINS), [("taken to face the camera", *(f"{sum(it)} of {len(it)}" for it in facing.values()))])


if __name__ == "__main__":
    main(*sys.argv[1:])
