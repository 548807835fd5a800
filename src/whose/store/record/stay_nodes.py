"""How a run of sightings of an item or a person alone is written in the graph, and read back.

It is filed by week under whom or what it was reported as, so that a correction never moves it to another index.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from whose.ontology.days import WEEK
from whose.ontology.space import Location
from whose.ontology.statements import NOBODY
from whose.ontology.stays import Stay, Subject
from whose.store import rdf
from whose.store.graph import Readable
from whose.store.record import locations
from whose.store.record.runs import NO_CONFIDENCE, Report, Run


class Node(NamedTuple):
    reported: Subject
    report: Report
    run: Run
    of: str
    """Whom or what it really was of. Nobody, if it was withdrawn."""

    @property
    def iri(self) -> str:
        digest = hashlib.sha256("\n".join(self.report).encode()).hexdigest()[:12]
        return rdf.node("stay", *self.reported, self.run.start, digest)

    @property
    def weeks(self) -> range:
        return range(self.run.start // WEEK, self.run.end // WEEK + 1)

    @property
    def location(self) -> Location | None:
        points, surface = locations.from_text(self.run.points), self.report.surface
        return (points or Location())._replace(surface=surface) if surface else points

    @property
    def confidence(self) -> float | None:
        return None if self.run.confidence == NO_CONFIDENCE else self.run.confidence

    def as_stay(self) -> Stay:
        return Stay(self.run.start, self.run.end, self.report.place, "", self.location, self.report.activity)

    def facts(self) -> list[str]:
        """All that a later sighting changes is a time or a number, of which Oxigraph keeps no old text."""
        (place, _, activity, category, sensor), run = self.report, self.run
        facts = [f"prov:startedAtTime {rdf.date_time(run.start)}", f"prov:endedAtTime {rdf.date_time(run.end)}"]
        facts += [f"whose:week {_week(self.reported, week)}" for week in self.weeks]
        if self.of == NOBODY:
            facts.append("a whose:Withdrawn")
        else:
            facts += [f"a {rdf.classes('Stay')}", f"sosa:hasFeatureOfInterest {rdf.node(self.reported.kind, self.of)}"]
        if place:
            facts.append(f"whose:place {rdf.node('place', place)}")
        words = {"activity": activity, "seenAs": category, "sensor": sensor}
        facts += [f"whose:{name} {rdf.text(word)}" for name, word in words.items() if word]
        facts += locations.facts(self.location)
        if self.confidence is not None:
            facts.append(f"whose:confidence {rdf.double(run.confidence)}")
        return facts


def replace(old: Iterable[Node], new: Iterable[Node], change: rdf.Change) -> None:
    before, after = ({node.iri: set(node.facts()) for node in nodes} for nodes in (old, new))
    for statements, these, others in ((change.removed, before, after), (change.added, after, before)):
        for iri, facts in these.items():
            statements += rdf.about(iri, facts.difference(others.get(iri, ())))


def index_of(reported: Subject, weeks: Iterable[int]) -> list[str]:
    return rdf.about(rdf.node(*reported), (f"whose:hasStayWeek {_week(reported, week)}" for week in weeks))


def exist(graph: Readable) -> bool:
    return bool(graph.select("SELECT ?week { [] whose:hasStayWeek ?week } LIMIT 1"))


def weeks(graph: Readable, reported: Subject | None = None) -> list[tuple[Subject, int]]:
    """With no subject, everybody's and everything's."""
    rows = graph.select(f"SELECT ?week {{ {rdf.node(*reported) if reported else '[]'} whose:hasStayWeek ?week }}")
    return [subject_and_week(iri) for (iri,) in rows]


def subject_and_week(path: str) -> tuple[Subject, int]:
    *subject, week = rdf.path_of(path)
    return Subject._make(subject), int(week)


def categories(graph: Readable, item: str) -> list[str]:
    about = f"sosa:hasFeatureOfInterest {rdf.node('item', item)} ; a whose:Stay"
    return [word for (word,) in graph.select(f"SELECT DISTINCT ?word {{ [] {about} ; whose:seenAs ?word }}")]


def in_week(graph: Readable, reported: Subject, week: int) -> list[Node]:
    facts: dict[str, dict[str, str]] = defaultdict(dict)
    # Handing a row over takes longer than finding it, so those that the IRI implies are left out.
    wanted = "?p ?o FILTER(?p NOT IN (rdf:type, whose:week, prov:startedAtTime))"
    for iri, name, value in graph.select(f"SELECT ?it ?p ?o {{ ?it whose:week {_week(reported, week)} ; {wanted} }}"):
        facts[iri][name.rpartition("#")[2].rpartition("/")[2]] = value
    return [_node(reported, iri, found) for iri, found in facts.items()]


def beginning_in(graph: Readable, reported: Subject, week: int) -> list[Node]:
    """None that was withdrawn."""
    return [node for node in in_week(graph, reported, week) if node.of != NOBODY and node.weeks[0] == week]


def _week(reported: Subject, week: int) -> str:
    return rdf.node("stay-week", *reported, week)


def _node(reported: Subject, iri: str, facts: dict[str, str]) -> Node:
    place, of = (rdf.id_of(facts[name]) if name in facts else "" for name in ("place", "hasFeatureOfInterest"))
    report = Report(place, *(facts.get(name, "") for name in ("surface", "activity", "seenAs", "sensor")))
    start, end = int(iri.split("/")[-2]), rdf.read_date_time(facts["endedAtTime"])
    points = None if facts.keys().isdisjoint(locations.NUMBERS) else locations.from_facts({**facts, "surface": ""})
    run = Run(start, end, locations.as_text(points), float(facts.get("confidence", NO_CONFIDENCE)))
    return Node(reported, report, run, of)
