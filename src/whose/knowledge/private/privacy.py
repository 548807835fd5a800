"""Setting, listing and lifting privacy rules, in names and written times."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from whose.errors import InputError
from whose.knowledge.private.opted_out import opt_out_of
from whose.ontology.days import day_of, local
from whose.ontology.hours import Hours
from whose.ontology.names import Kind, is_ignored
from whose.ontology.privacy import PrivacyRule, PrivacyState, Rule
from whose.ontology.times import LATEST, duration, now
from whose.ontology.values import required_name
from whose.query.saying import privacy, wording
from whose.store.store import Store

_CLOTHES_CLEARED = "ignored-clothes-cleared-on"


class PrivateLife:
    def __init__(self, store: Store) -> None:
        self._store, self._rules = store, store.privacy

    def state(self) -> PrivacyState:
        return PrivacyState(*privacy.state(self._rules), list(map(self._shown, self._rules.standing())))

    def pause(self, length: timedelta | str | None, place: str | None) -> PrivacyRule:
        milliseconds = None if length is None else duration(length)
        if milliseconds is not None and milliseconds <= 0:
            raise InputError(f"a pause cannot last {length}; give a length such as 30m, or none to pause until resumed")
        return self._put(self._rules.pause(_place(place), milliseconds))

    def resume(self, place: str | None) -> PrivacyState:
        self._rules.lift(self._rules.pauses_to_end(_place(place)))
        return self.state()

    def keep_private(self, place: str | None, hours: str | None, days: str | Sequence[str] | None) -> PrivacyRule:
        place, when = _place(place), Hours.read(hours, days)
        if not place and when == Hours():
            raise InputError("name a place, or some hours or days; to stop all watching, pause")
        return self._put(self._rules.private(place, None if when == Hours() else when))

    def lift(self, number: int) -> PrivacyRule:
        if not (found := [rule for rule in self._rules.standing() if rule.number == number]):
            raise InputError(f"there is no privacy rule {number}; `whose privacy` lists them")
        shown = self._shown(found[0])
        if found[0].kind == "opt-out":
            from whose.store import galleries  # NumPy is slow to load.

            # The looks go first, so that none can outlast their rule.
            galleries.erase(self._store.folder, "person", [found[0].subject])
        self._rules.lift(found)
        return replace(shown, say=privacy.said(found[0]))

    def opt_in(self, person: str) -> None:
        name, opt_outs = required_name(person, "person"), self._rules.opt_outs
        is_known = bool(self._store.directory.find("person", name))
        if not (rule := opt_out_of(name, opt_outs, exactly=True) or opt_out_of(name, opt_outs, exactly=is_known)):
            raise InputError(f"nobody called {name!r} has opted out; check the name, or `whose lift` it by its number")
        self.lift(rule.number)

    def after_opting_out(self, name: str, rule: Rule, erased: Sequence[str]) -> PrivacyRule:
        shown = self._shown(rule)
        done = (
            f"Erased {wording.listing(erased)}."
            if erased
            else f"Nobody called {name} is known{self._hint('person', name)}"
        )
        return replace(shown, say=f"{done} From now on nothing is learned of {name}. {_about_the_face(shown.has_face)}")

    def clear_old_clothes(self) -> None:
        """Those of people who opted out are kept for their day alone. It looks once a day."""
        today, folder = day_of(now()), self._store.folder
        if self._rules.opt_outs and self._store.settings.get(_CLOTHES_CLEARED) != today:
            from whose.store import galleries

            galleries.sift(folder, "outfits", lambda who, rows: rows[rows[:, 0] == today] if is_ignored(who) else rows)
            self._store.settings.set(_CLOTHES_CLEARED, today)

    def _put(self, rule: Rule) -> PrivacyRule:
        """A rule for a misspelt place would guard nothing, so that is pointed out."""
        shown = self._shown(self._rules.put(rule))
        if not rule.place or self._rules.known_place(rule.place):
            return shown
        return replace(shown, say=f"{shown.say} No place of that name is known yet{self._hint('place', rule.place)}")

    def _hint(self, kind: Kind, name: str) -> str:
        like = self._store.directory.name_most_like(name, [kind])
        return f"; did you mean {like!r}?" if like else "."

    def _shown(self, rule: Rule) -> PrivacyRule:
        say, has_face = privacy.said(rule), False
        if rule.kind == "opt-out":
            from whose.store import galleries

            has_face = rule.subject in galleries.subjects(self._store.folder, "faces")
            say = f"{say} {_about_the_face(has_face)}"
        until, hours = None if rule.until == LATEST else local(rule.until), rule.hours or Hours()
        when = "-".join(hours.ends) or None, hours.weekdays
        return PrivacyRule(rule.number, rule.kind, say, local(rule.since), until, rule.place, *when, has_face)


def _place(place: str | None) -> str | None:
    """An empty name is a mistake, and does not mean all places."""
    return None if place is None else required_name(place, "place")


def _about_the_face(has_face: bool) -> str:
    if has_face:
        return "Their face is kept, as numbers under no name, only so that the cameras ignore them."
    return "No face of theirs is known, so the cameras may learn them as somebody new: opt them out again with photos."
