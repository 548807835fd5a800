"""Hats, glasses, shoes and watches. The detector has no class for them, but the body says where to look."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from whose.perception.anatomy.bands import frame_contrast, scalp_contrast, strap_contrast
from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.landmarks import EYES, FEET
from whose.perception.detecting.labeller import CROP_SIZE, Labeller
from whose.perception.geometry import Box, Floats, Image, cut_out, unit

SURELY_WORN = 0.75

_SMALLEST_HEAD, _SMALLEST_FOREARM, _SMALLEST_FACE_FOR_FRAMES = 28, 40, 70
_CLEAR_FRAME, _CLEAR_STRAP, _BALD = 0.45, 28, 3.5
_DECISIVE, _WITHOUT_A_FACE = 6, 1.5
_HATS = "bonnet, bearskin, cowboy hat, sombrero, mortarboard, ski mask, shower cap, bathing cap"
_HELMETS = "crash helmet, pickelhaube"

Spots = Collection[tuple[Body, str]]
"""By wearer and category."""


class Spot(NamedTuple):
    """Where such a thing would be, the square in which to look for it, and what the edges there add to the logits."""

    box: Box
    square: Box
    outline: float = 0


class Wearable(NamedTuple):
    """A crop like no training photo gets odd probabilities, but the mean of several related logits still tells."""

    category: str
    spots: Callable[[Image, Body], Iterator[Spot]]
    labels: str
    bare: str
    """What the spot looks like without it. These count half."""
    enough: float


class Worn(NamedTuple):
    body: Body
    category: str
    box: Box
    confidence: float

    @property
    def is_there(self) -> bool:
        """Else the spot is bare."""
        return self.confidence >= 0.5


def _around_eyes(body: Body, box: Box, up: float, side: float) -> Iterator[Spot]:
    """All in head sizes, from between the eyes."""
    if body.pose and body.pose.visible[EYES].any() and (head := body.head_size) >= _SMALLEST_HEAD:
        eyes = body.pose.at(EYES)
        square = Box.square(eyes - np.array([0, up * head]), side * head)
        # The pose model sees a head even where there is none, so with no face it takes more.
        yield Spot(Box.around(eyes + head * box.corners), square, 0 if body.face else -_WITHOUT_A_FACE)


def _crown(image: Image, body: Body) -> Iterator[Spot]:
    """The classifier takes a bald head for a cap."""
    for spot in _around_eyes(body, Box(-0.5, -0.68, 0.5, 0.18), up=0.5, side=1.3):
        yield spot._replace(outline=-_DECISIVE) if body.face and scalp_contrast(image, body.face) < _BALD else spot


def _eyes(image: Image, body: Body) -> Iterator[Spot]:
    """The classifier knows only dark glasses. Clear ones show by their frame."""
    face = body.face
    for spot in _around_eyes(body, Box(-0.3, -0.13, 0.3, 0.15), up=0, side=0.9):
        if face and face.is_clear and face.box.size >= _SMALLEST_FACE_FOR_FRAMES:
            yield spot._replace(outline=_DECISIVE * (frame_contrast(image, face) >= _CLEAR_FRAME))
        else:
            yield spot


def _feet(image: Image, body: Body) -> Iterator[Spot]:
    """A pair is one item: both shoes where they touch, or else the one that shows more."""
    # Where the picture cuts the legs off, the pose model makes feet up.
    if not body.pose or (head := body.head_size) < _SMALLEST_HEAD or body.box.y2 > 0.995 * len(image):
        return
    margin = head * Box(-0.15, 0, 0.15, 0.25).corners
    shown = (body.pose.points[foot] for foot in FEET if body.pose.visible[foot[0]])
    if feet := [Box.around(Box.around(p).corners + margin) for p in shown if p[0, 1] > body.trunk.y2]:
        both = Box.around(np.concatenate([foot.corners for foot in feet]))
        box = both if feet[0].clipped(feet[-1]).area else max(feet, key=lambda foot: foot.area)
        yield Spot(box, Box.square(box.centre, max(box.size * 1.3, 1.2 * head)))


def _wrists(image: Image, body: Body) -> Iterator[Spot]:
    for hand in body.hands:
        if hand.wrist is not None and hand.limb >= _SMALLEST_FOREARM:
            up_the_arm = unit(hand.wrist - hand.centre) * hand.limb
            middle = hand.wrist + 0.05 * up_the_arm
            strap = min(strap_contrast(image, hand.wrist, up_the_arm), _CLEAR_STRAP)
            yield Spot(Box.square(middle, 0.25 * hand.limb), Box.square(middle, 0.5 * hand.limb), strap / 4)


_WEARABLES = (
    Wearable("hat", _crown, f"{_HATS}, {_HELMETS}", "wig, hair spray, hair slide, hand blower", 0.6),
    Wearable("glasses", _eyes, "sunglass, sunglasses", "lipstick, face powder, wig, neck brace, band aid", 4.2),
    Wearable("shoes", _feet, "loafer, running shoe, clog, cowboy boot, sandal", "sock, band aid", 1.5),
    Wearable("watch", _wrists, "digital watch", "", 7),
)
WEARABLE = frozenset(each.category for each in _WEARABLES)


def look_for_worn(image: Image, bodies: Sequence[Body], labeller: Labeller, but: Spots) -> list[Worn]:
    """For each body, each kind of thing whose spot is in view."""
    picture = Box.of(image)
    spots = [
        (body, wearable, spot)
        for body in bodies
        for wearable in _WEARABLES
        if (body, wearable.category) not in but
        for spot in wearable.spots(image, body)
        if spot.box.inside(picture) > 0.6
    ]

    def mean_of(labels: str, logits: Floats) -> float:
        return float(logits[labeller.columns(labels.split(", "))].mean()) if labels else 0

    judged, crops = [], [cut_out(image, spot.square, CROP_SIZE) for *_, spot in spots]
    for (body, wearable, spot), logits in zip(spots, labeller.logits(crops), strict=True):
        evidence = mean_of(wearable.labels, logits) - mean_of(wearable.bare, logits) / 2 + spot.outline
        judged.append(
            Worn(body, wearable.category, spot.box.clipped(picture), float(expit(2 * (evidence - wearable.enough))))
        )
    likeliest = {(each.body, each.category): each for each in sorted(judged, key=lambda each: each.confidence)}
    return list(likeliest.values())
