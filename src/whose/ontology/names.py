"""What may be a name, and when two spellings are the same name."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from whose.errors import InputError

Kind = Literal["person", "item", "place"]
KINDS: tuple[Kind, ...] = ("person", "item", "place")
Album = Literal["faces", "outfits", "doubts", "things"]
"""A set of embeddings. An outfit is what somebody wears today, and a doubt a thing of theirs not yet placed."""
ALBUMS: dict[Album, Kind] = {"faces": "person", "outfits": "person", "doubts": "person", "things": "item"}
"""By album, what it has the looks of."""
LONGEST_NAME = 200

_INVISIBLE = re.compile(r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_IDLE_JOINERS = re.compile(r"(?<![^\x00-\u052f])[\u200c\u200d]+")
"""They spell Persian, Indic scripts and emoji, but do nothing after a Latin, Greek or Cyrillic letter."""


def visible(text: str) -> str:
    """Without the zero-width spaces, soft hyphens and direction marks that come along with pasted text."""
    return text if text.isascii() else _IDLE_JOINERS.sub("", _INVISIBLE.sub("", text))


@lru_cache(maxsize=8192)
def tidy_name(text: str, field: str = "name") -> str:
    """The name as it was spelt, without stray spaces."""
    name = " ".join(unicodedata.normalize("NFC", visible(text)).split())
    if not name:
        raise InputError(f"the {field} is empty; give it a name")
    if len(name) > LONGEST_NAME:
        raise InputError(f"the {field} has {len(name)} characters; keep it to {LONGEST_NAME}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"the {field} {name!r} holds a character that is not text; remove it")
    return name


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """What is compared: `Ann` and `ann ` have one key. Stores hold keys as ids, so they must never change."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'").split())


def is_made_up(person: str) -> bool:
    """Whether this is a name that `watch` gives to somebody new."""
    return bool(re.fullmatch(r"person-\d+", person))


def ignored_id(key: str) -> str:
    """Under which the albums have the looks of somebody who opted out. No person has it."""
    return f"ignored-{key}"


def is_ignored(subject: str) -> bool:
    return bool(re.fullmatch(ignored_id("[0-9a-f]{32}"), subject))


def is_of_unknown_kind(item: str) -> bool:
    """Whether this is a name that `watch` gives to a thing of no known category."""
    return bool(re.fullmatch(r"thing-\d+", item))


def as_words(name: str) -> str:
    """`Cell_Phone` as it would be said: `cell phone`."""
    return name_key(name.replace("_", " ").replace("-", " "))
