"""Names that every planner takes, for the home's own, which may be any text."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from itertools import chain, count
from typing import NamedTuple

_KEYWORDS = frozenset(
    "all always and assign at constraints decrease define domain duration either end exists forall goal imply "  # noqa: SIM905
    "increase init maximize metric minimize number object objects or over preference problem sometime start undefined "
    "when within".split()
)
_LONGEST = 60


class Thing(NamedTuple):
    """An object of a problem. Its kind is one of our domain's types."""

    kind: str
    name: str


def symbols_for(
    things: Iterable[Thing], taken: Iterable[str], constants: Mapping[str, Container[str]]
) -> dict[Thing, str]:
    """Each gets its own: lower-case letters, digits and underscores, beginning with a letter.

    `constants` are the domain's, each with the kinds of thing that it can stand for.
    """
    reserved, given = _KEYWORDS.union(taken), dict[Thing, str]()
    used = set(reserved)
    # A name that is fit as it stands goes first, so that `hall_2` is not taken by a second hall.
    for thing in sorted(set(things), key=lambda thing: (_plain(thing.name) != thing.name, thing)):
        stem = _plain(thing.name)
        is_anothers = stem in constants and thing.kind not in constants[stem]
        # PlanSys2 takes whatever begins with "not" for a negation.
        if not stem[:1].isalpha() or stem in reserved or is_anothers or stem.startswith("not"):
            stem = f"{thing.kind}_{stem}".rstrip("_")
        numbered = (each for number in count(2) if (each := f"{stem}_{number}") not in constants)
        used.add(symbol := next(each for each in chain([stem], numbered) if each not in used))
        given[thing] = symbol
    return given


def _plain(name: str) -> str:
    """`Zoë` is `zoe`, and a letter of another script is its code point."""
    letters = (each for each in unicodedata.normalize("NFKD", name).casefold() if not unicodedata.combining(each))
    spelt = "".join(each if each.isascii() or not each.isalnum() else f" u{ord(each):x} " for each in letters)
    return "_".join(re.findall("[a-z0-9]+", spelt))[:_LONGEST].rstrip("_")
