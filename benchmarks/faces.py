"""Score face recognition, and finding people in composed crowds: python benchmarks/faces.py FOLDER [SEED]

FOLDER has a labels.csv with the columns image, source, identity and role. WHOSE_FACE_MODEL chooses the model.
"""

import csv
import sys
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from whose.adapters.photos import read_photo
from whose.perception.faces.choosing import main_face
from whose.perception.faces.classifier import classify
from whose.perception.faces.crowd import find_in_crowd
from whose.perception.faces.embedders import load_face_embedder
from whose.perception.geometry import Box
from whose.perception.models import Models

from tables import table

HOUSEHOLDS = 40
CROWDS = 40
COLUMNS, ROWS = 6, 4
FACE_IN_PORTRAIT = 0.45


def embedded(model, photo):
    image = read_photo(photo)
    return [model.embed(image, face, thorough=True)] if (face := main_face(image)) else []


def gallery(views, photos):
    return [view for photo in photos for view in views[photo]]


def tally(model, views, enrolled, others):
    """`enrolled` is photos by name, and `others` pairs of a name and a photo."""
    known = {name: gallery(views, photos) for name, photos in enrolled.items()}
    counts = Counter()
    for name, photo in others:
        verdict = classify(views[photo], known, model.limits)
        role = "known" if name in known else "stranger"
        counts[role] += 1
        counts[role, "new" if verdict.is_stranger else verdict.recognised and verdict.recognised == name] += 1
    return counts


def print_recognition(label, counts):
    shares = [("known", True), ("known", False), ("known", "new"), ("stranger", False), ("stranger", "new")]
    print(f"| {label} | " + " | ".join(f"{counts[share] / counts[share[0]]:.3f}" for share in shares) + " |")


def households(model, views, people, size, photos_each, random):
    """Random households. All other photos, of its members and of everybody else, are then identified."""
    counts = Counter()
    for _ in range(HOUSEHOLDS):
        members = random.choice([name for name in people if len(people[name]) > photos_each], size, replace=False)
        enrolled = {name: list(random.choice(people[name], photos_each, replace=False)) for name in members}
        others = [(name, photo) for name in people for photo in people[name] if photo not in enrolled.get(name, ())]
        counts += tally(model, views, enrolled, others)
    return counts


def crowd(photos, side):
    """Portraits in a grid."""
    cells = [cv2.resize(read_photo(photo), (side, side), interpolation=cv2.INTER_AREA) for photo in photos]
    return np.vstack([np.hstack(cells[row * COLUMNS : (row + 1) * COLUMNS]) for row in range(ROWS)])


def searches(model, views, people, face_size, frames, random):
    """Somebody enrolled alone from three photos is in the last frame of every other search."""
    counts, side, cells = Counter(), round(face_size / FACE_IN_PORTRAIT), COLUMNS * ROWS
    for number in range(2 * CROWDS // frames):
        wanted = random.choice([name for name in people if len(people[name]) > 3])
        *enrolled, probe = random.choice(people[wanted], 4, replace=False)
        others = random.choice([name for name in people if name != wanted], (frames, cells), replace=False)
        photos = [[random.choice(people[name]) for name in names] for names in others]
        cell, is_present = int(random.integers(cells)), number % 2 == 0
        if is_present:
            photos[-1][cell] = probe
        shown = ((time, crowd(each, side)) for time, each in enumerate(photos))
        find = find_in_crowd(shown, model, wanted, {wanted: gallery(views, enrolled)}).find
        place = Box.square((np.array([cell % COLUMNS, cell // COLUMNS]) + 0.5) * side, side)
        is_right = is_present and find and find.time == frames - 1 and find.box.inside(place) > 0.5
        counts[is_present, "none" if not find else "right" if is_right else "wrong"] += 1
    return [counts[True, "right"], counts[True, "wrong"], counts[False, "wrong"]]


def main(folder, seed):
    model, random = load_face_embedder(Models().faces), np.random.default_rng(seed)
    with (folder / "labels.csv").open(newline="") as file:
        rows = [{**row, "image": str(folder / row["image"])} for row in csv.DictReader(file)]
    views = {row["image"]: embedded(model, row["image"]) for row in rows}
    print(f"A main face was found in {sum(map(bool, views.values()))} of {len(views)} photos.\n")

    sixes = {}
    print("| people | recognised | mistaken | taken for a stranger | strangers accepted | strangers told as such |")
    print("| --- " * 6 + "|")
    sources = defaultdict(lambda: defaultdict(list))
    for row in rows:
        sources[row["source"]][row["identity"]].append(row["image"])
    for source, people in sources.items():
        enrolled = defaultdict(list)
        for row in rows:
            if (row["source"], row["role"]) == (source, "enrol"):
                enrolled[row["identity"]].append(row["image"])
        others = [(row["identity"], row["image"]) for row in rows if row["source"] == source and row["role"] != "enrol"]
        print_recognition(f"{source}, as labelled", tally(model, views, enrolled, others))
        for size, photos_each in [(1, 1), (1, 3), (6, 1), (6, 3), (6, 7)]:
            counts = households(model, views, people, size, photos_each, random)
            print_recognition(f"{source}, households of {size}, {photos_each} photos each", counts)
            if (source, size) == ("lfw", 6):
                sixes[photos_each] = counts

    print()
    one, three = (sixes[photos]["known", True] / sixes[photos]["known"] for photos in (1, 3))
    mistaken, accepted = (max(sixes[n][role, False] / sixes[n][role] for n in (1, 3)) for role in ("known", "stranger"))
    print(f"With one photo of each person it recognises {one:.3f}, and with three {three:.3f}.")
    print(f"At most {mistaken:.3f} are mistaken, and {accepted:.3f} of strangers accepted.\n")

    crowds = {size: searches(model, views, sources["lfw"], size, 1, random) for size in (64, 32)}
    lines = [[f"{size} pixels", *(f"{count} of {CROWDS}" for count in counts)] for size, counts in crowds.items()]
    table(["faces of", "found", "wrong face", "said to be present when absent"], lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
