"""Which pixels are the thing itself, and neither the hand nor the background.

A vision transformer's patches are alike within one object. So each patch leans towards the thing or towards its
surroundings, and GrabCut then moves the outline onto the edges between colours. Attention's contrast can take
the place of the patches, and needs no network.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from whose.perception.attention.contrast import contrast
from whose.perception.geometry import Box, Depth, Floats, Image, Mask, cut_out, unit

_NEIGHBOURS = 8
_MOST_SALIENT = 0.7
_CLEARLY_THING, _CLEARLY_NOT = 0.15, -0.3
_CONTRAST_SIZE = 64
_KEY_COLOUR = np.array([255, 0, 255], np.uint8)
_TOO_NARROW_FOR_DEPTH = 24
"""In pixels. Depth is out of register by a few."""


class Patches:
    """A picture's patches, and how alike any two are. Points and boxes are in fractions of the picture."""

    def __init__(self, features: Floats, skin: Floats) -> None:
        """`features` is rows x columns x values, and `skin` has points on hands."""
        self.side = len(features)
        self.centres = _centres(self.side).reshape(-1, 2)
        flat = unit(features.reshape(len(self.centres), -1))
        self._likeness = flat @ flat.T
        in_view = skin[(abs(skin - 0.5) < 0.5).all(axis=1)]
        on_skin = np.linalg.norm(self.centres[:, None] - in_view, axis=2).argmin(axis=0)
        self._like_skin = self._likeness[:, on_skin].max(axis=1, initial=-1)

    def like(self, chosen: Mask, count: int) -> Floats:
        """The mean of so many best matches, as a few of the chosen may be of something else."""
        return np.asarray(np.sort(self._likeness[:, chosen], axis=1)[:, -max(count, 1) :].mean(axis=1), np.float32)

    def like_surroundings(self, chosen: Mask) -> Floats:
        return np.maximum(self.like(chosen, _NEIGHBOURS), self._like_skin)

    def enlarged(self, values: Floats, to: Image) -> Floats:
        return np.asarray(cv2.resize(values.reshape(self.side, -1), to.shape[:2]), np.float32)


def salient_thing(picture: Image, patches: Patches) -> Mask:
    """What is central and least like the edge of a square picture."""
    off_centre = patches.centres - 0.5
    edge = abs(off_centre).max(axis=1) > 0.5 - 1 / patches.side
    salience = (1 - patches.like_surroundings(edge)) * np.exp(-2 * (off_centre**2).sum(axis=1))
    thing, rest = salience >= _MOST_SALIENT * salience.max(), edge
    for _ in range(2):
        leaning = patches.like(thing, min(6, int(thing.sum()) // 2)) - patches.like_surroundings(rest)
        thing, rest = leaning > _CLEARLY_THING, (edge & (leaning < _CLEARLY_THING / 3)) | (leaning < _CLEARLY_NOT)
        if not (thing.any() and rest.any()):
            return np.ones(picture.shape[:2], bool)

    leaning, side = patches.enlarged(leaning, picture), len(picture)
    blobs = cv2.connectedComponents((leaning > 0).astype(np.uint8))[1]
    heaviest = (blobs == np.bincount(blobs.ravel(), leaning.ravel()).argmax()).astype(np.uint8)
    near = cv2.dilate(heaviest, np.ones((side // 10,) * 2)) > 0
    core = cv2.erode(heaviest, np.ones((side // 6,) * 2), borderValue=(0,)) > 0
    return _grab_cut(picture, core & (leaning > _CLEARLY_THING), heaviest > 0, near, otherwise=heaviest > 0)


def thing_in(box: Box, picture: Image, patches: Patches) -> Mask:
    """What fills a detector's box. That need not be what is most salient: a plain cup is not, but fingers on it are."""
    pixels = _centres(len(picture))
    inside = box.scaled(1.06).distances(pixels) == 0
    oval = inside & (_reach(box, pixels) < 1.15)
    core, outside = _reach(box, patches.centres) < 0.67, box.distances(patches.centres) > 0.5 / patches.side
    if not (core.any() and outside.any()):
        return np.asarray(oval | ~oval.any())
    leaning = patches.enlarged(patches.like(core, int(core.sum()) // 4) - patches.like_surroundings(outside), picture)
    return _grab_cut(picture, (leaning > 0.05) & (_reach(box, pixels) < 0.7), inside & (leaning > -0.03), inside, oval)


def contrasting_thing(
    image: Image, box: Box, region: Box, wrists: Sequence[Floats] = (), depth: Depth | None = None
) -> Mask:
    """What in a box is unlike the wrists and the rest of the region. All in pixels; the mask covers the region."""
    pixels = region.place(_centres(_CONTRAST_SIZE))
    reach, in_box = _reach(box, pixels), box.scaled(1.06).distances(pixels) == 0
    behind = _behind(box, pixels, depth)
    # Painted over, or a white wall would teach that a white cup is background.
    picture = np.where(behind[..., None], _KEY_COLOUR, cut_out(image, region, _CONTRAST_SIZE))
    inside = in_box & ~behind
    oval = inside & (reach < 1.15)
    if in_box.all() or not oval.any():
        return np.asarray(oval | ~oval.any())
    near = [wrist for wrist in wrists if not box.scaled(2.5).clipped(Box.of(image)).distances(wrist)]
    skin = [cut_out(image, Box.square(wrist, box.size / 8), 4) for wrist in near]
    leaning = contrast(picture, inside * np.exp(-2 * reach**2), ~in_box, skin)
    return _grab_cut(picture, inside & (leaning > 0.6) & (reach < 0.7), inside & (leaning > 0.5), inside, oval)


def _behind(box: Box, pixels: Floats, depth: Depth | None) -> Mask:
    """What lies further back than a thing of the box's size can reach."""
    nothing = np.zeros(pixels.shape[:2], bool)
    if depth is None or box.extent.min() < _TOO_NARROW_FOR_DEPTH:
        return nothing
    metres = depth.at(pixels)
    core = metres[_reach(box, pixels) < 0.67]
    if 2 * np.isfinite(core).sum() <= len(core):  # Glass, or polished steel.
        return nothing
    behind = metres > np.nanmedian(core) * (1.03 + 0.6 * box.size / depth.focal_length)
    # A thing casts a shadow without depth on what is behind it.
    beside = cv2.dilate(behind.astype(np.uint8), np.ones((len(pixels) // 8 + 1,) * 2)) > 0
    return np.asarray(behind | (beside & np.isnan(metres)))


def _grab_cut(picture: Image, surely: Mask, likely: Mask, possibly: Mask, otherwise: Mask) -> Mask:
    marks = np.select([surely, likely, possibly], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD], cv2.GC_BGD)
    if not 0.002 < likely.mean() < 0.998:
        return otherwise
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    marks = cv2.grabCut(picture, marks.astype(np.uint8), (0, 0, 0, 0), *models, 2, cv2.GC_INIT_WITH_MASK)[0]
    mask: Mask = np.isin(marks, (cv2.GC_FGD, cv2.GC_PR_FGD))
    # A white cup before a white wall has no edge to move onto.
    return mask if mask.sum() >= otherwise.sum() / 3 else otherwise


def _centres(side: int) -> Floats:
    return ((np.indices((side, side))[::-1].transpose(1, 2, 0) + 0.5) / side).astype(np.float32)


def _reach(box: Box, points: Floats) -> Floats:
    """0 in the middle of the box, and 1 on the oval that fits into it."""
    return np.asarray(np.linalg.norm((points - box.centre) / box.extent * 2, axis=-1), np.float32)
