"""Things from look to look, with who carries them, votes for their category, and views of them."""

from collections.abc import Mapping

from whose.ontology.times import Milliseconds
from whose.perception.appearance import Embedder
from whose.perception.bodies import Body
from whose.perception.colours import colours_in
from whose.perception.eyes import Eyes, Scene, Thing
from whose.perception.geometry import Depth, Image
from whose.perception.tracker import Seen, Tracker, step_cost
from whose.perception.tracks import Carry, PersonTrack, ThingTrack, WornTrack, is_due

_MOST_VIEWS = 12
_VIEWS_OF_A_NEIGHBOUR = 3
_MOST_NEIGHBOURS = 3
_LIKE_IN_COLOUR = 0.85
_SMALLEST_WORN = 20
"""In pixels. Smaller hats and shoes all look the same."""


class ThingFollower:
    def __init__(self, eyes: Eyes, embedder: Embedder) -> None:
        self._eyes, self._embedder = eyes, embedder
        self.detected, self.worn = Tracker(ThingTrack), Tracker(WornTrack)

    def follow(
        self, time: Milliseconds, image: Image, depth: Depth | None, scene: Scene, people: Mapping[Body, PersonTrack]
    ) -> None:
        tracks = self._follow_detected(time, image, scene.things, people)
        due = [(thing, track) for thing, track in tracks.items() if thing.hold and _is_due(track)]
        boxes = [thing.box for thing, _ in due]
        judged = zip(due, self._eyes.second_look(image, boxes), self._eyes.second_opinion(image, boxes), strict=True)
        for (thing, track), close_up, opinion in judged:
            track.votes.append(thing.votes)
            track.close_ups.append(close_up)
            track.opinions.append(opinion)
        to_view = (
            [track for _, track in due] + self._note_neighbours(tracks) + self._follow_worn(time, image, scene, people)
        )
        cutouts = [self._embedder.cut_out(image, track.box, scene.wrists, depth) for track in to_view]
        for track, view in zip(to_view, self._embedder.views(cutouts), strict=True):
            track.views.append(view)

    def _follow_detected(
        self, time: Milliseconds, image: Image, things: list[Thing], people: Mapping[Body, PersonTrack]
    ) -> dict[Thing, ThingTrack]:
        seen = [Seen(thing.box, colours_in(image, thing.box)) for thing in things]

        def cost(number: int, track: ThingTrack) -> float | None:
            hold = things[number].hold
            if not (hold and track.carrier):
                return step_cost(track, time, seen[number])
            if track.carrier is not people[hold.body]:
                return None
            # It may have turned another colour to the camera, but no hand swaps things from one look to the next.
            return step_cost(track, time, seen[number], track.carrier.velocity, any_colour=not track.missed)

        tracks = dict(zip(things, self.detected.follow(time, seen, cost), strict=True))
        for thing, track in tracks.items():
            if hold := thing.hold:
                track.carry(people[hold.body], Carry(time, hold.relation), hold.is_fast)
                track.looks_larger_than_fingers += bool(hold.anchor and thing.box.size > hold.anchor.limb / 2)
        return tracks

    def _note_neighbours(self, tracks: Mapping[Thing, ThingTrack]) -> list[ThingTrack]:
        """A cup that only stands there may be the double of the one in hand. Gives those that lack views."""
        unviewed: dict[ThingTrack, None] = {}
        for thing, track in tracks.items():
            for other, beside in tracks.items() if thing.hold else ():
                alike = other.label == thing.label and beside.colours @ track.colours >= _LIKE_IN_COLOUR
                if alike and beside in track.beside and not other.hold and len(track.neighbours) < _MOST_NEIGHBOURS:
                    track.neighbours[beside] = None
                if beside in track.neighbours and not other.hold and len(beside.views) < _VIEWS_OF_A_NEIGHBOUR:
                    unviewed[beside] = None
        return list(unviewed)

    def _follow_worn(
        self, time: Milliseconds, image: Image, scene: Scene, people: Mapping[Body, PersonTrack]
    ) -> list[ThingTrack]:
        """These go wherever their wearer goes. Gives those that are due for a view."""
        spots = [each for each in scene.worn if each.box.size >= _SMALLEST_WORN]
        worn = [each for each in spots if each.is_there]

        def is_its_track(number: int, track: WornTrack) -> float | None:
            return 0 if track.carrier is people[worn[number].body] and worn[number].category == track.category else None

        tracks = self.worn.follow(time, [Seen(each.box, colours_in(image, each.box)) for each in worn], is_its_track)
        for each, track in zip(worn, tracks, strict=True):
            track.carry(people[each.body], Carry(time, "wears"), is_fast=True)
            track.category = each.category
        for spot in spots:
            for track in self.worn.live:
                if track.carrier is people[spot.body] and spot.category == track.category:
                    track.confidences.append(spot.confidence)
        return [track for track in tracks if _is_due(track)]


def _is_due(track: ThingTrack) -> bool:
    return is_due(len(track.views), track.looks_carried, _MOST_VIEWS)
