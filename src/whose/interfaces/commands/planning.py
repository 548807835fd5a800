"""The commands for planners and for the robots that carry out goals."""

import sys
from typing import Any, get_args

import click

import whose
from whose.adapters import files
from whose.interfaces import display
from whose.interfaces.terminal import (
    FILE,
    FILE_OR_PIPE,
    knowledge_base,
    request_option,
    shared_knowledge_base,
    show,
    speaker_option,
)
from whose.knowledge.extras import needing
from whose.ontology.values import Outcome, Planner

commands = click.Group()

_robot = click.option("--robot", required=True, metavar="NAME", help="The robot's own name.")


@commands.command()
@click.argument("text", nargs=-1)
@speaker_option
@click.option("--goal", type=int, metavar="ID", help="Plan what is left of an earlier command, in the place of TEXT.")
@click.option("--out", metavar="FOLDER", help="Write domain.pddl, problem.pddl and names.json here.")
@click.option("--from", "start", metavar="PLACE", help="Where the robot is.")
@click.option("--planner", type=click.Choice(get_args(Planner)), help="Solve it with this one.")
@click.option("--timeout", type=float, default=30, show_default=True, help="The planner's seconds.")
@click.option("--domain", type=FILE, help="A PDDL domain of your own.")
@click.option("--mapping", type=FILE, help="What our types and predicates are in that.")
@request_option
def plan(text: tuple[str, ...], **options: Any) -> None:
    """Turn a command into a PDDL domain and problem, and with a planner into steps.

    Example: whose plan "bring me my cup" --as ann --out pddl
    """
    with knowledge_base() as kb:
        planned = kb.plan(" ".join(text) if text else None, **options)
    show(planned, lambda _: display.plan(planned, options["out"]))


@commands.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False))
@click.argument("file", default="-", type=FILE_OR_PIPE)
def steps(folder: str, file: str) -> None:
    """Read a planner's solution to the problem in FOLDER, with the home's names. With no file, from standard input.

    Example: whose steps pddl sas_plan
    """
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("name the planner's output, or pipe it in")
    solution = files.decoded(sys.stdin.buffer.read(), "the input") if file == "-" else files.text_of(file)
    show(whose.steps(folder, solution), display.steps)


@commands.command()
@click.argument("file", required=False, type=FILE)
@click.option("--clear", is_flag=True, help="Go back to having no floor plan.")
def rooms(file: str | None, clear: bool) -> None:
    """Show the floor plan, or set it from a file with lines like `hall: kitchen, study`.

    Example: whose rooms examples/flat.txt
    """
    if file and clear:
        raise click.UsageError("give a file or --clear, and not both")
    with knowledge_base(create=bool(file)) as kb:
        show(kb.set_rooms(file or {}) if file or clear else kb.rooms(), display.rooms)


@commands.command()
@click.argument("outlines", required=False, type=FILE)
@click.option("--map", type=FILE, help="The YAML file of an occupancy map in ROS's format.")
@click.option("--radius", type=float, metavar="METRES", help="The robot's.")
@click.option("--reach", type=float, metavar="METRES", help="How far from its middle the robot can grasp.")
@click.option("--clear", is_flag=True, help="Go back to having no outlines and no map.")
def layout(clear: bool, **given: Any) -> None:
    """Show or set the outlines of rooms and furniture, from a file with lines like `kitchen: (0, 0) (4, 3)`.

    Example: whose layout examples/outlines.txt --map examples/map.yaml
    """
    sets = any(each is not None for each in given.values())
    if sets and clear:
        raise click.UsageError("set something or --clear, and not both")
    with knowledge_base(create=sets) as kb:
        show(kb.set_layout(**given) if sets else kb.clear_layout() if clear else kb.layout(), _layout_as_typed)


@commands.command()
@click.argument("goal", metavar="[ID]", type=int, required=False)
@click.option("--all", "finished", is_flag=True, help="Also those that have ended.")
@click.option("--limit", type=int, default=50, show_default=True, help="How many of the newest.")
def goals(goal: int | None, **which: Any) -> None:
    """List the goals that are still to be done, or show one.

    Example: whose goals --all
    """
    with knowledge_base() as kb:
        show(kb.goals(**which) if goal is None else [kb.goal(goal)], display.errands)


@commands.command()
@click.argument("goal", metavar="[ID]", type=int, required=False)
@_robot
def claim(goal: int | None, robot: str) -> None:
    """Take on a goal and the rest of its command, or else the oldest that is free.

    Example: whose claim --robot tiago
    """
    with knowledge_base() as kb:
        show(kb.claim(robot, goal), display.assignment)


@commands.command()
@click.argument("goal", metavar="ID", type=int)
@click.argument("outcome", type=click.Choice(get_args(Outcome), case_sensitive=False))
@_robot
@click.option("--place", help="Where it happened.")
@click.option("--person", help="For not-mine: who said so, if not the one that the item was for.")
@request_option
def report(**what: Any) -> None:
    """Say what has happened to a claimed goal.

    Example: whose report 1 not-there --place kitchen --robot tiago
    """
    with knowledge_base() as kb:
        show(kb.report(**what), display.errand)


@commands.command()
@click.argument("goal", metavar="ID", type=int)
def cancel(goal: int) -> None:
    """Stop a goal and the rest of its command.

    Example: whose cancel 1
    """
    with knowledge_base() as kb:
        show(kb.cancel(goal), display.errand)


@commands.command()
@click.option("--as", "speaker", metavar="NAME", help="Whom the language model speaks for. It cannot then choose.")
@click.option("--act", is_flag=True, help="Let its commands become goals that robots carry out. Needs --as.")
def mcp(speaker: str | None, act: bool) -> None:
    """Offer the home to a language model as MCP tools, on standard input and output. It can state nothing.

    Example: whose mcp --as ann
    """
    if act and not speaker:
        raise click.UsageError("--act needs --as NAME, or the model could pass for an owner and get round a house rule")
    with needing("mcp"):
        from whose.interfaces.mcp_tools import server_for
    with shared_knowledge_base() as kb:
        server_for(kb, speaker, may_act=act).run()


def _layout_as_typed(state: "whose.LayoutState") -> str:
    """It can be edited and given back."""
    lines = [
        " ".join([f"{each.name}:", *(f"({x:.10g}, {y:.10g})" for x, y in each.corners)])
        + (f" height {each.height:g}" if each.height else "")
        for each in state.outlines
    ]
    grid = state.map and f"{state.map.width} by {state.map.height} cells of {state.map.resolution:g} m"
    robot = f"# The robot's radius is {state.radius:g} m, and its reach {state.reach:g} m."
    return "\n".join(
        [*(lines or ["# There are no outlines."]), f"# The map has {grid}." if grid else "# There is no map.", robot]
    )
