"""Filing sightings as episodes and stays, under the person and item that the corrections give them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import attrgetter

from whose.ontology.days import ALWAYS, WEEK, Span, day_of
from whose.ontology.names import KINDS, Kind, as_words, name_key
from whose.ontology.statements import NOBODY, Pair, readings
from whose.ontology.stays import Subject
from whose.ontology.times import Milliseconds
from whose.ontology.values import Added, Sighting
from whose.store import rdf
from whose.store.derived.backlog import FEWER, Backlog
from whose.store.derived.parts import Touches
from whose.store.graph import Graph
from whose.store.record import episode_nodes, locations
from whose.store.record.directory import Directory
from whose.store.record.episode_nodes import Filed, Scope
from whose.store.record.episodes import GAP, Row, fold, is_corrected, unpack
from whose.store.record.statements import Statements
from whose.store.record.stays import Stays
from whose.store.record.uses import Uses

_Filing = dict[str, dict[str, list[Row]]]
"""Rows by item and person."""


class Record:
    """People, items and places are given by their ids.

    A corrected sighting keeps whom and what it was reported as, so the episodes depend only on the set of
    sightings and the list of corrections, in whatever order they came, and a correction can be undone.
    `meet` is told whom there are new sightings of.
    """

    def __init__(
        self,
        graph: Graph,
        directory: Directory,
        statements: Statements,
        backlog: Backlog,
        touches: Touches,
        meet: Callable[[Iterable[str]], None],
    ) -> None:
        self._graph, self._directory, self._statements, self._backlog = graph, directory, statements, backlog
        self._touches, self._meet = touches, meet
        self.uses, self.stays = Uses(graph, touches), Stays(graph, directory, statements, backlog, touches)

    def add(self, sightings: Sequence[Sighting]) -> Added:
        """Fold them in, in one transaction. Doing it again changes nothing."""
        others = [each for each in sightings if each.activity or not (each.person and each.item)]
        holds = [each for each in sightings if each.person and each.item] if others else sightings
        filing = _empty_filing()
        for reported, rows in self._rows(holds):
            if any(each.concerns(*reported) for each in self._statements.corrections):
                for row in rows:
                    self._file(row, reported, filing)
            else:
                filing[reported[1]][reported[0]] += rows
        change = rdf.Change()
        with self.uses.changing(), self.stays.changing():
            folded = [self._fold_in(item, rows, change) for item, rows in filing.items()]
            if others:
                folded.append(self.stays.fold_in(others, change))
            self._directory.write(self._directory.news(_first_mentions(sightings)), change)
        self._meet({person for _, people in folded for person in people})
        return sum((added for added, _ in folded), Added())

    def refile(self, item: str, scope: Scope, erased: Collection[tuple[Kind, str]] = ()) -> None:
        """Bring an item's episodes in line with the corrections, leaving no trace of the `erased`."""
        change, filing, staying, gone = rdf.Change(), _empty_filing(), [], set()
        for filed in episode_nodes.read_scope(self._graph, item, scope):
            if self._may_move(filed) or _names_any((filed.person, item), erased):
                gone.add(filed)
                for row in (row for pack in filed.episode.packs for row in unpack(pack)):
                    person, _, reported_item = row[2].partition("\n")
                    self._file(row, (person or filed.person, reported_item or item), filing, erased)
            else:
                staying.append(filed)
        come = set()
        for old, new in _folded(item, staying, filing.pop(item, {})):
            gone.update(old)
            come.add(new)
        gone, come = gone - come, come - gone

        episode_nodes.replace(gone, come, change)
        change.removed += episode_nodes.index_lost(self._graph, item, gone, [*staying, *come])
        change.added += episode_nodes.index_of(item, come)
        if changed := [*gone, *come]:
            self.uses.expire(item, changed)
            self._note(item, changed)
            days = {day_of(time) for *_, episode in changed for time in (episode.start, episode.end)}
            self._backlog.changed_days.mark([FEWER, *map(str, days)], change)
            self._backlog.unlearned.mark([item], change)
        with self.uses.changing(), self._backlog.unfiled.clearing([item], change):
            for other, rows in filing.items():
                self._fold_in(other, rows, change)
            self._graph.apply(change)

    def category_words(self) -> set[str]:
        return {word for (word,) in self._graph.select("SELECT DISTINCT ?word { [] whose:seenAs ?word }")}

    def span_of(self, person: str) -> Span:
        """From their first sighting to their last."""
        alone = (node.run[:2] for node in self.stays.within(Subject("person", person), ALWAYS))
        times = [time for span in (*episode_nodes.spans_with(self._graph, person), *alone) for time in span]
        return min(times, default=0), max(times, default=0)

    def people_holding(self, people: Collection[str]) -> set[str]:
        """Under whom a sighting may be filed that is of one of these, or was so before a correction."""
        found = {*people}
        for each in self._statements.corrections:
            if each.to_person is not None and (each.person is None or each.person in found):
                found.add(each.to_person)
        return found

    def items_holding(self, kind: Kind, ids: Collection[str]) -> set[str]:
        """The same for items, and for sightings of people or of items."""
        corrections = self._statements.corrections
        items = {item for each in corrections for item in (each.item, each.to_item) if item}
        if kind == "item":
            return items | {*ids}
        people = self.people_holding(ids)
        if any(each.to_person == NOBODY and not each.item and each.person in people for each in corrections):
            # No index leads to what is withdrawn.
            return {item.id for item in self._directory.all("item")} | items
        return items.union(*(episode_nodes.items_seen_with(self._graph, each) for each in people - {NOBODY}))

    def _rows(self, sightings: Sequence[Sighting]) -> Iterator[tuple[Pair, list[Row]]]:
        id_for = self._directory.own_id_for
        places = {place: place and id_for("place", place) for place in set(map(attrgetter("place"), sightings))}
        categories = {word: as_words(word) for word in set(map(attrgetter("category"), sightings))}
        sensors = {name: name_key(name) for name in set(map(attrgetter("sensor"), sightings))}
        rows: dict[Pair, list[Row]] = defaultdict(list)
        for time, person, item, category, relation, place, confidence, sensor, _, location, _ in sightings:
            where = locations.as_text(location) if location else ""
            row = time, sensors[sensor], "", relation, categories[category], places[place], confidence, where
            rows[person, item].append(row)
        for (person, item), theirs in rows.items():
            yield (id_for("person", person), id_for("item", item)), theirs

    def _file(self, row: Row, reported: Pair, filing: _Filing, erased: Collection[tuple[Kind, str]] = ()) -> None:
        trail = list(readings(self._statements.corrections, *reported, row[0]))
        if any(_names_any(pair, erased) for pair in trail):
            reported = next(pair for pair in reversed(trail) if pair[0] != NOBODY)
            if _names_any(reported, erased):
                return
        person, item = trail[-1]
        filing[item][person].append((*row[:2], "" if reported == trail[-1] else "\n".join(reported), *row[3:]))

    def _may_move(self, filed: Filed) -> bool:
        item, person, episode = filed
        return is_corrected(episode) or any(
            each.concerns(person, item) and each.overlaps(episode.start, episode.end)
            for each in self._statements.corrections
        )

    def _fold_in(self, item: str, rows_by_person: dict[str, list[Row]], change: rdf.Change) -> tuple[Added, set[str]]:
        """How much was new, and whose episodes changed."""
        sightings = episodes = 0
        changed, moments = [], []
        for old, new in _folded(item, self._episodes_near(item, rows_by_person), rows_by_person):
            episode_nodes.replace(old, [new], change)
            self.uses.replace(old, new)
            changed.append(new)
            sightings += new.episode.sightings - sum(each.episode.sightings for each in old)
            episodes += not old and new.person != NOBODY
            moments += [new.episode.end, *(each.episode.end for each in old)]
            if not any(each.episode.start == new.episode.start for each in old):
                moments.append(new.episode.start)
        if changed:
            change.added += episode_nodes.index_of(item, changed)
            self._note(item, changed)
            self._backlog.unlearned.mark([item], change)
            self._backlog.changed_days.mark({str(day_of(min(moments))), str(day_of(max(moments)))}, change)
        return Added(sightings, episodes), {each.person for each in changed}

    def _note(self, item: str, changed: Sequence[Filed]) -> None:
        since = min(each.episode.start for each in changed)
        people = {Subject("person", each.person) for each in changed if each.person != NOBODY}
        for subject in (Subject("item", item), *people):
            self._touches.note(subject, since)

    def _episodes_near(self, item: str, rows_by_person: dict[str, list[Row]]) -> Iterator[Filed]:
        """The stored episodes that a row falls in or extends."""
        times = {person: sorted(row[0] for row in rows) for person, rows in rows_by_person.items()}
        steps = {time // GAP for each in times.values() for time in each}
        weeks = sorted({(step + away) * GAP // WEEK for step in steps for away in (-1, 1)})
        for use in {use for week in weeks for use in self.uses.filed_in(item, week)}:
            later = times.get(use.person, [])
            at = bisect_left(later, use.start - GAP)
            if at < len(later) and later[at] <= use.end + GAP:
                yield self.uses.in_full(item, use)


def _empty_filing() -> _Filing:
    return defaultdict(lambda: defaultdict(list))


def _folded(item: str, known: Iterable[Filed], rows: dict[str, list[Row]]) -> Iterator[tuple[list[Filed], Filed]]:
    """Each episode that the rows make or change, after those that it takes the place of."""
    by_person = defaultdict(list)
    for each in known:
        by_person[each.person].append(each.episode)
    for person, theirs in rows.items():
        for old, new in fold(by_person[person], theirs):
            if old != [new]:
                yield [Filed(item, person, episode) for episode in old], Filed(item, person, new)


def _names_any(pair: Pair, entities: Collection[tuple[Kind, str]]) -> bool:
    return ("person", pair[0]) in entities or ("item", pair[1]) in entities


def _first_mentions(sightings: Sequence[Sighting]) -> Iterator[tuple[Milliseconds, Kind, str]]:
    latest_first = sorted(sightings, key=attrgetter("time"), reverse=True)
    times = list(map(attrgetter("time"), latest_first))
    for kind in KINDS:
        first_times = dict(zip(map(attrgetter(kind), latest_first), times, strict=True))
        yield from ((time, kind, name) for name, time in first_times.items() if name)
