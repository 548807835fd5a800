"""The commands that query a home, copy it out and put it back."""

import json
import sys
from contextlib import suppress
from typing import IO, Any

import click

from whose.interfaces import display
from whose.interfaces.terminal import FILE, confirm, knowledge_base, show, yes_option
from whose.knowledge.copies import MEDIA_TYPES, Format

commands = click.Group()


@commands.command()
@click.argument("query")
def sparql(query: str) -> None:
    """Run a SPARQL query. With -, read it from standard input.

    Example: whose sparql "SELECT ?name { [] a whose:Cup ; rdfs:label ?name }"
    """
    query = _typed_or_piped(query)
    with knowledge_base() as kb:
        show(kb.sparql(query), display.query_result)


@commands.command()
@click.argument("query")
@click.option("--set", "given", metavar="NAME=VALUE", multiple=True, help="The text or JSON value of a $NAME.")
def cypher(query: str, given: tuple[str, ...]) -> None:
    """Run a Cypher query. With -, read it from standard input.

    Example: whose cypher "MATCH (p:Person)-[:ownsInstance]->(i:Item) RETURN p.name, i.name"
    """
    query, parameters = _typed_or_piped(query), dict(map(_parameter, given))
    with knowledge_base() as kb:
        show(kb.cypher(query, parameters), display.query_result)


@commands.command()
@click.option("--as", "speaker", metavar="NAME", help="Only what this person said.")
@click.option("--since", metavar="TIME", help="From this day or time.")
@click.option("--until", metavar="TIME", help="Up to this day or time.")
@click.option("--limit", type=int, default=50, show_default=True, help="How many of the newest.")
def history(**which: Any) -> None:
    """List what the robot was asked: by whom, what it believed, and how that ended.

    Example: whose history --as ann
    """
    with knowledge_base() as kb:
        show(kb.history(**which), display.history)


@commands.command()
@click.argument("file", default="-")
@click.option("--format", "form", type=click.Choice(list(MEDIA_TYPES)), help="By default, what the file's name says.")
def export(file: str, form: Format | None) -> None:
    """Write the graph, or as CSV the sightings or the owners. With no file, to standard output.

    Example: whose export home.ttl
    """
    with knowledge_base() as kb:
        kb.export(_target(file), form)
    _report_written(file)


@commands.command()
@click.argument("file")
def backup(file: str) -> None:
    """Write all that the home knows to one file, also while it is served. With -, to standard output.

    Example: whose backup home.zip
    """
    with knowledge_base() as kb:
        kb.backup(_target(file))
    _report_written(file)


@commands.command()
@click.argument("file", type=FILE)
@yes_option
def restore(file: str, yes: bool) -> None:
    """Replace all that the home knows with a backup. Whoever was forgotten since stays forgotten.

    Example: whose restore home.zip
    """
    confirm(f"Replace all that this home knows with {file}?", yes)
    with knowledge_base(create=True) as kb:
        kb.restore(file)
    show({"restored": file}, lambda _: f"Restored {file}.")


def _typed_or_piped(query: str) -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace") if query == "-" else query


def _parameter(setting: str) -> tuple[str, object]:
    name, is_set, value = setting.partition("=")
    if not is_set:
        raise click.BadParameter(f"{setting!r} has no value; write NAME=VALUE", param_hint="--set")
    with suppress(ValueError):
        return name, json.loads(value)
    return name, value


def _target(file: str) -> str | IO[bytes]:
    return sys.stdout.buffer if file == "-" else file


def _report_written(file: str) -> None:
    if file != "-":
        show({"file": file}, lambda _: f"Wrote {file}.")
