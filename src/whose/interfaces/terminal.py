"""What all commands share: `--db`, `--json`, progress bars and short errors."""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from whose import KnowledgeBase, WhoseError
from whose.interfaces import display
from whose.ontology.values import Progress


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value == "":
        raise click.BadParameter("it is empty; give a folder")
    if value:
        context.meta[f"whose.{option.name}"] = value


def _shared_options(**db: Any) -> list[click.Parameter]:
    remembered: dict[str, Any] = {"expose_value": False, "callback": _remember}
    return [
        click.Option(["--db"], metavar="FOLDER", help="The knowledge base's folder.", **remembered, **db),
        click.Option(["--json"], is_flag=True, help="Print only JSON.", **remembered),
    ]


class Commands(click.Group):
    """Takes the shared options before or after the command's name."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params += _shared_options(envvar="WHOSE_DB", show_envvar=True)

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        cmd.params += _shared_options()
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


def knowledge_base(*, create: bool = False) -> KnowledgeBase:
    folder = click.get_current_context().meta.get("whose.db")
    if folder is None:
        import platformdirs

        folder = platformdirs.user_data_path("whose") / "home"
    return KnowledgeBase(folder, create=create)


def show(value: Any, as_text: Callable[[Any], str]) -> None:
    wants_json = click.get_current_context().meta.get("whose.json")
    click.echo(json.dumps(value, default=display.to_json) if wants_json else as_text(value))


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
