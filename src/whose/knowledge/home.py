"""One home's store and all that works on it, open in this process."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from whose.errors import InputError, StoreError
from whose.knowledge.answers import Answers, checked_limit
from whose.knowledge.learning import Learner
from whose.knowledge.overruling import Overruling
from whose.knowledge.private.privacy import PrivateLife
from whose.knowledge.private.strangers import Strangers
from whose.knowledge.published import PublishedMethod
from whose.ontology.days import Period
from whose.ontology.happenings import Change, Standing
from whose.ontology.names import KINDS, Kind, name_key
from whose.store import conversations
from whose.store.record.directory import Entity
from whose.store.store import Store

if TYPE_CHECKING:
    from whose.knowledge.goals.errands import Errands
    from whose.knowledge.goals.searching import Search
    from whose.knowledge.routines import Routines
    from whose.knowledge.talking import Talking


class Home:
    def __init__(self, store: Store) -> None:
        self.store = store
        with ExitStack() as opened:
            opened.callback(store.close)
            self.learner = Learner(store)
            store.unnamed.adopt_earlier_ones(store.folder)
            opened.pop_all()
        self.published = PublishedMethod(store)
        self.answers = Answers(store, self.learner, self.published)
        self.overruling = Overruling(store)
        self.strangers = Strangers(store)
        self.privacy = PrivateLife(store)
        self.has_listeners = False
        """Whether anybody has asked for its changes. Then each write is learned at once, so that none is skipped."""
        self._names_noted: int | None = None

    @cached_property
    def search(self) -> "Search":
        from whose.knowledge.goals.searching import Search

        return Search(self.store, self.learner)

    @cached_property
    def talking(self) -> "Talking":
        from whose.knowledge.talking import Talking

        return Talking(
            self.store, self.learner, self.overruling, self.answers, self.search, lambda *at: self.routines.diary(*at)
        )

    @cached_property
    def routines(self) -> "Routines":
        from whose.knowledge.routines import Routines

        return Routines(self.store, self.search)

    @cached_property
    def errands(self) -> "Errands":
        from whose.knowledge.goals.errands import Errands

        return Errands(self.store, self.learner, self.answers, self.search)

    @cached_property
    def recount(self) -> PublishedMethod:
        """For the page. It keeps its own count, so that it never takes news from the one that writes the graphs."""
        return PublishedMethod(self.store)

    def catch_up(self) -> None:
        self.learner.catch_up()
        learned, directory = self.learner.newly_learned, self.store.directory
        are_names_new = self._names_noted != directory.writes
        if learned or (are_names_new and self.has_listeners):
            items = self.store.beliefs.owners
            noted = items.keys() if are_names_new else learned & items.keys()
            self.store.changes.note(self._standings(noted), are_all=are_names_new)
            learned.clear()
            self._names_noted = directory.writes

    def changes(self, after: int, limit: int) -> list[Change]:
        if not 0 <= after < 2**63:
            raise InputError(f"no change has the number {after}; give that of the last one that you got, or 0")
        self.has_listeners = True
        self.catch_up()
        return self.store.changes.after(after, checked_limit(limit))

    def forget(self, name: str, kind: Kind | None) -> None:
        """Whoever calls this opens the home afresh, so that nothing of them stays in memory."""
        is_known = any(self.store.directory.find(each, name) for each in KINDS)
        is_a_guest = kind in (None, "person") and not is_known and self.answers.history(name, Period(), 1)
        if not kind and not is_known and name_key(name) in self.store.handlings.robots:
            self.store.handlings.retire(name)
        elif is_a_guest:
            self.erase_speakers([name])
        else:
            self.erase([self.overruling.person_or_item(name, kind)])

    def forget_strangers(self) -> list[str]:
        """The unnamed who have stopped coming. Gives their names; if there are any, the home is opened afresh."""
        if not self.strangers.due_to_be_forgotten():
            return []
        self.catch_up()  # An interrupted log may yet have sightings of them.
        if due := self.strangers.due_to_be_forgotten():
            self.erase(due)
        return [each.name for each in due]

    def close(self) -> None:
        try:
            if "talking" in vars(self):
                self.talking.save()
            with suppress(StoreError):
                self.store.unnamed.follow_the_clock()
        finally:
            self.store.close()

    def erase(self, entities: Sequence[Entity]) -> None:
        from whose.store.erasing.forgetting import forget  # NumPy is slow to load.

        self._end_conversations()
        forget(self.store, entities)
        self.catch_up()

    def erase_speakers(self, names: Collection[str]) -> None:
        from whose.store.erasing.forgetting import forget_speakers

        self._end_conversations()
        forget_speakers(self.store, names)

    def _end_conversations(self) -> None:
        vars(self).pop("talking", None)
        conversations.discard(self.store.folder)

    def _standings(self, items: Iterable[str]) -> dict[str, Standing]:
        name_of, places = self.store.directory.name_of, self.store.beliefs.places
        rows = ((self.answers.ownership(item), places.get(item)) for item in sorted(items))
        return {
            row.item: Standing(row.owner, row.shared, row.sharers, place and name_of("place", place))
            for row, place in rows
        }
