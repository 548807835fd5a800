"""Whether a track was really carried, and of what category it is. A finding is a category and a confidence."""

from statistics import fmean, median_low

from whose.ontology.categories import ROOT
from whose.perception.anatomy.worn import SURELY_WORN
from whose.perception.detecting.categorising import mean_votes
from whose.perception.detecting.eyes import Eyes
from whose.perception.following.evidence import Evidence
from whose.perception.following.tracks import ThingTrack, WornTrack

Finding = tuple[str, float]

_FEWEST_LOOKS = 2
_FEWEST_LOOKS_AT_THE_UNCERTAIN = 3
_ALWAYS, _NOW_AND_THEN = 0.8, 0.3
_OF_ENOUGH_OVER_A_TRACK = 0.6
"""The share of the detector's usual limit that many looks need on average. Two need all of it."""
_ANYTHING_IN_A_HAND = frozenset({"phone", "remote"})
"""What detectors call a thing that they cannot make out."""


def handled_as(track: ThingTrack, eyes: Eyes, evidence: Evidence) -> Finding | None:
    if not _was_handled(track):
        return None
    evidence.look_closely(track)
    scales = [mean_votes(track.votes), mean_votes(track.close_ups)]
    if not (category := eyes.categories.leader(mean_votes(scales))):
        return None
    support = [eyes.categories.support(votes, category) for votes in scales]
    if all(carry.relation == "wears" for carry in track.unreported):
        # A pattern on a shirt looks like a tie or a strap in every look, so more looks prove nothing.
        return (category, round(fmean(support), 3)) if category != ROOT and min(support) >= eyes.enough else None
    if category != ROOT and _is_borne_out(track, category, support, eyes.enough):
        return category, round(fmean(support), 3)
    return _as_something(track, eyes, evidence)


def worn_as(track: WornTrack) -> Finding | None:
    confidence = median_low(track.confidences)
    is_sure = track.looks >= _FEWEST_LOOKS_AT_THE_UNCERTAIN and confidence >= SURELY_WORN
    return (track.category, round(confidence, 3)) if is_sure else None


def _was_handled(track: ThingTrack) -> bool:
    """A hand that passes in front of a cup does not move it, nor stay closed around it."""
    held_fast = track.looks_held_fast >= _ALWAYS * track.looks
    was_snatched = track.looks_held_fast > 0 and track.was_taken_along and track.looks >= _FEWEST_LOOKS_AT_THE_UNCERTAIN
    return was_snatched or (track.looks_carried >= _FEWEST_LOOKS and (track.was_taken_along or held_fast))


def _is_borne_out(track: ThingTrack, category: str, support: list[float], enough: float) -> bool:
    """`support` is that of the whole pictures, and of the close-ups."""
    is_within_the_fingers = track.looks_held_fast == track.looks_carried and not track.looks_larger_than_fingers
    if is_within_the_fingers and track.looks_carried <= _FEWEST_LOOKS_AT_THE_UNCERTAIN:
        return False  # A kettle's handle passes for a phone, now and then.
    if category in _ANYTHING_IN_A_HAND and max(support) < enough:
        return False
    likeliest_close_up = max(mean_votes(track.close_ups).values(), default=0)
    is_contradicted = likeliest_close_up > max(support[1], enough * _OF_ENOUGH_OVER_A_TRACK)
    needed = enough * max(_OF_ENOUGH_OVER_A_TRACK, min(_FEWEST_LOOKS / len(track.votes), 1) ** 0.6)
    return bool(fmean(support) >= needed) and not is_contradicted


def _as_something(track: ThingTrack, eyes: Eyes, evidence: Evidence) -> Finding | None:
    """It might be a tap or a door's handle, unless it is taken along."""
    if not track.was_taken_along or track.looks_larger_than_fingers < _FEWEST_LOOKS_AT_THE_UNCERTAIN:
        return None
    evidence.ask_the_classifier(track)
    category = eyes.categories.refined(ROOT, mean_votes(track.opinions))
    whole, close = (eyes.categories.support(mean_votes(each), ROOT) for each in (track.votes, track.close_ups))
    is_there = whole >= _ALWAYS * eyes.enough and (close >= _NOW_AND_THEN * eyes.enough or category != ROOT)
    return (category, round(min(fmean([whole, close]), 1), 3)) if is_there else None
