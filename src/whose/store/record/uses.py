"""Reading the record for the reasoning."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from whose.ontology.days import WEEK, Span
from whose.ontology.statements import NOBODY
from whose.ontology.times import Milliseconds
from whose.ontology.values import Use
from whose.store import rdf
from whose.store.derived import parts
from whose.store.graph import Graph
from whose.store.record import episode_nodes, locations
from whose.store.record.episode_nodes import Filed

_WEEKS_HELD = 16
_PACKS_WORTH_HOLDING = 8


class Uses:
    """Items' episodes by week. The newest weeks that were read stay in memory, and follow each write."""

    def __init__(self, graph: Graph, touches: parts.Touches) -> None:
        self._graph, self._touches = graph, touches
        self._weeks: dict[str, set[int]] = {}
        self._uses: dict[str, dict[int, list[Use]]] = defaultdict(dict)
        self._categories: dict[str, list[str]] = {}
        self._long: dict[tuple[str, str], Filed] = {}
        """By item and person: the last episode written, if it would take long to read for each sighting more."""

    def newest(self, item: str, weeks: int, until: Milliseconds | None = None) -> list[Use]:
        """Those of the item's newest weeks with any, oldest first. With `until`, as they stood then."""
        found: set[Use] = set()
        for week in sorted(self._weeks_of(item), reverse=True):
            if not weeks:
                break
            if until is None:
                uses = self._in_week(item, week)
            else:
                uses = self._in_week(item, week) if week <= until // WEEK else []
                uses = [u if u.end <= until else u._replace(end=until, location=None) for u in uses if u.start <= until]
            found.update(uses)
            weeks -= bool(uses)
        return sorted(found, key=lambda use: (use.start, use.person))

    def within(self, item: str, span: Span) -> set[Use]:
        since, until = span
        weeks = (week for week in self._weeks_of(item) if since // WEEK <= week <= until // WEEK)
        return {use for week in weeks for use in self._in_week(item, week) if use.start <= until and use.end >= since}

    def latest_first(self, item: str) -> Iterator[Use]:
        """By their ends. It reads no further back than the caller does."""
        for week in sorted(self._weeks_of(item), reverse=True):
            ending = (use for use in self._in_week(item, week) if use.end // WEEK == week)
            yield from sorted(ending, key=lambda use: use.end, reverse=True)

    def categories(self, item: str) -> list[str]:
        """Those that any episode names. This reads the whole history, so it is kept until one is named again."""
        if item not in self._categories:
            about = f"sosa:hasFeatureOfInterest {rdf.node('item', item)}"
            rows = self._graph.select(f"SELECT DISTINCT ?word {{ [] {about} ; whose:seenAs ?word ; whose:person [] }}")
            self._categories[item] = [word for (word,) in rows]
        return self._categories[item]

    def filed_in(self, item: str, week: int) -> list[Use]:
        """With those that were withdrawn."""
        held = self._uses[item]
        if (uses := held.get(week)) is None:
            uses = held[week] = list(self._read(item, week))
            if len(held) > _WEEKS_HELD:
                del held[min(held)]
        return uses

    def in_full(self, item: str, use: Use) -> Filed:
        if (held := self._long.get((item, use.person))) and held.episode.start == use.start:
            return held
        return episode_nodes.read(self._graph, rdf.node("episode", item, use.person, use.start))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """For a block that calls `replace` and then changes the graph to match. If it fails, all is read afresh."""
        try:
            yield
        except BaseException:
            for cache in (self._weeks, self._uses, self._categories, self._long):
                cache.clear()
            raise

    def replace(self, old: Iterable[Filed], new: Filed) -> None:
        gone, come, held = [each.as_use() for each in old], new.as_use(), self._uses[new.item]
        for start in {come.start, *(use.start for use in gone)}:
            self._touches.add(parts.episodes(new.item, start // WEEK))
        self._long.pop((new.item, new.person), None)
        if len(new.episode.packs) >= _PACKS_WORTH_HOLDING:
            self._long[new.item, new.person] = new
        if come.category:
            self._categories.pop(new.item, None)
        for week in new.weeks:
            if week in held:
                held[week] = [*(use for use in held[week] if use not in gone), come]
            if new.item in self._weeks and new.person != NOBODY:
                self._weeks[new.item].add(week)

    def expire(self, item: str, changed: Sequence[Filed]) -> None:
        self._weeks.pop(item, None)
        self._categories.pop(item, None)
        for each in changed:
            self._touches.add(parts.episodes(item, each.weeks[0]))
            self._long.pop((item, each.person), None)
            for week in each.weeks:
                self._uses[item].pop(week, None)

    def _weeks_of(self, item: str) -> set[int]:
        if item not in self._weeks:
            rows = self._graph.select(f"SELECT ?week {{ {rdf.node('item', item)} whose:hasWeek ?week }}")
            self._weeks[item] = {int(iri.rpartition("/")[2]) for (iri,) in rows}
        return self._weeks[item]

    def _in_week(self, item: str, week: int) -> list[Use]:
        return [use for use in self.filed_in(item, week) if use.person != NOBODY]

    def _read(self, item: str, week: int) -> Iterator[Use]:
        for iri, end, relation, place, placed, category, location in self._graph.select(
            f"""SELECT ?episode ?end ?relation ?place ?placed ?category ?location {{
                ?episode whose:week {rdf.node("week", item, week)} ; prov:endedAtTime ?end ; whose:relation ?relation
                OPTIONAL {{ ?episode whose:place ?place }} OPTIONAL {{ ?episode whose:placedAt ?placed }}
                OPTIONAL {{ ?episode whose:seenAs ?category }} OPTIONAL {{ ?episode whose:location ?location }} }}"""
        ):
            _, person, start = rdf.path_of(iri)
            ended = rdf.read_date_time(end)
            where = (rdf.read_date_time(placed) if placed else ended, rdf.id_of(place)) if place else None
            yield Use(int(start), ended, person, relation, where, category or "", locations.from_text(location))
