"""Checking the cameras and the places."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from whose.errors import InputError, WhoseError
from whose.knowledge.checkup.findings import Check, Finding
from whose.knowledge.checkup.servers import is_served
from whose.knowledge.extras import needing
from whose.knowledge.setup.settings import Settings
from whose.knowledge.watch.cameras import Camera, Focusing
from whose.ontology.installing import is_installed
from whose.ontology.layout import Layout
from whose.query.saying.wording import counted, listing


def places(settings: Settings) -> Iterator[Finding]:
    if not (given := settings.places):
        return
    from whose.adapters import floor_plans, outlines

    if given.radius is not None and given.reach is not None:
        Layout(radius=given.radius, reach=given.reach)  # One alone is judged beside the home's other.
    if given.floor_plan:
        doors = floor_plans.read(given.floor_plan)
        rooms = {*doors, *(room for each in doors.values() for room in each)}
        yield Finding("places", "ok", f"the floor plan has {counted(len(rooms), 'room')}")
    if given.outlines:
        yield Finding("places", "ok", f"{given.outlines} has {counted(len(outlines.read(given.outlines)), 'outline')}")
    if given.map:
        from whose.adapters import maps

        yield Finding("places", "ok", f"the map has {counted(len(maps.read(given.map).grid.cells), 'cell')}")


def cameras(settings: Settings) -> list[Check]:
    """A check for each."""
    if not settings.has("cameras"):
        webcams = sorted(map(str, Path("/dev").glob("video[0-9]*")))
        say = f"none is set, though this machine has {listing(webcams)}" if webcams else "none is set"
        finding = Finding("camera", "note", say, "list each under [[cameras]] in the settings")
    elif not is_installed("vision"):
        finding = Finding("camera", "note", "none was tried", "install the vision extra first")
    else:
        try:
            with needing("vision"):
                import whose.adapters.sources  # noqa: F401 (the time that it takes is not a camera's)
            Focusing(settings.cameras, settings.room, None)
            return [("camera", partial(_camera, each, settings)) for each in settings.cameras]
        except WhoseError as error:
            finding = Finding.of("camera", error)
    return [("camera", lambda: [finding])]


def _camera(camera: Camera, settings: Settings) -> Iterator[Finding]:
    """It reads a picture, and keeps none."""
    from whose.adapters.sources import open_source

    try:
        with open_source(camera.source) as source:
            say = f"{source.name} {'sends pictures' if source.is_live else 'is a recording'}"
    except InputError as error:
        if not ("not in use" in str(error) and is_served(settings)):
            raise
        yield Finding("camera", "note", Finding.of("camera", error).say, "that is right if the running watch has it")
        return
    if camera.place:
        yield Finding("camera", "ok", f"{camera.place}: {say}")
    else:
        yield Finding("camera", "note", f"{say}, but has no place", "give it one, unless it moves with the robot")
