"""Keeping beliefs in step with the record.

A write only marks its item. Beliefs are brought up to date before the next read, by the same function
whether one item or all of them are out of date.
"""

import hashlib
import time
from dataclasses import astuple
from datetime import timedelta

from whose.errors import InputError
from whose.ontology.categories import Category, Definition, Vocabulary
from whose.ontology.names import as_words
from whose.ontology.terms import ONTOLOGY_FILE
from whose.ontology.times import DAY, MINUTE, Milliseconds, duration
from whose.ontology.values import Cycle, Guess, Ownership
from whose.reasoning import paper
from whose.reasoning.beliefs import believe
from whose.reasoning.ownership import EPISODES_WEIGHED
from whose.store import beliefs, cycle_graphs, rdf, schema
from whose.store.store import Store

_REASONING_VERSION = 1
"""Raise it when `believe` changes, so that stored beliefs are made again."""
_ITEMS_PER_CHANGE = 100


class Learner:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._definitions = [
            Definition(name, parent, tuple(words)) for name, parent, words in store.settings.get("definitions", [])
        ]
        self.vocabulary = Vocabulary(self._definitions)
        self._categories_in_use: set[str] | None = None
        self._relearn_if_outdated()

    @property
    def categories_in_use(self) -> set[str]:
        if self._categories_in_use is None:
            self._categories_in_use = beliefs.categories_in_use(self._store.graph)
        return self._categories_in_use

    def categories(self) -> list[Category]:
        found = {*self.vocabulary, *map(self.vocabulary.category, self.categories_in_use)}
        return sorted(found, key=lambda category: category.name)

    def catch_up(self) -> None:
        self._store.recover()
        unlearned = self._store.record.unlearned
        while items := sorted(unlearned)[:_ITEMS_PER_CHANGE]:
            change = rdf.Change()
            for item in items:
                self._learn(item, change)
            self._categories_in_use = None
            self._store.settings.set("cycles-made-for", None, change)
            unlearned.difference_update(items)

    def define(self, definition: Definition) -> None:
        self.vocabulary.check(definition)
        parent = as_words(definition.parent or "")
        met_in_a_log = parent in self.categories_in_use and not self.vocabulary.find(parent)
        definitions = [*self._definitions, *([Definition(parent)] if met_in_a_log else []), definition]
        vocabulary = Vocabulary(definitions)
        if list(vocabulary) != list(self.vocabulary):
            self._store.settings.set("definitions", [astuple(each) for each in definitions])
            self._definitions, self.vocabulary = definitions, vocabulary
            self._relearn_if_outdated()

    @property
    def cycle_length(self) -> Milliseconds:
        return int(self._store.settings.get("cycle", DAY))

    @cycle_length.setter
    def cycle_length(self, length: Milliseconds) -> None:
        self._store.settings.set("cycle", length)

    def paper_owners(self, rows: list[Ownership], length: Milliseconds) -> list[Ownership]:
        """The same items, as the published method sees them."""
        directory = self._store.directory
        guesses = {
            directory.name_of("item", item): Guess(directory.name_of("person", guess.owner), round(guess.weight, 4))
            for item, guess in paper.long_term_owners(self._cycles(length)).items()
            if guess.owner
        }
        return [Ownership.of(row.item, row.category, guesses.get(row.item, Guess(None, 0.0))) for row in rows]

    def publish_schema(self) -> None:
        """Only users' queries read the schema and the cycle graphs, so only they pay for them."""
        wanted = [self._version(), sorted(self.categories_in_use)]
        if self._store.settings.get("schema-made-for") != wanted:
            self._store.settings.set("schema-made-for", wanted, schema.replacement(self.categories()))

    def publish_cycles(self) -> None:
        length = self.cycle_length
        wanted = [length, time.timezone, time.altzone]
        if self._store.settings.get("cycles-made-for") != wanted:
            self._store.settings.set("cycles-made-for", None)
            cycles = self._cycles(length)
            cycle_graphs.write(self._store.graph, cycles, length, paper.long_term_owners(cycles))
            self._store.settings.set("cycles-made-for", wanted)

    def _cycles(self, length: Milliseconds) -> list[Cycle]:
        return paper.learning_cycles(self._store.record.joint_sightings(), length)

    def _learn(self, item: str, change: rdf.Change) -> None:
        record, names = self._store.record, [item, self._store.directory.name_of("item", item)]
        belief = believe(names, record.enrolled_as(item), record.uses(item, EPISODES_WEIGHED), self.vocabulary)
        beliefs.write(item, belief, self.vocabulary.lineage(belief.category), change)

    def _version(self) -> str:
        grounds = f"{_REASONING_VERSION} {self._definitions}".encode() + ONTOLOGY_FILE.read_bytes()
        return hashlib.sha256(grounds).hexdigest()

    def _relearn_if_outdated(self) -> None:
        if self._store.settings.get("beliefs-made-for") != (version := self._version()):
            change = rdf.Change()
            for item in self._store.directory.all("item"):
                self._store.record.mark_unlearned(item.id, change)
            self._store.settings.set("beliefs-made-for", version, change)


def checked_cycle(length: timedelta | str) -> Milliseconds:
    if not MINUTE <= (milliseconds := duration(length)) <= 366 * DAY:
        raise InputError(f"a cycle of {length} is not possible; choose from a minute to a year")
    return milliseconds
