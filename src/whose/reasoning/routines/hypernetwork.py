"""The schedule-learning hypernetwork. Times are on the local clock.

Each step from one activity to the next is a hyperedge. Its fields are the time of day, the activity before, and what
had been done that day and lately; its label is the activity that followed. An edge votes with the product of a kernel
for each field. The published edges hold two or three sampled fields and have weights that depend on the order of
learning. These hold every field, and are read through three kernels, from coarse to fine, each the prior of the next.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whose.ontology.times import DAY, HOUR, MINUTE, Milliseconds
from whose.reasoning.odds import Odds, bell, smoothed
from whose.reasoning.routines.days import Doing, day_at

_LATELY = 4 * HOUR
_LONGEST_GAP = 16 * HOUR
"""After more than this, the person was away or unseen, and what they do is no sequel to what they did."""
_WIDE, _NARROW = 45 * MINUTE, 20 * MINUTE
_REACH = 3 * _WIDE
_AT_ANY_HOUR = 0.04
"""For an edge with the same activity before. On a late morning, the order still holds."""
_AFTER_ANOTHER = 0.7
_PER_DIFFERENCE, _FINELY_PER_DIFFERENCE = 0.65, 0.5
_IF_ITS_OWN_DIFFERS = 0.05
_DOUBT = 0.25
"""The votes of the coarser kernel."""


class Situation(NamedTuple):
    """Of a person who is free to begin something."""

    time: Milliseconds
    idle: Milliseconds
    """How long they have been, as far as was seen."""
    after: str
    done: frozenset[tuple[str, int]]
    """Each activity of the day so far, with each number up to how often it was done."""
    lately: frozenset[str]

    @classmethod
    def following(cls, doings: Sequence[Doing], time: Milliseconds) -> "Situation":
        if not doings or time - doings[-1].end > _LONGEST_GAP:
            return cls(time, 0, "", frozenset(), frozenset())
        last = doings[-1]
        counts = Counter(each.activity for each in doings if day_at(each.start) == day_at(last.start))
        done = frozenset((activity, nth) for activity, count in counts.items() for nth in range(count))
        lately = frozenset(each.activity for each in doings if last.end - each.start < _LATELY)
        return cls(time, max(0, time - last.end), last.activity, done, lately)


class Hyperedge(NamedTuple):
    situation: Situation
    ahead: Sequence[Doing]
    """What followed that day. The first is its label."""

    def at_the_hour_of(self, time: Milliseconds) -> Milliseconds:
        middle = (self.situation.time + self.ahead[0].start) // 2
        return middle + (time - middle + DAY // 2) % DAY - DAY // 2

    def nearest(self, time: Milliseconds) -> Milliseconds:
        """Of the moments in which the person was free."""
        return max(self.situation.time, min(time, self.ahead[0].start))


class Vote(NamedTuple):
    """One way that the day may go on: as it did from `moment`."""

    probability: float
    moment: Milliseconds
    late: Milliseconds
    """How much later in the day it is now."""
    ahead: Sequence[Doing]

    def wait_for(self, doing: Doing) -> Milliseconds:
        """A day that runs late or early is back on time within a few hours."""
        wait = doing.start - self.moment
        return max(wait // 2, wait - round(self.late * min(1, wait / _LATELY)))


def edges_of(day: Sequence[Doing], day_before: Sequence[Doing]) -> list[Hyperedge]:
    doings, edges = [*day_before, *day], []
    for at, doing in enumerate(day, len(day_before)):
        is_a_sequel = at and doing.start - doings[at - 1].end <= _LONGEST_GAP
        free = min(doings[at - 1].end, doing.start) if is_a_sequel else doing.start
        edges.append(Hyperedge(Situation.following(doings[:at], free), doings[at:]))
    return edges


def votes(edges: Iterable[tuple[Hyperedge, float]], now: Situation) -> list[Vote]:
    """Their probabilities add up to 1."""
    coarse: Odds = defaultdict(float)
    middling, fine, voters = _Tally(), _Tally(), []
    for edge, weight in edges:
        then, label = edge.situation, edge.ahead[0].activity
        hour = edge.at_the_hour_of(now.time)
        off, is_in_order = abs(hour - edge.nearest(hour)), then.after == now.after
        # After a far longer pause than the edge's, something has gone unseen, and the order tells nothing.
        as_idle = then.time + now.idle
        is_in_step = is_in_order and as_idle - edge.nearest(as_idle) < _WIDE
        if off > _REACH and not is_in_step:
            continue
        counted = {activity for activity, _ in then.done ^ now.done}
        timed = then.lately ^ now.lately
        tail = _AT_ANY_HOUR * is_in_step
        moment = edge.nearest(as_idle if tail > bell(off / _NARROW) else hour)
        by_hour = weight * (bell(off / _WIDE) + tail)
        by_day = by_hour * _PER_DIFFERENCE ** len(counted)
        by_all = weight * (bell(off / _NARROW) + tail) * _FINELY_PER_DIFFERENCE ** (len(counted) + len(timed))
        by_all *= 1 if is_in_order else _AFTER_ANOTHER
        coarse[label] += by_hour
        middling.add(label, by_day, counted, timed)
        fine.add(label, by_all, counted, timed)
        # The tallies give each label its odds. These weights only share that among its edges.
        voters.append(Vote(by_all + 0.1 * by_day + 0.001 * by_hour, moment, hour - moment, edge.ahead))
    odds = fine.odds(middling.odds(smoothed(coarse, {}, 0)))
    totals: Odds = defaultdict(float)
    for vote in voters:
        totals[vote.ahead[0].activity] += vote.probability
    scales = {label: odds[label] / total for label, total in totals.items()}
    return [Vote(vote.probability * scales[vote.ahead[0].activity], *vote[1:]) for vote in voters]


class _Tally:
    """Each activity is judged by the edges at which it stood as it does now: as often done, and as lately.

    So a breakfast that is still to come gets the odds that it had on the days when it was still to come.
    """

    def __init__(self) -> None:
        self._total = 0.0
        self._for: Odds = defaultdict(float)
        self._abstaining: Odds = defaultdict(float)

    def add(self, label: str, weight: float, counted: set[str], timed: frozenset[str]) -> None:
        self._total += weight
        self._for[label] += weight * _IF_ITS_OWN_DIFFERS ** ((label in counted) + (label in timed))
        for activity in counted | timed:
            differences = (activity in counted) + (activity in timed)
            self._abstaining[activity] += weight * (1 - _IF_ITS_OWN_DIFFERS**differences)

    def odds(self, prior: Odds) -> Odds:
        rates = {
            activity: (self._for[activity] + _DOUBT * share) / (self._total - self._abstaining[activity] + _DOUBT)
            for activity, share in prior.items()
        }
        return smoothed(rates, {}, 0)
