"""The record cut into small parts, so that what is derived from it can follow a write without reading it all.

A part is named like a path, and a scope is one part, or the first step of such paths.
"""

from collections.abc import Collection
from itertools import takewhile
from urllib.parse import quote

from whose.ontology.stays import Subject
from whose.ontology.times import DAY, Milliseconds
from whose.store import rdf
from whose.store.graph import Readable
from whose.store.record import stay_nodes

HOME = "home"
"""People, items and places, with all that is believed of them."""
EPISODES = "episodes"
"""Then an item, and the week in which its episodes begin."""
STAYS = "stays"
"""Then a kind, what was reported as seen alone, and the week in which its stays begin."""
CYCLES = "cycles"
"""Then one of the published method's."""


def episodes(item: str, week: int) -> str:
    return f"{EPISODES}/{quote(item, safe='')}/{week}"


def item_and_week(part: str) -> tuple[str, int]:
    item, week = rdf.path_of(part)
    return item, int(week)


def of_episodes(graph: Readable, scope: str = EPISODES, known: Collection[str] = ()) -> set[str]:
    """All of them, with those that are `known` to have been there, or else the one that the scope names."""
    if scope != EPISODES:
        return {scope}
    weeks = graph.select("SELECT ?week { [] whose:hasWeek ?week }")
    return {episodes(*item_and_week(iri)) for (iri,) in weeks} | within(scope, known)


def stays(reported: Subject, week: int) -> str:
    return f"{STAYS}/{reported.kind}/{quote(reported.id, safe='')}/{week}"


def of_stays(graph: Readable, scope: str = STAYS, known: Collection[str] = ()) -> set[str]:
    """The same for stays."""
    return {stays(*each) for each in stay_nodes.weeks(graph)} | within(scope, known) if scope == STAYS else {scope}


def within(scope: str, parts: Collection[str]) -> set[str]:
    return {part for part in parts if part.startswith(f"{scope}/")}


class Touches:
    """What has changed since the store was opened: scopes of the record, and days of timelines."""

    def __init__(self) -> None:
        self.count = self.notes = 0
        self._latest: dict[str, int] = {}
        self._days: dict[tuple[Subject, int], int] = {}

    def add(self, scope: str) -> None:
        self.count += 1
        self._latest.pop(scope, None)
        self._latest[scope] = self.count

    def since(self, count: int | None) -> list[str]:
        """With None, all that there can be."""
        if count is None:
            return [EPISODES, STAYS, CYCLES]
        return list(takewhile(lambda scope: self._latest[scope] > count, reversed(self._latest)))

    def note(self, subject: Subject, since: Milliseconds) -> None:
        self.notes += 1
        self._days.pop(key := (subject, since // DAY), None)
        self._days[key] = self.notes

    def noted_since(self, notes: int) -> dict[Subject, Milliseconds]:
        noted = takewhile(lambda key: self._days[key] > notes, reversed(self._days))
        return {subject: day * DAY for subject, day in sorted(noted, reverse=True)}
