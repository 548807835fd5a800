"""The commands that say when, where and whom not to watch."""

from operator import attrgetter
from typing import Any

import click

from whose.interfaces import display
from whose.interfaces.terminal import FILE, confirm, knowledge_base, show, yes_option

commands = click.Group()

_place = click.option("--place", help="Only the cameras of this place.")


@commands.command()
@click.argument("length", required=False)
@_place
def pause(length: str | None, place: str | None) -> None:
    """Stop watching and recording, for a length of time or until `resume`.

    Example: whose pause 1h
    """
    with knowledge_base() as kb:
        show(kb.pause(length, place=place), attrgetter("say"))


@commands.command()
@_place
def resume(place: str | None) -> None:
    """End every pause, or that of one place. Private places and hours stay.

    Example: whose resume
    """
    with knowledge_base() as kb:
        show(kb.resume(place=place), attrgetter("say"))


@commands.command()
@click.argument("place", required=False)
@click.option("--hours", help="Only between these local times: 22:00-07:00, or 10pm-7am.")
@click.option("--days", help="Only on these days: mon-fri, sat,sun or weekends.")
def keep_private(**rule: Any) -> None:
    """Never watch a place, or not at certain hours. With no place, the hours are for all of them.

    Example: whose keep-private bedroom --hours 10pm-7am
    """
    with knowledge_base(create=True) as kb:
        show(kb.keep_private(**rule), attrgetter("say"))


@commands.command()
def privacy() -> None:
    """Say whether the cameras may watch now, and list the pauses, private places and hours, and opt-outs.

    Example: whose privacy
    """
    with knowledge_base() as kb:
        show(kb.privacy(), display.privacy)


@commands.command()
@click.argument("number", type=int)
def lift(number: int) -> None:
    """End the privacy rule that `whose privacy` lists under this number.

    Example: whose lift 2
    """
    with knowledge_base() as kb:
        show(kb.lift(number), lambda rule: f"Lifted: {rule.say}")


@commands.command()
@click.argument("name")
@click.argument("photos", nargs=-1, type=FILE)
@yes_option
def opt_out(name: str, photos: tuple[str, ...], yes: bool) -> None:
    """Erase a person for good, and learn nothing of them again. Photos let the cameras know whom to ignore.

    Example: whose opt-out maria maria-1.jpg maria-2.jpg
    """
    confirm(f"Erase all that is known of {name}? It cannot be undone.", yes)
    with knowledge_base(create=True) as kb:
        show(kb.opt_out(name, photos or None), attrgetter("say"))


@commands.command()
@click.argument("name")
def opt_in(name: str) -> None:
    """End an opt-out, and erase the face that was kept for it. The person is then learned like anybody new.

    Example: whose opt-in maria
    """
    with knowledge_base() as kb:
        kb.opt_in(name)
    show({"opted_in": name}, lambda _: f"{name} may be learned again, as somebody new.")
