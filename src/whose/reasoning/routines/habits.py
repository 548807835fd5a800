"""A routine as people tell it: each activity at its usual time, and what usually follows what."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from whose.ontology.times import DAY, MINUTE, Milliseconds
from whose.reasoning.odds import Odds, ranked, smoothed, weighted_median
from whose.reasoning.routines.days import DAWN, Doing, day_at, since_dawn

WeightedDays = Sequence[tuple[Sequence[Doing], float]]
"""On the local clock."""

_NEAR = 90 * MINUTE
_RAREST = 0.2
"""Of days, for a habit."""
_USUALLY = 0.5


class Usual(NamedTuple):
    activity: str
    time: Milliseconds
    """Since midnight."""
    length: Milliseconds
    share: float
    """Of the days."""
    place: str | None
    things: list[str]


def usual_day(days: WeightedDays) -> list[Usual]:
    """In the order of the day. What is done both mornings and evenings is there twice."""
    activities = {doing.activity for doings, _ in days for doing in doings}
    habits = (each for activity in activities for each in times_of(days, activity) if each.share >= _RAREST)
    return sorted(habits, key=lambda habit: (since_dawn(habit.time), habit.activity))


def times_of(days: WeightedDays, activity: str) -> list[Usual]:
    """Those of one activity, in the order of the day. The commonest is there however rare it is."""
    left = [(doing, weight) for doings, weight in days for doing in doings if doing.activity == activity]
    habits: list[Usual] = []
    while left:
        near, left = _densest(left)
        weights = {day_at(doing.start): weight for doing, weight in near}
        # The newest day may not have got that far yet.
        total = sum(weight for _, weight in days[:-1]) + weights.get(day_at(days[-1][0][0].start), 0)
        share = sum(weights.values()) / total
        if habits and share < _RAREST:
            break
        habits.append(_summary(near, share))
    return sorted(habits, key=lambda habit: since_dawn(habit.time))


def neighbours(days: WeightedDays, activity: str, *, before: bool = False) -> Odds:
    """The shares of what follows an activity, or of what comes before it."""
    spells = [(doing, weight) for doings, weight in days for doing in doings]
    votes: Odds = defaultdict(float)
    for (first, weight), (then, _) in pairwise(spells):
        given, other = (then, first) if before else (first, then)
        if given.activity == activity != other.activity and then.start - first.end < DAY // 2:
            votes[other.activity] += weight
    return smoothed(votes, {}, 0)


def _things_for(spells: Iterable[tuple[Doing, float]]) -> list[str]:
    """Those that at least half of them needed, the most needed first."""
    total = 0.0
    votes: Odds = defaultdict(float)
    for doing, weight in spells:
        total += weight
        for thing in doing.things:
            votes[thing] += weight
    return [thing for thing in ranked(votes) if votes[thing] >= _USUALLY * total]


def _densest(spells: list[tuple[Doing, float]]) -> tuple[list[tuple[Doing, float]], list[tuple[Doing, float]]]:
    """Those in the fullest three hours of the day, and the rest."""
    times = [(since_dawn(doing.start), weight) for doing, weight in spells]

    def fullness(middle: Milliseconds) -> float:
        return sum(weight * (2 - abs(time - middle) / _NEAR) for time, weight in times if abs(time - middle) <= _NEAR)

    middle = max(sorted({time - time % (15 * MINUTE) for time, _ in times}), key=fullness)
    is_near = [abs(time - middle) <= _NEAR for time, _ in times]
    near, rest = ([each for each, it in zip(spells, is_near, strict=True) if it == wanted] for wanted in (True, False))
    return near, rest


def _summary(spells: list[tuple[Doing, float]], share: float) -> Usual:
    places: Odds = defaultdict(float)
    for doing, weight in spells:
        if doing.place:
            places[doing.place] += weight
    return Usual(
        spells[0][0].activity,
        (weighted_median([(since_dawn(doing.start), weight) for doing, weight in spells]) + DAWN) % DAY,
        weighted_median([(doing.end - doing.start, weight) for doing, weight in spells]),
        share,
        next(iter(ranked(places)), None),
        _things_for(spells),
    )
