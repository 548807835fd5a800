"""The faces and things that a home knows, as perception needs them: a copy, which serves while the network is down."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from whose.errors import ModelError, UnreachableError
from whose.knowledge.private.opted_out import opt_out_of
from whose.knowledge.sight.registry import Registry, checksum
from whose.ontology.categories import ROOT, Vocabulary
from whose.ontology.names import Album, Kind, is_ignored, is_made_up, name_key
from whose.ontology.privacy import Privacy
from whose.ontology.times import now
from whose.perception.faces.classifier import Verdict, classify
from whose.perception.faces.embedders import FaceEmbedder, load_face_embedder
from whose.perception.gallery import Gallery
from whose.perception.geometry import Floats
from whose.perception.models import Models
from whose.perception.naming.doubts import Doubts
from whose.perception.naming.outfits import Outfits
from whose.perception.things.appearance import load_embedder
from whose.perception.things.instances import Instances
from whose.store import galleries

_NEARLY = 1.12

_log = logging.getLogger(__name__)


@dataclass
class _Copy:
    model: str
    gallery: Gallery = field(default_factory=Gallery)
    checksums: dict[str, int] = field(default_factory=dict)
    """Of the views as the home last gave them."""
    given: dict[str, Floats] = field(default_factory=dict)
    """Those views. Where the gallery has another array, something was learned."""


class KnownLooks:
    def __init__(self, registry: Registry, models: Models) -> None:
        self._registry, self._models = registry, models
        self._copies: dict[Album, _Copy] = {}
        self.known_at, self.roll = now(), registry.roll()
        self.vocabulary = Vocabulary(self.roll.definitions)

    @cached_property
    def face_model(self) -> FaceEmbedder | None:
        """Loaded when a face is first needed. None, with a warning, if there is none."""
        try:
            return load_face_embedder(self._models.faces)
        except ModelError as error:
            _log.warning("People cannot be told apart by face, only by their clothes within a day: %s.", error)
            return None

    @property
    def faces(self) -> Gallery:
        return self._gallery("faces", self.face_fingerprint)

    @property
    def face_fingerprint(self) -> str:
        return load_face_embedder(self._models.faces).fingerprint

    @cached_property
    def outfits(self) -> Outfits:
        return Outfits(self._gallery("outfits", load_embedder(self._models.embedder).fingerprint))

    @cached_property
    def doubts(self) -> Doubts:
        return Doubts(self._gallery("doubts", load_embedder(self._models.embedder).fingerprint))

    @cached_property
    def things(self) -> Instances:
        return Instances(self._gallery("things", load_embedder(self._models.embedder).fingerprint))

    @property
    def categories(self) -> Mapping[str, str]:
        return self.roll.categories

    @property
    def privacy(self) -> Privacy:
        return self.roll.privacy

    @property
    def ignored(self) -> Collection[str]:
        return [rule.subject for rule in self.roll.opt_outs]

    def ignored_as(self, name: str) -> str | None:
        rule = opt_out_of(name, self.roll.opt_outs, exactly=bool(self.present_id("person", name)))
        return rule.subject if rule else None

    def erase_as_ignored(self, unnamed: str, subject: str) -> None:
        self.save()
        if self._registry.erase_as_ignored(unnamed, subject):
            self.refresh()

    def refresh(self) -> None:
        with suppress(UnreachableError):
            self.save()
            self._read_roll()

    def save(self) -> bool:
        """Give what was learned, and take what others have. False if somebody else changed the same views first."""
        return all([self._exchange(album, copy) for album, copy in self._copies.items()])  # noqa: C419

    def present_id(self, kind: Kind, name: str) -> str | None:
        return self.roll.ids[kind].get(name_key(name))

    def all_names(self) -> set[str]:
        return {*self.roll.ids["person"], *self.roll.ids["item"]}

    def id_for(self, name: str) -> str:
        return self.present_id("person", name) or name_key(name)

    def name_of(self, subject: str, kind: Kind = "person") -> str:
        return self.roll.names[kind].get(subject, subject)

    def whose_face(self, views: Sequence[Floats], among: Collection[str]) -> Verdict:
        known = {person: rows for person, rows in self.faces.views.items() if person in among}
        return classify(views, known, load_face_embedder(self._models.faces).limits)

    def person_with(self, face: Floats) -> str | None:
        """Never somebody who opted out, though a face that is more like theirs is nobody else's either."""
        person = self.whose_face([face], self.faces.views).recognised
        return None if person and is_ignored(person) else person

    def is_nearly_known(self, face: Verdict) -> bool:
        return face.distance <= _NEARLY * load_face_embedder(self._models.faces).limits.different

    def has_face(self, person: str) -> bool:
        return bool(self.face_model) and person in self.faces.views

    def is_unnamed(self, person: str) -> bool:
        return is_made_up(self.name_of(person))

    def person(self, name: str | None = None) -> str:
        if name is None:
            return self._added(self._registry.make_up("person", "person"))
        return self.present_id("person", name) or self._added(self._registry.introduce("person", name))

    def meet(self, people: Collection[str]) -> None:
        if unnamed := [person for person in self.roll.unnamed if person in people]:
            self._registry.meet(unnamed)

    def recognise_as(self, unnamed: str, person: str) -> None:
        self.save()
        if self._registry.recognise_as(unnamed, person):
            self.refresh()

    def items_of(self, category: str) -> set[str]:
        find, lineage = self.vocabulary.category, self.vocabulary.lineage
        narrower = {its for its in {*self.categories.values()} if find(category) in lineage(find(its))}
        return {item for item, its in self.categories.items() if its in narrower}

    def owner_of(self, item: str) -> str | None:
        return self.roll.owners.get(item)

    def look_alikes_of(self, item: str) -> Collection[str]:
        return self.roll.look_alikes.get(item, ())

    def note_look_alikes(self, item: str, alike: Collection[str]) -> None:
        if {*alike} != {*self.look_alikes_of(item)}:
            self._registry.note_look_alikes(item, sorted(alike))
            self._read_roll()

    def new_item(self, category: str) -> str:
        return self._added(self._registry.make_up("item", "thing" if category == ROOT else category.replace(" ", "-")))

    def _added(self, subject: str) -> str:
        self._read_roll()
        return subject

    def _read_roll(self) -> None:
        # In this order, so that no forget falls between the roll and its time.
        self.known_at, self.roll = now(), self._registry.roll_again()

    def _gallery(self, album: Album, model: str) -> Gallery:
        if album not in self._copies:
            self._exchange(album, copy := _Copy(model))
            self._copies[album] = copy
        return self._copies[album].gallery

    def _exchange(self, album: Album, copy: _Copy) -> bool:
        views = copy.gallery.views
        learned = {each: galleries.as_bytes(rows) for each, rows in views.items() if rows is not copy.given.get(each)}
        looks = self._registry.exchange_looks(album, copy.model, copy.checksums, learned)
        for subject, rows in looks.changed.items():
            if rows:
                views[subject], copy.checksums[subject] = galleries.from_bytes(rows), checksum(rows)
            else:
                views.pop(subject, None)
                copy.checksums.pop(subject, None)
        copy.given = dict(views)
        return looks.took_all
