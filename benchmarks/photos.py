"""Time the calls that take a photo, on a small one and a large: python benchmarks/photos.py"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np
from PIL import Image

import whose
from whose.knowledge.sight.known_looks import KnownLooks

from staging import Actor, Prop, Walk, stage
from support import run_json
from tables import table

SIZES = {"640 by 480": (640, 480), "48 megapixels": (8000, 6000)}
MORE_CUPS = 200


def seconds(call, times=3):
    def once():
        began = time.perf_counter()
        call()
        return time.perf_counter() - began

    return f"{statistics.median(once() for _ in range(times)):.2f} s"


def add_cups(kb):
    """Noisy copies of the one cup, each with as many views as a gallery holds."""
    rng, known = np.random.default_rng(0), KnownLooks(kb._registry, kb._models)
    views = known.things.gallery.views
    for number in range(MORE_CUPS):
        rows = np.tile(views["mug"][:4], (12, 1))
        views[kb._registry.introduce("item", f"cup-{number}", "cup")] = rows + rng.normal(0, 0.03, rows.shape)
    known.save()


def column(folder, size):
    photo, home = folder / "photo.jpg", folder / "home"
    (frame,) = stage([Walk(Actor(face=0, outfit=0), Prop("cup4"), start=320)], looks=1)
    Image.fromarray(frame[..., ::-1]).resize(size).save(photo)
    with whose.KnowledgeBase(home, create=True) as kb:
        times = {
            "`see`": seconds(lambda: whose.see(photo)),
            "`enroll` a face": seconds(lambda: kb.enroll("ann", photo)),
            "`enroll` a thing": seconds(lambda: kb.enroll("mug", photo, category="cup")),
            "`identify` a face": seconds(lambda: kb.identify(photo)),
            "`identify` a thing": seconds(lambda: kb.identify(photo, category="cup")),
            "`find`": seconds(lambda: kb.find("ann", photo)),
        }
        add_cups(kb)
        times[f"`identify` among {MORE_CUPS} cups"] = seconds(lambda: kb.identify(photo, category="cup"))
    times["command line: `see`"] = seconds(lambda: run_json("see", photo), 1)
    times["command line: `find`"] = seconds(lambda: run_json("--db", home, "find", "ann", photo), 1)
    return times


def main():
    columns = []
    for size in SIZES.values():
        with tempfile.TemporaryDirectory() as folder:
            columns.append(column(Path(folder), size))
    table(("", *SIZES), [(call, *(each[call] for each in columns)) for call in columns[0]])


if __name__ == "__main__":
    main()
