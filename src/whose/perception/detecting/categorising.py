"""From the labels of networks to the household's categories."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from whose.ontology.categories import ROOT, Vocabulary

Votes = dict[str, float]
"""Probabilities by category, with the networks' other labels under their own names."""

_OTHER_LABELS_COUNT = 0.4
"""What a hand holds at home is far more often a belonging than a skateboard or a toaster."""
_CLASSIFIER_IS_SURE = 0.6
_NOBODYS = frozenset(
    {"apple", "banana", "broccoli", "cake", "carrot", "donut", "hot dog", "orange", "pizza", "sandwich", "cat", "dog"}
)
"""Food and pets are held too, but are no items unless the user defines them."""


class Categories:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._find = cache(vocabulary.find)
        self._kinds = {each.name: {broader.name for broader in vocabulary.lineage(each)} for each in vocabulary}

    def votes(self, scores: Iterable[tuple[str, float]]) -> Votes:
        votes: Votes = {}
        for label, score in scores:
            name = category.name if (category := self._find(label)) else label
            votes[name] = votes.get(name, 0) + score
        return votes

    def kinds(self, name: str) -> set[str]:
        """A category and the broader ones. Empty for another label."""
        return self._kinds.get(name, set())

    def leader(self, votes: Mapping[str, float]) -> str | None:
        """The likeliest category: `item` for a thing that has none, and None for what is no item."""
        leader = max(votes, key=lambda n: votes[n] * (1 if n in self._kinds else _OTHER_LABELS_COUNT), default=None)
        return leader if leader in self._kinds else None if leader is None or leader in _NOBODYS else ROOT

    def support(self, votes: Mapping[str, float], category: str) -> float:
        """A doubt between handbag and backpack is no doubt of a bag, and any label is a vote for some item."""
        broadest = "bag" if "bag" in self.kinds(category) else category
        return sum(p for name, p in votes.items() if category in (ROOT, name) or broadest in self.kinds(name))

    def refined(self, category: str, opinion: Mapping[str, float]) -> str:
        """The classifier may know what the detector does not."""
        sure = (name for name, p in opinion.items() if name in self._kinds and p >= _CLASSIFIER_IS_SURE)
        return next(sure, category) if category == ROOT else category


def mean_votes(looks: Sequence[Mapping[str, float]]) -> Votes:
    total: Counter[str] = Counter()
    for votes in looks:
        total.update(votes)
    return {name: votes / len(looks) for name, votes in total.items()}
