"""The part of `KnowledgeBase` that looks ahead: where things will be, and what people will do and want."""

from datetime import timedelta
from typing import TYPE_CHECKING

from whose.errors import InputError
from whose.knowledge.access.operations import Front, operation
from whose.ontology import times
from whose.ontology.times import DAY, MINUTE, Time

if TYPE_CHECKING:
    from whose.ontology.foresight import Forecast, Routine, Sought, Suggestion


class Foreseeing(Front):
    @operation("reads")
    def whereabouts(self, name: str, *, at: Time | None = None, kind: "Sought | None" = None) -> "Forecast":
        """Where an item or a person was last seen, and the odds of each place: now, or as known `at` a time."""
        from whose.knowledge.forecasts import Forecasts

        with self._turn() as home:
            return Forecasts(home, times.given_or_now(at)).whereabouts(name, kind)

    @operation("reads")
    def routine(self, person: str, *, at: Time | None = None) -> "Routine":
        """A person's usual day, what they are doing, what comes next and what they will want: now, or `at` a time."""
        from whose.knowledge.forecasts import Forecasts

        with self._turn() as home:
            return Forecasts(home, times.given_or_now(at)).routine(person)

    @operation("reads")
    def suggest(
        self, person: str | None = None, *, at: Time | None = None, within: timedelta | str = "30m"
    ) -> "list[Suggestion]":
        """Offers to bring what a person, or anybody, will very likely want `within` so long. No goal is given."""
        from whose.knowledge.suggesting import Suggesting

        if not MINUTE <= (ahead := times.duration(within)) <= DAY // 2:
            raise InputError(f"suggestions cannot look {within} ahead; choose from a minute to twelve hours")
        with self._turn() as home:
            return Suggesting(home, times.given_or_now(at)).suggestions(person, ahead)
