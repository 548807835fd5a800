"""Measure `locate`: python benchmarks/locating.py [tables] [photos] [speed]

Its limits were chosen on other scenes, without the `NEW_SIDES` of the cups, and on six other things from the photos.
Those for faint things were chosen on the first 30 tables, and the last 18 were added afterwards.
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np

import whose
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.locating import located_in
from whose.knowledge.sight.pictures import picture_of
from whose.perception.things.appearance import load_embedder

from footage import frames_of, rgb
from photos import MORE_CUPS, add_cups, seconds
from remembering import networks_remembering
from staging import CUPS
from staging.tables import Standing, lay_table
from support import shared
from tables import table

ENROLLED_SIDES = ("066-063", "066-243", "090-000", "090-090")
NEW_SIDES = ("066-333", "090-270", "045-180", "035-135")
MARKED = ("cup4", "cup5")
SCENES, WITH_TWINS, KNOWN, HOMES_A_SCENE = 24, 24, 4, 3
THINGS = {
    "berry_bowl": "bowl",
    "can": "can",
    "clock": "clock",
    "duck_toy": "toy",
    "grey_sloth_plushie": "toy",
    "monster_toy": "toy",
    "poop_emoji": "toy",
    "teapot": "teapot",
}
OUTCOMES = ("right", "wrong", "ambiguous", "absent")


@contextmanager
def new_home():
    with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
        yield kb


def knowing_only(kb, items):
    """Stands for a home that has enrolled only these. Nothing is saved."""
    known = KnownLooks(kb._registry, kb._models)
    known.things.gallery.views = {item: known.things.gallery.views[known.present_id("item", item)] for item in items}
    return known


def located(kb, item, survey, known):
    """A survey takes nearly all the time, so one serves many questions."""
    return located_in([survey], kb._sought(item), kb._spots, known, load_embedder(kb._models.embedder))


def show(results):
    table(("", "asked", *OUTCOMES), [(case, str(n.total()), *(str(n[o]) for o in OUTCOMES)) for case, n in results])


def laid_tables():
    for number in range(SCENES + WITH_TWINS):
        rng = random.Random(seed := 2000 + number)
        models = rng.sample(CUPS, 3)
        if number >= SCENES:
            twin = CUPS[number % len(CUPS)]
            models = rng.sample([twin, twin, next(each for each in models if each != twin)], 3)
        spots = [(across + rng.uniform(-0.03, 0.03), rng.uniform(0.45, 1)) for across in (-0.33, 0, 0.33)]
        sides = NEW_SIDES if number % 2 else ENROLLED_SIDES
        things = [Standing(m, x * far, far, rng.choice(sides)) for m, (x, far) in zip(models, spots, strict=True)]
        yield things, lay_table(things, room=number // 2, seed=seed)


def from_photos(cup):
    return [shared(f"data/instances/eth80/{cup}/{side}.jpg") for side in ENROLLED_SIDES]


def from_the_camera(cup):
    return [lay_table([Standing(cup, 0, 0.5, side)], room=n, seed=n).photo for n, side in enumerate(ENROLLED_SIDES)]


@networks_remembering()
def on_tables():
    surveys, errors, overlaps = [], [], []
    for photos_of in (from_photos, from_the_camera):
        results, rng = defaultdict(Counter), random.Random(0)
        with new_home() as kb:
            for cup in CUPS:
                kb.enroll(cup, photos_of(cup), category="cup")
            surveys = surveys or [
                (*each, kb._surveyor.survey(picture_of(each[1].photo), "cup")) for each in laid_tables()
            ]
            for things, laid, survey in surveys * HOMES_A_SCENE:
                models = [each.model for each in things]
                side = "a new side" if things[0].side in NEW_SIDES else "an enrolled side"
                known = knowing_only(kb, cups := rng.sample(CUPS, KNOWN))
                for cup in cups:
                    answer, count = located(kb, cup, survey, known), models.count(cup)
                    outcome = answer.status
                    if outcome == "found":
                        masks = [(answer.mask.array & it).sum() / (answer.mask.array | it).sum() for it in laid.masks]
                        it = int(np.argmax(masks))
                        outcome = "right" if models[it] == cup and count == 1 and masks[it] > 0.5 else "wrong"
                    if outcome == "right":
                        at = answer.position
                        errors.append(np.linalg.norm((at.x, at.y, at.z) - laid.positions[it]) * 1000)
                        overlaps.append(masks[it])
                    kind = "marked" if cup in MARKED else "plain white"
                    case = (f"{kind}, not there", f"{kind}, showing {side}", "beside an unknown twin")[count]
                    results[case][outcome] += 1
        print("Enrolled", photos_of.__name__.replace("_", " "), "\n")
        show(sorted(results.items()))
    faint = Counter(each.is_faint for *_, survey in surveys for each in survey.things)
    print(f"Things surveyed: {faint.total()}, {faint[True]} of them faint, for {3 * len(surveys)} cups")
    print(f"Position error: median {statistics.median(errors):.1f} mm, most {max(errors):.1f} mm")
    print(f"Mask overlap (IoU): median {statistics.median(overlaps):.2f}, least {min(overlaps):.2f}\n")


@networks_remembering()
def in_real_photos():
    results = defaultdict(Counter)
    photos = {thing: sorted(shared(f"data/instances/dreambooth/{thing}").glob("*.jpg")) for thing in THINGS}
    with new_home() as kb:
        for thing, category in THINGS.items():
            kb.enroll(thing, photos[thing][:3], category=category)
        ids = {thing: kb._sought(thing).id for thing in THINGS}
        for shown in THINGS:
            others = [thing for thing in THINGS if thing != shown]
            picture = picture_of(photos[shown][3])
            surveys = {category: kb._surveyor.survey(picture, category) for category in set(THINGS.values())}
            status = located(kb, shown, surveys[THINGS[shown]], knowing_only(kb, ids.values())).status
            # There are no boxes to check against, but it is the photo's subject.
            results["in view"][status.replace("found", "right")] += 1
            known = knowing_only(kb, [ids[thing] for thing in others])
            for other in others:
                status = located(kb, other, surveys[THINGS[other]], known).status
                results["not there, and a stranger's thing is"][status.replace("found", "wrong")] += 1
        frames = frames_of("bottles.mp4")
        kb.enroll("bottle-1", rgb(frames[0]), category="bottle")
        for frame in frames[120::200]:
            results["one of three identical bottles"][
                kb.locate("bottle-1", rgb(frame)).status.replace("found", "wrong")
            ] += 1
    show(results.items())


def speed():
    _, laid = next(laid_tables())
    with new_home() as kb:
        kb.enroll("mug", from_photos("cup4"), category="cup")
        rows = [("1 cup known", seconds(lambda: kb.locate("mug", laid.photo)))]
        add_cups(kb)
        rows.append((f"{MORE_CUPS} more, the first call", seconds(lambda: kb.locate("mug", laid.photo), 1)))
        began = time.process_time()
        rows.append((f"{MORE_CUPS} more, later calls", seconds(lambda: kb.locate("mug", laid.photo))))
        print(f"{(time.process_time() - began) / 3:.1f} s of processor time a later call\n")
    table(("three cups in view", "`locate`"), rows)


if __name__ == "__main__":
    parts = {"tables": on_tables, "photos": in_real_photos, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
