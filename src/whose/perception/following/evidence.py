"""Having the networks judge the crops that were put by, once a track turns out to matter."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypeVar

from whose.perception.detecting.categorising import mean_votes
from whose.perception.detecting.eyes import Eyes
from whose.perception.following.tracks import Glimpse, PersonTrack, Rest, ThingTrack
from whose.perception.things.appearance import Embedder
from whose.perception.things.certainty import sure_within

T = TypeVar("T")

_CLOSE_UPS, _VIEWS, _OUTFIT_VIEWS = 3, 5, 3
"""Taken each time that a track is reported."""


class Evidence:
    """Most tracks are a hand that passes a shelf, or somebody far away, and so cost nothing here."""

    def __init__(self, eyes: Eyes, embedder: Embedder) -> None:
        self._eyes, self._embedder = eyes, embedder

    def look_closely(self, thing: ThingTrack) -> None:
        """Where it showed best what it is. A cup that is tilted in the hand looks like all sorts of things."""
        likeliest = self._eyes.categories.leader(mean_votes(thing.votes)) or ""
        ranked = sorted(thing.unjudged, key=lambda each: -each[0].get(likeliest, 0))
        chosen = [close_up for _, close_up in ranked[:_CLOSE_UPS]]
        thing.unjudged.clear()
        thing.close_ups += self._eyes.second_look(chosen)
        thing.for_an_opinion += chosen

    def ask_the_classifier(self, thing: ThingTrack) -> None:
        thing.opinions += self._eyes.second_opinion(_taken_from(thing.for_an_opinion, _CLOSE_UPS))

    def view(self, thing: ThingTrack) -> None:
        thing.for_an_opinion.clear()
        at_rest = [thing.at_rest()] if thing.at_rest and thing.neighbours else []
        thing.views += self._embedder.views([*_taken_from(thing.cutouts, _VIEWS - len(at_rest)), *at_rest])
        thing.at_rest = None
        for each in thing.neighbours:
            each.views += self._embedder.views(_taken_from(each.cutouts, _VIEWS))

    def glimpses(self, rest: Rest) -> list[Glimpse]:
        """The newest, as the thing may have been swapped for another."""
        if cutouts := [cut_out() for cut_out in rest.waiting]:
            rest.waiting.clear()
            rest.viewed = [
                Glimpse(view, partial(sure_within, view, cutout, embedder=self._embedder))
                for view, cutout in zip(self._embedder.views(cutouts), cutouts, strict=True)
            ]
        return rest.viewed

    def view_clothes(self, people: Iterable[PersonTrack]) -> None:
        for person in people:
            person.outfit += self._embedder.views(_taken_from(person.cutouts, _OUTFIT_VIEWS))


def _taken_from(waiting: list[T], most: int) -> Sequence[T]:
    """Spread over all of them. The rest are dropped."""
    count = min(most, len(waiting))
    chosen = [waiting[(2 * number + 1) * len(waiting) // (2 * count)] for number in range(count)]
    waiting.clear()
    return chosen
