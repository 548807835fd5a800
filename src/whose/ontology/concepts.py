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

_SAME = {
    **dict.fromkeys(("striped", "stripey"), "stripy"),
    **dict.fromkeys(("spotted", "dotted"), "spotty"),
    **dict.fromkeys(("chequered", "checkered"), "checked"),
    "floral": "flowery",
    "favorite": "favourite",
    "colorful": "colourful",
    "golden": "gold",
}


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


def saying(item: str, words: Sequence[str], *, holds: bool = True, singling_out: str | None = None) -> Looks:
    """`singling_out` is the noun that goes with them, or empty for "one"."""
    if singling_out is not None:
        words = [" ".join(["the", *words, singling_out.rpartition(" ")[2] or "one"])]
    return Looks(item, tuple(word if holds else f"not {word}" for word in words))


def usual_form(word: str) -> str:
    return _SAME.get(word, word)


def remarks_in(said: Looks) -> Iterator[Remark]:
    for each in (each for each in said.words if each != AS_SHOWN):
        holds, what = not each.startswith("not "), each.removeprefix("not ")
        singles_out = what.startswith("the ")
        for word in what.split()[1:-1] if singles_out else [what]:
            yield Remark(said.item, word, holds, singles_out and holds)
