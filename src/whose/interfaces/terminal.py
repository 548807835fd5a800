"""What all commands share: `--db`, `--store`, `--json`, progress bars and short errors."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import click

from whose import KnowledgeBase, WhoseError
from whose.ontology.documents import to_json
from whose.ontology.values import Progress

request_key = click.option("--request", metavar="KEY", help="A key of your choice. A retry with it does nothing again.")


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value == "":
        raise click.BadParameter("it is empty; give a folder or an address")
    if value:
        context.meta[f"whose.{option.name}"] = value


def _shared_options(*, from_environment: bool) -> list[click.Parameter]:
    def option(name: str, variable: str | None = None, **details: Any) -> click.Option:
        details |= {"envvar": variable, "show_envvar": True} if from_environment and variable else {}
        return click.Option([name], expose_value=False, callback=_remember, **details)

    return [
        option("--db", "WHOSE_DB", metavar="FOLDER|URL", help="The knowledge base's folder, or a service's address."),
        option("--store", "WHOSE_STORE", metavar="URL", help="A SPARQL server to keep the folder's record in."),
        option("--json", is_flag=True, help="Print only JSON."),
    ]


class Commands(click.Group):
    """Takes the shared options before or after the command's name."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += _shared_options(from_environment=True)

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        cmd.params += _shared_options(from_environment=False)
        super().add_command(cmd, name)

    def invoke(self, ctx: click.Context) -> Any:
        log, handler = logging.getLogger("whose"), logging.StreamHandler()
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        try:
            return super().invoke(ctx)
        except WhoseError as error:
            raise click.ClickException(str(error)) from error
        finally:
            log.removeHandler(handler)


def has_chosen_a_home() -> bool:
    return "whose.db" in click.get_current_context().meta


def chosen_home() -> str:
    """A folder, or a service's address."""
    if chosen := click.get_current_context().meta.get("whose.db"):
        return str(chosen)
    import platformdirs

    return str(platformdirs.user_data_path("whose") / "home")


def knowledge_base(*, create: bool = False) -> KnowledgeBase:
    return KnowledgeBase(chosen_home(), create=create, store=click.get_current_context().meta.get("whose.store"))


@contextmanager
def shared_knowledge_base(*, create: bool = False) -> Iterator[KnowledgeBase]:
    """For a command that runs long: other programs work through it meanwhile."""
    from whose import Service

    with knowledge_base(create=create) as kb, nullcontext() if "://" in chosen_home() else Service(kb):
        yield kb


def show(value: Any, as_text: Callable[[Any], str]) -> None:
    wants_json = click.get_current_context().meta.get("whose.json")
    click.echo(to_json(value) if wants_json else as_text(value))


@contextmanager
def progress_bar(title: str, unit: str) -> Iterator[Progress]:
    """On standard error, once the work has taken two seconds. A log file gets a line now and then."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    with tqdm(desc=title, unit=f" {unit}", delay=max(2, interval), mininterval=interval, leave=False) as bar:

        def report(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
