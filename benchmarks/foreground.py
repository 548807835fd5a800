"""Score and time the ways to cut a held thing out of its box. It prints a table of docs/figures.md.

Scenes are composed, so their masks are known. Their depth is drawn too: flat layers, with a Kinect's noise and holes,
two pixels out of register. The parameters were chosen on seed 1.
"""

import sys
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

import whose
from whose.perception.foreground import Patches, contrasting_thing, thing_in
from whose.perception.geometry import Box, Depth, cut_out, fitted
from whose.perception.things.appearance import load_embedder
from whose.perception.things.cutouts import SIZE

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from staging import CARS, CUPS, OUTFITS
from staging.bodies import body
from staging.cutouts import blob, paste
from staging.props import prop_cutout
from staging.rooms import HEIGHT, WIDTH, empty_room, filmed, some_light
from support import shared
from tables import table

SETTINGS = "before a wall", "before a photo", "before the body"
SEED, EACH = 0, 36
MASK_SIZE = 104
FINGERS = (0, 22), (7, 26), (14, 22)
WALL, BODY, HAND = 3, 1.6, 1.35


class Scene(NamedTuple):
    image: np.ndarray
    box: Box
    wrists: list
    depth: Depth
    truth: np.ndarray


def scene(setting, number, random):
    photos = sorted(shared("data/saliency/osie/images").iterdir())
    is_photo = setting == "before a photo"
    picture = cv2.imread(str(random.choice(photos))).astype(np.float32) if is_photo else empty_room(number % 4).copy()
    figure, eyes = body(number % len(OUTFITS)), np.array([random.uniform(220, 420), 68])
    prop = prop_cutout((CUPS + CARS)[number % 12], random.integers(8))
    outward = np.sign(figure.hand[0])
    hand = eyes + ((-outward * prop.anchor[0], 150) if setting == "before the body" else figure.hand)
    layers = [
        (figure.cutout, eyes, BODY),
        (blob(figure.skin, 26, 44), np.add(hand, (-outward * 8, 0)), HAND),
        (prop, np.add(hand, (outward * (prop.anchor[0] - 8), 10)), HAND),
        *((blob(figure.skin, length, 8), np.add(hand, (0, down)), HAND) for down, length in FINGERS),
    ]
    known = np.full((HEIGHT, WIDTH, 2), (WALL, 0), np.float32)
    for cutout, at, metres in layers:
        paste(picture, cutout, at)
        values = np.broadcast_to(np.float32([metres, cutout is prop]), (*cutout.opacity.shape, 2))
        paste(known, cutout._replace(colours=values, opacity=cutout.opacity > 0.5), at)
    truth = known[..., 1] > 0.5
    tight = Box.around(np.argwhere(truth)[:, ::-1] + np.float32(0.5))
    box = Box(*(tight.corners + random.normal(0, 0.04, (2, 2)) * tight.extent).ravel().tolist())
    image = np.ascontiguousarray(filmed(picture, some_light(random), random)[..., ::-1])
    return Scene(image, box, [np.float32(np.add(hand, (-outward * 10, -12)))], sensed(known[..., 0], random), truth)


def sensed(metres, random):
    metres = np.roll(metres, 2, axis=1)
    noisy = metres + 0.003 * metres**2 * random.standard_normal(metres.shape, np.float32)
    noisy[metres - np.roll(metres, 3, axis=1) > 0.1] = np.nan
    return Depth(noisy, 520)


def scenes(setting, seed=SEED):
    random = np.random.default_rng([seed, SETTINGS.index(setting)])
    return [scene(setting, number, random) for number in range(EACH)]


def cuts(shot, embedder):
    """Each method's overlap with the truth, and its CPU time."""
    region = shot.box.scaled(1.5).clipped(Box.of(shot.image))
    skin = [wrist for wrist in shot.wrists if shot.box.scaled(0.8).distances(wrist)]

    def by_patches():
        picture = cut_out(shot.image, region, SIZE)
        patches = Patches(embedder._patches(picture), region.locate(np.reshape(skin, (-1, 2))))
        return thing_in(Box.around(region.locate(shot.box.corners)), fitted(picture, MASK_SIZE), patches)

    by_contrast = partial(contrasting_thing, shot.image, shot.box, region, skin)
    methods = {"patches": by_patches, "contrast": by_contrast, "contrast and depth": partial(by_contrast, shot.depth)}
    truth = cut_out(shot.truth * np.uint8(255), region, MASK_SIZE, beyond=(0,)) > 127
    for label, method in methods.items():
        start = time.process_time()
        mask = cv2.resize(method().astype(np.float32), truth.shape) > 0.5
        yield label, (mask & truth).sum() / (mask | truth).sum(), 1000 * (time.process_time() - start)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    embedder, results = load_embedder(whose.Models().embedder), {}
    for setting in SETTINGS:
        for shot in scenes(setting):
            for label, *result in cuts(shot, embedder):
                results.setdefault(label, []).append(result)
    lines = []
    for label, rows in results.items():
        overlaps, times = np.array(rows).T
        scores = [*overlaps.reshape(len(SETTINGS), -1).mean(axis=1), overlaps.mean(), np.percentile(overlaps, 10)]
        lines.append([label, *(f"{score:.3f}" for score in scores), f"{np.median(times):.0f}"])
    table(["mask IoU", *SETTINGS, "all", "worst tenth below", "ms"], lines)
    patches, contrast, depth = ((line[-3], line[-1]) for line in lines)
    print("By contrast the mean IoU is {} in {} ms, with drawn depth {},".format(*contrast, depth[0]), end=" ")
    print("and by the embedder's patches {} in {} ms.".format(*patches))
