"""The generated household that `whose demo --open` shows. Nothing in it was really seen.

It has one of each thing that the page can show: a gift, a party, a stranger, a cup taken for two, and a dispute.
"""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

DAYS = 28
STRANGER = "person-1"

_PARTIES = (6, 20)
_BORROWED = 0.07
_USES_A_DAY = 2


class Looks(NamedTuple):
    top: str
    skin: str
    hair: str
    has_long_hair: bool = False


class Belonging(NamedTuple):
    """Its `users` take turns. From the day `passes_on`, the `heir` has it instead."""

    name: str
    category: str
    colour: str
    users: tuple[str, ...]
    places: tuple[str, ...]
    days: range = range(DAYS + 1)
    heir: str | None = None
    passes_on: int = DAYS + 1


PEOPLE = {
    "ann": Looks("#d9534f", "#e8b48f", "#5a3420", has_long_hair=True),
    "bob": Looks("#3b7dd8", "#9c6644", "#1f1a17"),
    "joe": Looks("#5c8a58", "#edc2a4", "#d9d9d9"),
    "mia": Looks("#f0b429", "#c58c63", "#2b1d16", has_long_hair=True),
    STRANGER: Looks("#8a63c7", "#f0c9a8", "#b5562b", has_long_hair=True),
}
_FAMILY = ("ann", "bob", "joe", "mia")
_HALL, _LOUNGE, _ANYWHERE = ("hallway",), ("living room",), ("kitchen", "kitchen", "study", "living room")
THINGS = (
    Belonging("red mug", "cup", "#d9534f", ("ann",), _ANYWHERE),
    Belonging("sun hat", "hat", "#e0b25c", ("ann",), _HALL),
    Belonging("work laptop", "laptop", "#64748b", ("ann",), ("study",)),
    Belonging("phone-1", "phone", "#d977a6", ("ann",), _ANYWHERE),
    Belonging("blue mug", "cup", "#3b7dd8", ("bob",), _ANYWHERE, range(DAYS - 3)),
    Belonging("cup-4", "cup", "#4a86d6", ("bob",), ("kitchen",), range(DAYS - 3, DAYS + 1)),
    Belonging("car keys", "keys", "#c99a2e", ("bob",), _HALL),
    Belonging("watch-1", "watch", "#7a5236", ("bob",), ("bedroom",)),
    Belonging("phone-2", "phone", "#2f9e8f", ("bob",), _ANYWHERE),
    Belonging("reading glasses", "glasses", "#7a5236", ("joe",), ("living room", "kitchen")),
    Belonging("walking stick", "walking stick", "#96602f", ("joe",), _HALL),
    Belonging("crime novel", "book", "#5c8a58", ("joe",), _LOUNGE),
    Belonging("heart pills", "medicine", "#e58a3a", ("joe",), ("kitchen",)),
    Belonging("Bruno", "teddy bear", "#b9824f", ("mia",), ("bedroom", "living room")),
    Belonging("school bag", "backpack", "#8a63c7", ("mia",), _HALL),
    Belonging("yellow cup", "cup", "#f0b429", ("mia",), ("kitchen",)),
    Belonging("headphones", "headphones", "#e4572e", ("bob",), ("study", "bedroom"), heir="mia", passes_on=12),
    Belonging("water bottle", "bottle", "#2f9e8f", ("ann",), _ANYWHERE, heir="mia", passes_on=14),
    Belonging("TV remote", "remote", "#475569", _FAMILY, _LOUNGE),
    Belonging("tablet-1", "tablet", "#3b7dd8", ("mia", "mia", "ann"), _LOUNGE, range(DAYS - 2, DAYS)),
    Belonging("umbrella-1", "umbrella", "#8a63c7", (STRANGER,), _HALL, range(DAYS - 9, DAYS, 4)),
)
TOLD = {"heart pills": "joe", "water bottle": "ann"}
"""What the family said on the first day."""

_WORN = ("hat", "watch", "glasses", "backpack", "headphones")


def sightings(first_day: datetime, until: datetime) -> Iterator[dict[str, str]]:
    """The rows of a log."""
    chance = random.Random(1)
    for thing in THINGS:
        details = {"item": thing.name, "category": thing.category}
        details["relation"] = "wears" if thing.category in _WORN else "holds"
        for day in thing.days:
            for turn, hour in enumerate(chance.sample(range(7, 22), _USES_A_DAY), day * _USES_A_DAY):
                start = first_day + timedelta(days=day, hours=hour, minutes=chance.randrange(30))
                use = details | {"person": _user(chance, thing, day, turn), "place": chance.choice(thing.places)}
                times = (start + timedelta(minutes=minute) for minute in range(0, chance.randint(4, 14), 2))
                yield from (use | {"time": time.isoformat()} for time in times if time <= until)


def _user(chance: random.Random, thing: Belonging, day: int, turn: int) -> str:
    is_borrowed = chance.random() < (0.8 if day in _PARTIES else _BORROWED)
    if is_borrowed and thing.category not in _WORN and len(thing.days) > DAYS // 2:
        return chance.choice(_FAMILY)
    return thing.heir if thing.heir and day >= thing.passes_on else thing.users[turn % len(thing.users)]
