"""The faces and things that a home knows, as perception needs them: a copy, which serves while the network is down."""

from contextlib import suppress
from dataclasses import dataclass, field

from whose.errors import UnreachableError
from whose.knowledge.registry import Registry, checksum
from whose.ontology.categories import Vocabulary
from whose.ontology.names import Album, Kind, is_made_up, name_key
from whose.ontology.times import now
from whose.perception.appearance import Embedder, load_embedder
from whose.perception.faces import FaceEmbedder, load_face_embedder
from whose.perception.gallery import Gallery
from whose.perception.models import Models
from whose.store import galleries


@dataclass
class _Copy:
    model: str
    gallery: Gallery
    checksums: dict[str, int] = field(default_factory=dict)
    """Of the views as the home last gave them."""


class KnownLooks:
    def __init__(self, registry: Registry, models: Models) -> None:
        self._registry, self._models = registry, models
        self._copies: dict[Kind, _Copy] = {}
        self._read_roll()
        self.vocabulary = Vocabulary(self.roll.definitions)

    @property
    def faces(self) -> Gallery:
        return self._gallery("person", load_face_embedder(self._models.faces))

    @property
    def things(self) -> Gallery:
        return self._gallery("item", load_embedder(self._models.embedder))

    def refresh(self) -> None:
        with suppress(UnreachableError):
            self.save()
            self._read_roll()

    def save(self) -> bool:
        """Give what was learned, and take what others have. False if somebody else changed the same views first."""
        return all([self._exchange(kind, copy) for kind, copy in self._copies.items()])  # noqa: C419

    def items_of(self, category: str) -> set[str]:
        find, lineage = self.vocabulary.category, self.vocabulary.lineage
        return {item for item, its in self.roll.categories.items() if find(category) in lineage(find(its))}

    def present_id(self, kind: Kind, name: str) -> str | None:
        return self.roll.ids[kind].get(name_key(name))

    def id_for(self, name: str) -> str:
        return self.present_id("person", name) or name_key(name)

    def name_of(self, subject: str, kind: Kind = "person") -> str:
        return self.roll.names[kind].get(subject, subject)

    def person(self, name: str | None = None) -> str:
        if name is None:
            return self._added(self._registry.make_up("person", "person"))
        return self.present_id("person", name) or self._added(self._registry.introduce("person", name))

    def new_item(self, category: str) -> str:
        return self._added(self._registry.make_up("item", category.replace(" ", "-")))

    def is_unnamed(self, person: str) -> bool:
        return is_made_up(self.name_of(person))

    def _added(self, subject: str) -> str:
        self._read_roll()
        return subject

    def _read_roll(self) -> None:
        # In this order, so that no forget falls between the roll and its time.
        self.known_at, self.roll = now(), self._registry.roll()

    def _gallery(self, kind: Kind, model: Embedder | FaceEmbedder) -> Gallery:
        if kind not in self._copies:
            self._exchange(kind, copy := _Copy(model.fingerprint, Gallery(model.limits)))
            self._copies[kind] = copy
        return self._copies[kind].gallery

    def _exchange(self, kind: Kind, copy: _Copy) -> bool:
        views = copy.gallery.views
        held = ((subject, galleries.as_bytes(rows)) for subject, rows in views.items())
        learned = {subject: rows for subject, rows in held if checksum(rows) != copy.checksums.get(subject)}
        album: Album = "faces" if kind == "person" else "things"
        looks = self._registry.exchange_looks(album, copy.model, copy.checksums, learned)
        for subject, rows in looks.changed.items():
            if rows:
                views[subject], copy.checksums[subject] = galleries.from_bytes(rows), checksum(rows)
            else:
                views.pop(subject, None)
                copy.checksums.pop(subject, None)
        return looks.took_all
