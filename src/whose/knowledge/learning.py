"""Keeping beliefs in step with the record.

A write only marks what it touched. Beliefs are brought up to date before the next read, by the same functions
whether one item or all of them are out of date.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, replace
from typing import TYPE_CHECKING

from whose.knowledge.concepts import Concepts
from whose.ontology.categories import Category, Definition, Vocabulary
from whose.ontology.days import Day, day_of, zone_mark
from whose.ontology.names import as_words
from whose.ontology.statements import Claim, Placing, Role
from whose.ontology.stays import Subject
from whose.ontology.terms import ONTOLOGY_FILE
from whose.ontology.times import Milliseconds
from whose.ontology.values import Cause, Guess, ItemRecord, Use
from whose.reasoning.categorising import category_by_name
from whose.reasoning.look_alikes import MOST_WEIGHED
from whose.store import rdf
from whose.store.derived import schema
from whose.store.derived.backlog import EVERYTHING, FEWER
from whose.store.folder import HABITS_FILE
from whose.store.record.directory import Entity
from whose.store.store import Store

if TYPE_CHECKING:
    from whose.reasoning.beliefs import Reasoner
    from whose.reasoning.ownership.habits import Habits

WEEKS_WEIGHED = 11
"""A belief rests on this many of the item's newest weeks with an episode, so its cost does not grow with history."""

_WEEKS_ALONE = 2
"""And its place on this many of the newest in which it was seen alone."""
_REASONING_VERSION = 4
"""Raise it when the reasoning changes, so that stored beliefs are made again."""
_ITEMS_PER_CHANGE = 100


class Learner:
    """NumPy and the reasoning are loaded only when there is something to learn, which keeps a cold `ask` quick."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.definitions = [
            Definition(name, parent, tuple(words)) for name, parent, words in store.settings.get("definitions", [])
        ]
        self.vocabulary = Vocabulary(self.definitions)
        self._habits_file = store.folder / HABITS_FILE
        self._habits: Habits | None = None
        self.newly_learned: set[str] = set()
        """The items whose beliefs were made again, until somebody empties it."""
        self.concepts = Concepts(store)
        self._adopt_version(relearn=True)

    def categories(self) -> list[Category]:
        found = {*self.vocabulary, *map(self.vocabulary.category, self._store.beliefs.categories_in_use)}
        return sorted(found, key=lambda category: category.name)

    def define(self, definition: Definition) -> None:
        self.vocabulary.check(definition)
        parent = as_words(definition.parent or "")
        met_in_a_log = parent in self._store.beliefs.categories_in_use and not self.vocabulary.find(parent)
        definitions = [*self.definitions, *([Definition(parent)] if met_in_a_log else []), definition]
        vocabulary = Vocabulary(definitions)
        if list(vocabulary) != list(self.vocabulary):
            self._store.settings.set("definitions", [astuple(each) for each in definitions])
            relearn = self._changes_any_category(vocabulary)
            self.definitions, self.vocabulary = definitions, vocabulary
            self._adopt_version(relearn=relearn)

    def catch_up(self) -> None:
        store, backlog = self._store, self._store.backlog
        store.recover()
        if backlog.changed_days and store.settings.get("cycles-made-for"):
            store.settings.set("cycles-made-for", None)
        if self._have_closed_days_changed():
            self._learn_habits()
        while items := sorted(backlog.unlearned)[:_ITEMS_PER_CHANGE]:
            self._learn(items)
        self.concepts.catch_up(self.vocabulary)
        if backlog.unerased:
            self.publish_schema()
            store.graph.erase_deleted()
            with backlog.unerased.clearing(backlog.unerased, change := rdf.Change()):
                store.graph.apply(change)

    def owners_at(self, time: Milliseconds) -> dict[str, tuple[str, Guess]]:
        """By item, its category and the guess from what had been seen and claimed by then."""
        items = (item.id for item in self._store.directory.all("item"))
        records = self._records(items, self._store.look_alikes.by_item(), time)
        records = [record for record in records if record.uses or record.claims or record.stays]
        reasoner = self._reasoner()
        habits = reasoner.habits(records, _open_day_of(records))
        return {
            record.item: (belief.category.name, belief.ownership)
            for record, belief in zip(records, reasoner.beliefs(records, habits), strict=True)
        }

    def causes(self, item: Entity) -> list[tuple[Use, Cause]]:
        return self._reasoner().causes(self._record(item), self._current_habits())

    def record(self, item: str) -> ItemRecord:
        """What the beliefs about the item with this name or id rest on."""
        return self._record(self._store.directory.one_called(item, ["item"]))

    def claims(self, item: str) -> list[Claim]:
        """With the ids that their item and people have now."""
        id_for = self._store.directory.id_for

        def people(ids: Sequence[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(id_for("person", person) for person in ids))

        return [
            replace(claim, item=item, people=people(claim.people), despite=people(claim.despite))
            for claim in self._store.statements.about(item, Claim)
        ]

    def roles(self) -> dict[str, Role]:
        """Of the carers and visitors."""
        return {person: role for person, role in self._store.statements.roles().items() if role != "resident"}

    def publish_schema(self) -> None:
        """Only users' queries read the schema, so only they pay for it."""
        wanted = [self._version, sorted(self._store.beliefs.categories_in_use)]
        if self._store.settings.get("schema-made-for") != wanted:
            self._store.settings.set("schema-made-for", wanted, schema.replacement(self.categories()))

    @property
    def _open_day(self) -> Day:
        return int(self._store.settings.get("open-day", 0))

    def _have_closed_days_changed(self) -> bool:
        days, uses = self._store.backlog.changed_days, self._store.record.uses
        if days - {str(self._open_day), FEWER}:
            return True
        if FEWER not in days:
            return False
        newest = (use for item in self._store.directory.all("item") for use in uses.newest(item.id, 1))
        return not any(day_of(use.end) == self._open_day for use in newest)

    def _learn_habits(self) -> None:
        """Every belief rests on them, so all are then out of date."""
        from whose.store import arrays

        store, change = self._store, rdf.Change()
        records = [self._record(item) for item in store.directory.all("item")]
        open_day = _open_day_of(records)
        self._habits = self._reasoner().habits(records, open_day)
        arrays.write(self._habits_file, self._habits.as_arrays())
        store.backlog.unlearned.mark((record.item for record in records), change)
        with store.backlog.changed_days.clearing(store.backlog.changed_days, change):
            store.settings.set("open-day", open_day, change)

    def _current_habits(self) -> "Habits":
        from whose.reasoning.ownership.habits import Habits
        from whose.store import arrays

        if self._habits is None and self._habits_file.exists():
            self._habits = Habits(**arrays.read(self._habits_file))
        if self._habits is None:
            self._learn_habits()
        assert self._habits
        return self._habits

    def _learn(self, items: list[str]) -> None:
        store, change, backlog = self._store, rdf.Change(), self._store.backlog
        habits = self._current_habits()
        # A belief also rests on the records of the item's look-alikes, and so theirs on this one's.
        alike = store.look_alikes.by_item()
        outdated = {*items, *(other for item in items for other in alike.get(item, ()))}
        weighed = {*outdated, *(other for item in outdated for other in alike.get(item, ())[:MOST_WEIGHED])}
        records = self._records(sorted(weighed), alike)
        beliefs = {
            record.item: (belief, list(self.vocabulary.lineage(belief.category)))
            for record, belief in zip(records, self._reasoner().beliefs(records, habits), strict=True)
            if record.item in outdated
        }
        with backlog.unlearned.clearing(items, change), backlog.changed_days.clearing(backlog.changed_days, change):
            store.beliefs.write(beliefs, change)
        self.newly_learned.update(beliefs)

    def _records(
        self, items: Iterable[str], alike: Mapping[str, Sequence[str]], until: Milliseconds | None = None
    ) -> list[ItemRecord]:
        entities = (self._store.directory.own("item", item) for item in items)
        present = (each for each in entities if each and not each.merged_into)
        return [self._record(each, until)._replace(look_alikes=alike.get(each.id, ())) for each in present]

    def _record(self, item: Entity, until: Milliseconds | None = None) -> ItemRecord:
        uses, stays = self._store.record.uses, self._store.record.stays
        newest = uses.newest(item.id, WEEKS_WEIGHED, until)
        claims = [claim for claim in self.claims(item.id) if until is None or claim.time <= until]
        parts = self._store.directory.with_merged(item)
        enrolled_as = next(filter(None, (each.enrolled_as for each in parts)), None)
        alone = stays.newest(Subject("item", item.id), _WEEKS_ALONE, until)
        once_seen_as: Sequence[str] = ()
        if not any(use.category for use in newest):
            lately = [node.report.category for node in alone if node.report.category]
            once_seen_as = uses.categories(item.id) or lately or (stays.categories(item.id) if alone else ())
        placings = [(each.time, each.place) for each in self._store.statements.about(item.id, Placing)]
        handling = self._store.handlings.of(parts)
        lain = [node.as_stay() for node in alone]
        return ItemRecord(item.id, item.name, newest, claims, enrolled_as, once_seen_as, placings, (), handling, lain)

    def _reasoner(self) -> "Reasoner":
        from whose.reasoning.beliefs import Reasoner

        return Reasoner(self.vocabulary, self.roles())

    def _changes_any_category(self, new: Vocabulary) -> bool:
        """Whether a word or a name that the record has for some item would mean another kind of thing."""
        items = self._store.directory.all_with_merged("item")
        words = sorted(self._store.record.category_words() | {each.enrolled_as for each in items if each.enrolled_as})

        def meanings(vocabulary: Vocabulary) -> list[list[tuple[str, str]]]:
            named = (category_by_name(each.id, each.name, vocabulary) for each in items)
            found = [*map(vocabulary.category, words), *named]
            return [[(each.name, each.term) for each in vocabulary.lineage(category)] for category in found]

        return meanings(new) != meanings(self.vocabulary)

    def _adopt_version(self, *, relearn: bool) -> None:
        """Without `relearn`, the beliefs of the version before hold for this one too."""
        grounds = f"{_REASONING_VERSION} {zone_mark()} {self.definitions}".encode() + ONTOLOGY_FILE.read_bytes()
        self._version = hashlib.sha256(grounds).hexdigest()
        if self._store.settings.get("beliefs-made-for") != self._version:
            self._store.backlog.changed_days.mark([EVERYTHING] if relearn else [], change := rdf.Change())
            self._store.settings.set("beliefs-made-for", self._version, change)


def _open_day_of(records: Sequence[ItemRecord]) -> Day:
    return day_of(max((use.end for record in records for use in record.uses), default=0))
