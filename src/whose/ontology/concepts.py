"""People's words for how things look, and how firmly each is tied to a thing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from whose.ontology.statements import Looks

Ground = Literal["said", "seen", "guessed"]
"""`seen` is a colour of which the camera is sure."""

COLOUR = "colour"
BASIC_COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "white", "grey")
SHADES = {
    "maroon": "red",
    "burgundy": "red",
    "gold": "yellow",
    "golden": "yellow",
    "teal": "green",
    "navy": "blue",
    "turquoise": "blue",
    "violet": "purple",
    "lilac": "purple",
    "beige": "brown",
    "silver": "grey",
    "gray": "grey",
}
BROADER = SHADES | dict.fromkeys(BASIC_COLOURS, COLOUR)
COLOURS = frozenset(BROADER)
UNSEEN = frozenset({"new", "old", "favourite", "favorite", "best", "good", "spare", "heavy"})
"""No picture shows these, so they are never guessed."""
AS_SHOWN = "what I was shown"
"""All that `this is cup-1` says of it."""


class Link(NamedTuple):
    """From a thing to a word. What was `said` weighs 1, less once the word has moved on, and 0 if it was denied."""

    weight: float
    ground: Ground


Links = Mapping[str, Link]
"""By word."""


class Remark(NamedTuple):
    """One word of a `Looks`, which keeps them as they were said: `stripy`, `not stripy` or `the stripy one`."""

    item: str
    word: str
    holds: bool = True
    singles_out: bool = False


def denying(item: str, words: Sequence[str]) -> Looks:
    return Looks(item, tuple(f"not {word}" for word in words))


def singling_out(item: str, words: Sequence[str], noun: str = "") -> Looks:
    return Looks(item, (" ".join(["the", *words, noun.rpartition(" ")[2] or "one"]),))


def remarks_in(said: Looks) -> Iterator[Remark]:
    for first, *rest in (each.split() for each in said.words if each != AS_SHOWN):
        if first == "the" and rest:
            yield from (Remark(said.item, word, singles_out=True) for word in rest[:-1])
        elif first == "not" and rest:
            yield Remark(said.item, " ".join(rest), holds=False)
        else:
            yield Remark(said.item, " ".join([first, *rest]))
