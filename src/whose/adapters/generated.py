"""A generated household, for the demo and the benchmarks. Nothing in it was really seen."""

import csv
import random
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import IO

_PLACES = {
    "cup": ("kitchen", "study", "living room"),
    "phone": ("bedroom", "kitchen", "living room"),
    "hat": ("hallway",),
    "remote": ("living room",),
}
_SHARED = "remote"
_BORROWED = 0.12
_USES_A_DAY = 2
_BETWEEN_SIGHTINGS = timedelta(seconds=30)


def household_items(people: Sequence[str]) -> dict[str, str | None]:
    """The true owner of each item. The remote is everybody's."""
    personal = {
        f"{category}-{number}": person
        for category in _PLACES
        if category != _SHARED
        for number, person in enumerate(people, 1)
    }
    return {**personal, f"{_SHARED}-1": None}


def write_household_log(file: IO[str], people: Sequence[str], first_day: datetime, days: int, seed: int = 0) -> None:
    writer = csv.writer(file)
    writer.writerow(["time", "person", "item", "category", "relation", "place", "confidence"])
    chance = random.Random(seed)
    for day in range(days):
        writer.writerows(sorted(_day(chance, people, first_day + timedelta(days=day))))


def _day(chance: random.Random, people: Sequence[str], midnight: datetime) -> Iterator[tuple[str, ...]]:
    for item, owner in household_items(people).items():
        category = item.partition("-")[0]
        relation = "wears" if category == "hat" else "holds"
        for hour in chance.sample(range(7, 22), _USES_A_DAY):
            person = owner if owner and chance.random() > _BORROWED else chance.choice(people)
            place = chance.choice(_PLACES[category])
            start = midnight + timedelta(hours=hour, seconds=chance.randrange(1800))
            for step in range(chance.randint(2, 24)):
                time = (start + step * _BETWEEN_SIGHTINGS).isoformat()
                yield time, person, item, category, relation, place, f"{chance.uniform(0.7, 1):.2f}"
