"""The part of `KnowledgeBase` that keeps times, places and people out of the record."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from whose.knowledge.access.operations import operation
from whose.knowledge.front.looking import Looking
from whose.ontology.privacy import Photographed, PrivacyRule, PrivacyState

if TYPE_CHECKING:
    from whose.adapters.photos import Photo


class Guarding(Looking):
    @operation("writes")
    def pause(self, length: timedelta | str | None = None, *, place: str | None = None) -> PrivacyRule:
        """Stop watching and recording, everywhere or in one place, for a `length` such as `1h` or until resumed."""
        with self._turn(learned=False) as home:
            return home.privacy.pause(length, place)

    @operation("writes")
    def resume(self, *, place: str | None = None) -> PrivacyState:
        """End every pause, or that of one place. Private places and hours stay."""
        with self._turn(learned=False) as home:
            return home.privacy.resume(place)

    @operation("writes")
    def keep_private(
        self, place: str | None = None, *, hours: str | None = None, days: str | Sequence[str] | None = None
    ) -> PrivacyRule:
        """Watch nothing in a place, or at `hours` such as `10pm-7am` and on `days` such as `mon-fri`, or both."""
        with self._turn(learned=False) as home:
            return home.privacy.keep_private(place, hours, days)

    @operation("reads")
    def privacy(self) -> PrivacyState:
        """Whether the cameras may watch now, and the pauses, private places and hours, and opt-outs."""
        with self._turn(learned=False) as home:
            return home.privacy.state()

    @operation("writes")
    def lift(self, number: int) -> PrivacyRule:
        """End the privacy rule with this number."""
        with self._turn(learned=False) as home:
            return home.privacy.lift(number)

    def opt_out(self, person: str, photos: "Photo | Sequence[Photo] | None" = None) -> PrivacyRule:
        """Erase a person for good, and learn nothing of them again. `photos` let the cameras know whom to ignore."""
        if photos is None:
            return self._opt_out(person)
        return self._opt_out_with(person, self._enrolment().photographed(person, photos))

    @operation("writes")
    def opt_in(self, person: str) -> None:
        """End an opt-out, and erase the face that was kept for it."""
        with self._turn(learned=False) as home:
            home.privacy.opt_in(person)

    @property
    def keep_unnamed(self) -> timedelta | None:
        """How long after they were last met the people whom a camera made up are forgotten. None is for ever.

        Set it to a timedelta, to text such as `90d` or `forever`, or to None.
        """
        return None if (length := self._keep_unnamed()) is None else timedelta(milliseconds=length)

    @keep_unnamed.setter
    def keep_unnamed(self, length: timedelta | str | None) -> None:
        self._set_keep_unnamed(length)

    @operation("writes")
    def _opt_out(self, person: str) -> PrivacyRule:
        """Erase a person for good, and learn nothing of them again."""
        return self._opt_out_here(person, None)

    @operation("writes", public=False)
    def _opt_out_with(self, person: str, face: Photographed) -> PrivacyRule:
        return self._opt_out_here(person, face)

    def _opt_out_here(self, person: str, face: Photographed | None) -> PrivacyRule:
        from whose.knowledge.private.opting_out import OptingOut

        with self._turn() as home:
            done = home.privacy.after_opting_out(person, *OptingOut(home).opt_out(person, face))
            self._link.owner.start_afresh()
            return done

    @operation("writes", public=False)
    def _set_keep_unnamed(self, length: timedelta | str | None) -> None:
        with self._turn(learned=False) as home:
            home.strangers.keep_for(length)

    @operation("reads", public=False)
    def _keep_unnamed(self) -> int | None:
        with self._turn(learned=False) as home:
            return home.store.unnamed.kept_for
