"""Probabilities over a few names, in plain Python: a cold `ask` uses them, and loads no NumPy."""

from collections.abc import Mapping, Sequence
from math import exp

Odds = dict[str, float]


def bell(deviations: float) -> float:
    return exp(-0.5 * deviations * deviations)


def smoothed(votes: Mapping[str, float], prior: Mapping[str, float], strength: float) -> Odds:
    """The shares of the votes, if `prior` has `strength` votes too."""
    sums = {name: votes.get(name, 0) + strength * prior.get(name, 0) for name in (*votes, *prior)}
    total = sum(sums.values())
    return {name: each / total for name, each in sums.items()} if total else {}


def blend(one: Mapping[str, float], other: Mapping[str, float], share_of_other: float) -> Odds:
    mine, theirs = 1 - share_of_other, share_of_other
    return {name: mine * one.get(name, 0) + theirs * other.get(name, 0) for name in (*one, *other)}


def ranked(odds: Mapping[str, float]) -> list[str]:
    """Ties go by name, whatever the order in which the odds were summed."""
    return sorted(odds, key=lambda name: (-round(odds[name], 12), name))


def weighted_median(values: Sequence[tuple[int, float]]) -> int:
    left = sum(weight for _, weight in values) / 2
    return next(value for value, weight in sorted(values) if (left := left - weight) <= 0)
