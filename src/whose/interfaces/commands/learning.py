"""The commands that record sightings, and say what was learned from them."""

import sys
from datetime import timedelta
from typing import Any

import click

from whose.interfaces import display
from whose.interfaces.terminal import FILE_OR_PIPE, knowledge_base, progress_bar, show
from whose.ontology.written_times import DATE_ORDERS

commands = click.Group()


@commands.command()
@click.argument("files", nargs=-1, type=FILE_OR_PIPE)
@click.option("--dates", type=click.Choice(DATE_ORDERS), help="How to read 02/03/2026, if the log does not show it.")
@click.option("--zone", help="Where its times without a zone are, if not here: Europe/Berlin, or +01:00.")
@click.option("--person", help="Whose the rows are that name neither a person nor an item, as in a diary.")
def ingest(files: tuple[str, ...], **reading: Any) -> None:
    """Record sightings from CSV or JSON lines. With no file, or -, read standard input.

    Example: whose ingest examples/sightings.csv
    """
    if not files and sys.stdin.isatty():
        raise click.UsageError("name a file, or pipe one in")
    logs = [sys.stdin.buffer if file == "-" else file for file in files or "-"]
    with knowledge_base(create=True) as kb, progress_bar("Ingesting", "sightings") as progress:
        added = kb.ingest(*logs, **reading, progress=progress)
    show(added, display.added)


@commands.command()
@click.argument("names", nargs=-1, metavar="[PERSON ITEM]")
@click.option("--person", help="Somebody who is seen with nothing.")
@click.option("--item", help="Something that is seen with nobody.")
@click.option("--activity", help="What the person is doing.")
@click.option("--until", "end", metavar="TIME", help="When the activity, or the stay alone, ended.")
@click.option("--surface", help="The furniture that it is on or in.")
@click.option("--position", metavar="X,Y,Z", help="In metres on the robot's map.")
@click.option("--seen-from", metavar="X,Y", help="Where on the map the camera stood.")
@click.option("--category", help="What kind of thing the item is.")
@click.option("--relation", type=click.Choice(["holds", "wears"]), default="holds", help="How it is carried.")
@click.option("--place", help="Where they are.")
@click.option("--confidence", type=float, help="From 0 to 1.")
@click.option("--sensor", help="What saw them.")
@click.option("--at", "time", metavar="TIME", help="When, if not now.")
def observe(names: tuple[str, ...], **sighting: Any) -> None:
    """Record that a person holds or wears an item, that one of them is seen alone, or what a person is doing.

    Example: whose observe ann cup-1 --place kitchen
    """
    unnamed = [field for field in ("person", "item") if sighting[field] is None]
    if len(names) > len(unnamed) or (len(names) == 1 and len(unnamed) == 2 and not sighting["activity"]):
        raise click.UsageError("name a person and an item, or give --person or --item for one who is seen alone")
    sighting.update(zip(unnamed, names, strict=False))
    with knowledge_base(create=True) as kb:
        show(kb.observe(**sighting), display.added)


@commands.command()
@click.argument("category")
@click.option("--parent", help="The broader category that it is a kind of.")
@click.option("--word", "words", multiple=True, help="Another word for it. Repeat for more.")
def define(category: str, parent: str | None, words: tuple[str, ...]) -> None:
    """Add a category of items, or words for one.

    Example: whose define thermos --parent bottle --word flask
    """
    with knowledge_base(create=True) as kb:
        kb.define(category, parent=parent, words=words)
    show({"category": category}, lambda _: f"Defined {category}.")


@commands.command()
def categories() -> None:
    """List the categories of items, and the words for them.

    Example: whose categories
    """
    with knowledge_base() as kb:
        show(kb.categories(), display.categories)


@commands.command()
@click.option("--method", type=click.Choice(["default", "paper"]), default="default", help="The learner.")
@click.option("--cycle", metavar="LENGTH", help="Try the published method with this cycle, such as 30m.")
@click.option("--at", metavar="DATE", help="As they were known on this day, or at this time.")
@click.option("--person", help="Only this person's things.")
@click.option("--category", help="Only things of this kind.")
def owners(**which: Any) -> None:
    """List who owns what, and how sure that is.

    Example: whose owners --at 2026-03-15
    """
    with knowledge_base() as kb:
        show(kb.owners(**which), display.owners)


@commands.command()
@click.argument("item")
@click.option("--all", "in_full", is_flag=True, help="List every episode, not only the newest ten.")
def why(item: str, in_full: bool) -> None:
    """Say why an item is believed to be somebody's, with the episodes behind it.

    Example: whose why cup-1
    """
    with knowledge_base() as kb:
        show(kb.why(item), lambda reason: display.reason(reason, None if in_full else 10))


@commands.command()
@click.option("--limit", type=int, default=5, show_default=True, help="How many at most.")
def questions(limit: int) -> None:
    """List what is most worth asking the family.

    Example: whose questions
    """
    with knowledge_base() as kb:
        show(kb.questions(limit), display.questions)


@commands.command()
@click.argument("length", required=False)
def cycle(length: str | None) -> None:
    """Show or set the length of the published method's learning cycle.

    Example: whose cycle 30m
    """
    with knowledge_base() as kb:
        if length is not None:
            kb.cycle = length
        minutes = kb.cycle / timedelta(minutes=1)
    show({"minutes": minutes}, lambda _: f"A cycle lasts {minutes:g} minutes.")
