"""Who a track is: by face, by the user's word, or by the day's clothes."""

from collections.abc import Callable
from weakref import WeakSet

from whose.ontology.names import is_ignored
from whose.perception.faces.classifier import Verdict
from whose.perception.following.tracks import PersonTrack
from whose.perception.naming.household import Household

FEWEST_FACE_VIEWS = 2

_NO_FACE = Verdict(None, False, None, float("inf"))


class PersonNamer:
    """`shown` is the name of the person whom the user says the recording shows."""

    def __init__(self, household: Household, shown: str | None, warn: Callable[[str], None]) -> None:
        self._home, self._shown, self._warn = household, shown, warn
        self._shown_was_known = bool(shown and household.present_id("person", shown))
        self._ignored: WeakSet[PersonTrack] = WeakSet()

    def name(self, person: PersonTrack) -> None:
        """The track stays without an identity if nothing tells."""
        if not self._ignores(person, self._shown):
            self._name(person, self._said_to_be(person))
        self._shown_was_known |= bool(self._shown and self._home.present_id("person", self._shown))

    def name_by_looks_alone(self, person: PersonTrack) -> None:
        if not self._ignores(person, None):
            self._name(person, None)

    def screen(self, person: PersonTrack, shown: str | None) -> str | None:
        """Flag the track if it may be somebody who opted out. Gives their id if more than a likeness says so.

        A doubt is enough to ignore somebody, until a face shows that it is somebody else.
        """
        home, was_ignored = self._home, person in self._ignored
        if not (home.ignored or was_ignored) or (person.is_forgotten and not was_ignored):
            return None
        face = home.whose_face(person.views, home.faces.views) if person.views else _NO_FACE
        said = home.ignored_as(shown) if shown and person.is_in_front else None
        if face.recognised and not (said and home.is_unnamed(face.recognised)):
            certain = face.recognised if is_ignored(face.recognised) else None
            person.is_forgotten = bool(certain)
        elif said and not self._has_another_face(person, said):
            certain, person.is_forgotten = said, True
        else:
            wearers = home.outfits.wearers(person.last_seen, person.outfit, but=())
            likely = [each for each in wearers if not self._has_another_face(person, each)]
            likely += [face.nearest] if face.nearest and not face.is_stranger else []
            certain, person.is_forgotten = None, any(map(is_ignored, likely)) or (was_ignored and not face.is_stranger)
        (self._ignored.add if person.is_forgotten else self._ignored.discard)(person)
        return certain

    def make_up(self, person: PersonTrack) -> None:
        """A new person, who for now is known only by their clothes."""
        person.name(identity := self._home.person())
        self._home.outfits.learn(identity, person.last_seen, person.outfit)

    def _ignores(self, person: PersonTrack, shown: str | None) -> bool:
        """Of somebody who opted out only the clothes are learned, to ignore them from behind that day."""
        home = self._home
        if subject := self.screen(person, shown):
            wearers = home.outfits.wearers(person.last_seen, person.outfit, but=person.not_identities)
            home.outfits.learn(subject, person.last_seen, person.outfit)
            if stranger := self._sole_faceless(wearers, subject):
                home.erase_as_ignored(stranger, subject)
        if shown and home.ignored_as(shown):
            self._warn(f"{shown} has opted out, so nothing is learned of them.")
        elif person.views and not all(map(home.has_face, home.ignored)):
            self._warn("The cameras have no face of somebody who opted out; give photos to `whose opt-out`.")
        return person.is_forgotten

    def _name(self, person: PersonTrack, shown: str | None) -> None:
        home = self._home
        face = (
            home.whose_face(person.views, home.faces.views.keys() - person.not_identities) if person.views else _NO_FACE
        )
        wearers = home.outfits.wearers(person.last_seen, person.outfit, but=person.not_identities)
        # Screening has found that it is none of those who opted out.
        wearers = [each for each in wearers if not is_ignored(each)]
        faceless = self._sole_faceless(wearers, None)
        is_well_seen = len(person.views) >= FEWEST_FACE_VIEWS

        if face.recognised and shown and face.recognised != home.id_for(shown):
            person.name(self._settle_conflict(shown, face.recognised))
            return
        if face.recognised or shown:
            identity = face.recognised or home.person(shown)
        elif is_well_seen and wearers == [face.nearest] and home.is_nearly_known(face):
            identity = wearers[0]
        elif face.is_stranger and is_well_seen:
            if home.whose_face(person.views, person.not_identities).recognised:
                return  # A mirror, or a portrait on the wall.
            earlier = person.identity or faceless
            identity = earlier if earlier and not home.has_face(earlier) else home.person()
        else:
            if not person.identity and len(wearers) == 1 and not self._has_another_face(person, wearers[0]):
                person.name(wearers[0])
            return

        person.name(identity)
        if is_well_seen:
            home.faces.learn(identity, person.views)
        home.outfits.learn(identity, person.last_seen, person.outfit)
        if stranger := self._sole_faceless(wearers, identity):
            home.recognise_as(stranger, identity)

    def _sole_faceless(self, wearers: list[str], besides: str | None) -> str | None:
        """A made-up person with no face. If somebody else is dressed alike too, nothing tells which of them it was."""
        others = [each for each in wearers if each != besides]
        is_faceless = len(others) == 1 and self._home.is_unnamed(others[0]) and not self._home.has_face(others[0])
        return others[0] if is_faceless else None

    def _has_another_face(self, person: PersonTrack, than: str) -> bool:
        return (
            bool(person.views) and self._home.has_face(than) and self._home.whose_face(person.views, [than]).is_stranger
        )

    def _said_to_be(self, person: PersonTrack) -> str | None:
        """The user's word, unless this cannot be the person whom they meant."""
        if not self._shown or not person.is_in_front or self._home.ignored_as(self._shown):
            return None
        meant = self._home.id_for(self._shown)
        was_forgotten = self._shown_was_known and not self._home.present_id("person", self._shown)
        if was_forgotten or meant in person.not_identities:
            return None
        if self._has_another_face(person, meant):
            self._warn(f"A face in the recording is not the one known as {self._shown}'s, so it is someone else.")
            return None
        return self._shown

    def _settle_conflict(self, shown: str, recognised: str) -> str:
        """The user's word goes before a name that we made up, and a face before the user's word."""
        name = self._home.name_of(recognised)
        if self._home.is_unnamed(recognised):
            self._warn(f"This face is already known as {name}. To join the two: whose rename {name} {shown!r}")
            return self._home.person(shown)
        self._warn(f"This face is known as {name}'s, so it was recorded as {name} and not as {shown}.")
        return recognised
