"""The commands for the service and its tokens."""

import signal
import sys
import threading
from contextlib import suppress
from typing import Any

import click

import whose
from whose.interfaces import display
from whose.interfaces.commands.seeing import chosen_cameras
from whose.interfaces.terminal import FILE, chosen_home, knowledge_base, settings, show
from whose.query.saying.wording import counted

commands = click.Group()


@commands.command()
@click.option("--port", type=click.IntRange(0, 65535), help="8642 unless the settings name one. 0 for any free one.")
@click.option("--host", help="127.0.0.1 unless the settings name one. 0.0.0.0 lets other machines reach it.")
@click.option("--alias", "aliases", metavar="NAME", multiple=True, help="A host name by which a proxy reaches it.")
@click.option("--certificate", type=FILE, help="Speak HTTPS, with this PEM file.")
@click.option("--key", type=FILE, help="The certificate's private key.")
@click.option("--neo4j", metavar="URI", help="Keep this Neo4j database in step.")
@click.option("--watch", "sources", metavar="SOURCE", multiple=True, help="A camera to watch, and show on the page.")
@click.option("--place", "places", multiple=True, help="Where that is. Give it once, or once for each source.")
@click.option("--no-cameras", is_flag=True, help="Do not watch the cameras in the settings.")
def serve(sources: tuple[str, ...], places: tuple[str, ...], no_cameras: bool, **options: Any) -> None:
    """Serve the knowledge base and the family's page over HTTP, until Ctrl-C.

    Meanwhile it watches the sources that are named, or else the cameras in the settings.

    Example: whose serve --watch 0 --place kitchen
    """
    if no_cameras and (sources or places):
        raise click.UsageError("give --watch or --no-cameras, and not both")
    cameras = chosen_cameras(sources, places) if sources or places or (not no_cameras and settings().cameras) else []
    options, stopped = settings().service(**options), threading.Event()

    def stop(*_: object) -> None:
        """A watch is left to record what it has seen. A second Ctrl-C does not wait."""
        stopped.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), knowledge_base(create=True) as kb, whose.Service(kb, **options) as service:
        _greet(service)
        if cameras and not sources and service.shows_a_camera():
            click.echo("The cameras in the settings are left to the program that is already watching.", err=True)
        elif cameras:
            click.echo(f"Watching {counted(len(cameras), 'camera')}.", err=True)
            for each in (signal.SIGINT, signal.SIGTERM):
                signal.signal(each, stop)
            kb.watch(*cameras, until=stopped, room=None if sources else settings().room)
        stopped.wait()


def _greet(service: "whose.Service") -> None:
    """A log file is no place for a token, or for a link that signs in."""
    show({"url": service.url}, lambda _: f"Serving on {service.url}")
    is_seen = sys.stderr.isatty()
    click.echo(f"The page is at {service.sign_in_link()}" if is_seen else "For the page: whose page", err=True)
    if not settings().token:
        token = service.token if is_seen else f"in {chosen_home()}/service.json"
        click.echo(f"The token of this run is {token}\nFor one that lasts: whose grant NAME", err=True)


@commands.command()
@click.argument("name")
@click.option("--read-only", is_flag=True, help="For a dashboard: it can change nothing, and gets no faces.")
@click.option("--add-only", is_flag=True, help="For a camera: it adds what it sees, and cannot lift privacy rules.")
def grant(name: str, read_only: bool, add_only: bool) -> None:
    """Make a token for a robot or a dashboard. It is shown only this once.

    Example: whose grant kitchen-robot
    """
    token = whose.Tokens(chosen_home()).grant(name, read_only=read_only, add_only=add_only)
    show({"name": name, "token": token}, lambda _: token)


@commands.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Take a token back, also from a service that is running.

    Example: whose revoke kitchen-robot
    """
    whose.Tokens(chosen_home()).revoke(name)
    show({"revoked": name}, lambda _: f"Revoked the token of {name}.")


@commands.command()
def tokens() -> None:
    """List who has a token.

    Example: whose tokens
    """
    show(whose.Tokens(chosen_home()).all(), display.grants)
