"""Tying things to the body: which anchor, if any, a box is carried at."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from whose.ontology.values import Relation
from whose.perception.bodies import Anchor, Body, Part
from whose.perception.geometry import Box

WORN_AT: dict[Part, frozenset[str]] = {
    "head": frozenset({"hat", "eyewear", "headphones"}),
    "neck": frozenset({"tie", "scarf", "coat", "sweater", "bag"}),
    "hand": frozenset({"watch", "gloves"}),
    "hip": frozenset({"bag"}),
    "ankle": frozenset({"footwear"}),
}
"""A hand can also hold anything. A cup next to an ankle is only standing on the floor."""

_REACH = 0.5
_REACH_OF_FINGERS = 0.08
"""In limb lengths. Fingers show where a hand ends, so they must touch."""


@dataclass(frozen=True)
class Hold:
    body: Body
    anchor: Anchor
    relation: Relation


def hold_on(box: Box, kinds: Collection[str], bodies: Sequence[Body]) -> Hold | None:
    """The closest anchor within reach of a thing. `kinds` is its category and the broader ones."""
    within_reach = []
    for body in bodies:
        for anchor in body.anchors:
            worn = not WORN_AT[anchor.part].isdisjoint(kinds)
            if not (worn or anchor.part == "hand"):
                continue
            gap = float(box.distances(anchor.points).min()) / anchor.limb
            if gap <= (_REACH_OF_FINGERS if anchor.has_fingers else _REACH):
                off_centre = float(abs(anchor.centre - box.centre).sum()) / anchor.limb
                within_reach.append((gap + off_centre / 10, Hold(body, anchor, "wears" if worn else "holds")))
    return min(within_reach, key=lambda each: each[0], default=(0, None))[1]
