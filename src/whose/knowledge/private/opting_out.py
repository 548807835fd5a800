"""Erasing somebody, and keeping of them only what it takes to ignore them."""

from collections.abc import Sequence
from dataclasses import replace

from whose.errors import InputError
from whose.knowledge.home import Home
from whose.knowledge.private.opted_out import digests_of, opt_out_of
from whose.knowledge.sight.picture_intake import erase_pictures_of_strangers
from whose.ontology.names import Album, is_ignored, name_key
from whose.ontology.privacy import Photographed, Rule
from whose.ontology.statements import Alias
from whose.ontology.values import required_name
from whose.query.english.words import KIN
from whose.query.referring.lexicon import Lexicon
from whose.store import galleries, rdf
from whose.store.record.directory import Entity
from whose.store.store import Store

_TO_IGNORE_BY: tuple[Album, ...] = ("faces", "outfits")


class OptingOut:
    """Whoever calls this opens the home afresh, as after a forget."""

    def __init__(self, home: Home) -> None:
        self._home, self._store, self._directory = home, home.store, home.store.directory

    def opt_out(self, name: str, face: Photographed | None) -> tuple[Rule, list[str]]:
        """The rule, and the names of those who were erased. Erasing goes last, so that this can be repeated."""
        rules, name = self._store.privacy, required_name(name, "person")
        if face:
            galleries.check_names("faces", face.model)
        people = self._people_meant(name, face and face.known_as)
        names = {name}.union(*map(self._names_of, people))
        earlier = (opt_out_of(each, rules.opt_outs, exactly=True) for each in sorted(names))
        by_face = (each for each in rules.opt_outs if face and not people and each.subject == face.known_as)
        rule = next(filter(None, earlier), None) or next(by_face, None) or rules.opt_out()
        rule = rules.put(replace(rule, digests=tuple(sorted({*rule.digests, *digests_of(names, rule)}))))
        if face:
            path = galleries.gallery_file(self._store.folder, "faces", face.model)
            galleries.extend(path, {rule.subject: galleries.from_bytes(face.views)})
        erase_pictures_of_strangers(self._store)
        self._erase(people, rule.subject)
        # They may have spoken as a guest, under any of those names.
        self._home.erase_speakers(names)
        return rule, [each.name for each in people]

    def erase_stranger(self, unnamed: str, subject: str) -> bool:
        """Somebody faceless who turned out to have opted out, with the made-up items that only they had."""
        stranger = self._directory.own("person", unnamed)
        has_opted_out = any(rule.subject == subject for rule in self._store.privacy.opt_outs)
        if not (stranger and has_opted_out and self._home.strangers.may_be_anybody(stranger)):
            return False
        if items := self._made_up_for(stranger):
            self._home.erase(items)
        self._erase([stranger], subject)
        return True

    def go_on_from(self, living: Store) -> None:
        """For a backup that is being restored, once it has the home's rules."""
        opt_outs, folder = self._store.privacy.opt_outs, self._store.folder
        if opt_outs:
            erase_pictures_of_strangers(self._store)
        subjects = {rule.subject for rule in opt_outs}
        for album in _TO_IGNORE_BY:
            galleries.copy(living.folder, folder, album, subjects)
            if opted_in := {each for each in galleries.subjects(folder, album) if is_ignored(each)} - subjects:
                galleries.erase(folder, "person", opted_in)
        # A folder that took the home over from a server has no list of the forgotten to go by.
        for person in self._directory.all("person"):
            if rule := opt_out_of(person.name, opt_outs, exactly=True):
                self._erase([person], rule.subject)

    def _people_meant(self, name: str, known_as: str | None) -> list[Entity]:
        """Whoever has the name, and the `person-1` whom a camera made up for that face."""
        people = [self._home.overruling.entity(name, "person")] if self._directory.find("person", name) else []
        if not people and (called := Lexicon(self._store).called("person", name)):
            raise InputError(f"{name!r} may stand for {called[0].name!r}; to erase them for good, give that name")
        if (twin := self._directory.find("person", known_as or "")) and twin not in people:
            if twin not in self._store.unnamed.all():
                raise InputError(f"this face is known as {twin.name}'s; give that name, or other photos")
            people.append(twin)
        return people

    def _names_of(self, person: Entity) -> set[str]:
        """Not a former name or a nickname that is now somebody else's."""
        parts = self._directory.with_merged(person)
        ids, aliases = {each.id for each in parts}, self._store.statements.of_form(Alias)
        nicknames = (name_key(each.word) for each in aliases if each.person in ids and each.word not in KIN)
        names = self._store.history.names_of(parts).union(nicknames)
        return {name for name in names if self._directory.find("person", name) in (None, person)}

    def _erase(self, people: Sequence[Entity], subject: str) -> None:
        if people:
            ids = {each.id for person in people for each in self._directory.with_merged(person)}
            for album in _TO_IGNORE_BY:
                galleries.hand_over(self._store.folder, album, ids, subject)
            self._home.erase(people)

    def _made_up_for(self, stranger: Entity) -> list[Entity]:
        """Nobody else was seen with them, and no log, photo or statement has named them."""
        rows = self._store.graph.select(f"SELECT ?item ?who {{ ?item whose:seenWith {stranger.node}, ?who }}")
        pairs = [(rdf.id_of(item), rdf.id_of(who)) for item, who in rows]
        told = {vars(entry.said).get(part) for entry in self._store.statements.entries for part in ("item", "to_item")}
        theirs = {item for item, _ in pairs} - {item for item, who in pairs if who != stranger.id} - told
        return [
            each for each in self._directory.all("item") if each.id in theirs and each == Entity.named("item", each.id)
        ]
