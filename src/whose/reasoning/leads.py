"""What there is to go on in looking for an item or a person: the last sighting, and the odds of each place."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from whose.ontology.stays import Stay
from whose.ontology.times import DAY, MINUTE, Milliseconds
from whose.reasoning.odds import Odds, blend, ranked
from whose.reasoning.trails import Trail

JUST_SEEN = 5 * MINUTE
"""So fresh a sighting is taken at its word."""

_TAKEN_ALONG = {False: 0.3, True: 0.8}
"""Until its record tells: for what was held, and for what was worn or was had in no known place."""
_FEWEST_OUTINGS = 3
"""Before its record does tell."""
_LEAST_DOUBT = 1e-6


class Lead(NamedTuple):
    places: list[tuple[str, float]]
    """Likeliest first."""
    seen: Stay | None = None
    """The last sighting with a place."""
    is_seen_now: bool = False
    is_told: bool = False
    """Whether `seen` is what somebody said."""

    @property
    def first(self) -> str | None:
        return self.places[0][0] if self.places else None

    @property
    def has_moved(self) -> bool:
        """Whether another place is by now likelier than the one where it was seen."""
        return self.first != (self.seen.place if self.seen else None)


class Track:
    """The sightings of an item or a person, oldest first."""

    def __init__(self, stays: Sequence[Stay]) -> None:
        self.stays, self.placed = stays, [stay for stay in stays if stay.place]
        self.trail = Trail(self.placed)
        self._last_lead: dict[Milliseconds, Lead] = {}

    @property
    def end(self) -> Milliseconds:
        return self.stays[-1].end if self.stays else 0

    def lead(self, now: Milliseconds) -> Lead:
        if now not in self._last_lead:
            self._last_lead = {now: self._lead_at(now)}
        return self._last_lead[now]

    def usual_lead(self, time: Milliseconds | None) -> Lead:
        return _lead(self.trail.usual_odds(time), self.placed[-1] if self.placed else None)

    def holder_that_matters(self, now: Milliseconds) -> str:
        """Who had the item last. After a day, its own habits say more than theirs, unless it has none."""
        last = self.stays[-1] if self.stays else Stay(0, 0)
        return last.holder if not self.placed or JUST_SEEN * bool(last.place) <= now - last.end < DAY else ""

    def _lead_at(self, now: Milliseconds) -> Lead:
        seen = self.placed[-1] if self.placed else None
        if seen and now - seen.end < JUST_SEEN:
            return _lead(self.trail.odds_at(seen.end), seen, is_seen_now=seen.end >= self.end)
        return _lead(self.trail.odds_at(now), seen)


def following(item: Track, holder: Track, now: Milliseconds, is_worn: bool) -> Lead:
    """For an item whose last holder has been seen since it last had a place, and may have it still."""
    own = item.lead(now)
    if not holder.placed or (own.seen and holder.placed[-1].end <= own.seen.end):
        return own
    share = _share_taken_along(item, holder, _TAKEN_ALONG[is_worn or not item.stays[-1].place]) if own.seen else 1
    return _lead(blend(dict(own.places), dict(holder.lead(now).places), share), own.seen)


def without(lead: Lead, missing_from: Collection[str]) -> Lead:
    """Once a robot has looked there in vain. It may have overlooked the thing, so those places stay, at the end."""
    elsewhere = max(_LEAST_DOUBT, 1 - sum(each for _, each in lead.places))
    odds = {place: each for place, each in lead.places if place not in missing_from}
    least = min([elsewhere, *odds.values()])
    odds |= {place: least * each / 2 for place, each in lead.places if place in missing_from}
    left = elsewhere + sum(odds.values())
    return _lead({place: each / left for place, each in odds.items()}, lead.seen)


def _share_taken_along(item: Track, holder: Track, unless_known: float) -> float:
    """Of the places that this person went to after having it: how often it turned up there. Theirs now counts most."""
    starts, person = [stay.start for stay in holder.placed], item.stays[-1].holder
    anywhere, there = [], []
    for had, found in pairwise(item.placed):
        if found.start > starts[0] and had.holder == person and found.start - had.end < DAY:
            between = holder.placed[bisect_right(starts, had.end) : bisect_left(starts, found.start)]
            for place in {stay.place for stay in between} - {had.place}:
                anywhere.append(found.place == place)
                there += anywhere[-1:] if place == holder.placed[-1].place else []
    for outcomes in (anywhere, there) if len(anywhere) >= _FEWEST_OUTINGS else ():
        unless_known = (sum(outcomes) + 2 * unless_known) / (len(outcomes) + 2)
    return unless_known


def _lead(odds: Odds, seen: Stay | None, *, is_seen_now: bool = False) -> Lead:
    return Lead([(place, odds[place]) for place in ranked(odds)], seen, is_seen_now)
