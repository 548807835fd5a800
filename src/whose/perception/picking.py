"""Which of the things in view is a certain item. An arm will grasp it, so any doubt is said."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from whose.ontology.located import Clue
from whose.ontology.space import Point

_SURELY, _POSSIBLY = 0.8, 1
"""Distances up to which a thing is an item, and up to which it may be."""
_CLEAR_LEAD = 0.8
"""The share of the next distance that the nearest may have."""
_SAME_SPOT, _ANOTHER_SPOT = 0.08, 0.16
"""In metres. Between the two, a robot's error in placing itself could swap two things."""


class Wanted(NamedTuple):
    """All by id."""

    item: str
    twins: Collection[str]
    """The items that a camera cannot tell from it."""
    owners: Mapping[str, str]
    spots: Mapping[str, Point]
    """Where on the map items were last seen standing."""


class InView(NamedTuple):
    distances: Mapping[str, float]
    """To the known items, as shares of the farthest that the same item may be."""
    is_held: bool = False
    holder: str | None = None
    position: Point | None = None
    """On the map."""


class Pick(NamedTuple):
    """Things are given by their numbers."""

    candidates: dict[int, list[str]]
    """Those that may be the item, the likeliest first, each with all the items that it may be."""
    found: int | None = None
    by: Clue | None = None


def pick(wanted: Wanted, things: Sequence[InView]) -> Pick:
    family = {wanted.item, *wanted.twins}
    nearness = [min(each.distances.get(item, math.inf) for item in family) for each in things]
    could_be = _without_the_taken([_could_be(each, family) for each in things], things, family)
    ranked = sorted((n for n, items in enumerate(could_be) if wanted.item in items), key=nearness.__getitem__)
    candidates = {n: could_be[n] for n in ranked}
    sure = [n for n in ranked if nearness[n] <= _SURELY and family.issuperset(could_be[n])]
    if not sure:
        return Pick(candidates)
    if wanted.twins:
        return Pick(candidates, *_among_twins(wanted, {n: things[n] for n in ranked}, sure))
    # A second that would pass on its own may be a twin that was never enrolled.
    leads = all(nearness[sure[0]] <= _CLEAR_LEAD * nearness[n] for n in ranked if n != sure[0])
    return Pick(candidates, sure[0], "looks") if len(sure) == 1 and leads else Pick(candidates)


def _could_be(thing: InView, family: Collection[str]) -> list[str]:
    """What may be one twin may be any."""
    ranked = sorted(thing.distances, key=thing.distances.__getitem__)
    if not ranked or (nearest := thing.distances[ranked[0]]) > _POSSIBLY:
        return []
    close = [item for item in ranked if _CLEAR_LEAD * thing.distances[item] <= nearest]
    return close + sorted({*family} - {*close}) if any(item in family for item in close) else close


def _without_the_taken(could_be: list[list[str]], things: Sequence[InView], family: Collection[str]) -> list[list[str]]:
    """Another item that is plainly elsewhere in the picture is no rival here."""
    plain = [
        (items[0], each.distances[items[0]]) for items, each in zip(could_be, things, strict=True) if len(items) == 1
    ]
    taken = {item: d for item, d in sorted(plain, reverse=True) if d <= _SURELY and item not in family}
    return [
        [item for item in items if item not in taken or taken[item] > _CLEAR_LEAD * each.distances[item]]
        for items, each in zip(could_be, things, strict=True)
    ]


def _among_twins(wanted: Wanted, things: Mapping[int, InView], sure: Collection[int]) -> tuple[int | None, Clue | None]:
    """A clue counts only if it fits one thing and one twin."""
    family = [wanted.item, *wanted.twins]
    clues = [(item, n, clue) for item in family for n in sure if (clue := _clue(item, n, wanted, things))]
    items, numbers = [each[0] for each in clues], [each[1] for each in clues]
    told = {item: (n, clue) for item, n, clue in clues if items.count(item) == numbers.count(n) == 1}
    if wanted.item in told:
        return told[wanted.item]
    left = things.keys() - {n for n, _ in told.values()}
    if len(told) == len(wanted.twins) and len(left) == 1 and left <= {*sure}:
        return left.pop(), "elimination"
    return None, None


def _clue(item: str, number: int, wanted: Wanted, things: Mapping[int, InView]) -> Clue | None:
    """People hold their own twin, and one that stands where it was left has not been swapped."""
    thing, spot = things[number], wanted.spots.get(item)
    if thing.is_held:
        return "holder" if thing.holder and wanted.owners.get(item) == thing.holder else None
    if not (spot and thing.position) or math.dist(spot, thing.position) > _SAME_SPOT:
        return None
    others = [each.position for n, each in things.items() if n != number and not each.is_held]
    others += [wanted.spots[twin] for twin in (wanted.item, *wanted.twins) if twin != item and twin in wanted.spots]
    return "position" if all(other and math.dist(spot, other) > _ANOTHER_SPOT for other in others) else None
