"""Keeping the concepts in step with what was said and with the gallery of things."""

import hashlib
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from whose.errors import StoreError
from whose.knowledge.sight.lessons import Lessons
from whose.ontology.concepts import Links, Remark, remarks_in, usual_form
from whose.ontology.statements import Looks
from whose.store.derived.concepts import StoredConcepts
from whose.store.store import Store

if TYPE_CHECKING:
    from whose.ontology.categories import Vocabulary
    from whose.reasoning.concepts import Hierarchy
    from whose.reasoning.hyperedges import Look
    from whose.store.galleries import Views

_VERSION = 1
"""Raise it when the reasoning changes, so that stored concepts are made again."""


class Concepts:
    """They are read from the graph. Views are read, and NumPy loaded, only when there is something to learn."""

    def __init__(self, store: Store) -> None:
        self._store, self._stored = store, StoredConcepts(store.graph)
        self._lessons = Lessons(store, self.outdate)
        self.learn = self._lessons.add
        self._checked_at: int | None = None
        self._looks: tuple[int, Mapping[str, Look]] | None = None
        """After the directory's revision, as a merge joins two items' views."""
        self._hierarchy: Hierarchy | None = None
        self._vocabulary: Vocabulary | None = None

    @property
    def links(self) -> Mapping[str, Links]:
        """By item."""
        return self._stored.links

    def knows(self, word: str) -> bool:
        """Whether it was ever said of anything."""
        return any(
            link.ground == "said" and usual_form(other) == usual_form(word)
            for links in self.links.values()
            for other, link in links.items()
        )

    def has_views(self, item: str) -> bool:
        self._learned()
        return bool(self._looks and item in self._looks[1])

    def catch_up(self, vocabulary: "Vocabulary") -> None:
        """After the beliefs. What was forgotten goes from the graph here, before its files are written afresh."""
        store, self._vocabulary = self._store, vocabulary
        if self._checked_at == store.graph.revision:
            return
        self._lessons.follow_their_statements()
        statements, groups = self._grounds()
        merges = [each for each in store.statements.corrections if each.merges and each.item]
        grounds = repr((_VERSION, statements, groups, merges)).encode()
        digest = hashlib.sha256(grounds).hexdigest()[:15] if statements or self._gallery else None
        if digest != self._stored.digest or store.backlog.unerased:
            self._hierarchy = None
            self._stored.write(self._learned().links() if digest else {}, digest)
        self._checked_at = store.graph.revision

    def suggested_by(self, model: str, views: bytes) -> Links:
        """The colours and other words that a thing in a picture seems to fit."""
        from whose.store import galleries

        if not (look := _looks_of({"": galleries.from_bytes(views)}).get("")):
            return {}
        is_comparable = self._gallery == galleries.gallery_file(self._store.folder, "things", model)
        return self._learned().suggested_by([look])[0] if is_comparable else look.colour_links()

    def outdate(self) -> None:
        """Before the gallery of things is written, so that no crash leaves them behind it."""
        self._stored.write(self.links, "outdated")
        self._checked_at = self._looks = self._hierarchy = None
        vars(self).pop("_gallery", None)

    @cached_property
    def _gallery(self) -> Path | None:
        """Of the model that was used last."""
        return max(self._store.folder.glob("things-*.npz"), key=lambda path: path.stat().st_mtime_ns, default=None)

    def _grounds(self) -> tuple[list[list[Remark]], dict[str, Hashable]]:
        id_for = partial(self._store.directory.id_for, "item")
        told = (remarks_in(said) for said in self._store.statements.of_form(Looks))
        statements = [[each._replace(item=id_for(each.item)) for each in remarks] for remarks in told]
        return statements, {each.item: self._group_of(each.item) for remarks in statements for each in remarks}

    def _group_of(self, item: str) -> Hashable:
        """A backpack may take the place of a handbag as the gym bag."""
        assert self._vocabulary
        category, guess = self._store.beliefs.of(item)
        family = [each.name for each in self._vocabulary.lineage(self._vocabulary.category(category))]
        return "bag" if "bag" in family else category, guess.owner, guess.sharers

    def _learned(self) -> "Hierarchy":
        from whose.reasoning.concepts import Hierarchy

        revision = self._store.directory.revision
        if not self._looks or self._looks[0] != revision:
            self._looks, self._hierarchy = (revision, self._read_looks()), None
        self._hierarchy = self._hierarchy or Hierarchy(*self._grounds(), self._looks[1])
        return self._hierarchy

    def _read_looks(self) -> Mapping[str, "Look"]:
        if not self._gallery:
            return {}
        from whose.store import galleries

        directory = self._store.directory
        # A damaged gallery is reported to the cameras. It must not stop the robot from answering.
        with suppress(StoreError):
            views = galleries.read(self._gallery, partial(directory.id_for, "item"))
            return _looks_of({item: rows for item, rows in views.items() if directory.find("item", item)})
        return {}


def _looks_of(views: "Views") -> dict[str, "Look"]:
    from whose.perception.things.palette import COLOUR, FORM, colour_shares
    from whose.reasoning.hyperedges import Look

    whole = ((item, rows) for item, rows in views.items() if rows[:, FORM].size)
    return {item: Look.of(rows[:, FORM], rows[:, COLOUR], colour_shares(rows)) for item, rows in whole}
