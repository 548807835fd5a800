"""The items that a noun could mean, found by running its pattern."""

from dataclasses import dataclass, field
from typing import NamedTuple

from whose.ontology.categories import ROOT, Category, number_forms
from whose.ontology.names import as_words
from whose.ontology.times import Milliseconds
from whose.ontology.values import SURE
from whose.query.english.meaning import Phrase
from whose.query.english.spelling import is_mistyped, slips, squashed
from whose.query.owners import look_alikes_of
from whose.query.patterns import pattern as patterns
from whose.query.patterns.pattern import Pattern
from whose.query.patterns.sparql import to_sparql
from whose.query.turn import Home, Turn
from whose.store import rdf

_DETAILS = (
    patterns.OWNER,
    patterns.WEIGHT,
    patterns.SHARED_WEIGHT,
    patterns.PLACE,
    patterns.HOLDER,
    patterns.SEEN_AT,
    patterns.PLACED_AT,
    patterns.USER,
    patterns.SHARER,
)
_ANYTHING = ("stuff", "belongings", "possessions")


@dataclass(frozen=True)
class Candidate:
    id: str
    name: str
    owner: str | None
    weight: float
    place: str | None
    holder: str | None
    seen_at: Milliseconds
    placed_at: Milliseconds
    words: frozenset[str]
    """Of its name, and of its category and those above that."""
    look_alikes: tuple[str, ...]
    """By name."""
    users: set[str] = field(default_factory=set, compare=False)
    """Everybody who was ever seen with it."""
    sharers: set[str] = field(default_factory=set, compare=False)

    @property
    def sure(self) -> bool:
        return self.weight >= SURE

    @property
    def shared(self) -> bool:
        return self.owner is None and self.weight > 0

    @property
    def owners(self) -> list[str]:
        """Empty if it is the household's, or if nothing is known."""
        return [self.owner] if self.owner else sorted(self.sharers)


class Sort(NamedTuple):
    """What a noun names: one item, or some kinds."""

    kinds: tuple[Category, ...]
    item: str | None = None
    noun: str = ""
    qualities: tuple[str, ...] = ()
    """The words that were no part of the name."""
    is_plural: bool = False
    is_a_guess: bool = False


def sort_of(home: Home, phrase: Phrase, *, teaching: bool = False, guessing: bool = False) -> Sort:
    """The longest run of its last words that names something. `Light bulb` may be a kind, and `gym bag` a bag.

    `Coffee mug` is any mug, until somebody is `teaching` that word. Only with `guessing` may a mat be a hat, or a stick
    a walking stick: that is for callers who will ask.
    """
    words = [*phrase.qualities, *phrase.noun.split()]
    for start in range(len(words) if "of" not in words else len(phrase.qualities) + 1):
        noun, rest = " ".join(words[start:]), tuple(words[:start])
        items, kinds = home.lexicon.called("item", noun), _kinds(home, noun)
        if len(items) == 1 and (phrase.is_bare or not kinds):
            return Sort((home.vocabulary.category(ROOT),), items[0].name, items[0].name, rest)
        if noun in home.lexicon.after_an_owner and not _categories_among(home, kinds):
            return Sort((home.vocabulary.category(ROOT),), None, "", tuple(words))
        is_qualified = kinds and " " in noun and _kinds(home, noun.partition(" ")[2]) == kinds
        if kinds and not (is_qualified and (teaching or home.concepts.knows(words[start]))):
            return Sort(kinds, None, noun, rest, _is_plural(noun, kinds))
    if words and home.concepts.knows(words[-1]):  # A pet name: my blankie.
        return Sort((home.vocabulary.category(ROOT),), None, "", tuple(words))
    near = _respelt(home, phrase)
    if near and (guessing or not near.is_a_guess):
        return near
    return Sort((home.vocabulary.category(phrase.noun),), None, phrase.noun, phrase.qualities)


def find(turn: Turn, sort: Sort, claimant: str | None = None) -> list[Candidate]:
    """By name. With a claimant, only those that may be theirs."""
    memo, key = turn.home.store.memo, (sort.kinds, sort.item, claimant)
    if key not in memo:
        pattern = _pattern(turn.home, sort, claimant)
        memo[key] = pattern, _matching(turn.home, pattern)
    turn.pattern, found = memo[key]
    turn.home.considered.update(dict.fromkeys(each.id for each in found))
    return list(found)


def everything(turn: Turn) -> list[Candidate]:
    return find(turn, Sort((turn.home.vocabulary.category(ROOT),)))


def with_ids(turn: Turn, items: list[str]) -> list[Candidate]:
    root, known = turn.home.vocabulary.category(ROOT), (turn.home.store.directory.find("item", item) for item in items)
    return [each for item in known if item for each in find(turn, Sort((root,), item.name))]


def _pattern(home: Home, sort: Sort, claimant: str | None) -> Pattern:
    categories = None if sort.kinds[0].name == ROOT else _categories_among(home, sort.kinds)
    return Pattern(tuple(kind.term for kind in sort.kinds), categories, sort.item, claimant, _DETAILS)


def _categories_among(home: Home, kinds: tuple[Category, ...]) -> tuple[str, ...]:
    """Those of the home's items."""
    in_use = map(home.vocabulary.category, sorted(home.store.beliefs.categories_in_use))
    return tuple(each.name for each in in_use if not set(kinds).isdisjoint(home.vocabulary.lineage(each)))


def _matching(home: Home, pattern: Pattern) -> list[Candidate]:
    store, vocabulary = home.store, home.vocabulary
    found: dict[str, Candidate] = {}
    for name, owner, weight, shared, place, holder, *times, user, sharer in store.graph.select(to_sparql(pattern)):
        if name not in found:
            seen_at, placed_at = (rdf.read_date_time(time) if time else 0 for time in times)
            item, weight = store.directory.id_for("item", name), float(weight or shared or 0)
            category, guess = store.beliefs.of(item)
            kinds = (kind.name for kind in vocabulary.lineage(vocabulary.category(category)))
            words = frozenset(" ".join([as_words(name), *kinds]).split())
            alike = look_alikes_of(guess, store.directory)
            found[name] = Candidate(item, name, owner, weight, place, holder, seen_at, placed_at, words, alike)
        found[name].users.update(filter(None, [user]))
        found[name].sharers.update(filter(None, [sharer]))
    return [found[name] for name in sorted(found)]


def _kinds(home: Home, noun: str) -> tuple[Category, ...]:
    """A log's own categories are in no dictionary, so `kazoo` and `kazoos` may both be there."""
    if known := home.vocabulary.find(ROOT if noun in _ANYTHING else noun):
        return (known,)
    forms = number_forms(as_words(noun))
    return tuple(home.vocabulary.category(form) for form in forms if form in home.store.beliefs.categories_in_use)


def _is_plural(noun: str, kinds: tuple[Category, ...]) -> bool:
    """`Glasses` and `keys` are one thing each."""
    is_listed = any(as_words(noun) in (kind.name, *kind.words) for kind in kinds)
    return noun in _ANYTHING or (noun.endswith("s") and not is_listed)


def _respelt(home: Home, phrase: Phrase) -> Sort | None:
    """The one kind in the home that a typo, a lost accent or space, or the last word of its name can have meant."""
    in_use = map(home.vocabulary.category, home.store.beliefs.categories_in_use)
    known = {word: kind for kind in in_use for word in (kind.name, *kind.words)}
    typed = squashed(phrase.noun)
    slipped = [word for word in known if typed in {squashed(word), *slips(word)}]
    shortened = [word for word in known if word.endswith(f" {phrase.noun}") and " of " not in word]
    mistyped = [word for word in known if is_mistyped(typed, squashed(word))]
    for words in (slipped, shortened, mistyped):
        if len(near := {known[word]: word for word in words}) == 1:
            return Sort(tuple(near), None, words[-1], phrase.qualities, is_a_guess=words is not slipped)
    return None
