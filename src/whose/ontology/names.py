"""What may be a name, and when two spellings are the same name."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from whose.errors import InputError

Kind = Literal["person", "item", "place"]
KINDS: tuple[Kind, ...] = ("person", "item", "place")
LONGEST_NAME = 200


@lru_cache(maxsize=8192)
def tidy_name(text: str, field: str = "name") -> str:
    """The name as it was spelt, without stray spaces."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name:
        raise InputError(f"the {field} is empty; give it a name")
    if len(name) > LONGEST_NAME:
        raise InputError(f"the {field} has {len(name)} characters; keep it to {LONGEST_NAME}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"the {field} {name!r} holds a character that is not text; remove it")
    return name


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """What is compared: `Ann` and `ann ` have one key."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'").split())


def is_made_up(person: str) -> bool:
    """Whether this is a name that `watch` gives to somebody new."""
    return bool(re.fullmatch(r"person-\d+", person))


def as_words(name: str) -> str:
    """`Cell_Phone` as it would be said: `cell phone`."""
    return name_key(name.replace("_", " ").replace("-", " "))
