"""Graph patterns: what to look for, said once, apart from any query language."""

from typing import NamedTuple


class Detail(NamedTuple):
    """A value to return for each item that has it: a property of the item, or of a neighbour along `edge`."""

    column: str
    property: str
    edge: str | None = None
    incoming: bool = False
    is_on_the_edge: bool = False


NAME = "name"
OWNER = Detail("owner", NAME, "ownsInstance", incoming=True)
WEIGHT = Detail("weight", "weight", "ownsInstance", incoming=True, is_on_the_edge=True)
SHARED_WEIGHT = Detail("shared_weight", "sharedWeight")
SHARER = Detail("sharer", NAME, "shares", incoming=True)
USER = Detail("user", NAME, "seenWith")
PLACE = Detail("place", NAME, "lastSeenIn")
HOLDER = Detail("holder", NAME, "lastSeenWith")
PLACED_AT = Detail("placed_at", "placedAt")
SEEN_AT = Detail("seen_at", "lastSeenAt")
CLAIMS = ("ownsInstance", "shares", "mayOwn")
"""The edges from a person to what may be theirs."""


class Pattern(NamedTuple):
    """The items of some classes; with `name` only that one, and with `claimant` only those that may be theirs."""

    kinds: tuple[str, ...]
    categories: tuple[str, ...] | None = None
    """The home's categories that fall under the classes, for a language that infers none. None for all."""
    name: str | None = None
    claimant: str | None = None
    details: tuple[Detail, ...] = ()
