"""All that is believed about one item, as a function of its episodes."""

from collections import Counter
from collections.abc import Sequence

from whose.ontology.categories import ROOT, Category, Vocabulary
from whose.ontology.values import Belief, Use
from whose.reasoning.ownership import likeliest_owner


def believe(names: Sequence[str], enrolled_as: str | None, uses: Sequence[Use], vocabulary: Vocabulary) -> Belief:
    """From an item's names, first to present, and its episodes, oldest first."""
    category = vocabulary.category(enrolled_as) if enrolled_as else _category(names, uses, vocabulary)
    last_seen = max(uses, key=lambda use: use.end, default=None)
    placed = max((use.placed for use in uses if use.placed), default=None)
    return Belief(category, likeliest_owner(uses), last_seen, placed)


def _category(names: Sequence[str], uses: Sequence[Use], vocabulary: Vocabulary) -> Category:
    """What it was called most often. Sightings that never say leave only the name to go by."""
    votes: Counter[Category] = Counter()
    for word, count in Counter(use.category for use in uses if use.category).items():
        votes[vocabulary.category(word)] += count
    if votes:
        return votes.most_common(1)[0][0]
    guesses = [vocabulary.guess_from_name(name) for name in names]
    return next((guess for guess in guesses if guess.name != ROOT), guesses[0])
