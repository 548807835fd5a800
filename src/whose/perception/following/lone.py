"""Things that stand with nobody, and people with nothing: when they are worth reporting."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from whose.ontology.times import MINUTE, SECOND, Milliseconds
from whose.perception.following.evidence import Evidence
from whose.perception.following.tracks import Glimpse, PersonTrack, ThingTrack
from whose.perception.space.sites import Site

_AGAIN_AFTER = 4 * MINUTE
"""With the wait for a report, that is within the five minutes by which sightings join into one stay."""
_AT_THE_END_AFTER = 10 * SECOND
_FEWEST_LOOKS_BESIDE_SOMEBODY = 2

Viewing = Callable[[], list[Glimpse]]
"""It runs the embedder, which is of use only if the home knows things of that category."""


class Standing(NamedTuple):
    thing: ThingTrack
    category: str
    time: Milliseconds
    site: Site
    is_put_down: bool
    """It was followed from a handling, so it is what that was."""
    glimpses: Viewing
    beside: Mapping[ThingTrack, Viewing]
    """The others of its category that stood in view with it."""


class Presence(NamedTuple):
    person: PersonTrack
    time: Milliseconds
    site: Site
    handled: list[ThingTrack]
    """What they had then. Once any of it is named, they were not seen with nothing."""


def standing_of(track: ThingTrack, evidence: Evidence) -> Standing | None:
    """When it has come to a spot, now and then while it stays, and when it was last there."""
    rest, time = track.rest, track.last_in_place
    if not (rest and _says_where(track.site)):
        return None
    # A cup in a hand that the pose model has missed looks as if it stood in the air.
    is_put_down = track.was_handled and rest.looks >= _FEWEST_LOOKS_BESIDE_SOMEBODY
    wait = _AT_THE_END_AFTER if track.ended else _AGAIN_AFTER
    if not (is_put_down or rest.waiting or rest.viewed) or (rest.reported_at and time - rest.reported_at < wait):
        return None
    rest.reported_at = time
    beside = {
        other: partial(evidence.glimpses, other.rest)
        for other in track.beside
        if isinstance(other, ThingTrack) and other.rest and other.rest.category == rest.category
    }
    glimpses = partial(evidence.glimpses, rest)
    return Standing(track, rest.category, time, track.site, track.was_handled, glimpses, beside)


def presences_of(person: PersonTrack) -> list[Presence]:
    """Their last look in each place since they were last reported, unless what they had is still to be judged."""
    stays, person.stays = person.stays, {}
    return [
        Presence(person, time, site, [each for each in carried if each.was_handled])
        for time, site, carried in stays.values()
        if _says_where(site) and (not person.ended or all(each.ended for each in carried))
    ]


def _says_where(site: Site) -> bool:
    return bool(site.place or site.position)
