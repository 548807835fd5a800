"""The OWL file, and the prefixes that every query may use."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import pyoxigraph

ONTOLOGY_FILE = Path(__file__).with_name("whose.ttl")

PREFIXES = {
    "whose": "urn:whose:ontology#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "sosa": "http://www.w3.org/ns/sosa/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


@cache
def ontology_triples() -> tuple[pyoxigraph.Triple, ...]:
    return tuple(quad.triple for quad in pyoxigraph.parse(path=ONTOLOGY_FILE))


@cache
def descriptions() -> dict[str, dict[str, list[str]]]:
    """Each of our terms, with the values of its properties. Prefixes are dropped where they are ours."""
    terms: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    ours = PREFIXES["whose"]
    for subject, predicate, value in ontology_triples():
        if subject.value.startswith(ours):
            values = terms[subject.value.removeprefix(ours)][predicate.value.rpartition("#")[2]]
            values.append(value.value.removeprefix(ours))
    return dict(terms)
