"""Which pictures the home takes, and the family's switch for them."""

from whose.errors import InputError
from whose.knowledge.access.operations import Front, operation
from whose.ontology.names import is_made_up
from whose.ontology.snaps import Snap
from whose.ontology.times import Milliseconds, now
from whose.store.folder import check_room
from whose.store.store import Store

LARGEST_PICTURE = 100_000
_START_OF_A_JPEG = b"\xff\xd8\xff"


class PictureSwitch(Front):
    """A part of `KnowledgeBase`."""

    @property
    def keep_pictures(self) -> bool:
        """Whether a few small pictures of each person and item are kept, for the page. False erases them."""
        return self._keeps_pictures()

    @keep_pictures.setter
    def keep_pictures(self, wanted: bool) -> None:
        self._set_keep_pictures(wanted)

    @operation("reads", public=False, prompt=True)
    def _keeps_pictures(self) -> bool:
        with self._turn(learned=False) as home:
            return home.store.pictures.are_kept

    @operation("writes", public=False)
    def _set_keep_pictures(self, wanted: bool) -> None:
        with self._turn(learned=False) as home:
            home.store.pictures.keep(wanted)


class PictureIntake(Front):
    """For a camera or an enrolment, in this process or another."""

    def offer_pictures(self, snaps: list[Snap], made: Milliseconds) -> None:
        """`made` is when their ids were known to hold. While pictures are off, none leaves this process."""
        if snaps and PictureSwitch(self._link).keep_pictures:
            self.add_pictures(snaps, now() - made)

    @operation("adds", public=False)
    def add_pictures(self, snaps: list[Snap], age: Milliseconds) -> None:
        """None is taken if anybody or anything was forgotten meanwhile: it might be in the picture."""
        if not all(each.data.startswith(_START_OF_A_JPEG) and len(each.data) <= LARGEST_PICTURE for each in snaps):
            raise InputError(f"a picture is a JPEG of at most {LARGEST_PICTURE:,} bytes; upgrade this client")
        made = now() - age
        check_room(self._link.owner.folder)
        with self._turn(learned=False) as home:
            store = home.store
            if store.pictures.are_kept and not store.tombstones.since(made):
                for snap in snaps:
                    if _has_known_ids(store, snap) and not _is_forbidden(store, snap, made):
                        store.pictures.add(snap)


def erase_pictures_of_strangers(store: Store) -> None:
    """When somebody opts out: any of those whom nobody has named may be them."""
    store.pictures.erase_those_with({each.id for each in store.directory.all("person") if is_made_up(each.name)})


def _has_known_ids(store: Store, snap: Snap) -> bool:
    find = store.directory.find
    is_stale = (snap.person and not find("person", snap.person)) or (snap.item and not find("item", snap.item))
    return bool(getattr(snap, snap.of)) and not is_stale


def _is_forbidden(store: Store, snap: Snap, made: Milliseconds) -> bool:
    """The rules are for cameras. An enrolment was asked for."""
    if snap.time is None:
        return False
    return bool(store.privacy.in_force(made).forbids(snap.place, snap.time)) or _may_be_unwilling(store, snap)


def _may_be_unwilling(store: Store, snap: Snap) -> bool:
    """Once anybody has opted out, a face must have said that this is somebody else."""
    from whose.store import galleries  # NumPy is slow to load.

    if not (snap.person and (opt_outs := store.privacy.opt_outs)):
        return False
    is_unnamed = is_made_up(store.directory.name_of("person", snap.person))
    lacks_a_face = is_unnamed and not {rule.subject for rule in opt_outs} <= galleries.subjects(store.folder, "faces")
    return lacks_a_face or not snap.is_by_face
