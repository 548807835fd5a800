"""The commands that look at photos and video."""

import signal
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import cycle
from pathlib import Path
from typing import Any

import click

import whose
from whose.interfaces import display
from whose.interfaces.terminal import FILE, knowledge_base, progress_bar, settings, shared_knowledge_base, show

commands = click.Group()


@commands.command()
@click.argument("sources", nargs=-1)
@click.option("--person", help="Who the recording shows.")
@click.option("--place", "places", multiple=True, help="Where the camera is. Give it once, or once for each source.")
@click.option("--start", metavar="TIME", help="When the recording began. By default, the file's own time.")
@click.option("--show", is_flag=True, help="Open a window with what is seen.")
@click.option("--save", metavar="FILE.mp4", help="Keep a video of what is seen. Without this, none is kept.")
def watch(sources: tuple[str, ...], places: tuple[str, ...], **about: Any) -> None:
    """Learn from videos and folders of pictures, or from webcams' numbers and streams' addresses until Ctrl-C.

    With no source, it watches the cameras in the settings.

    Example: whose watch breakfast.mp4 --person ann --place kitchen
    """
    if about["start"] and len(sources) > 1:
        raise click.UsageError("--start belongs to one recording; watch them one at a time")
    cameras = chosen_cameras(sources, places)
    about["room"] = None if sources else settings().room
    # A service manager ends a program with SIGTERM.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with shared_knowledge_base(create=True) as kb, progress_bar("Watching", "frames") as progress:
        watched = kb.watch(*cameras, **about, progress=progress)
    show(watched, display.watched)


@commands.command()
@click.argument("photos", nargs=-1, required=True, type=FILE)
@click.option("--draw", is_flag=True, help="Save each with boxes, keypoints and names, as NAME-seen.jpg.")
@click.option("--out", type=click.Path(file_okay=False), help="The folder for the drawings, if not this one.")
def see(photos: tuple[str, ...], draw: bool, out: str | None) -> None:
    """Say what the people in photos hold and wear. Needs no knowledge base; given one, it names what it knows.

    Example: whose see breakfast.jpg --draw
    """
    drawings = _drawings(photos, Path(out or ".")) if draw or out else [None] * len(photos)
    with _home_if_any() or nullcontext() as kb:
        for photo, drawing in zip(photos, drawings, strict=True):
            carried = kb.see(photo, draw=drawing) if kb else whose.see(photo, draw=drawing, models=settings().models)
            seen = {"image": photo, "carried": carried} | ({"drawing": str(drawing)} if drawing else {})
            show(seen, lambda seen: display.carried(**seen))


@commands.command()
@click.argument("name")
@click.argument("source")
def find(name: str, source: str) -> None:
    """Pick an enrolled person out of a photo, a video or a webcam's view, or say that they are absent.

    Example: whose find ann party.jpg
    """
    _check_source(source)
    with knowledge_base() as kb:
        show(kb.find(name, source), display.found)


@commands.command()
@click.argument("name")
@click.argument("photos", nargs=-1, required=True, type=FILE)
@click.option("--category", help="The photos show an item of this kind, not a person.")
def enroll(name: str, photos: tuple[str, ...], category: str | None) -> None:
    """Learn a person's face, or an item's looks, from photos.

    Example: whose enroll ann ann-1.jpg ann-2.jpg
    """
    with knowledge_base(create=True) as kb:
        kb.enroll(name, photos, category=category)
    show({"name": name, "photos": len(photos)}, lambda _: f"Enrolled {name}.")


def chosen_cameras(sources: Sequence[str], places: Sequence[str]) -> "list[whose.Camera]":
    """With no sources, those in the settings."""
    if not sources and (places or not settings().cameras):
        raise click.UsageError("name a source; or list the cameras and their places in the settings file")
    if len(places) not in (0, 1, len(sources)):
        raise click.UsageError(f"there are {len(places)} places for {len(sources)} sources; give one, or one for each")
    for source in sources:
        _check_source(source)
    return list(map(whose.Camera, sources, cycle(places or [None]))) or settings().cameras


def _home_if_any() -> whose.KnowledgeBase | None:
    """Seeing must work without one, also where WHOSE_DB names one that is not there yet."""
    try:
        return knowledge_base() if settings().names_a_home else None
    except whose.StoreError as error:
        click.echo(f"Going on without names: {error}", err=True)
        return None


def _check_source(source: str) -> None:
    """Before a home is made for it. An address is left to be read by what can keep its password out of messages."""
    if not source.isdecimal() and not set(source) & set(":@?"):
        click.Path(exists=True).convert(str(Path(source).expanduser()), None, None)


def _drawings(photos: Sequence[str], folder: Path) -> list[Path]:
    """Photos of one name, from several folders, are numbered."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.FileError(str(folder), error.strerror) from None
    so_far: Counter[str] = Counter()
    drawings = []
    for stem in (Path(photo).stem for photo in photos):
        so_far[stem] += 1
        drawings.append(folder / f"{stem}-seen{f'-{so_far[stem]}' if so_far[stem] > 1 else ''}.jpg")
    return drawings
