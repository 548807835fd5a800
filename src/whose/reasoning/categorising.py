"""What kind of thing an item is."""

from collections import Counter

from whose.ontology.categories import ROOT, Category, Vocabulary
from whose.ontology.names import is_of_unknown_kind
from whose.ontology.values import ItemRecord


def category_of(record: ItemRecord, vocabulary: Vocabulary) -> Category:
    """What it was enrolled as, or else called most often. Sightings that never say leave only its name."""
    if record.enrolled_as:
        return vocabulary.category(record.enrolled_as)
    words = Counter(use.category for use in record.uses if use.category) or Counter(sorted(record.once_seen_as))
    votes: Counter[Category] = Counter()
    for word, count in words.items():
        votes[vocabulary.category(word)] += count
    return votes.most_common(1)[0][0] if votes else category_by_name(record.item, record.name, vocabulary)


def category_by_name(item: str, name: str, vocabulary: Vocabulary) -> Category:
    guesses = [vocabulary.guess_from_name(each) for each in (item, name)]
    if is_of_unknown_kind(item):
        guesses.append(vocabulary.named_by(name))
    return next((guess for guess in guesses if guess.name != ROOT), guesses[0])
