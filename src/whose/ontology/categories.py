"""Item categories, their hierarchy, and the words for them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import quote

from whose.errors import InputError
from whose.ontology.names import as_words, tidy_name
from whose.ontology.terms import descriptions

ROOT = "item"


@dataclass(frozen=True)
class Category:
    name: str
    term: str
    """Its class's name in the `whose:` namespace."""
    parent: str | None
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Definition:
    """What a user said about a category, new or built in."""

    name: str
    parent: str | None = None
    words: tuple[str, ...] = ()


class Vocabulary:
    """The built-in categories, with a home's own definitions applied in order."""

    def __init__(self, definitions: Iterable[Definition] = ()) -> None:
        self._categories: dict[str, Category] = {}
        self._meanings: dict[str, str] = {}
        for category in _built_in():
            self._put(category)
        for definition in definitions:
            self._define(definition)

    def __iter__(self) -> Iterator[Category]:
        return iter(self._categories.values())

    def find(self, word: str) -> Category | None:
        """The category that a word stands for, in the singular or the plural."""
        for form in number_forms(as_words(word)):
            if form in self._meanings:
                return self._categories[self._meanings[form]]
        return None

    def category(self, word: str) -> Category:
        """Like `find`, but a word that nobody defined is a kind of item of its own."""
        return self.find(word) or _new_category(as_words(word))

    def guess_from_name(self, item: str) -> Category:
        """`cup-1` and `blue mug` are cups, `kazoo-2` is a kazoo, and `a3f9` is only an item."""
        numbered = re.fullmatch(r"([^\d]+?) ?\d+", as_words(item))
        words = (numbered[1] if numbered else as_words(item)).split()
        for start in range(len(words)):
            if found := self.find(" ".join(words[start:])):
                return found
            if self.find(words[start]):
                break  # A bottle cap is no cap.
        return self.category(numbered[1] if numbered else ROOT)

    def named_by(self, name: str) -> Category:
        """For a name that was given to say what a thing is: `blue kettle` is a kettle, and `box of tools` a box."""
        head = re.split(r" (?:of|for|with) ", as_words(name))[0]
        noun = head.rpartition(" ")[2]
        if not noun.isalpha():
            return self.category(ROOT)
        # A bottle cap is no cap.
        return self.category(head if self.find(noun) not in (None, self.find(ROOT)) else noun)

    def lineage(self, category: Category) -> Iterator[Category]:
        """The category, then each broader one up to `item`."""
        yield category
        if category.parent:
            yield from self.lineage(self._categories[category.parent])

    def check(self, definition: Definition) -> None:
        """Refuse a new definition that would hide a category behind a word for another."""
        for word in map(as_words, definition.words):
            if word in self._categories and self._categories[word] != self.find(definition.name):
                raise InputError(f"{word!r} is a category of its own; give it a parent instead")

    def _define(self, definition: Definition) -> None:
        name = tidy_name(as_words(definition.name), "category")
        category = self._categories.get(name) or self.find(name) or _new_category(name)
        if definition.parent:
            parent = self.find(definition.parent)
            if parent is None:
                raise InputError(f"there is no category {definition.parent!r}; define it first")
            if parent == category and name in category.words:
                # An everyday word becomes a narrower category: not every cup is a mug.
                category = _new_category(name)
            if category in self.lineage(parent):
                raise InputError(f"{category.name!r} cannot be a kind of itself; choose another parent")
            category = replace(category, parent=parent.name)
        words = [tidy_name(as_words(word), "word") for word in definition.words]
        self._put(replace(category, words=tuple(sorted({*category.words, *words} - {category.name}))))

    def _put(self, category: Category) -> None:
        for word in (category.name, *category.words):
            if (before := self._meanings.get(word, category.name)) != category.name:
                loser = self._categories[before]
                self._categories[before] = replace(loser, words=tuple(w for w in loser.words if w != word))
            self._meanings[word] = category.name
        self._categories[category.name] = category


@lru_cache(maxsize=1024)
def number_forms(word: str) -> Sequence[str]:
    """The word, then what its singular or plural might be."""
    endings = [("", "s"), ("y", "ies"), *((end, end + "es") for end in ("s", "x", "z", "ch", "sh"))]
    swaps = [*endings, *((plural, singular) for singular, plural in endings)]
    return [word, *(word.removesuffix(old) + new for old, new in swaps if word.endswith(old))]


def _built_in() -> Iterator[Category]:
    classes = {term: facts for term, facts in descriptions().items() if "prefLabel" in facts}
    for term, facts in classes.items():
        parent = classes.get(facts["subClassOf"][0])
        words = tuple(facts.get("altLabel", ()))
        yield Category(facts["prefLabel"][0], term, parent["prefLabel"][0] if parent else None, words)


def _new_category(name: str) -> Category:
    term = quote("".join(word.capitalize() for word in name.split()), safe="")
    term = term.replace(".", "%2E").replace("~", "%7E")
    # A log may call something a "person" or a "tablet"; that must not make it one of ours.
    return Category(name, f"{term}_" if term in descriptions() or not term else term, ROOT)
