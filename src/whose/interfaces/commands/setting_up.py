"""The commands that make a machine ready: its checkup, its models and its shell."""

import click

from whose.interfaces import display
from whose.interfaces.terminal import settings, show
from whose.perception.catalogue import ROLES

commands = click.Group()

_FETCHABLE = list(dict.fromkeys([*(role.extra for role in ROLES.values()), *ROLES]))


@commands.command()
def doctor() -> None:
    """Check the settings, extras, models, home, servers and cameras, and say what to do next. It changes nothing.

    The exit status is 1 if there is a problem.

    Example: whose doctor
    """
    from whose.knowledge.checkup import examine

    findings = examine(settings)
    is_well = all(each.status != "problem" for each in findings)
    show({"ok": is_well, "findings": findings}, lambda _: display.findings(findings))
    click.get_current_context().exit(0 if is_well else 1)


@commands.group(invoke_without_command=True)
def models() -> None:
    """List the models, and whether each is ready for use with no network.

    Example: whose models
    """
    if not click.get_current_context().invoked_subcommand:
        from whose.knowledge.setup.fetching import listed

        show(listed(settings().models), display.models)


@models.command()
@click.argument("which", nargs=-1, type=click.Choice(_FETCHABLE))
@click.option("--to", type=click.Path(file_okay=False), help="A folder to carry over to another machine.")
def fetch(which: tuple[str, ...], to: str | None) -> None:
    """Download, convert and try the models of all installed extras, or only some, for a robot with no network.

    On the robot, name the folder of --to in WHOSE_MODELS, or as `folder` under [models] in the settings.

    Example: whose models fetch vision --to models
    """
    from whose.knowledge.setup import fetching

    fetched = fetching.fetch(settings().models, which, to)
    show(fetched, display.models)
    click.get_current_context().exit(0 if all(each.state == "ready" for each in fetched) else 1)


@commands.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that lets this shell complete commands, options and the home's names.

    Example: whose completion bash > ~/.local/share/bash-completion/completions/whose
    """
    from whose.interfaces.completion import script_for

    show(script_for(shell, click.get_current_context().find_root().command), str.rstrip)
