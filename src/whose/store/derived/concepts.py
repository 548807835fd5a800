"""The words that fit each item, in the graph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from whose.ontology.concepts import BROADER, Link, Links
from whose.store import rdf
from whose.store.graph import Graph, Readable

_DIGEST = f"{rdf.node('backlog', 'concepts')} whose:digest"


class StoredConcepts:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    @cached_property
    def links(self) -> Mapping[str, Links]:
        """By item."""
        links: dict[str, dict[str, Link]] = defaultdict(dict)
        for item, concept, link in read(self._graph):
            links[rdf.id_of(item)][rdf.id_of(concept)] = link
        return dict(links)

    @cached_property
    def digest(self) -> str | None:
        """Of what they were learned from. None if that was nothing."""
        return next((digest for (digest,) in self._graph.select(f"SELECT ?digest {{ {_DIGEST} ?digest }}")), None)

    def write(self, links: Mapping[str, Links], digest: str | None) -> None:
        change = rdf.Change()
        if links != self.links:
            change.replace(_statements(self.links), _statements(links))
        change.replace(*([f"{_DIGEST} {rdf.text(each)}"] if each else [] for each in (self.digest, digest)))
        self._graph.apply(change)
        self.links, self.digest = links, digest


def read(graph: Readable) -> Iterator[tuple[str, str, Link]]:
    """With the IRIs of the item and the concept."""
    for item, concept, weight, ground in graph.select(
        """SELECT ?item ?concept ?weight ?ground {
            ?it whose:describes ?item ; whose:concept ?concept ; whose:strength ?weight ; whose:ground ?ground }"""
    ):
        yield item, concept, Link(round(float(weight), 2), ground)


def _statements(links: Mapping[str, Links]) -> Iterator[str]:
    for item, its in links.items():
        for word, (weight, ground) in its.items():
            thing, concept = rdf.node("item", item), rdf.node("concept", word)
            facts = [f"whose:describes {thing}", f"whose:concept {concept}", f"whose:strength {rdf.double(weight)}"]
            facts += ["a whose:Description", f"whose:ground {rdf.text(ground)}"]
            # A triple each, as a change removes only what it does not add again.
            yield from (f"{rdf.node('description', item, word)} {fact}" for fact in facts)
            if weight:
                yield f"{thing} whose:describedAs {concept}"
            yield from _lineage(word)


def _lineage(word: str) -> Iterator[str]:
    yield f"{rdf.node('concept', word)} a whose:Concept ; rdfs:label {rdf.text(word)}"
    if broader := BROADER.get(word):
        yield f"{rdf.node('concept', word)} whose:broader {rdf.node('concept', broader)}"
        yield from _lineage(broader)
