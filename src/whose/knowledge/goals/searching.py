"""Where an item or a person is to be looked for, likeliest first. All are given by their ids."""

from collections import Counter
from collections.abc import Callable, Iterable
from heapq import nlargest

from whose.knowledge.learning import WEEKS_WEIGHED, Learner
from whose.ontology.handling import Whereabouts
from whose.ontology.stays import Stay, Subject
from whose.ontology.times import HOUR, MINUTE, Milliseconds, now
from whose.ontology.values import ItemRecord
from whose.reasoning import leads
from whose.reasoning.leads import Lead, Track
from whose.reasoning.whereabouts import likeliest, visits, whereabouts
from whose.store import rooms
from whose.store.journal.jobs import Job
from whose.store.store import Store

_MOST_PLACES = 8
_WEEKS_OF_A_PERSON = 3
_ITEMS_THAT_TELL_OF_A_PERSON = 5


class Search:
    """A track is kept until its own record changes, and a lead for a minute, so asking again costs nothing."""

    def __init__(self, store: Store, learner: Learner) -> None:
        self._store, self._learner = store, learner
        self._tracks: dict[Subject, tuple[object, Track]] = {}
        self._changes, self._revision = Counter[Subject](), store.timelines.revision

    def item(self, item: str, time: Milliseconds) -> Lead:
        """From all that is known, even if some of that came after the time."""
        minute = time - time % MINUTE
        return self._store.remembered((__name__, "item", item, minute), lambda: self._item(item, minute, None))

    def item_as_of(self, item: str, time: Milliseconds) -> Lead:
        """From what was known by then."""
        holder = self.track_of_item(item).holder_that_matters(time)
        has_news = time < self.standing(item).time or (holder and self.track_of_person(holder).end > time + MINUTE)
        return self._item(item, time, time) if has_news else self.item(item, time)

    def person(self, person: str, time: Milliseconds) -> Lead:
        """From what was known by then."""
        track = self._store.remembered((__name__, "track", person), lambda: self.track_of_person(person))
        if track.end > time + MINUTE:
            return self.track_of_person(person, time).lead(time)
        return track.lead(time - time % MINUTE)

    def standing(self, item: str) -> Whereabouts:
        return self._store.remembered((__name__, "standing", item), lambda: whereabouts(self._record(item)))

    def track_of_item(self, item: str, until: Milliseconds | None = None) -> Track:
        """With what people have said of it, and what robots have done with it."""
        record, placed, subject = self._record(item), self.standing(item).placed, Subject("item", item)
        told, handling = [Stay(time, time, place) for time, place in record.placings], record.handling
        if handling.time:
            told.append(Stay(handling.time, handling.time, handling.place or "", handling.person or ""))

        def read() -> Track:
            stays = self._store.timelines.of_item(item, WEEKS_WEIGHED, until)
            stays += (each for each in told if until is None or each.end <= until)
            # Of two places at one moment, the one that the beliefs name comes last.
            return Track(sorted(stays, key=lambda stay: (stay.end, (stay.end, stay.place) == placed, stay.start)))

        return self._kept(subject, (self.changes_to(subject), told, placed), read) if until is None else read()

    def track_of_person(self, person: str, until: Milliseconds | None = None) -> Track:
        """Seen alone, with one of the last few things that they had, or being handed something."""
        held, subject = self._store.beliefs.last_held_by(person), Subject("person", person)
        items = sorted(nlargest(_ITEMS_THAT_TELL_OF_A_PERSON, sorted(held), key=held.__getitem__))
        handovers = self._store.handlings.handovers_to(person)

        def read() -> Track:
            stays = self._store.timelines.of_person(person, _WEEKS_OF_A_PERSON, until, None if until else items)
            stays += (Stay(time, time, place) for time, place in handovers if until is None or time <= until)
            return Track(sorted(stays, key=lambda stay: (stay.end, stay.start)))

        # Without items of their own, all that they ever had count.
        changes = [self.changes_to(Subject("item", item)) for item in items] or self._store.timelines.revision
        grounds = self.changes_to(subject), items, changes, handovers
        return self._kept(subject, grounds, read) if until is None else read()

    def changes_to(self, subject: Subject) -> int:
        """A number that goes up whenever its timeline has changed."""
        if self._revision != (timelines := self._store.timelines).revision:
            self._changes.update(timelines.changed_since(self._revision).keys())
            self._revision = timelines.revision
        return self._changes[subject]

    def for_item(self, item: str, job: Job) -> list[str]:
        """A place that was searched comes up again only if the item has been seen there since."""
        record = self._record(item)
        where = self.standing(record.item)
        believed = [where.placed[1]] if where.placed else []
        has_news = where.time > job.given or dict(record.handling.misses).get(job.source or "", 0) >= job.given
        source = self._store.directory.find("place", job.source or "")
        said = [source.id] if source and not has_news else []
        likely = [place for place, odds in self.item(record.item, now()).places if odds]
        guesses = self._within_reach([*likely, *likeliest(visits(record), self._all())], believed)
        guesses.sort(key=lambda place: place in where.missing_from)
        order = dict.fromkeys([*said, *guesses])
        return [place for place in order if place in believed or place not in job.progress.searched]

    def for_person(self, person: str, job: Job) -> list[str]:
        likely = [place for place, _ in self.person(self._store.directory.id_for("person", person), now()).places]
        # For somebody who was never seen, the busiest rooms are the best guess.
        busy = [] if likely else [(0, place) for place in self._store.beliefs.places.values()]
        order = self._within_reach(dict.fromkeys([*likely, *likeliest(busy, self._all())]))
        return [place for place in order if place not in job.progress.called_at]

    def names(self, lead: Lead) -> list[str]:
        """Of the first few places that a robot can go to, for a goal."""
        places = tuple(place for place, _ in lead.places)

        def named() -> list[str]:
            return [self._store.directory.name_of("place", each) for each in self._within_reach(places)[:_MOST_PLACES]]

        return list(self._store.remembered((__name__, places), named))

    def _within_reach(self, places: Iterable[str], even_so: Iterable[str] = ()) -> list[str]:
        """Those on the floor plan, if there is one."""
        floor_plan = rooms.read(self._store)
        return [place for place in places if not floor_plan or place in floor_plan or place in even_so]

    def _item(self, item: str, time: Milliseconds, until: Milliseconds | None) -> Lead:
        track, where = self.track_of_item(item, until), self.standing(item)
        if until is not None and until < where.time:
            where = Whereabouts()
        if where.carried_by:
            return Lead([], track.lead(time).seen)
        if where.missing_from:
            time = max(time, track.end + HOUR)  # However fresh the sighting, what matters now is where it goes next.
        if holder := track.holder_that_matters(time):
            is_worn = any(use.relation == "wears" and use.end >= track.end for use in self._record(item).uses[-3:])
            lead = leads.following(track, self.track_of_person(holder, until), time, is_worn)
        else:
            lead = track.lead(time)
        if where.missing_from:
            lead = leads.without(lead, where.missing_from)
        is_told = lead.seen is not None and (lead.seen.end, lead.seen.place) in self._record(item).placings
        return lead._replace(is_told=is_told)

    def _record(self, item: str) -> ItemRecord:
        return self._store.remembered((__name__, "record", item), lambda: self._learner.record(item))

    def _kept(self, subject: Subject, grounds: object, read: Callable[[], Track]) -> Track:
        if subject not in self._tracks or self._tracks[subject][0] != grounds:
            self._tracks[subject] = grounds, read()
        return self._tracks[subject][1]

    def _all(self) -> list[str]:
        return [place.id for place in self._store.directory.all("place")]
