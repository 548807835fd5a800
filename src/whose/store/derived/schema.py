"""The ontology in the graph, with the home's own categories, for users' queries to read."""

from collections.abc import Iterable

from whose.ontology.categories import Category
from whose.ontology.terms import PREFIXES, ontology_triples
from whose.store import rdf

_ONTOLOGY = PREFIXES["whose"].rstrip("#")
_FROM_CATEGORIES = {PREFIXES["rdfs"] + "subClassOf", PREFIXES["skos"] + "altLabel"}


def replacement(categories: Iterable[Category]) -> rdf.Change:
    """The change that puts this schema in the place of the stored one."""
    by_name = {category.name: category for category in categories}
    redefined = {PREFIXES["whose"] + category.term for category in by_name.values() if category.parent}
    terms, added = set(), []
    for triple in ontology_triples():
        subject = str(triple.subject).strip("<>")
        if subject.startswith(_ONTOLOGY) and not (subject in redefined and triple.predicate.value in _FROM_CATEGORIES):
            terms.add(f"<{subject}>")
            added.append(str(triple))
    for category in by_name.values():
        term = f"whose:{category.term}"
        terms.add(term)
        added.append(f"{term} a owl:Class ; skos:prefLabel {rdf.text(category.name)}")
        added += [f"{term} skos:altLabel {rdf.text(word)}" for word in category.words]
        if category.parent:
            added.append(f"{term} rdfs:subClassOf whose:{by_name[category.parent].term}")
    added += [f"{term} rdfs:isDefinedBy <{_ONTOLOGY}>" for term in sorted(terms)]
    return rdf.Change(patterns=[f"?term rdfs:isDefinedBy <{_ONTOLOGY}> ; ?property ?value"], added=added)
