"""Whom and what a home knows, for a camera in this process or another."""

import zlib
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from whose.knowledge.access.operations import operation
from whose.knowledge.private.opted_out import OptedOut
from whose.knowledge.sight.picture_intake import PictureIntake
from whose.ontology.categories import Definition
from whose.ontology.names import ALBUMS, KINDS, Album, Kind, tidy_name
from whose.ontology.privacy import Privacy, Rule

if TYPE_CHECKING:
    from whose.ontology.layout import Layout


@dataclass(frozen=True)
class Roll:
    ids: dict[Kind, dict[str, str]]
    """By the key of any name that works."""
    names: dict[Kind, dict[str, str]]
    categories: dict[str, str]
    """These two by id."""
    definitions: list[Definition]
    look_alikes: dict[str, list[str]] = field(default_factory=dict)
    """By id, for the items that have any."""
    unnamed: list[str] = field(default_factory=list)
    """The ids of the people whom a camera made up, and nobody has named."""
    owners: dict[str, str] = field(default_factory=dict)
    """The best guess, for the items that have one."""
    privacy: Privacy = field(default_factory=Privacy)
    opt_outs: list[Rule] = field(default_factory=list)


@dataclass(frozen=True)
class Looks:
    changed: dict[str, bytes]
    """By id, its views, or nothing if it has none any more."""
    took_all: bool


class Registry(PictureIntake):
    @operation("reads", public=False)
    def roll(self) -> Roll:
        with self._turn() as home:
            directory = home.store.directory
            return Roll(
                {kind: directory.ids(kind) for kind in KINDS},
                directory.names(),
                {item: category for item, (category, _) in home.store.beliefs.owners.items()},
                list(home.learner.definitions),
                home.store.look_alikes.by_item(),
                sorted(each.id for each in home.store.unnamed.all()),
                {item: guess.owner for item, (_, guess) in home.store.beliefs.owners.items() if guess.owner},
                home.store.privacy.in_force(),
                home.store.privacy.opt_outs,
            )

    @operation("reads", public=False, prompt=True)
    def roll_again(self) -> Roll:
        return self.roll()

    @operation("reads", public=False, prompt=True)
    def privacy_in_force(self) -> Privacy:
        """Where and when not to look. It reads only memory, so that a camera can ask every second."""
        with self._turn(learned=False) as home:
            return home.store.privacy.in_force()

    @operation("reads", public=False, prompt=True)
    def checksums(self) -> tuple[int, int]:
        """Of the people's names and opt-outs, and of the layout, by which a camera knows when to ask for them again."""
        from whose.store import layouts

        with self._turn(learned=False) as home:
            people = [(each.id, each.name) for each in home.store.directory.all("person")]
            opt_outs = [rule.key for rule in home.store.privacy.opt_outs]
            return checksum(repr((people, opt_outs)).encode()), layouts.checksum(home.store)

    @operation("reads", public=False, prompt=True)
    def whole_layout(self) -> "Layout":
        from whose.store import layouts

        with self._turn(learned=False) as home:
            return layouts.read(home.store)

    @operation("adds", public=False)
    def introduce(self, kind: Kind, name: str, category: str | None = None) -> str:
        """Make sure that a person or an item exists. Gives its id."""
        with self._turn(learned=False) as home:
            if kind == "person":
                OptedOut(home.store).check(tidy_name(name))
            return home.store.introduce(kind, tidy_name(name), category)

    @operation("adds", public=False)
    def make_up(self, kind: Kind, stem: str) -> str:
        """Add one with a name such as `cup-3`. Gives its id."""
        with self._turn(learned=False) as home:
            if kind == "person":
                return home.store.unnamed.make_up(tidy_name(stem))
            return home.store.introduce(kind, home.store.directory.unused_name(kind, tidy_name(stem)))

    @operation("adds", public=False)
    def meet(self, people: list[str]) -> None:
        """A camera sees these people now, so the unnamed among them are kept for longer."""
        with self._turn(learned=False) as home:
            home.store.unnamed.meet(people)

    @operation("adds", public=False)
    def recognise_as(self, unnamed: str, person: str) -> bool:
        """Merge somebody made up into the person whose clothes they wore. Gives whether the two are now one.

        It is refused once they have a name or a face, or the family has said anything about them or undone this.
        """
        with self._turn(learned=False) as home:
            return home.strangers.recognise_as(unnamed, person)

    @operation("adds", public=False)
    def erase_as_ignored(self, unnamed: str, subject: str) -> bool:
        """Like `recognise_as`, for somebody who opted out: they are erased, not merged."""
        from whose.knowledge.private.opting_out import OptingOut

        with self._turn() as home:
            if is_erased := OptingOut(home).erase_stranger(unnamed, subject):
                self._link.owner.start_afresh()
            return is_erased

    @operation("adds", public=False)
    def note_look_alikes(self, item: str, alike: list[str]) -> None:
        """Set the items that a camera cannot tell from this one. What was forgotten meanwhile is passed over."""
        with self._turn(learned=False) as home:
            found, *others = (home.store.directory.find("item", each) for each in (item, *alike))
            if found:
                home.store.look_alikes.note(found.id, [each.id for each in others if each])

    @operation("adds", public=False)
    def exchange_looks(self, album: Album, model: str, known: dict[str, int], learned: dict[str, bytes]) -> Looks:
        """`known` has the checksums of the views that the caller last got.

        What it has `learned` is taken only where those still hold, so it cannot bring back a face that was forgotten.
        An empty array removes a subject's views. Of those who opted out, it takes only the clothes.
        """
        from whose.store import galleries

        galleries.check_names(album, model)
        kind = ALBUMS[album]
        with self._turn(learned=False) as home:
            directory, path = home.store.directory, galleries.gallery_file(home.store.folder, album, model)
            id_for, present = partial(directory.id_for, kind), {each.id for each in directory.all(kind)}
            if album == "outfits":
                present |= {rule.subject for rule in home.store.privacy.opt_outs}
            views = galleries.read(path, id_for)
            sums = {subject: checksum(galleries.as_bytes(rows)) for subject, rows in views.items()}
            taken = {
                subject: galleries.from_bytes(rows)
                for subject, rows in learned.items()
                if subject in present and sums.get(subject) == known.get(subject)
            }
            if taken:
                if album == "things":
                    home.learner.concepts.outdate()
                # The graph goes first, so that no gallery on disk ever names somebody whom the graph lacks.
                home.store.graph.save()
                galleries.write(path, views | taken, id_for, are_lasting=album in ("faces", "things"))
                views = galleries.read(path, id_for)
        stored = dict.fromkeys([*known, *learned], b"") | {each: galleries.as_bytes(views[each]) for each in views}
        changed = {each: rows for each, rows in stored.items() if each in learned or checksum(rows) != known.get(each)}
        return Looks(changed, len(taken) == len(learned))


def checksum(views: bytes) -> int:
    return zlib.crc32(views)
