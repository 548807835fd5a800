"""Which free hands are worth the detector's close look, when there is no time for all."""

from collections.abc import Sequence

from whose.perception.anatomy.bodies import Anchor
from whose.perception.geometry import Box, Floats, Image, part_of

_A_LOOK = 1
_INHIBITED = 0.3


class HandSearch:
    def __init__(self) -> None:
        self._searched: list[Anchor] = []

    def choose(self, free: Sequence[Anchor], image: Image, saliency: Floats, carried: Sequence[Box]) -> list[Anchor]:
        """Those at a thing that was being carried, and the most salient other. One that was just searched gives way."""

        def promise(hand: Anchor) -> float:
            grasp = Box.square(hand.centre, hand.limb)
            was_searched = any(not grasp.distances(each.centre) for each in self._searched)
            return float(part_of(saliency, grasp, image).max(initial=0)) * (_INHIBITED if was_searched else 1)

        laden = [hand for hand in free if any(hand.gap(box) < 0.5 for box in carried)]
        self._searched = sorted((hand for hand in free if hand not in laden), key=promise, reverse=True)[:_A_LOOK]
        return laden + self._searched
