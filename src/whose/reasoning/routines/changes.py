"""Telling days that follow different routines: those before and after a change, or weekdays and weekends.

A day is the set of its traits, such as "breakfast near eight" or "a shower after breakfast". Two runs of days differ
if some trait is far likelier to have a rate of its own in each than one rate in both.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import pairwise
from math import lgamma

from whose.ontology.times import HOUR
from whose.reasoning.routines.days import Doing, since_dawn

Traits = frozenset[Hashable]

_FEWEST_DAYS = 3
_CLEAR = 10.0
"""The logarithm of a Bayes factor. It is high, as some hundred traits are tried at each of some dozen days."""
_NOTABLE = 3.0


def traits_of(day: Sequence[Doing]) -> Traits:
    """Spans of two hours overlap, so that a habit on the hour is wholly in one of them."""
    hours = ((each.activity, since_dawn(each.start) // HOUR - back) for each in day for back in (0, 1))
    orders = ((first.activity, then.activity) for first, then in pairwise(day))
    things = ((each.activity, "with", thing) for each in day for thing in each.things)
    return frozenset([*(each.activity for each in day), *hours, *orders, *things])


def latest_change(days: Sequence[Traits]) -> int:
    """The index of the first day of the present routine."""
    before: Counter[Hashable] = Counter()
    overall = Counter(trait for day in days for trait in day)
    evidence = {}
    for count, day in enumerate(days[:-_FEWEST_DAYS], 1):
        before.update(day)
        if count >= _FEWEST_DAYS:
            evidence[count] = _evidence(before, count, overall, len(days))
    first = max(evidence, key=evidence.__getitem__, default=0)
    return first + latest_change(days[first:]) if first and evidence[first] > _CLEAR else 0


def differ(some: Sequence[Traits], others: Sequence[Traits]) -> bool:
    theirs = Counter(trait for day in some for trait in day)
    overall = theirs + Counter(trait for day in others for trait in day)
    return _evidence(theirs, len(some), overall, len(some) + len(others)) > _CLEAR


def _evidence(some: Counter[Hashable], days: int, overall: Counter[Hashable], all_days: int) -> float:
    """The strongest trait, with a little for each other that is notable. Traits go together, so they do not add up."""
    factors = sorted(
        _fit(part, days) + _fit(count - part, all_days - days) - _fit(count, all_days)
        for part, count in {(some.get(trait, 0), count) for trait, count in overall.items()}
    )
    return sum(factors[-1:]) + sum(max(0, each - _NOTABLE) for each in factors[:-1]) / 4


@cache
def _fit(count: int, days: int) -> float:
    """The log probability of a trait on so many days, under Jeffreys' prior for its rate."""
    return lgamma(count + 0.5) + lgamma(days - count + 0.5) - lgamma(days + 1) - 2 * lgamma(0.5)
