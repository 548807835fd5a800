"""How a location is written: as text among packed sightings, and as numbers on a node. Both keep millimetres."""

from collections.abc import Iterable, Mapping
from typing import Any

from whose.ontology.space import Location
from whose.store import rdf

_POSITION, _SEEN_FROM = ("x", "y", "z"), ("cameraX", "cameraY")
NUMBERS = (*_POSITION, *_SEEN_FROM)
PROPERTIES = ("surface", *NUMBERS)


def as_text(location: Location | None) -> str:
    """Such as `1.5 2 0.8|0 0|table`. Empty if nothing is known."""
    if not (location and any(location)):
        return ""
    surface, *points = location
    return "|".join([*(" ".join(map(_metres, point or ())) for point in points), surface])


def from_text(written: str) -> Location | None:
    if not written:
        return None
    position, seen_from, surface = written.split("|", 2)
    return _location(surface, position.split(), seen_from.split())


def by_property(location: Location | None) -> dict[str, Any]:
    surface, position, seen_from = location or Location()
    numbers = [*zip(_POSITION, position or (), strict=False), *zip(_SEEN_FROM, seen_from or (), strict=False)]
    return dict([("surface", surface), *numbers] if surface else numbers)


def facts(location: Location | None) -> list[str]:
    return [
        f"whose:{name} {rdf.text(value) if name == 'surface' else rdf.decimal(_metres(value))}"
        for name, value in by_property(location).items()
    ]


def from_facts(found: Mapping[str, str]) -> Location | None:
    position, seen_from = ([found[name] for name in names if name in found] for names in (_POSITION, _SEEN_FROM))
    location = _location(found.get("surface", ""), position, seen_from)
    return location if any(location) else None


def _location(surface: str, *points: Iterable[str]) -> Location:
    return Location._make([surface, *(tuple(map(float, point)) or None for point in points)])


def _metres(value: float) -> str:
    return f"{round(value, 3) + 0.0:.3f}".rstrip("0").rstrip(".")
