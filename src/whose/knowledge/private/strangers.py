"""What the robot decides by itself about the people whom it made up: who they really are, and when to forget them."""

from datetime import timedelta
from itertools import chain

from whose.errors import InputError
from whose.ontology.statements import Alias, Claim, Recognition, people_in
from whose.ontology.times import DAY, duration
from whose.store.record import telling
from whose.store.record.directory import Entity
from whose.store.store import Store

_LONGEST_KEPT = 36_600 * DAY


class Strangers:
    def __init__(self, store: Store) -> None:
        self._store, self._directory, self._unnamed = store, store.directory, store.unnamed

    def recognise_as(self, unnamed: str, person: str) -> bool:
        stranger, known = self._directory.own("person", unnamed), self._directory.find("person", person)
        if not stranger or not known or stranger == known:
            return False
        if stranger.merged_into:
            return self._directory.find("person", unnamed) == known
        if not self.may_be_anybody(stranger):
            return False
        telling.tell(self._store, Recognition(person=stranger.id, to_person=known.id, merges=True))
        return True

    def may_be_anybody(self, person: Entity) -> bool:
        """Whether clothes alone may say who this is."""
        return not person.is_kept_apart and person in self._unnamed.all() and person.id not in self._known_otherwise()

    def keep_for(self, length: timedelta | str | None) -> None:
        if length is None or (isinstance(length, str) and length.strip().lower() == "forever"):
            self._unnamed.kept_for = None
        elif DAY <= (milliseconds := duration(length)) <= _LONGEST_KEPT:
            self._unnamed.kept_for = milliseconds
        else:
            raise InputError(f"unnamed people cannot be kept for {length}; choose from a day to a century, or forever")

    def due_to_be_forgotten(self) -> list[Entity]:
        self._unnamed.follow_the_clock()
        overdue = self._unnamed.overdue()
        wanted = self._wanted_by_the_family() if overdue else set()
        return [each for each in overdue if each.id not in wanted]

    def _known_otherwise(self) -> set[str]:
        """Those who have a face, or whom the family has spoken of."""
        from whose.store import galleries  # NumPy is slow to load.

        told = (entry.said for entry in self._store.statements.entries if not isinstance(entry.said, Recognition))
        people = galleries.subjects(self._store.folder, "faces").union(*map(people_in, told))
        return {self._directory.id_for("person", each) for each in people}

    def _wanted_by_the_family(self) -> set[str]:
        """Residents, carers, each item's last stated owners, and those with a nickname or a place in the family."""
        id_for, of_form = self._directory.id_for, self._store.statements.of_form
        roles = self._store.statements.roles()
        claims = sorted((claim for claim in of_form(Claim) if claim.holds), key=lambda claim: claim.time)
        owners = {id_for("item", claim.item): claim.people for claim in claims}
        spoken_for = [*chain.from_iterable(owners.values()), *(alias.person for alias in of_form(Alias))]
        return {id_for("person", each) for each in spoken_for} | {each for each in roles if roles[each] != "visitor"}
