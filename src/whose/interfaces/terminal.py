"""What all commands share: the settings, `--json`, progress bars and short errors."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any, cast

import click

from whose import KnowledgeBase, WhoseError
from whose.knowledge.setup.settings import Settings
from whose.ontology.documents import to_json
from whose.ontology.values import Progress

COMPLETING = "_WHOSE_COMPLETE"
"""The variable by which a shell asks for completions."""

FILE = click.Path(exists=True, dir_okay=False)
FILE_OR_PIPE = click.Path(exists=True, dir_okay=False, allow_dash=True)

speaker_option = click.option("--as", "speaker", metavar="NAME", help="Who is speaking.")
kind_option = click.option(
    "--kind", type=click.Choice(["person", "item"]), help="Needed if a person and an item have the name."
)
yes_option = click.option("--yes", "-y", is_flag=True, help="At a terminal, do not ask first.")
request_option = click.option(
    "--request", metavar="KEY", help="A key of your choice. A retry with it does nothing again."
)


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value == "":
        raise click.BadParameter("it is empty; give a path or an address")
    if value:
        context.meta[f"whose.{option.opts[0].removeprefix('--')}"] = value


def _shared(name: str, **details: Any) -> click.Option:
    """Under a name of its own, or it would get the value of a command's parameter that is called the same."""
    return click.Option([f"--{name}", f"shared_{name}"], expose_value=False, callback=_remember, **details)


_SHARED_OPTIONS = (
    _shared("db", metavar="FOLDER|URL", help="The home's folder, or a service's address. Also WHOSE_DB."),
    _shared("store", metavar="URL", help="A SPARQL server to keep the folder's record in. Also WHOSE_STORE."),
    _shared("settings", metavar="FILE", help="The settings file. Also WHOSE_SETTINGS."),
    _shared("json", is_flag=True, help="Print only JSON."),
)


def _share_options(command: click.Command) -> None:
    command.params += _SHARED_OPTIONS
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        _share_options(each)


def _commands_in(module: str) -> Iterable[click.Command]:
    group: click.Group = import_module(f"whose.interfaces.commands.{module}").commands
    return group.commands.values()


class Commands(click.Group):
    """Takes the shared options before or after the command's name.

    `topics` are the headings of its help, each with the modules whose group `commands` it takes over.
    Those are loaded in turn, and only as needed.
    """

    def __init__(self, *arguments: Any, topics: Mapping[str, Sequence[str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._topics = topics
        self._unloaded = [module for modules in topics.values() for module in modules]
        self.params += _SHARED_OPTIONS

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        _share_options(cmd)
        super().add_command(cmd, name)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self.load(until=cmd_name)
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self.load()
        return super().list_commands(ctx)

    def load(self, until: str | None = None) -> None:
        while self._unloaded and until not in self.commands:
            for command in _commands_in(self._unloaded.pop(0)):
                self.add_command(command)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`whose help ask` is what many try first."""
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for topic, modules in self._topics.items():
            commands = (command for module in modules for command in _commands_in(module))
            with formatter.section(topic):
                formatter.write_dl([(f"{each.name:13}", each.get_short_help_str(200)) for each in commands])

    def main(self, *arguments: Any, **options: Any) -> Any:
        if os.environ.get(COMPLETING):
            from whose.interfaces.completion import prepare

            self.load()
            prepare(self)
        # Python's last search for garbage takes a tenth of a short command's time, and commands close what they open.
        atexit.register(gc.freeze)
        options["complete_var"] = COMPLETING
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        log, handler = logging.getLogger("whose"), logging.StreamHandler()
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # As by `| head`. Click ends quietly.
        except (WhoseError, OSError) as error:
            raise click.ClickException(str(error)) from error
        finally:
            log.removeHandler(handler)


def settings(context: click.Context | None = None) -> Settings:
    """The options, the variables and the file. It is read once, and only by a command that needs it."""
    meta = (context or click.get_current_context()).meta
    if "whose.loaded" not in meta:
        meta["whose.loaded"] = Settings(
            meta.get("whose.settings"), db=meta.get("whose.db"), store=meta.get("whose.store")
        )
    return cast(Settings, meta["whose.loaded"])


def chosen_home() -> str:
    """A folder, or a service's address."""
    return settings().db


def knowledge_base(*, create: bool = False) -> KnowledgeBase:
    return settings().open(create=create)


@contextmanager
def shared_knowledge_base(*, create: bool = False) -> Iterator[KnowledgeBase]:
    """For a command that runs long: other programs work through it meanwhile."""
    from whose import Service

    with knowledge_base(create=create) as kb, Service(kb) if settings().folder else nullcontext():
        yield kb


def confirm(question: str, yes: bool) -> None:
    """A script is not asked."""
    if sys.stdin.isatty() and not yes:
        click.confirm(question, abort=True, err=True)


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
