"""What is learned of one person's days, and what it says of the hours ahead."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median_low
from typing import NamedTuple

from whose.ontology.days import Day, on_the_clock
from whose.ontology.times import MINUTE, Milliseconds
from whose.reasoning.odds import Odds, ranked, weighted_median
from whose.reasoning.routines import changes, hypernetwork
from whose.reasoning.routines.days import Doing, day_at, is_a_weekend, on_the_local_clock
from whose.reasoning.routines.hypernetwork import Hyperedge, Situation, Vote

DAYS_WEIGHED = 70
STILL_AT_IT = 2 * MINUTE
"""For so long after its last sighting, an activity may be going on."""

_HALF_LIFE = 90
"""Days. It can be long, as a change is noticed for what it is."""
_MOST_A_DAY = 100
_OF_ANOTHER_ROUTINE = 0.005


class Expected(NamedTuple):
    """An activity, or an item with the activity that it is wanted for."""

    name: str
    probability: float
    start: Milliseconds
    activity: str


class _LearnedDay(NamedTuple):
    doings: tuple[Doing, ...]
    before: tuple[Doing, ...]
    edges: list[Hyperedge]
    traits: changes.Traits


class Schedule:
    """From a person's activities, oldest first. It rests on their newest `DAYS_WEIGHED` days with any.

    The day of `now` is not over, so it is no sign of a change. With an `earlier` schedule, only the days that differ
    from that one's are learned, and the result is the same.
    """

    def __init__(self, doings: Sequence[Doing], now: Milliseconds, earlier: "Schedule | None" = None) -> None:
        by_day = groupby(map(on_the_local_clock, doings), lambda doing: day_at(doing.start))
        days = dict([(day, tuple(theirs)[-_MOST_A_DAY:]) for day, theirs in by_day][-DAYS_WEIGHED - 1 :])
        self._days: dict[Day, _LearnedDay] = {}
        for day in list(days)[-DAYS_WEIGHED:]:
            theirs, before, known = days[day], days.get(day - 1, ()), earlier._days.get(day) if earlier else None
            if not known or known[:2] != (theirs, before):
                known = _LearnedDay(theirs, before, hypernetwork.edges_of(theirs, before), changes.traits_of(theirs))
            self._days[day] = known
        today = day_at(on_the_clock(now))
        self._closed = {day: each.traits for day, each in self._days.items() if day < today}
        self._kinds_of_day: tuple[bool, Day | None] = (
            earlier._kinds_of_day if earlier and earlier._closed == self._closed else self._tell_days_apart()
        )
        self.weekends_differ, self.changed_on = self._kinds_of_day

    def weighted_days(self, weekend: bool | None) -> list[tuple[Sequence[Doing], float]]:
        """On the local clock, each with what it says of a weekend, of a weekday, or with None of any day."""
        return [(self._days[day].doings, weight) for day, weight in self._weights(weekend)]

    def outlook(self, lately: Sequence[Doing], now: Milliseconds) -> "Outlook":
        """`lately` are the activities that have begun, of at least the last day."""
        clock = on_the_clock(now)
        doings = list(map(on_the_local_clock, lately[-2 * _MOST_A_DAY :]))
        free = max(clock, self._likely_end(doings[-1], clock)) if doings else clock
        weights = self._weights(is_a_weekend(day_at(free)))
        edges = ((edge, weight) for day, weight in weights for edge in self._days[day].edges)
        votes = hypernetwork.votes(edges, Situation.following(doings, free))
        days = sum(weight for _, weight in weights)
        # One day in which all went otherwise is imagined, so that a few days do not make it sure.
        return Outlook(votes, now + free - clock, days / (days + 1))

    def _likely_end(self, doing: Doing, clock: Milliseconds) -> Milliseconds:
        if not 0 < clock - doing.end < STILL_AT_IT:
            return doing.end
        past = (each for day in self._days.values() for each in day.doings if each.activity == doing.activity)
        return doing.start + median_low([each.end - each.start for each in past] or [0])

    def _weights(self, weekend: bool | None) -> list[tuple[Day, float]]:
        newest, weights = max(self._days, default=0), []
        for day in self._days:
            is_outdated = self.changed_on is not None and day < self.changed_on
            is_of_another_kind = self.weekends_differ and weekend is not None and is_a_weekend(day) != weekend
            fading = 0.5 ** ((newest - day) / _HALF_LIFE)
            weights.append((day, fading * _OF_ANOTHER_ROUTINE ** (is_outdated + is_of_another_kind)))
        return weights

    def _tell_days_apart(self) -> tuple[bool, Day | None]:
        weekdays = {day: traits for day, traits in self._closed.items() if not is_a_weekend(day)}
        weekends = [traits for day, traits in self._closed.items() if is_a_weekend(day)]
        weekends_differ = changes.differ(weekends, list(weekdays.values()))
        days = weekdays if weekends_differ else self._closed
        first = changes.latest_change(list(days.values()))
        return weekends_differ, list(days)[first] if first else None


class Outlook:
    """The ways that a day may go on from when the person is `free`."""

    def __init__(self, votes: list[Vote], free: Milliseconds, confidence: float) -> None:
        self._votes, self._free, self._confidence = votes, free, confidence

    def activities(self) -> list[Expected]:
        """What may come next, likeliest first."""
        return self._tallied((vote.ahead[0].activity, vote, vote.ahead[0]) for vote in self._votes)

    def start_of(self, activity: str) -> Expected | None:
        """When it is next done, if that may be today."""
        firsts = (
            (vote, next((each for each in vote.ahead if each.activity == activity), None)) for vote in self._votes
        )
        return next(iter(self._tallied((activity, vote, doing) for vote, doing in firsts if doing)), None)

    def things(self, until: Milliseconds) -> list[Expected]:
        """What may be wanted for the activities that begin by then, likeliest first."""

        def first_uses() -> Iterator[tuple[str, Vote, Doing]]:
            for vote in self._votes:
                soon = [doing for doing in vote.ahead if self._start(vote, doing) <= until]
                firsts = {thing: doing for doing in reversed(soon) for thing in doing.things}
                yield from ((thing, vote, doing) for thing, doing in firsts.items())

        return self._tallied(first_uses())

    def _start(self, vote: Vote, doing: Doing) -> Milliseconds:
        return self._free + vote.wait_for(doing)

    def _tallied(self, votes: Iterator[tuple[str, Vote, Doing]]) -> list[Expected]:
        starts: dict[str, list[tuple[Milliseconds, float]]] = defaultdict(list)
        purposes: dict[str, Odds] = defaultdict(lambda: defaultdict(float))
        for name, vote, doing in votes:
            starts[name].append((self._start(vote, doing), vote.probability))
            purposes[name][doing.activity] += vote.probability
        odds = {name: self._confidence * sum(each.values()) for name, each in purposes.items()}
        return [
            Expected(name, odds[name], weighted_median(starts[name]), ranked(purposes[name])[0])
            for name in ranked(odds)
        ]
