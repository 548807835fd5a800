"""The page's operations. They are for our own page alone, so they may change with it."""

import io
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from whose.errors import InputError
from whose.knowledge.access.operations import Front, operation
from whose.knowledge.home import Home
from whose.knowledge.page import stories, uploads
from whose.knowledge.page.deeds import Deeds, Passing
from whose.knowledge.page.overview import guesses, overview
from whose.knowledge.page.values import Cycles, Deed, Enrolled, Guessed, Overview, Story
from whose.ontology.documents import Document
from whose.ontology.snaps import Subject
from whose.ontology.values import optional_name
from whose.store.journal.remarks import About

if TYPE_CHECKING:
    from whose.knowledge.front.base import KnowledgeBase

_MOST_ROWS = 5000
_ITEMS_A_TURN = 10
_DEEDS_SHOWN = 100

_T = TypeVar("_T")


class Page(Front):
    def __init__(self, kb: "KnowledgeBase") -> None:
        super().__init__(kb._link)
        self._kb = kb

    @operation("reads", public=False)
    def revision(self) -> str:
        """It differs whenever anything that the page shows may have changed."""
        with self._turn(learned=False) as home:
            store = home.store
            return f"{id(home)} {store.graph.revision} {store.pictures.writes} {store.remarks.writes}"

    @operation("reads", public=False)
    def overview(self) -> Overview:
        with self._turn() as home:
            return overview(home)

    @operation("reads", public=False)
    def story(self, item: str) -> Story:
        with self._turn() as home:
            return stories.story(home, item)

    @operation("reads", public=False, slow=True)
    def item_cycles(self, item: str) -> Cycles:
        """In many short turns, as the first call reads the whole record."""
        while True:
            with self._turn() as home:
                if (cycles := home.recount.cycles_if_soon()) is not None:
                    return stories.cycles_of(home, item, cycles)
            _give_way()

    @operation("reads", public=False, slow=True)
    def matrix(self, items: list[str]) -> dict[str, dict[str, int]]:
        return self._a_few_at_a_time(stories.turns_by_person, items)

    @operation("reads", public=False, slow=True)
    def guesses(self, items: list[str]) -> dict[str, Guessed]:
        return self._a_few_at_a_time(guesses, items)

    @operation("reads", public=False)
    def picture(self, number: int) -> Document:
        return self._picture(number, personal=False)

    # It may be of a face, so a token that only reads is not enough.
    @operation("writes", public=False)
    def personal_picture(self, number: int) -> Document:
        return self._picture(number, personal=True)

    @operation("reads", public=False)
    def deeds(self) -> list[Deed]:
        with self._turn(learned=False) as home:
            return Deeds(home).newest(_DEEDS_SHOWN)

    @operation("writes", public=False)
    def give_name(self, kind: Subject, old: str, new: str) -> Deed:
        """A `rename` that can be undone."""
        with self._turn() as home:
            return Deeds(home).rename(kind, old, new)

    @operation("writes", public=False)
    def pass_over(self, gist: Passing, about: About, subject: str, other: str | None = None) -> Deed:
        """Answer a check in a way that changes no belief, so that it is not asked again."""
        with self._turn(learned=False) as home:
            return Deeds(home).pass_over(gist, about, subject, other)

    @operation("writes", public=False)
    def undo_remark(self, number: int) -> None:
        with self._turn() as home:
            Deeds(home).undo_remark(number)

    # It may merge people and takes the service's own processor, so a camera's token is not enough.
    @operation("writes", public=False, slow=True)
    def enroll_sent(
        self, name: str, photos: list[bytes], category: str | None = None, is_a_twin: bool = False
    ) -> Enrolled:
        """A person, or with a category an item. With no photos, only the name is learned."""
        return uploads.enroll(self._kb, name, photos, optional_name(category, "category") or None, is_a_twin)

    def _a_few_at_a_time(self, work: Callable[[Home, list[str]], dict[str, _T]], items: list[str]) -> dict[str, _T]:
        """So that the robot is not kept waiting."""
        if len(items) > _MOST_ROWS:
            raise InputError(f"that is {len(items):,} items; ask for at most {_MOST_ROWS:,} at a time")
        found: dict[str, _T] = {}
        for start in range(0, len(items), _ITEMS_A_TURN):
            with self._turn() as home:
                found |= work(home, items[start : start + _ITEMS_A_TURN])
            _give_way()
        return found

    def _picture(self, number: int, *, personal: bool) -> Document:
        with self._turn(learned=False) as home:
            found = home.store.pictures.read(number, personal=personal) if 0 < number < 2**63 else None
        if not found:
            raise InputError(f"there is no picture {number} any more; read the overview again")
        return Document(found[0], io.BytesIO(found[1]))


def _give_way() -> None:
    """Between two turns, or this thread would get the lock straight back."""
    time.sleep(0.001)
