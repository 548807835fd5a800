"""Things from look to look, with who carries them, votes for their category, and views of them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from whose.ontology.times import Milliseconds
from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.carrying import Hold
from whose.perception.anatomy.worn import SURELY_WORN
from whose.perception.detecting.close_ups import CloseUp
from whose.perception.detecting.eyes import Eyes, Scene, Thing
from whose.perception.following.tracker import Seen, Tracker, step_cost
from whose.perception.following.tracks import Carry, PersonTrack, Rest, ThingTrack, WornTrack
from whose.perception.geometry import Box
from whose.perception.space.placing import PlacedFrame
from whose.perception.things.appearance import cut_out_by_contrast
from whose.perception.things.colours import colours_in

_MOST_VIEWS = 12
_VIEWS_OF_A_NEIGHBOUR = 2
_MOST_NEIGHBOURS = 3
_LIKE_IN_COLOUR = 0.85
_SMALLEST = 20
"""In pixels. Smaller things all look the same."""
_SAME_SPOT = 0.5
"""In metres."""


class ThingFollower:
    def __init__(self, eyes: Eyes) -> None:
        self._eyes = eyes
        self.detected, self.worn = Tracker(ThingTrack), Tracker(WornTrack)

    def follow(self, frame: PlacedFrame, scene: Scene, people: Mapping[Body, PersonTrack], window: Box) -> None:
        time, image, depth, _ = frame
        bare = [(body, category) for body, person in people.items() for category in person.known_to_lack(time)]
        scene = self._eyes.with_worn(image, scene, but=bare)
        things = [
            replace(each, hold=None) if each.hold and frame.is_beyond_reach(each.box, each.hold) else each
            for each in scene.things
            if each.box.size >= _SMALLEST
        ]
        hands = [hand for body in scene.bodies for hand in body.hands]
        seen = [
            Seen(each.box, colours_in(image, each.box), frame.site_of_thing(each.box, each.hold, hands))
            for each in things
        ]
        tracks = self._follow_detected(time, things, seen, people, window)
        held = [(thing, track) for thing, track in tracks.items() if thing.hold]
        for thing, track in held:
            if len(track.votes) < _MOST_VIEWS:
                track.votes.append(thing.votes)
            if len(track.close_ups) + len(track.unjudged) < _MOST_VIEWS:
                track.unjudged.append((thing.votes, CloseUp.of(image, thing.box)))
        carried = [track for _, track in held] + self._follow_worn(frame, scene, people)
        for thing, track in tracks.items():
            is_clear = not thing.hold and not any(body.box.clipped(thing.box).area for body in scene.bodies)
            cut_out = partial(cut_out_by_contrast, image, thing.box, scene.wrists, depth)
            if is_clear and not (track.carrier and track.at_rest):
                track.at_rest = cut_out
            track.rest = None if thing.hold else self._rest_of(thing, track)
            if track.rest and is_clear and thing.box.scaled(1.05).inside(Box.of(image)) == 1:
                track.rest.waiting.append(cut_out)
        for track in (*carried, *self._note_neighbours(tracks)):
            if len(track.views) + len(track.cutouts) < _MOST_VIEWS:
                track.cutouts.append(cut_out_by_contrast(image, track.box, scene.wrists, depth))

    def _follow_detected(
        self, time: Milliseconds, things: list[Thing], seen: list[Seen], people: Mapping[Body, PersonTrack], window: Box
    ) -> dict[Thing, ThingTrack]:
        def cost(number: int, track: ThingTrack) -> float | None:
            hold = things[number].hold
            if not (hold or track.relation) and (track.site.metres_to(seen[number].site) or 0) > 2 * _SAME_SPOT:
                return None
            if not (hold and track.carrier):
                return step_cost(track, time, seen[number])
            if track.carrier is not people[hold.body]:
                return None
            # It may have turned another colour to the camera, but no hand swaps things from one look to the next.
            is_the_same = not track.missed and track.is_unbroken(time)
            return step_cost(track, time, seen[number], track.carrier.velocity, any_colour=is_the_same)

        tracks = dict(zip(things, self.detected.follow(time, seen, cost, window), strict=True))
        for thing, track in tracks.items():
            track.relation = None
            track.note_displacement()
            track.has_a_category |= bool(self._eyes.categories.kinds(thing.label))
            if hold := thing.hold:
                track.carry(people[hold.body], Carry(time, hold.relation, track.site), hold.is_fast)
                # The detector sees a bag on everybody who is far away, and faintly on many who are not.
                is_plain = hold.relation == "holds" or max(thing.votes.values()) >= self._eyes.enough
                track.is_promising = is_plain and hold.body.is_near
                track.looks_larger_than_fingers += bool(hold.anchor and thing.box.size > hold.anchor.limb / 2)
        return tracks

    def _rest_of(self, thing: Thing, track: ThingTrack) -> Rest:
        rest, site = track.rest, track.site
        if not rest or rest.site.place != site.place or (rest.site.metres_to(site) or 0) > _SAME_SPOT:
            rest = Rest(site)
        rest.category, rest.looks = self._eyes.categories.leader(thing.votes) or "", rest.looks + 1
        return rest

    def _note_neighbours(self, tracks: Mapping[Thing, ThingTrack]) -> list[ThingTrack]:
        """A cup that only stands there may be the double of the one in hand. Gives those that lack views."""
        unviewed: dict[ThingTrack, None] = {}
        for thing, track in tracks.items():
            for other, beside in tracks.items() if thing.hold else ():
                alike = other.label == thing.label and beside.colours @ track.colours >= _LIKE_IN_COLOUR
                if alike and beside in track.beside and not other.hold and len(track.neighbours) < _MOST_NEIGHBOURS:
                    track.neighbours[beside] = None
                lacks_views = len(beside.views) + len(beside.cutouts) < _VIEWS_OF_A_NEIGHBOUR
                if beside in track.neighbours and not other.hold and lacks_views:
                    unviewed[beside] = None
        return list(unviewed)

    def _follow_worn(self, frame: PlacedFrame, scene: Scene, people: Mapping[Body, PersonTrack]) -> list[ThingTrack]:
        """These go wherever their wearer goes."""
        time, image = frame.time, frame.image
        spots = [each for each in scene.worn if each.box.size >= _SMALLEST]
        worn = [each for each in spots if each.is_there]

        def is_its_track(number: int, track: WornTrack) -> float | None:
            return 0 if track.carrier is people[worn[number].body] and worn[number].category == track.category else None

        sites = (frame.site_of_thing(each.box, Hold(each.body, None, "wears")) for each in worn)
        seen = [Seen(each.box, colours_in(image, each.box), site) for each, site in zip(worn, sites, strict=True)]
        tracks = self.worn.follow(time, seen, is_its_track)
        for each, track in zip(worn, tracks, strict=True):
            track.carry(people[each.body], Carry(time, "wears", track.site), is_fast=True)
            track.category, track.is_promising = each.category, each.confidence >= SURELY_WORN
        live = {(track.carrier, track.category): track for track in self.worn.live}
        for spot in spots:
            if worn_there := live.get((people[spot.body], spot.category)):
                worn_there.confidences.append(spot.confidence)
        for spot in scene.worn:
            if (people[spot.body], spot.category) not in live:
                people[spot.body].note_spot(spot.category, time, spot.confidence)
        return list(tracks)
