"""Whereabouts and routines, under today's names and as the graph holds them."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from typing import get_args

from whose.errors import InputError
from whose.knowledge.access.owner import Owner
from whose.knowledge.home import Home
from whose.ontology.days import local
from whose.ontology.foresight import Chance, Expectation, Forecast, Habit, Need, Routine, Sought
from whose.ontology.times import MINUTE, Milliseconds, now
from whose.query.saying import guessing, wording
from whose.query.saying.clock import roughly
from whose.query.saying.routines import Telling
from whose.reasoning.leads import Lead
from whose.reasoning.odds import ranked
from whose.reasoning.routines import habits
from whose.reasoning.routines.diary import Diary
from whose.reasoning.routines.schedule import Expected
from whose.store.derived import forecast_graph

_LEAST_SHOWN = 0.05
"""Of activities and needs. Places are all shown, as a search goes on until the thing is found."""


class Forecasts:
    def __init__(self, home: Home, time: Milliseconds) -> None:
        self._home, self._directory, self._search, self._time = home, home.store.directory, home.search, time

    def whereabouts(self, name: str, kind: Sought | None) -> Forecast:
        if kind not in (None, *get_args(Sought)):
            raise InputError(f"the kind is {kind!r}; it should be 'item' or 'person'")
        entity, directory = self._home.overruling.person_or_item(name, kind), self._directory
        kind = "item" if entity.kind == "item" else "person"
        lead = self._lead(kind, entity.id)
        called = entity.name if kind == "item" else wording.person(entity.name, None)
        holder = directory.name_of("person", lead.seen.holder) if lead.seen and lead.seen.holder else None
        say = guessing.seen(called, lead, self._time, directory, wording.person(holder or "", None))
        say += guessing.by_now(guessing.it_or_they(called) if kind == "item" else called, lead, directory)
        if kind == "item" and not lead.places and (robot := self._search.standing(entity.id).carried_by):
            say = f"{wording.person(robot, None)} is carrying {called}."
        return Forecast(
            entity.name,
            kind,
            say,
            directory.name_of("place", lead.seen.place) if lead.seen else None,
            local(lead.seen.end) if lead.seen else None,
            holder,
            not lead.is_seen_now,
            [Chance(directory.name_of("place", place), round(odds, 4)) for place, odds in lead.places],
        )

    def routine(self, name: str) -> Routine:
        person, name_of = self._directory.one_called(name, ["person"]), self._directory.name_of
        diary = self._home.routines.diary(person.id, self._time)
        telling, changed_on = Telling(diary, person.name, None, self._directory), diary.schedule.changed_on
        unknown = f"I haven't seen enough of {wording.person(person.name, None)} to know their routine."
        doing, coming, needs = _expected(diary).values()
        return Routine(
            person.name,
            f"{telling.now().say} {telling.next().say}" if diary.doings else unknown,
            diary.seen_doing.activity if diary.seen_doing else None,
            [Expectation(each.name, round(each.probability, 4), local(each.start)) for each in doing],
            [Expectation(each.name, round(each.probability, 4), local(each.start)) for each in coming],
            [
                Need(name_of("item", item), round(odds, 4), activity, local(start))
                for item, odds, start, activity in needs
            ],
            [
                Habit(
                    each.activity,
                    roughly(each.time),
                    round(each.length / MINUTE),
                    round(each.share, 4),
                    each.place and name_of("place", each.place),
                    [name_of("item", thing) for thing in each.things],
                )
                for each in habits.usual_day(diary.days())
            ],
            None if changed_on is None else date(1970, 1, 1) + timedelta(changed_on),
            diary.schedule.weekends_differ,
        )

    def statements(self) -> Iterator[list[str]]:
        """Those of the graph, for one item or person at a time."""
        for item in self._directory.all("item"):
            yield self._of_places("item", item.id, "likelyIn")
        for person in self._directory.all("person"):
            diary = self._home.routines.diary(person.id, self._time)
            yield self._of_places("person", person.id, "likelyAt")
            yield [
                forecast_graph.forecast("person", person.id, relation, rank, *each)
                for relation, expected in _expected(diary).items()
                for rank, each in enumerate(expected, 1)
            ]
            yield [
                forecast_graph.habit(person.id, activity, roughly(time), round(length / MINUTE), share, place, things)
                for activity, time, length, share, place, things in habits.usual_day(diary.days())
            ]

    def _of_places(self, kind: Sought, subject: str, relation: str) -> list[str]:
        places = enumerate(self._lead(kind, subject).places, 1)
        return [forecast_graph.forecast(kind, subject, relation, rank, *each) for rank, each in places]

    def _lead(self, kind: Sought, subject: str) -> Lead:
        return (self._search.item_as_of if kind == "item" else self._search.person)(subject, self._time)


def publish(owner: Owner) -> None:
    """Unless the graph is of this minute and of the record as it is. Sightings that come meanwhile may be left out."""
    owner.in_short_turns(partial(_publishing, now()))


def _publishing(time: Milliseconds, home: Home) -> Iterator[None]:
    store, key = home.store, (__name__, time // MINUTE)
    if key in store.memo:
        return
    revision, statements = store.graph.revision, []
    for some in Forecasts(home, time).statements():
        statements += some
        yield
    is_current = revision == store.graph.revision
    forecast_graph.write(store.graph.local(), statements, time - time % MINUTE)
    if is_current:
        store.memo[key] = True


def _expected(diary: Diary) -> dict[str, list[Expected]]:
    odds = diary.under_way(diary.now)
    found = {
        "likelyDoing": [Expected(name, odds[name], diary.now, name) for name in ranked(odds)],
        "likelyNext": diary.outlook.activities(),
        "likelyNeeds": diary.needs(),
    }
    return {relation: [each for each in some if each.probability >= _LEAST_SHOWN] for relation, some in found.items()}
