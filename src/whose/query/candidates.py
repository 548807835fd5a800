"""The items that a phrase could mean, found by running its pattern."""

from collections.abc import Collection
from dataclasses import dataclass, field

from whose.ontology.categories import ROOT, Vocabulary, number_forms
from whose.ontology.names import as_words
from whose.ontology.times import Milliseconds
from whose.ontology.values import SURE
from whose.query import patterns
from whose.query.patterns import Pattern
from whose.query.requests import Phrase
from whose.query.sparql import to_sparql
from whose.store import rdf
from whose.store.store import Store

_DETAILS = (
    patterns.OWNER,
    patterns.WEIGHT,
    patterns.SHARED_WEIGHT,
    patterns.PLACE,
    patterns.HOLDER,
    patterns.SEEN_AT,
    patterns.USER,
)


@dataclass(frozen=True)
class Candidate:
    name: str
    owner: str | None
    weight: float
    place: str | None
    holder: str | None
    seen_at: Milliseconds
    users: set[str] = field(default_factory=set)
    """Everybody who was ever seen with it."""

    @property
    def sure(self) -> bool:
        return self.weight >= SURE


@dataclass(frozen=True)
class Found:
    candidates: list[Candidate]
    sparql: str
    by_name: bool
    """Whether the phrase was an item's name rather than a kind of thing."""


@dataclass(frozen=True)
class Finder:
    store: Store
    vocabulary: Vocabulary
    categories_in_use: Collection[str]

    def find(self, phrase: Phrase, claimant: str | None) -> Found:
        pattern = self._pattern(phrase, claimant)
        sparql = to_sparql(pattern)
        found: dict[str, Candidate] = {}
        for name, owner, weight, shared, place, holder, seen_at, user in self.store.graph.select(sparql):
            if name not in found:
                moment = rdf.read_date_time(seen_at) if seen_at else 0
                found[name] = Candidate(name, owner, float(weight or shared or 0), place, holder, moment)
            found[name].users.add(user)
        return Found([found[name] for name in sorted(found)], sparql, pattern.name is not None)

    def _pattern(self, phrase: Phrase, claimant: str | None) -> Pattern:
        directory = self.store.directory
        unseen = next((form for form in number_forms(as_words(phrase.noun)) if form in self.categories_in_use), None)
        is_kind = self.vocabulary.find(phrase.noun) or unseen
        item = directory.find("item", phrase.noun) or directory.find("item", phrase.noun.replace(" ", "-"))
        if item and (phrase.bare or not is_kind):
            return Pattern(self.vocabulary.category(ROOT).term, item.name, claimant, _DETAILS)
        category = self.vocabulary.find(phrase.noun) or self.vocabulary.category(unseen or phrase.noun)
        return Pattern(category.term, None, claimant, _DETAILS)
