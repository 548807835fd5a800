"""What the robot decides by itself about the people whom it made up: who they really are, and when to forget them."""

from datetime import timedelta

from whose.errors import InputError
from whose.ontology.statements import Alias, Claim, Mark, Recognition, people_in
from whose.ontology.times import DAY, Milliseconds, duration
from whose.store import telling
from whose.store.directory import Entity
from whose.store.store import Store

FOREVER = "forever"


def recognise_as(store: Store, unnamed: str, person: str) -> bool:
    from whose.store import galleries  # NumPy is slow to load.

    directory = store.directory
    stranger, known = directory.own("person", unnamed), directory.find("person", person)
    if not stranger or not known or stranger == known:
        return False
    if stranger.merged_into:
        return directory.find("person", unnamed) == known
    told = (entry.said for entry in store.statements.entries if not isinstance(entry.said, Recognition))
    if (
        stranger.is_kept_apart
        or stranger not in store.unnamed.all()
        or any(directory.id_for("person", each) == stranger.id for said in told for each in people_in(said))
        or any(directory.id_for("person", each) == stranger.id for each in galleries.subjects(store.folder, "faces"))
    ):
        return False
    telling.tell(store, Recognition(person=stranger.id, to_person=known.id, merges=True))
    return True


def due_to_be_forgotten(store: Store) -> list[Entity]:
    store.unnamed.follow_the_clock()
    overdue = store.unnamed.overdue()
    wanted = _wanted_by_the_family(store) if overdue else set()
    return [each for each in overdue if each.id not in wanted]


def checked_keeping(length: timedelta | str | None) -> Milliseconds | None:
    if length is None or (isinstance(length, str) and length.strip().lower() == FOREVER):
        return None
    if not DAY <= (milliseconds := duration(length)) <= 36_600 * DAY:
        raise InputError(f"unnamed people cannot be kept for {length}; choose from a day to a century, or {FOREVER}")
    return milliseconds


def _wanted_by_the_family(store: Store) -> set[str]:
    """Residents, carers, the last stated owners of each item, and those with a nickname or a place in the family."""
    id_for, of_form = store.directory.id_for, store.statements.of_form
    roles = {id_for("person", mark.person): mark.role for mark in of_form(Mark)}
    claims = sorted((claim for claim in of_form(Claim) if claim.holds), key=lambda claim: claim.time)
    standing = [*{id_for("item", claim.item): claim for claim in claims}.values(), *of_form(Alias)]
    spoken_for = (each for said in standing for each in (said.people if isinstance(said, Claim) else [said.person]))
    return {id_for("person", each) for each in spoken_for} | {each for each in roles if roles[each] != "visitor"}
