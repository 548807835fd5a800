"""Where an item or a person has been, and from that where they are likely to be at a later time.

The past is searched for moments like the last sighting: the same place, near the same hour, about as long after
arriving. Each votes for where the trail led after as long as has now gone by.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, groupby
from math import exp, log
from operator import attrgetter, itemgetter

from whose.ontology.days import WEEK, on_the_clock
from whose.ontology.stays import Stay
from whose.ontology.times import DAY, HOUR, MINUTE, Milliseconds
from whose.reasoning.odds import Odds, bell, blend, ranked, smoothed

_HALF_LIFE = 4 * WEEK
_MOST_STAYS, _MOST_DAYS = 2000, 120
_SOMEWHERE_NEW = ""
_NEAR_THE_HOUR = HOUR
_AT_ANOTHER_HOUR = 0.01
_NEAR_THE_AGE = 1
"""In natural logarithms of how long it had been there."""
_FRESH = 10 * MINUTE
_BLUR = 0.1
"""Of the wait: the longer it is, the less the exact minute matters."""
_MOST_BLUR = HOUR
_DOUBT = 0.3
"""The votes of the general odds, beside those of the like moments."""
_FOR_STAYING = 0.6
"""A vote for staying counts less, as a trail stays put wherever nobody looked. So a near tie goes to having moved."""
_SETTLES_IN = 12 * HOUR
_FEWEST_DEPARTURES = 3
"""Fewer are no habit, and no ground for doubting the last sighting."""


class Trail:
    """A run of stays, each of which lasts until the next begins. Times inside are on the local clock.

    Of sightings at the same moment, the one that is given last counts.
    """

    def __init__(self, sightings: Iterable[Stay]) -> None:
        in_order = sorted(sightings, key=attrgetter("start"))
        marks = sorted([(time, each.place) for each in in_order for time in (each.start, each.end)], key=itemgetter(0))
        arrivals = [next(there) for _, there in groupby(marks, itemgetter(1))]
        # They never go back, though the clock does in autumn.
        times = list(accumulate([on_the_clock(time) for time, _ in (*arrivals, *marks[-1:])], max, initial=0))
        self._starts, self._ends = times[1:-1][-_MOST_STAYS:], times[2:][-_MOST_STAYS:]
        self._places = [place for _, place in arrivals[-_MOST_STAYS:]]
        self._until = times[-1]
        """The last sighting. What came after is not known."""

    def odds_at(self, time: Milliseconds) -> Odds:
        """At a time from the last sighting on. What they lack of 1 is for places where it was never seen."""
        if not self._places:
            return {}
        here, wait = {self._places[-1]: 1.0}, max(0, on_the_clock(time) - self._until)
        if not wait:
            return dict.fromkeys(self._places, 0.0) | here
        if not (self.reaches(time) and self._is_known_to_leave(wait)):
            return _known(blend(here, self._usual, _unless_known(wait)))
        general = blend(here, self._at_the_hour(self._until + wait, _blur(wait)), self._odds_of_leaving(wait))
        votes = self._votes(self._after_like_moments(wait), _blur(wait))
        votes[self._places[-1]] *= _FOR_STAYING
        return _known(smoothed(votes, general, _DOUBT))

    def reaches(self, time: Milliseconds) -> bool:
        """Whether it was ever watched for as long as has gone by. If not, the last sighting is the best there is."""
        return bool(self._starts) and 0 < on_the_clock(time) - self._until < self._until - self._starts[0]

    def usual_odds(self, time: Milliseconds | None = None) -> Odds:
        """Whatever the last sighting was: at this time of day, or at any."""
        is_timed = time is not None and self._starts
        return _known(self._at_the_hour(on_the_clock(time or 0), _MOST_BLUR // 2) if is_timed else self._usual)

    def _recency(self, time: Milliseconds) -> float:
        return float(0.5 ** ((self._until - time) / _HALF_LIFE))

    @cached_property
    def _usual(self) -> Odds:
        """A stay counts for its length, though not for all of a long time in which nobody may have looked."""
        weights: Odds = defaultdict(float)
        for start, end, place in zip(self._starts, self._ends, self._places, strict=True):
            weights[place] += self._recency(end) * min(max(end - start, _FRESH), WEEK)
        return smoothed(weights, {_SOMEWHERE_NEW: 1}, HOUR)

    def _at_the_hour(self, clock: Milliseconds, blur: Milliseconds) -> Odds:
        latest = self._until - (self._until - clock) % DAY
        days = range(latest, max(self._starts[0], latest - _MOST_DAYS * DAY), -DAY)
        return smoothed(self._votes(((each, self._recency(each)) for each in days), blur), self._usual, 1)

    def _is_known_to_leave(self, wait: Milliseconds) -> bool:
        """This very place, or like places as soon as this."""
        departures = self._places[:-1].count(self._places[-1]), sum(rest <= wait for rest in self._rests)
        return max(departures) >= _FEWEST_DEPARTURES

    def _odds_of_leaving(self, wait: Milliseconds) -> float:
        return (sum(rest <= wait for rest in self._rests) + 2 * _unless_known(wait)) / (len(self._rests) + 2)

    @cached_property
    def _rests(self) -> list[Milliseconds]:
        """What was left of earlier stays at this one's age: where it belongs if it is there, and else elsewhere."""
        age, home = self._until - self._starts[-1], ranked(self._usual)[0]
        stays = zip(self._starts[:-1], self._ends, self._places, strict=False)
        alike = (end - start for start, end, place in stays if (place == home) == (self._places[-1] == home))
        return [length - age for length in alike if length > age]

    def _after_like_moments(self, wait: Milliseconds) -> Iterator[tuple[Milliseconds, float]]:
        """As long after the moments in which it was here too: at this very hour, or after as long a stay.

        A stay that was over by then has no say. It would vote for leaving, which this one has not done.
        """
        now, age = self._until, self._until - self._starts[-1]
        for start, end, place in zip(self._starts, self._ends, self._places, strict=True):
            if place != self._places[-1]:
                continue
            since = max(start, now - _MOST_DAYS * DAY)
            for moment in range(since + (now - since) % DAY, end, DAY):
                likeness = bell(log((moment - start + _FRESH) / (age + _FRESH)) / _NEAR_THE_AGE)
                yield moment + wait, self._recency(moment) * likeness
            if (moment := start + age) < end:
                later = (moment - now + DAY // 2) % DAY - DAY // 2
                weight = self._recency(moment) * (bell(later / _NEAR_THE_HOUR) + _AT_ANOTHER_HOUR) / 2
                # Over a long wait, the clock comes to matter more than the time since it arrived.
                yield moment + wait - (later if abs(later) < wait * 2 / 3 else 0), weight

    def _votes(self, moments: Iterable[tuple[Milliseconds, float]], blur: Milliseconds) -> Odds:
        """Each moment shares its weight among the places where it was around then, as far as that is known."""
        votes: Odds = defaultdict(float)
        for moment, weight in moments:
            since, until = moment - blur, min(moment + blur, self._until)
            at = max(0, bisect_right(self._starts, since) - 1)
            while since < until and at < len(self._starts) and self._starts[at] < until:
                overlap = min(self._ends[at], until) - max(self._starts[at], since)
                votes[self._places[at]] += weight * overlap / (2 * blur)
                at += 1
        return votes


def _unless_known(wait: Milliseconds) -> float:
    """The odds of having left. They stay so low that only evidence puts another place before the last."""
    return 0.25 - 0.25 * exp(-wait / _SETTLES_IN)


def _blur(wait: Milliseconds) -> Milliseconds:
    return min(_MOST_BLUR, max(1, round(wait * _BLUR)))


def _known(odds: Odds) -> Odds:
    return {place: each for place, each in odds.items() if place != _SOMEWHERE_NEW}
