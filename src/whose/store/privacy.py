"""The home's privacy rules. They are a setting, so they go wherever its graph does."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from whose.errors import InputError
from whose.ontology.days import ALWAYS, Span, on_the_clock, zone_mark
from whose.ontology.documents import from_json, to_json
from whose.ontology.hours import Hours
from whose.ontology.names import as_words
from whose.ontology.privacy import Pause, Privacy, Private, Rule, RuleKind
from whose.ontology.times import LATEST, Milliseconds, now
from whose.store.graph import Graph
from whose.store.journal.history import History
from whose.store.record.directory import Directory, Entity
from whose.store.settings import Settings

_SETTING = "privacy"
_ENDED_PAUSES_KEPT = 1000


class PrivacyRules:
    """A pause that has ended stays, to keep out what is reported of its time later."""

    def __init__(self, graph: Graph, settings: Settings, directory: Directory, history: History) -> None:
        self._graph, self._settings, self._directory, self._history = graph, settings, directory, history

    @cached_property
    def all(self) -> list[Rule]:
        stored = self._stored["rules"]
        rules: list[Rule] = from_json(to_json(stored), list[Rule]) if stored else []
        return rules

    @property
    def opt_outs(self) -> list[Rule]:
        return [rule for rule in self.all if rule.kind == "opt-out"]

    def standing(self) -> list[Rule]:
        """A rule with no end stands even if the clock has been set back to before it."""
        time = now()
        return [rule for rule in self.all if rule.until == LATEST or rule.since <= time < rule.until]

    def in_force(self, at: Milliseconds | None = None, span: Span = ALWAYS) -> Privacy:
        """For sightings within `span` that are reported now, or were `at` an earlier time."""
        if not self.all:
            return Privacy()
        running = self.standing() if at is None else [rule for rule in self.all if rule.since <= at < rule.until]
        pauses = [Pause(rule.place_keys, 0, rule.until) for rule in running if rule.kind == "pause"] + [
            Pause(rule.place_keys, rule.since, rule.until)
            for rule in self.all
            if rule.kind == "pause" and rule.since <= span[1] and span[0] < rule.until
        ]
        private = (Private(rule.place_keys, rule.hours) for rule in self.all if rule.kind in ("place", "hours"))
        time = now()
        return Privacy(tuple(pauses), tuple(private), tuple(zone_mark()), on_the_clock(time) - time)

    def pause(self, place: str | None, length: Milliseconds | None) -> Rule:
        """To `put`. It never cuts short one that is running."""
        until = LATEST if length is None else min(now() + length, LATEST)
        running = self._standing_for("pause", place)
        return replace(running[0], until=max(running[0].until, until)) if running else self._new("pause", place, until)

    def private(self, place: str | None, hours: Hours | None) -> Rule:
        """To `put`."""
        kind: RuleKind = "hours" if hours else "place"
        same = (rule for rule in self._standing_for(kind, place) if rule.hours == hours)
        return next(same, None) or replace(self._new(kind, place), hours=hours)

    def opt_out(self) -> Rule:
        """To `put`, once it has its digests."""
        return self._new("opt-out", None)

    def pauses_to_end(self, place: str | None) -> list[Rule]:
        """With no place, all of them."""
        if place is None:
            return [rule for rule in self.standing() if rule.kind == "pause"]
        if self._standing_for("pause", None):
            raise InputError("all cameras are paused; resume them with no place, then pause those that should stay so")
        return self._standing_for("pause", place)

    def put(self, rule: Rule) -> Rule:
        """Gives it with its number."""
        rule = replace(rule, number=rule.number or self._stored["last"] + 1)
        self._write([*(each for each in self.all if each.key != rule.key), rule])
        return rule

    def lift(self, rules: Collection[Rule]) -> None:
        if rules:
            ended = (replace(rule, until=now()) for rule in rules if rule.kind == "pause")
            lifted = (rule.key for rule in rules if rule.kind != "pause")
            self._write([*(rule for rule in self.all if rule not in rules), *ended], lifted)

    def follow(self, place: Entity, new_name: str) -> None:
        """Before a rename. The old name stays private too, as a camera may go on using it."""
        own, new = {as_words(place.id), as_words(place.name)}, as_words(new_name)

        def followed(rule: Rule) -> Rule:
            if rule.place and (own & {*rule.place_keys} or as_words(rule.place) == new):
                return replace(rule, place=new_name, place_keys=tuple(sorted({*rule.place_keys, *own, new})))
            return replace(rule, place_keys=tuple(key for key in rule.place_keys if key != new))

        if (rules := list(map(followed, self.all))) != self.all:
            self._write(rules)

    def go_on_from(self, living: "PrivacyRules") -> None:
        """For a backup that is being restored. The home's rules stay, and the backup adds those that it never had."""
        known = {*living._stored["lifted"], *(rule.key for rule in living.all)}
        others = enumerate((rule for rule in self.all if rule.key not in known), living._stored["last"] + 1)
        if self.all or known:
            rules = [*living.all, *(replace(rule, number=number) for number, rule in others)]
            self._write(rules, living._stored["lifted"], living._stored["last"])
        for place in self._directory.all("place"):
            self.follow(place, place.name)

    def known_place(self, name: str) -> Entity | None:
        """`living_room` is the living room."""
        alike = (each for each in self._directory.all("place") if as_words(each.name) == as_words(name))
        return self._directory.find("place", name) or next(alike, None)

    @property
    def _stored(self) -> Any:
        return self._settings.get(_SETTING, {"rules": [], "lifted": [], "last": 0})

    def _new(self, kind: RuleKind, place: str | None, until: Milliseconds = LATEST) -> Rule:
        known = self.known_place(place) if place else None
        names = self._history.names_of([known]) if known else [place] if place else []
        keys = tuple(sorted(set(map(as_words, names))))
        return Rule(kind, secrets.token_hex(16), now(), 0, until, known.name if known else place, keys)

    def _standing_for(self, kind: RuleKind, place: str | None) -> list[Rule]:
        rules = (rule for rule in self.standing() if rule.kind == kind)
        return [rule for rule in rules if (as_words(place) in rule.place_keys if place else not rule.place)]

    def _write(self, rules: list[Rule], lifted: Iterable[str] = (), last: int = 0) -> None:
        time, stored = now(), self._stored
        ended = sorted((rule for rule in rules if rule.until <= time), key=lambda rule: rule.until)
        dropped = {rule.key for rule in ended[:-_ENDED_PAUSES_KEPT]}
        rules = sorted((rule for rule in rules if rule.key not in dropped), key=lambda rule: rule.number)
        last = max([last, stored["last"], *(rule.number for rule in rules)])
        lifted = sorted({*stored["lifted"], *lifted} - {rule.key for rule in rules})
        self._settings.set(_SETTING, {"rules": list(map(vars, rules)), "lifted": lifted, "last": last})
        self.all = rules
        self._graph.save()
