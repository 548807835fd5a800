"""The commands that look ahead: where things are, routines and suggestions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from whose.interfaces.display import table
from whose.interfaces.terminal import kind_option, knowledge_base, show

if TYPE_CHECKING:
    from whose.ontology.foresight import Forecast, Routine, Suggestion

commands = click.Group()

_at = click.option("--at", metavar="TIME", help="At this time, from what was known by then.")


@commands.command()
@click.argument("name")
@_at
@kind_option
def whereabouts(name: str, **options: Any) -> None:
    """Say where an item or a person was last seen, and rank the places where they may be.

    Example: whose whereabouts cup-1
    """
    with knowledge_base() as kb:
        show(kb.whereabouts(name, **options), _forecast)


@commands.command()
@click.argument("person")
@_at
def routine(person: str, at: str | None) -> None:
    """Show a person's usual day, and what they are likely to do next.

    Example: whose routine ann
    """
    with knowledge_base() as kb:
        show(kb.routine(person, at=at), _routine)


@commands.command()
@click.option("--for", "--as", "person", metavar="NAME", help="Only for this person.")
@_at
@click.option("--within", default="30m", show_default=True, metavar="LENGTH", help="How far to look ahead.")
def suggest(**options: Any) -> None:
    """Offer to bring people what they will very likely want soon. No goal is given.

    Example: whose suggest --for ann
    """
    with knowledge_base() as kb:
        show(kb.suggest(**options), _suggestions)


def _forecast(found: "Forecast") -> str:
    rows = [(each.place, f"{each.probability:.2f}") for each in found.places]
    return f"{found.say}\n{table(('place', 'probability'), rows)}" if rows and found.guessed else found.say


def _routine(found: "Routine") -> str:
    lines = [found.say]
    if found.changed_on:
        lines.append(f"The routine changed on {found.changed_on}.")
    if found.habits:
        rows = [
            (each.at, each.activity, str(each.minutes), f"{each.share:.0%}", each.place or "", ", ".join(each.things))
            for each in found.habits
        ]
        lines.append(table(("at", "activity", "minutes", "of days", "place", "things"), rows))
    return "\n".join(lines)


def _suggestions(found: Sequence["Suggestion"]) -> str:
    return "\n".join(f"{each.say} ({each.probability:.2f})" for each in found) or "I have nothing to suggest."
