"""The part of the record that is no evidence of ownership: items and people seen alone, and people's activities."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain

from whose.ontology.days import WEEK, Span
from whose.ontology.names import as_words, name_key
from whose.ontology.statements import NOBODY
from whose.ontology.stays import Subject
from whose.ontology.times import Milliseconds
from whose.ontology.values import Added, Sighting
from whose.store import rdf
from whose.store.derived import parts
from whose.store.derived.backlog import Backlog
from whose.store.graph import Graph
from whose.store.record import locations, runs, stay_nodes
from whose.store.record.directory import Directory
from whose.store.record.runs import NO_CONFIDENCE, Report, Run
from whose.store.record.statements import Statements
from whose.store.record.stay_nodes import Node

_WEEKS_HELD = 16

_Runs = dict[Subject, dict[Report, list[Run]]]
"""By whom or what they were reported as."""


class Stays:
    """The newest weeks that were read stay in memory, and follow each write."""

    def __init__(
        self, graph: Graph, directory: Directory, statements: Statements, backlog: Backlog, touches: parts.Touches
    ) -> None:
        self._graph, self._directory, self._statements = graph, directory, statements
        self._backlog, self._touches = backlog, touches
        self._weeks: dict[Subject, set[int]] = {}
        self._nodes: dict[Subject, dict[int, list[Node]]] = defaultdict(dict)
        self._categories: dict[str, list[str]] = {}

    def newest(self, subject: Subject, weeks: int, until: Milliseconds | None = None) -> list[Node]:
        """Those of its newest weeks with any, in no order. With `until`, as they stood then."""
        found: set[Node] = set()
        sources = self.sources(subject)
        for week in sorted({week for each in sources for week in self._weeks_of(each)}, reverse=True):
            if not weeks:
                break
            if until is None or week <= until // WEEK:
                nodes = (node for each in sources for node in self._in_week(each, week) if node.of == subject.id)
                begun = [_as_of(node, until) for node in nodes if until is None or node.run.start <= until]
                found.update(begun)
                weeks -= bool(begun)
        return list(found)

    def within(self, subject: Subject, span: Span) -> list[Node]:
        """Those that reach into the span, in no order."""
        return [node for each in self.sources(subject) for node in self._reaching(each, span) if node.of == subject.id]

    def sources(self, subject: Subject) -> list[Subject]:
        """Those with stays that are its own, or that a correction may make so."""
        if not self._exist:
            return []
        return sorted(filter(self._weeks_of, runs.sources(subject, self._statements.corrections)))

    def categories(self, item: str) -> list[str]:
        """Those that any sighting names. This reads the whole history, so it is kept until one is named again."""
        if item not in self._categories:
            self._categories[item] = stay_nodes.categories(self._graph, item)
        return self._categories[item]

    def fold_in(self, sightings: Sequence[Sighting], change: rdf.Change) -> tuple[Added, set[str]]:
        """How many were new, not counting holds, and which people's stays changed. Call it while `changing`."""
        new, people = 0, set()
        held = self._runs([each for each in sightings if each.person and each.item])
        alone = self._runs([each for each in sightings if not (each.person and each.item)])
        for reported in {*held, *alone}:
            theirs = {
                report: held[reported][report] + alone[reported][report]
                for report in [*held[reported], *alone[reported]]
            }
            whole = {report: runs.joined(some, report.gap) for report, some in theirs.items()}
            old = self._near(reported, whole)
            known = _by_report(old)
            new += sum(_count_beyond(known[report], some) for report, some in alone[reported].items())
            changed = self._replace(reported, old, self._cut(reported, known, whole), change)
            people |= {node.of for node in changed if reported.kind == "person" and node.of != NOBODY}
        return Added(new), people

    def refile(self, reported: Subject, span: Span, erased: Collection[str] = ()) -> None:
        """Bring its stays of a span in line with the corrections, leaving no trace of the `erased` of its kind."""
        old = self._reaching(reported, span)
        staying, change = self._without(old, erased), rdf.Change()
        with self.changing(), self._backlog.uncut.clearing([mark_of(reported)], change):
            for subject in {reported, *staying}:
                before = old if subject == reported else self._near(subject, staying[subject])
                after = self._cut(subject, {} if subject == reported else _by_report(before), staying[subject])
                after = {node for node in after if node.of not in erased}
                self._replace(subject, before, after, change)
                if subject == reported:
                    emptied = _weeks_in(old) - _weeks_in(after)
                    change.removed += stay_nodes.index_of(reported, emptied)
                    self._weeks[reported] -= emptied
            self._graph.apply(change)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """For a block that changes the stays and then the graph to match. If it fails, all is read afresh."""
        try:
            yield
        except BaseException:
            for cache in (self._weeks, self._nodes, self._categories):
                cache.clear()
            raise

    @cached_property
    def _exist(self) -> bool:
        """A home without any pays for one query."""
        return stay_nodes.exist(self._graph)

    def _runs(self, sightings: Sequence[Sighting]) -> _Runs:
        alike = defaultdict(list)
        for time, person, item, category, _, place, confidence, sensor, activity, location, end in sightings:
            points = locations.as_text(location._replace(surface="")) if location else ""
            weight = NO_CONFIDENCE if confidence is None else round(confidence, 4)
            run = Run(time, end or time, *(() if person and item else (points, weight)))
            alike[person, item, category, place, sensor, activity, location and location.surface].append(run)
        found, id_for = _no_runs(), self._directory.own_id_for
        for (person, item, category, place, sensor, activity, surface), theirs in alike.items():
            subject = Subject("person", id_for("person", person)) if person else Subject("item", id_for("item", item))
            # The category and the surface of a hold are its item's.
            surface, category = "" if person and item else surface or "", "" if person else as_words(category)
            report = Report(place and id_for("place", place), surface, name_key(activity), category, name_key(sensor))
            found[subject][report] += theirs
        return found

    def _near(self, reported: Subject, new: dict[Report, list[Run]]) -> set[Node]:
        """The stored ones that a new run falls in or extends."""
        spans = {
            report: [(r.start - report.gap, r.end + report.gap) for r in runs.joined(some, 0)]
            for report, some in new.items()
        }
        weeks = {week for since, until in chain(*spans.values()) for week in range(since // WEEK, until // WEEK + 1)}
        nodes = (node for week in sorted(weeks) for node in self._in_week(reported, week))
        return {node for node in nodes if _meets(spans.get(node.report, []), node.run.start, node.run.end)}

    def _cut(self, reported: Subject, known: dict[Report, list[Run]], new: dict[Report, list[Run]]) -> set[Node]:
        return {
            Node(reported, report, piece, subject)
            for report, some in new.items()
            for run in runs.joined([*known.get(report, ()), *some], report.gap)
            for subject, piece in runs.corrected(run, reported, self._statements.corrections)
        }

    def _without(self, nodes: Iterable[Node], erased: Collection[str]) -> _Runs:
        """What passed through the erased on its way to another is from now on reported as that."""
        staying = _no_runs()
        for reported, report, run, _ in nodes:
            for trail, piece in runs.trails(run, reported, self._statements.corrections):
                last = next(filter(None, reversed(trail)))
                if last not in erased:
                    is_touched = any(each in erased for each in trail)
                    staying[reported._replace(id=last) if is_touched else reported][report].append(piece)
        return staying

    def _replace(self, reported: Subject, old: set[Node], new: set[Node], change: rdf.Change) -> set[Node]:
        """Gives those that are new or changed."""
        gone, come, held = old - new, new - old, self._nodes[reported]
        stay_nodes.replace(gone, come, change)
        weeks = _weeks_in(come)
        change.added += stay_nodes.index_of(reported, weeks - self._weeks_of(reported))
        self._weeks[reported] |= weeks
        for week in held.keys() & _weeks_in(gone | come):
            held[week] = [node for node in held[week] if node not in gone] + [n for n in come if week in n.weeks]
        for node in gone | come:
            self._exist = True
            self._touches.add(parts.stays(reported, node.weeks[0]))
            if node.of != NOBODY:
                self._touches.note(reported._replace(id=node.of), node.run.start)
            if node.report.category:
                self._categories.pop(node.of, None)
        if reported.kind == "item":
            # One whose every sighting is withdrawn is still an item.
            self._backlog.unlearned.mark({node.of or reported.id for node in gone | come}, change)
        return come

    def _reaching(self, reported: Subject, span: Span) -> set[Node]:
        since, until = span
        weeks = (week for week in self._weeks_of(reported) if since // WEEK <= week <= until // WEEK)
        nodes = (node for week in weeks for node in self._in_week(reported, week))
        return {node for node in nodes if node.run.start <= until and node.run.end >= since}

    def _weeks_of(self, reported: Subject) -> set[int]:
        if reported not in self._weeks:
            self._weeks[reported] = {week for _, week in stay_nodes.weeks(self._graph, reported)}
        return self._weeks[reported]

    def _in_week(self, reported: Subject, week: int) -> list[Node]:
        if week not in self._weeks_of(reported):
            return []
        held = self._nodes[reported]
        if (nodes := held.get(week)) is None:
            nodes = held[week] = stay_nodes.in_week(self._graph, reported, week)
            if len(held) > _WEEKS_HELD:
                del held[min(held)]
        return nodes


def mark_of(subject: Subject) -> str:
    """For the backlog."""
    return "/".join(subject)


def _no_runs() -> _Runs:
    return defaultdict(lambda: defaultdict(list))


def _weeks_in(nodes: Iterable[Node]) -> set[int]:
    return {week for node in nodes for week in node.weeks}


def _by_report(nodes: Iterable[Node]) -> dict[Report, list[Run]]:
    found = defaultdict(list)
    for node in nodes:
        found[node.report].append(node.run)
    return found


def _meets(spans: Sequence[Span], start: Milliseconds, end: Milliseconds) -> bool:
    """The starts of the spans are in order, and so are their ends."""
    begun = bisect_right(spans, end, key=lambda span: span[0])
    return bool(begun) and spans[begun - 1][1] >= start


def _count_beyond(known: list[Run], new: list[Run]) -> int:
    """A sighting that falls within a stay adds nothing, and cannot be told from one that came before."""
    spans = [(run.start, run.end) for run in runs.joined(known, gap=1)]
    # With its ends swapped, a run meets only a span that holds all of it.
    return sum(not _meets(spans, end, start) for start, end in {run[:2] for run in new})


def _as_of(node: Node, until: Milliseconds | None) -> Node:
    return node if until is None or node.run.end <= until else node._replace(run=Run(node.run.start, until))
