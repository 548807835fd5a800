"""Pieces of what the robot says."""

import re
from collections.abc import Sequence

from whose.ontology.days import local
from whose.ontology.times import DAY, HOUR, MINUTE, Milliseconds

_LONGEST_LIST = 6
_SINGULAR_ENDINGS = ("ss", "us", "thermos", "lens", "canvas", "atlas")


def person(name: str, listener: str | None) -> str:
    if name == listener:
        return "you"
    is_generated = re.search(r"\d", name)
    return name.title() if name.islower() and not is_generated else name


def possessive(name: str, listener: str | None, *, alone: bool = False) -> str:
    """`your` or `Ann's`; standing alone, `yours` or `Ann's`."""
    if name == listener:
        return "yours" if alone else "your"
    return f"{person(name, listener)}'s"


def place(name: str) -> str:
    spoken = name.replace("_", " ")
    return spoken if re.match(r"(?i)the |\S+'s ", spoken) else f"the {spoken}"


def listing(parts: Sequence[str], conjunction: str = "and") -> str:
    if len(parts) > _LONGEST_LIST:
        parts = [*parts[: _LONGEST_LIST - 1], f"{len(parts) - _LONGEST_LIST + 1} others"]
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def ago(elapsed: Milliseconds) -> str:
    """`, 3 hours ago`, to end a sentence with; nothing for a time that is yet to come."""
    if elapsed < -MINUTE:
        return ""
    for unit, name in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
        if (count := elapsed // unit) > 0:
            return f", {counted(count, name)} ago"
    return ", just now"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def plural(noun: str) -> str:
    """`Glasses` and `keys` are plural already."""
    if re.search(r"(ss|x|ch|sh)$", noun):
        return f"{noun}es"
    return noun if noun.endswith("s") else re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def is_plural(noun: str) -> bool:
    """Not `glass`, `cactus`, `thermos`, or a name such as `Boris`."""
    return bool(re.search(r"(^|[ _-])[a-z]+s$", noun)) and not noun.endswith(_SINGULAR_ENDINGS)


def be(thing: str) -> str:
    return "are" if is_plural(thing) else "is"


def with_is(thing: str) -> str:
    """`cup-1 is`, `car keys are`."""
    return f"{thing} {be(thing)}"


def alike(item: str, look_alikes: Sequence[str]) -> str:
    return f"{listing(sorted([item, *look_alikes]))} look alike, so I may mix them up."


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count) or counted(count, "time")


def date(moment: Milliseconds) -> str:
    return f"{local(moment):%d %B %Y}".lstrip("0")


def clock(moment: Milliseconds) -> str:
    return f"{local(moment):%H:%M}"
