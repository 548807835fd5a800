"""Time `watch` beside the same models in stock PyTorch on every frame, and with each of its savings switched off."""

import argparse
import csv
import io
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import cv2

import whose

from footage import write_clip
from tables import table

WAYS = {
    "watch": {},
    "no tracking": {"pursues": False},
    "no attention": {"looks_a_second": 3},
    "stock": {"pursues": False, "looks_a_second": 1000, "runtime": "torch"},
}


def switch_off(pursues=True, looks_a_second=None, runtime=None):
    """With no attention, the networks see the whole picture, every hand and every spot, at a steady rate."""
    os.environ |= {"WHOSE_RUNTIME": runtime} if runtime else {}
    from whose.knowledge import extras

    with extras.needing("vision"):
        from whose.knowledge.watch import watching
        from whose.perception import geometry
        from whose.perception.anatomy import bodies
        from whose.perception.detecting import eyes
        from whose.perception.following import glances, hand_search, pursuit, tracks, watcher
    if not pursues:
        pursuit.Pursuit.take_up = lambda *_: None
    if looks_a_second:
        watching.FRAMES_A_SECOND = max(looks_a_second, watcher.FRAMES_A_SECOND)

        def is_due(self, time, *_):
            return self._looked_at is None or time - self._looked_at >= 900 / looks_a_second

        def stare(self, time, image, *_):
            self._looked_at = time
            return glances.Glance(geometry.Box.of(image), 640)

        glances.Glances.is_due, glances.Glances.choose = is_due, stare
        eyes.NEAR = bodies.SMALLEST_BODY
        hand_search.HandSearch.choose = lambda _, free, **__: list(free)
        tracks.PersonTrack.known_to_lack = lambda *_: []


def rate_of(video):
    return cv2.VideoCapture(video).get(cv2.CAP_PROP_FPS)


def watched(video, seconds):
    capture, most, log = cv2.VideoCapture(video), seconds * rate_of(video), io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(Path(folder, "home"), create=True) as kb:
        if capture.get(cv2.CAP_PROP_FRAME_COUNT) > most:
            beginning = [capture.read()[1] for _ in range(round(most))]
            video = write_clip(Path(folder, "beginning.mp4"), beginning, rate_of(video))
        summary = kb.watch(video, person="ann")
        kb.export(log, "csv")
    rows = csv.DictReader(io.StringIO(log.getvalue().decode("utf-8-sig")))
    pairs = {(row["person"], row["item"], row["category"]) for row in rows}
    return {"rate": summary.frames / summary.seconds, "pairs": sorted(category for *_, category in pairs)}


def in_its_own_process(way):
    output = subprocess.check_output([sys.executable, *sys.argv, "--only", way], text=True)
    print(way, output, sep="\n", file=sys.stderr)
    return [json.loads(line) for line in output.splitlines()]


def listed(pairs):
    return ", ".join(f"{count} {category}" for category, count in Counter(pairs).items()) or "none"


def speed(result, stock):
    ratio = f" ({result['rate'] / stock['rate']:.0f}x)" if stock and result is not stock else ""
    return f"{result['rate']:.1f}{ratio}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="take only so much of each")
    parser.add_argument("--only", choices=WAYS, help="print this one's results as JSON")
    parser.add_argument("--without", choices=list(WAYS)[1:], action="append", default=[], help="stock takes long")
    options = parser.parse_args()
    if options.only:
        logging.getLogger("whose").setLevel(logging.ERROR)
        switch_off(**WAYS[options.only])
        for video in options.videos:
            print(json.dumps(watched(video, options.seconds)), flush=True)
        return

    results = {way: in_its_own_process(way) for way in WAYS if way not in options.without}
    speeds, finds = [], []
    for video, *row in zip(options.videos, *results.values(), strict=True):
        own_rate, stock = rate_of(video), row[-1] if "stock" in results else None
        speeds.append((Path(video).name, f"{own_rate:.3g}", *(speed(each, stock) for each in row)))
        finds.append((Path(video).name, *(listed(each["pairs"]) for each in row)))
    table(("frames a second", "its own", *results), speeds)
    table(("pairs of person and item", *results), finds)


if __name__ == "__main__":
    main()
