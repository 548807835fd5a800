"""One person's routine as it stands at one moment."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from whose.ontology.days import on_the_clock
from whose.ontology.stays import Stay
from whose.ontology.times import HOUR, MINUTE, Milliseconds
from whose.reasoning.odds import Odds
from whose.reasoning.routines import habits
from whose.reasoning.routines.days import Doing, day_at, is_a_weekend, lasting_until
from whose.reasoning.routines.schedule import STILL_AT_IT, Expected, Outlook, Schedule
from whose.reasoning.trails import Trail

_IDLE = "\n"
"""Before the name of an activity: the pause that follows it."""


class Diary:
    """`doings` have begun by `now`, and come oldest first. `place` is where the person is seen now, if they are."""

    def __init__(self, schedule: Schedule, doings: Sequence[Doing], now: Milliseconds, place: str | None) -> None:
        self.schedule, self.doings, self.now, self.place = schedule, doings, now, place

    @property
    def seen_doing(self) -> Doing | None:
        """What is being reported at this moment, or was said to go on beyond it."""
        return self.doings[-1] if self.doings and self.now - self.doings[-1].end < STILL_AT_IT else None

    @cached_property
    def outlook(self) -> Outlook:
        return self.schedule.outlook(self.doings, self.now)

    def activities(self) -> list[str]:
        return sorted({doing.activity for doings, _ in self.days() for doing in doings})

    def needs(self) -> list[Expected]:
        """For the next activity and any that follow it at once, or at least for the coming hour."""
        starts = [each.start + 15 * MINUTE for each in self.outlook.activities()[:1]]
        return self.outlook.things(max([self.now + HOUR, *starts]))

    def under_way(self, time: Milliseconds) -> Odds:
        """The odds of each activity, now or later. What they lack of 1 is for nothing in particular."""
        if self.seen_doing and time - self.seen_doing.end < STILL_AT_IT:
            return {self.seen_doing.activity: 1.0}
        odds = self._trail.odds_at(time) if self._trail.reaches(time) else self._trail.usual_odds(time)
        return _busy(self._given_the_place(odds) if self.place and time == self.now else odds)

    def usually_under_way(self, time: Milliseconds) -> Odds:
        return _busy(self._trail.usual_odds(time))

    def days(self, weekend: bool | None = None) -> habits.WeightedDays:
        """Weekends, weekdays, or by default days like today. They are all alike unless the routine says otherwise."""
        return self.schedule.weighted_days(is_a_weekend(day_at(on_the_clock(self.now))) if weekend is None else weekend)

    @cached_property
    def _trail(self) -> Trail:
        """Through activities, as it would be through places."""
        spells = []
        for doing, end in zip(self.doings, lasting_until(self.doings), strict=True):
            spells += [Stay(doing.start, doing.start, doing.activity), Stay(end - 1, end - 1, _IDLE + doing.activity)]
        if self.doings and self.doings[-1].start == self.doings[-1].end:
            spells.pop()  # That it has ended is only supposed.
        return Trail(spells)

    def _given_the_place(self, odds: Odds) -> Odds:
        there: dict[str, list[bool]] = defaultdict(list)
        for doing in self.doings:
            if doing.place:
                there[doing.activity].append(doing.place == self.place)
        fitting = {name: each * (sum(there[name]) + 0.25) / (len(there[name]) + 1) for name, each in odds.items()}
        scale = sum(odds.values()) / (sum(fitting.values()) or 1)
        return {name: each * scale for name, each in fitting.items()}


def _busy(odds: Odds) -> Odds:
    return {name: each for name, each in odds.items() if each and not name.startswith(_IDLE)}
