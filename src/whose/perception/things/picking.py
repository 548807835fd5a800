"""Which of the things in view is a certain item. An arm will grasp it, so any doubt is said."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from whose.ontology.located import Clue
from whose.ontology.space import Point

_LIKELY, _POSSIBLY = 1.25, 1.5
"""Distances of `Likeness`: up to which a clue can bear a thing out, and up to which it may be an item at all."""
_CLEAR_LEAD = 0.85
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
    """Where on the map it and its twins were last seen."""

    @property
    def family(self) -> list[str]:
        return [self.item, *sorted(self.twins)]


class InView(NamedTuple):
    distances: Mapping[str, float]
    """To the known items."""
    sure_within: float
    """Up to which distance its looks alone prove it to be the wanted item, or a twin."""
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
    family = wanted.family
    nearness = [min(each.distances.get(item, math.inf) for item in family) for each in things]
    could_be = _without_the_taken([_could_be(each, family) for each in things], things, family)
    ranked = sorted((n for n, items in enumerate(could_be) if wanted.item in items), key=nearness.__getitem__)
    sure = [n for n in ranked if nearness[n] <= things[n].sure_within and {*could_be[n]} <= {*family}]
    if len(sure) >= len(family):
        # All are accounted for, but a twin that was never enrolled may show another side, and be much less close.
        as_close = nearness[sure[len(family) - 1]] / _CLEAR_LEAD
        ranked = [n for n in ranked if could_be[n][0] in family or nearness[n] <= as_close]
    candidates = {n: could_be[n] for n in ranked}
    if not wanted.twins and len(sure) == len(ranked) == 1:
        return Pick(candidates, sure[0], "looks")

    # Twins may show unlike sides, so none has to lead.
    leaders = (n for n in ranked if wanted.twins or _CLEAR_LEAD * nearness[n] <= nearness[ranked[0]])
    likely = [n for n in leaders if n in sure or (nearness[n] <= _LIKELY and could_be[n][0] in family)]
    told = _told_by_clues(wanted, {n: things[n] for n in ranked}, likely)
    if wanted.item in told:
        return Pick(candidates, *told[wanted.item])
    left = [n for n in ranked if all(n != other for other, _ in told.values())]
    if told and len(told) == len(wanted.twins) and len(left) == 1 and left[0] in sure:
        return Pick(candidates, left[0], "elimination")
    return Pick(candidates)


def _could_be(thing: InView, family: Sequence[str]) -> list[str]:
    """What may be one twin may be any."""
    ranked = sorted(thing.distances, key=thing.distances.__getitem__)
    if not ranked or (nearest := thing.distances[ranked[0]]) > _POSSIBLY:
        return []
    close = [item for item in ranked if _CLEAR_LEAD * thing.distances[item] <= nearest]
    return [*dict.fromkeys([*close, *family])] if any(item in family for item in close) else close


def _without_the_taken(could_be: list[list[str]], things: Sequence[InView], family: Sequence[str]) -> list[list[str]]:
    """Another item that is plainly elsewhere in the picture is no rival here."""
    taken: dict[str, float] = {}
    for items, each in zip(could_be, things, strict=True):
        if len(items) == 1 and items[0] not in family:
            taken[items[0]] = min(each.distances[items[0]], taken.get(items[0], math.inf))
    return [
        [item for item in items if item not in taken or taken[item] >= _CLEAR_LEAD * each.distances[item]]
        for items, each in zip(could_be, things, strict=True)
    ]


def _told_by_clues(wanted: Wanted, things: Mapping[int, InView], likely: Sequence[int]) -> dict[str, tuple[int, Clue]]:
    """By item. A clue counts only if it fits one thing and one twin."""
    clues = [(item, n, clue) for item in wanted.family for n in likely if (clue := _clue(item, n, wanted, things))]
    items, numbers = [each[0] for each in clues], [each[1] for each in clues]
    return {item: (n, clue) for item, n, clue in clues if items.count(item) == numbers.count(n) == 1}


def _clue(item: str, number: int, wanted: Wanted, things: Mapping[int, InView]) -> Clue | None:
    """People hold their own things, and what stands where it was left has not been swapped."""
    thing, spot = things[number], wanted.spots.get(item)
    if thing.is_held:
        return "holder" if thing.holder and wanted.owners.get(item) == thing.holder else None
    if not (spot and thing.position) or math.dist(spot, thing.position) > _SAME_SPOT:
        return None
    others = [each.position for n, each in things.items() if n != number and not each.is_held]
    others += [wanted.spots[twin] for twin in wanted.family if twin != item and twin in wanted.spots]
    return "position" if all(other and math.dist(spot, other) > _ANOTHER_SPOT for other in others) else None
