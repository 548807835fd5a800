"""The commands that look at photos and video."""

from typing import Any

import click

import whose
from whose.interfaces import display
from whose.interfaces.terminal import knowledge_base, progress_bar, shared_knowledge_base, show

_FILE = click.Path(exists=True, dir_okay=False)

commands = click.Group()


@commands.command()
@click.argument("sources", nargs=-1, required=True)
@click.option("--person", help="Who the recording shows.")
@click.option("--place", help="Where the camera is.")
@click.option("--start", metavar="TIME", help="When the recording began. By default, the file's own time.")
def watch(sources: tuple[str, ...], **about: Any) -> None:
    """Learn from video files, or from a webcam's number until Ctrl-C.

    Example: whose watch breakfast.mp4 --person ann --place kitchen
    """
    if about["start"] and len(sources) > 1:
        raise click.UsageError("--start belongs to one recording; watch them one at a time")
    for source in sources:
        if not source.isdecimal():
            _FILE.convert(source, None, None)
    total = whose.Watched(0, 0, 0)
    with shared_knowledge_base(create=True) as kb:
        for source in sources:
            with progress_bar(source, "frames") as progress:
                total += kb.watch(source, **about, progress=progress)
    show(total, display.watched)


@commands.command()
@click.argument("photos", nargs=-1, required=True, type=_FILE)
def see(photos: tuple[str, ...]) -> None:
    """Say what the people in photos hold and wear. Needs no knowledge base.

    Example: whose see breakfast.jpg
    """
    for photo in photos:
        show({"image": photo, "carried": whose.see(photo)}, lambda seen: display.carried(*seen.values()))


@commands.command()
@click.argument("name")
@click.argument("photos", nargs=-1, required=True, type=_FILE)
@click.option("--category", help="The photos show an item of this kind, not a person.")
def enroll(name: str, photos: tuple[str, ...], category: str | None) -> None:
    """Learn a person's face, or an item's looks, from photos.

    Example: whose enroll ann ann-1.jpg ann-2.jpg
    """
    with knowledge_base(create=True) as kb:
        kb.enroll(name, photos, category=category)
    show({"name": name, "photos": len(photos)}, lambda _: f"Enrolled {name}.")
