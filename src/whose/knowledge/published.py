"""The published method, run on the record when somebody asks for it."""

import time
from collections.abc import Iterator
from datetime import timedelta

from whose.errors import InputError
from whose.ontology.days import zone_mark
from whose.ontology.times import DAY, MINUTE, Milliseconds, duration
from whose.ontology.values import Cycle, Guess
from whose.reasoning import paper
from whose.store.derived import cycle_graphs, parts
from whose.store.record import episode_nodes
from whose.store.store import Store

_A_MOMENT = 0.05
"""Seconds."""


class PublishedMethod:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._tallies: dict[str, paper.Tally] = {}
        """By part of the record, so that after a write only that part is counted again."""
        self._tallied_for: list[int] = []
        self._touches_seen: int | None = None
        self._untallied: set[str] = set()

    @property
    def cycle_length(self) -> Milliseconds:
        return int(self._store.settings.get("cycle", DAY))

    def set_cycle(self, length: timedelta | str) -> None:
        self._store.settings.set("cycle", checked_cycle(length))

    def owners(self, length: Milliseconds, until: Milliseconds | None) -> dict[str, Guess]:
        tallies = (self._tally(part, length, until) for part in parts.of_episodes(self._store.graph))
        return paper.long_term_owners(paper.learning_cycles(tallies))

    def publish_cycles(self) -> Iterator[None]:
        """Only users' queries read the cycle graphs, so only they pay for them.

        Others may use the store between the steps. If they rename, merge or forget, the caller starts again.
        """
        store, graph, length = self._store, self._store.graph.local(), self.cycle_length
        wanted = [length, *zone_mark()]
        if store.settings.get("cycles-made-for") == wanted and cycle_graphs.exist(graph):
            return
        yield from self._tally_what_is_new(wanted)
        if store.settings.get("cycles-made-for"):
            store.settings.set("cycles-made-for", None)
        cycles = paper.learning_cycles(self._tallies.values())
        yield from cycle_graphs.write(graph, store.touches, cycles, length, paper.long_term_owners(cycles))
        self._find_untallied(wanted)
        if not self._untallied:
            store.settings.set("cycles-made-for", wanted)

    def cycles_if_soon(self) -> list[Cycle] | None:
        """None if the counting takes more than a moment. The next call goes on with it."""
        ends, wanted = time.monotonic() + _A_MOMENT, [self.cycle_length, *zone_mark()]
        if any(time.monotonic() > ends for _ in self._tally_what_is_new(wanted)):
            return None
        return self._store.remembered((Cycle, *wanted), lambda: paper.learning_cycles(self._tallies.values()))

    def _tally_what_is_new(self, wanted: list[int]) -> Iterator[None]:
        self._find_untallied(wanted)
        while self._untallied:
            part = next(iter(self._untallied))
            self._tallies[part] = self._tally(part, wanted[0], None)
            self._untallied.remove(part)
            yield

    def _find_untallied(self, wanted: list[int]) -> None:
        if self._tallied_for != wanted:
            self._tallies, self._tallied_for, self._touches_seen = {}, wanted, None
        for scope in self._store.touches.since(self._touches_seen):
            if scope.startswith(parts.EPISODES):
                self._untallied |= parts.of_episodes(self._store.graph, scope, self._tallies)
        self._touches_seen = self._store.touches.count

    def _tally(self, part: str, length: Milliseconds, until: Milliseconds | None) -> paper.Tally:
        item, week = parts.item_and_week(part)
        rows = episode_nodes.rows_in(self._store.graph, item, week)
        return paper.tally(((row[0], person, item) for person, row in rows if until is None or row[0] <= until), length)


def checked_cycle(length: timedelta | str) -> Milliseconds:
    if not MINUTE <= (milliseconds := duration(length)) <= 366 * DAY:
        raise InputError(f"a cycle of {length} is not possible; choose from a minute to a year")
    return milliseconds
