"""The commands that tell the robot something, or take it back."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

import click

from whose.interfaces import display
from whose.interfaces.terminal import confirm, kind_option, knowledge_base, show, yes_option
from whose.ontology.names import KINDS
from whose.ontology.statements import ROLES

_Function = TypeVar("_Function", bound=Callable[..., None])

commands = click.Group()

_at = click.option(
    "--at", metavar="TIME", help="The episode at this time, or those of this day. By default the latest."
)


def _span(command: _Function) -> _Function:
    command = click.option("--until", metavar="TIME", help="The end of a span of sightings.")(command)
    return click.option("--since", metavar="TIME", help="The start of a span of sightings.")(command)


def _whose_sightings(command: _Function) -> _Function:
    command = click.option("--item", "only_item", help="With no person: all that was seen of it, held or not.")(command)
    return click.argument("person", required=False)(click.argument("item", required=False)(command))


def _claim(command: _Function) -> _Function:
    command = click.option("--since", metavar="TIME", help="From when this holds, if not from now.")(command)
    command = click.option("--shared", is_flag=True, help="In place of an owner: the whole household's.")(command)
    return click.argument("item")(click.argument("owner", nargs=-1)(command))


@commands.command()
@_claim
def state(**claim: Any) -> None:
    """Say whose an item is. Name several people if they share it.

    Example: whose state cup-1 ann
    """
    with knowledge_base() as kb:
        show(kb.state(**claim), display.noted)


@commands.command()
@_claim
def deny(**claim: Any) -> None:
    """Say whose an item is not.

    Example: whose deny cup-1 bob
    """
    with knowledge_base() as kb:
        show(kb.deny(**claim), display.noted)


@commands.command()
@click.argument("person")
@click.argument("role", type=click.Choice(ROLES, case_sensitive=False))
def mark(**said: Any) -> None:
    """Say that somebody is a resident, a visitor or a carer.

    Example: whose mark maria carer
    """
    with knowledge_base(create=True) as kb:
        show(kb.mark(**said), display.noted)


@commands.command()
@_whose_sightings
@_at
@_span
def withdraw(item: str | None, only_item: str | None, **correction: Any) -> None:
    """Say that an episode, or a span of sightings, was not of this person.

    Example: whose withdraw ann cup-2 --at "2026-03-02 07:15"
    """
    with knowledge_base() as kb:
        show(kb.withdraw(item=only_item if item is None else item, **correction), display.noted)


@commands.command()
@_whose_sightings
@click.option("--to-person", metavar="NAME", help="Who it really was.")
@click.option("--to-item", metavar="NAME", help="What it really was.")
@_at
@_span
def reassign(item: str | None, only_item: str | None, **correction: Any) -> None:
    """Say whom or what an episode, or a span of sightings, really was of.

    Example: whose reassign ann cup-2 --to-person bob
    """
    with knowledge_base() as kb:
        show(kb.reassign(item=only_item if item is None else item, **correction), display.noted)


@commands.command()
@click.argument("item")
@click.argument("new")
@click.option("--person", help="The new item is the one that is seen with this person.")
@_span
def split(**correction: Any) -> None:
    """Say that an item is really two, and give some of its sightings to a new one.

    Example: whose split cup-1 cup-3 --person bob
    """
    with knowledge_base() as kb:
        show(kb.split(**correction), display.noted)


@commands.command()
@click.argument("name")
@click.argument("into")
@kind_option
def merge(**correction: Any) -> None:
    """Say that two people, or two items, are one.

    Example: whose merge annie ann
    """
    with knowledge_base() as kb:
        show(kb.merge(**correction), display.noted)


@commands.command()
@click.argument("old")
@click.argument("new")
@click.option("--kind", type=click.Choice(KINDS), help="Needed if several things have the old name.")
def rename(old: str, new: str, kind: Any) -> None:
    """Give a person, item or place a new name.

    Example: whose rename person-1 ann
    """
    with knowledge_base() as kb:
        kb.rename(old, new, kind=kind)
    show({"old": old, "new": new}, lambda _: f"{old} is now {new}.")


@commands.command()
def statements() -> None:
    """List what the robot was told.

    Example: whose statements
    """
    with knowledge_base() as kb:
        show(kb.statements(), display.statements)


@commands.command()
@click.argument("number", type=int, required=False)
def undo(number: int | None) -> None:
    """Take back the statement with this number, or the latest that a person made.

    Example: whose undo 3
    """
    with knowledge_base() as kb:
        show(kb.undo(number), lambda statement: f"Took back: {statement.say}")


@commands.command()
@click.argument("name")
@kind_option
@yes_option
def forget(name: str, kind: Any, yes: bool) -> None:
    """Erase a person or an item for good, also from the files on disk.

    Example: whose forget guest-1
    """
    confirm(f"Erase all that is known of {name}? It cannot be undone.", yes)
    with knowledge_base() as kb:
        kb.forget(name, kind=kind)
    show({"forgotten": name}, lambda _: f"Forgot {name}.")


@commands.command()
@click.argument("length", required=False)
def keep_unnamed(length: str | None) -> None:
    """Show or set how long somebody whom nobody has named is kept after they were last met: a length, or forever.

    Example: whose keep-unnamed 90d
    """
    with knowledge_base(create=length is not None) as kb:
        if length is not None:
            kb.keep_unnamed = length
        kept_for = kb.keep_unnamed
    days = None if kept_for is None else kept_for / timedelta(days=1)
    show({"days": days}, lambda _: display.keeping(days))
