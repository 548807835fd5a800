"""The home's layout. It is kept in settings, so it goes wherever the graph does, and its rooms by their ids."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import lru_cache

from whose.errors import InputError
from whose.ontology.layout import Layout, Outline
from whose.ontology.occupancy import Grid
from whose.ontology.space import Pose
from whose.store import rdf
from whose.store.record.directory import Entity
from whose.store.store import Store

_SETTING = "layout"
_MOST_PACKED = 1_000_000


def read(store: Store) -> Layout:
    """With its rooms under their present names."""

    def from_the_setting() -> Layout:
        if not (stored := store.settings.get(_SETTING)):
            return Layout()
        outlines = [
            Outline(name if height else store.directory.name_of("place", name), [*map(tuple, corners)], height)
            for name, corners, height in stored["outlines"]
        ]
        return Layout(outlines, stored["grid"] and _unpacked(*stored["grid"]), stored["radius"], stored["reach"])

    return store.remembered(__name__, from_the_setting)


def room_ids(store: Store) -> set[str]:
    return {name for name, _, height in store.settings.get(_SETTING, {"outlines": ()})["outlines"] if not height}


def checksum(store: Store) -> int:
    """It changes with the layout, and with the names of its rooms."""
    stored = store.settings.get(_SETTING)
    return zlib.crc32(repr([each.name for each in read(store).rooms]).encode(), stored["checksum"]) if stored else 0


def write(store: Store, layout: Layout, new: Sequence[Entity]) -> None:
    """`new` are the rooms that nothing else has named."""
    grid = layout.grid and _packed(layout.grid)
    store.directory.write(new, rdf.Change())
    outlines = [
        each if each.height else replace(each, name=store.directory.id_for("place", each.name))
        for each in layout.outlines
    ]
    stored = {"outlines": [*map(astuple, outlines)], "grid": grid, "radius": layout.radius, "reach": layout.reach}
    store.settings.set(_SETTING, stored | {"checksum": zlib.crc32(repr(stored).encode())})
    store.graph.save()


def _packed(grid: Grid) -> tuple[object, ...]:
    if len(cells := zlib.compress(grid.cells)) > _MOST_PACKED:
        raise InputError("the map is too speckled to keep; check its thresholds, or make it coarser")
    return grid.resolution, *astuple(grid.origin), grid.width, base64.b64encode(cells).decode()


@lru_cache(maxsize=1)
def _unpacked(resolution: float, x: float, y: float, yaw: float, width: int, cells: str) -> Grid:
    """Cached, as a grid keeps what it has worked out, and that outlasts the writes to the graph."""
    return Grid(resolution, Pose(x, y, yaw), width, zlib.decompress(base64.b64decode(cells)))
