"""Turning what a user says, in names and written times, into statements for the record."""

from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from whose.errors import InputError
from whose.knowledge.private.opted_out import OptedOut
from whose.ontology.days import ALWAYS, Period, Span, When, span_of
from whose.ontology.names import KINDS, Kind, is_made_up, name_key, tidy_name
from whose.ontology.statements import NOBODY, ROLES, Claim, Correction, Mark, Recognition, Role, Said
from whose.ontology.stays import Subject
from whose.ontology.times import Milliseconds, now
from whose.ontology.values import Statement, required_name
from whose.query.saying.recap import recap
from whose.store.record import telling
from whose.store.record.directory import Entity
from whose.store.record.episodes import GAP
from whose.store.store import Store


class Overruling:
    def __init__(self, store: Store) -> None:
        self._store, self._directory = store, store.directory

    def claim(
        self, item: str, owner: str | Sequence[str] | None, shared: bool, holds: bool, at: When | None
    ) -> Statement:
        names = [owner] if isinstance(owner, str) else list(owner or ())
        if bool(names) == shared:
            raise InputError("name an owner, or say shared, and not both")
        thing = self.entity(item, "item")
        people = tuple(dict.fromkeys(self._owner(name).id for name in names))
        time = now() if at is None else span_of(at)[0]
        if time > now():
            raise InputError(f"{at} is in the future; leave the time out to mean now")
        earlier = self._store.statements.about(thing.id, Claim)
        if holds and any(each.holds and each.time > time for each in earlier):
            raise InputError(f"a statement about {thing.name} from after {at} would go before this; undo that first")
        _, guess = self._store.beliefs.owners[thing.id]
        if holds:
            is_insisted_on = guess.stated and {*people} == {guess.owner, *guess.sharers} - {None}
            despite = [person for person in guess.disputed_by if is_insisted_on and person not in people]
        else:
            despite = [person for person in guess.disputed_by if person in people]
        return self._tell(Claim(thing.id, people, holds, time, tuple(despite)))

    def mark(self, person: str, role: Role) -> Statement:
        if role not in ROLES:
            raise InputError(f"there is no role {role!r}; choose from {', '.join(ROLES)}")
        OptedOut(self._store).check(name := required_name(person, "person"))
        if known := self._directory.find("person", name):
            self._check_who_is_meant(name, known)
        entity = known or Entity.named("person", name)
        return self._tell(Mark(entity.id, role, introduces=not known), [] if known else [entity])

    def withdraw(self, person: str | None, item: str | None, period: Period) -> Statement:
        return self._tell(replace(self._sightings(person, item, period), to_person=NOBODY))

    def reassign(
        self, person: str | None, item: str | None, to_person: str | None, to_item: str | None, period: Period
    ) -> Statement:
        correction = replace(
            self._sightings(person, item, period),
            to_person=None if to_person is None else self._owner(to_person).id,
            to_item=None if to_item is None else self.entity(to_item, "item").id,
        )
        if correction.to_person in (None, correction.person) and correction.to_item in (None, correction.item):
            raise InputError("that would change nothing; name another person or item to give the episode to")
        if to_item and not item:
            raise InputError(f"name the item that was really {to_item}")
        if to_person and not person:
            raise InputError(f"name the person who was really {to_person}")
        return self._tell(correction)

    def split(self, item: str, new: str, person: str | None, period: Period) -> Statement:
        thing, new = self.entity(item, "item"), required_name(new, "new name")
        if holder := self._directory.find("item", new):
            raise InputError(f"{_taken(new, holder)}; choose another name")
        if person is None and period == Period():
            raise InputError(f"say which sightings are of {new}: those with one person, or from or until some time")
        who = None if person is None else self.entity(person, "person")
        correction = Correction(who.id if who else None, thing.id, *period.ends(), to_item=name_key(new), splits=True)
        self._seen(who, thing, period.span())
        category = self._store.beliefs.owners[thing.id][0]
        return self._tell(correction, [Entity("item", name_key(new), new, enrolled_as=category)])

    def merge(self, name: str, into: str, kind: Kind | None) -> Statement:
        kinds = _people_or_items(kind)
        both = [each for each in kinds if self._directory.find(each, name) and self._directory.find(each, into)]
        gone = self._one_called(name, both or kinds)
        kept = self.entity(into, gone.kind)
        if gone == kept:
            raise InputError(f"{name!r} and {into!r} are already one {gone.kind}; name two different ones")
        if gone.kind == "person":
            return self._tell(Correction(person=gone.id, to_person=kept.id, merges=True))
        return self._tell(Correction(item=gone.id, to_item=kept.id, merges=True))

    def rename(self, old: str, new: str, kind: Kind | None) -> None:
        """Renaming `person-1` to somebody who is known says that they are one person."""
        entity, new = self._directory.one_called(old, [kind] if kind else KINDS), tidy_name(new, "new name")
        if entity.kind == "person":
            OptedOut(self._store).check(new)
        holder = self._directory.find(entity.kind, new)
        if holder != entity:
            self._check_who_is_meant(old, entity)
        if holder is None or holder == entity:
            self._store.put(replace(entity, name=new, first_seen=None, last_met=None))
        elif entity.kind == "person" and is_made_up(entity.name):
            self.merge(entity.id, holder.id, "person")
        else:
            advice = "choose another name" + ", or merge the two if they are the same" * (entity.kind != "place")
            raise InputError(f"{_taken(new, holder)}; {advice}")

    def person_or_item(self, name: str, kind: Kind | None) -> Entity:
        return self._one_called(name, _people_or_items(kind))

    def statements(self) -> list[Statement]:
        return [recap(entry, self._directory) for entry in self._store.statements.entries]

    def undo(self, number: int | None) -> Statement:
        """With no number, the last that a person made."""
        entries = [
            entry
            for entry in self._store.statements.entries
            if entry.number == number or (number is None and not isinstance(entry.said, Recognition))
        ]
        if not entries:
            raise InputError(f"there is no statement {number or 'to undo'}; `whose statements` lists them")
        undone = recap(entries[-1], self._directory)
        telling.take_back(self._store, entries[-1])
        return undone

    def entity(self, name: str, kind: Kind) -> Entity:
        return self._one_called(required_name(name, kind), [kind])

    def _one_called(self, name: str, kinds: Sequence[Kind]) -> Entity:
        self._check_who_is_meant(name, entity := self._directory.one_called(name, kinds))
        return entity

    def _check_who_is_meant(self, name: str, found: Entity) -> None:
        """Whoever says `forget person-2` may not know that the robot has since taken person-2 for Ann."""
        for number, _, said in self._store.statements.entries if found.kind == "person" else ():
            if isinstance(said, Recognition) and said.person == name_key(name):
                raise InputError(
                    f"{name} was taken for {found.name} by their clothes; name {found.name}, "
                    f"or if that is wrong run `whose undo {number}` first"
                )

    def _owner(self, name: str) -> Entity:
        OptedOut(self._store).check(required_name(name, "person"))
        try:
            return self.entity(name, "person")
        except InputError as error:
            raise InputError(f"{error} (to add somebody new, mark them as a resident)") from None

    def _sightings(self, person: str | None, item: str | None, period: Period) -> Correction:
        """Those of a period, or of the episodes or stays at a time, or else of the latest of those."""
        who = None if person is None else self.entity(person, "person")
        thing = None if item is None else self.entity(item, "item")
        if not (who or thing):
            raise InputError("say which sightings: name a person, an item or both")
        span = (self._last_seen(who, thing), ALWAYS[1]) if thing and period == Period() else period.span()
        held, alone = self._seen(who, thing, span)
        if period.since is not None or period.until is not None:
            since, until = period.ends()
            # Without an end it would go on taking away what is seen from now on.
            until = max(now(), *(end for _, end in held + alone)) if until is None else until
        elif period.at is not None:
            since, until = self._around(who, thing, held, alone, period.span())
        elif who and not thing:
            raise InputError(f"say which sightings of {who.name}: name an item or a time")
        elif (latest := max(held + alone, key=itemgetter(1))) in held:
            since, until = self._around(who, thing, [latest], [], latest)
        else:
            since, until = self._around(who, thing, [], [latest], (latest[1], latest[1]))
        return Correction(who.id if who else None, thing.id if thing else None, since, until)

    def _around(
        self, person: Entity | None, item: Entity | None, held: list[Span], alone: list[Span], meant: Span
    ) -> Span:
        """The span of these episodes or else of these stays, up to the other episodes before and after it."""
        if held:
            meant = _hull([*held, meant] if alone else held)
            # Wider by the gap, for late sightings of the same episodes.
            wide = _hull([meant, *((start - GAP, end + GAP) for start, end in held)])
        else:
            wide = _hull(alone)
        episodes, _ = self._seen(person, item, wide)
        before = (end + 1 for _, end in episodes if end < meant[0])
        after = (start - 1 for start, _ in episodes if start > meant[1])
        return max([wide[0], *before]), min([wide[1], *after])

    def _last_seen(self, person: Entity | None, item: Entity) -> Milliseconds:
        """Without reading its whole history. 0 if never."""
        record = self._store.record
        held = (use.end for use in record.uses.latest_first(item.id) if person is None or use.person == person.id)
        alone = [] if person else record.stays.newest(Subject("item", item.id), 1)
        return max([next(held, 0), *(node.run.end for node in alone)])

    def _seen(self, person: Entity | None, item: Entity | None, span: Span) -> tuple[list[Span], list[Span]]:
        """When the episodes were, and if only one of the two is named, its stays."""
        record, items = self._store.record, [item] if item else self._directory.all("item")
        uses = (use for each in items for use in record.uses.within(each.id, span))
        held = [(use.start, use.end) for use in uses if person is None or use.person == person.id]
        named = [Subject._make([each.kind, each.id]) for each in (person, item) if each]
        alone = [node.run[:2] for node in record.stays.within(named[0], span)] if len(named) == 1 else []
        if held or alone:
            return held, alone
        who, what = person.name if person else "anybody", item.name if item else "anything"
        when = "" if span == ALWAYS else " at that time"
        raise InputError(f"there is no sighting of {who} with {what}{when}; `whose why ITEM` lists an item's episodes")

    def _tell(self, said: Said, new: Sequence[Entity] = ()) -> Statement:
        return recap(telling.tell(self._store, said, new), self._directory)


def _taken(name: str, holder: Entity) -> str:
    return f"the name {name!r} is taken" + f" by {holder.name!r}" * (name_key(name) != name_key(holder.name))


def _hull(spans: Sequence[Span]) -> Span:
    return min(start for start, _ in spans), max(end for _, end in spans)


def _people_or_items(kind: Kind | None) -> Sequence[Kind]:
    if kind not in (None, "person", "item"):
        raise InputError(f"this is for a person or an item, not a {kind}; choose one of those")
    return [kind] if kind else ("person", "item")
