"""Tying things to the body: who, if anybody, holds or wears a box."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from whose.ontology.values import Relation
from whose.perception.anatomy.bodies import Anchor, Body, Part
from whose.perception.geometry import Box

_WORN_AT: dict[Part, frozenset[str]] = {
    "head": frozenset({"hat", "eyewear", "headphones"}),
    "hand": frozenset({"watch", "gloves"}),
    "ankle": frozenset({"footwear"}),
}
"""A hand can also hold anything. A cup next to an ankle is only standing on the floor."""
_WORN_ON_THE_TRUNK = frozenset({"tie", "scarf", "coat", "sweater"})
_LARGE = frozenset({"bag", "umbrella", "walking stick", "clothing", "laptop", "toy"})

_WORN_WITHIN = 0.5
_LARGEST_IN_A_HAND = 3
"""Both are in limb lengths."""
_FITS_LOOSELY = 0.35
"""Added where only boxes tie a thing to somebody, so that a hand that is seen on it goes first."""


@dataclass(frozen=True)
class Hold:
    body: Body
    anchor: Anchor | None
    relation: Relation

    @property
    def is_fast(self) -> bool:
        """Worn, or with fingers around it."""
        return self.relation == "wears" or bool(self.anchor and self.anchor.has_fingers)


def hold_on(box: Box, kinds: Collection[str], bodies: Sequence[Body]) -> Hold | None:
    """The hold that fits best. `kinds` is the thing's category and the broader ones."""
    holds = [each for body in bodies for each in (*_at_anchors(box, kinds, body), *_on_the_body(box, kinds, body))]
    return min(holds, key=lambda each: each[0], default=(0, None))[1]


def _at_anchors(box: Box, kinds: Collection[str], body: Body) -> Iterator[tuple[float, Hold]]:
    if "tie" in kinds:
        return  # The hand that straightens a tie is often somebody else's.
    for anchor in body.anchors:
        is_worn = not _WORN_AT.get(anchor.part, frozenset()).isdisjoint(kinds)
        fits_a_hand = box.size <= _LARGEST_IN_A_HAND * anchor.limb or not _LARGE.isdisjoint(kinds)
        # A bag that is larger than its bearer is in front of somebody far away.
        fits_a_hand &= "bag" not in kinds or anchor.has_fingers or box.area < body.box.area
        gap = anchor.gap(box)
        if gap <= _WORN_WITHIN if is_worn else anchor.part == "hand" and fits_a_hand and anchor.touches(box):
            off_centre = float(abs(anchor.centre - box.centre).sum()) / max(anchor.limb, box.size)
            yield (
                gap + off_centre / 5 + (1 - box.inside(body.box)) / 5,
                Hold(body, anchor, "wears" if is_worn else "holds"),
            )


def _on_the_body(box: Box, kinds: Collection[str], body: Body) -> Iterator[tuple[float, Hold]]:
    """What hangs on somebody, or is held over their head, needs no keypoint: they may be seen only in part."""
    trunk, within = body.trunk, box.inside(body.box)
    sideways = float(abs(box.centre - trunk.centre)[0]) / max(trunk.size, 1)
    if not _WORN_ON_THE_TRUNK.isdisjoint(kinds):
        if within > 0.8 and (body.pose is None or box.clipped(trunk.scaled(1.3)).area):
            yield sideways + _FITS_LOOSELY * (body.pose is None), Hold(body, None, "wears")
    elif "bag" in kinds:
        hangs = box.clipped(trunk.scaled(1.3)).area and box.area < body.box.area and box.y1 > body.box.y1
        if hangs and within > 0.3:
            yield _FITS_LOOSELY + 1 - within + sideways / 2, Hold(body, None, "wears")
    elif "umbrella" in kinds:
        # One in the hand comes down to the chin. A parasol ends above it.
        shelters = box.x1 < trunk.centre[0] < box.x2 and box.y1 < body.box.y1 + 0.15 * body.box.size < box.y2
        if shelters and 0.35 < box.size / body.box.size < 1.3:
            yield _FITS_LOOSELY + sideways, Hold(body, None, "holds")
