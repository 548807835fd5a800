"""The commands that tell a robot which thing to grasp, and where to stand."""

import click

import whose
from whose.interfaces import display
from whose.interfaces.terminal import FILE, knowledge_base, show
from whose.knowledge.extras import needing

commands = click.Group()


@commands.command()
@click.argument("item")
@click.argument("photo", required=False, type=FILE)
@click.option("--depth", type=FILE, help="The photo's depth, as a 16-bit PNG in millimetres.")
@click.option("--focal-length", type=float, help="The camera's, in pixels. It goes with --depth.")
@click.option("--mask", metavar="FILE.png", help="Save the item's pixels, white on black.")
def locate(item: str, photo: str | None, depth: str | None, focal_length: float | None, mask: str | None) -> None:
    """Find that very item in a photo, or in what a running watch sees now. Or say that it is absent or ambiguous.

    Example: whose locate cup-1 table.jpg --mask cup.png
    """
    picture: str | whose.DepthPhoto | None = photo
    if photo and depth and focal_length is not None:
        with needing("vision"):
            picture = whose.DepthPhoto.from_files(photo, depth, focal_length)
    elif depth or focal_length is not None:
        raise click.UsageError("for a position, give a photo, --depth and --focal-length together")
    with knowledge_base() as kb:
        show(kb.locate(item, picture, save_mask=mask), _located)


@commands.command()
@click.option("--person", type=(float,) * 3, required=True, metavar="X Y HEADING", help="In metres and radians.")
@click.option("--robot", type=(float,) * 2, required=True, metavar="X Y", help="Where it is now.")
@click.option("--map", type=FILE, metavar="FILE.yaml", help="A ROS map to use, and no knowledge base.")
@click.option("--radius", type=float, help="The robot's, in metres, with --map. By default 0.3.")
def best_view(
    person: tuple[float, float, float], robot: tuple[float, float], map: str | None, radius: float | None
) -> None:
    """Give the reachable pose from which a person's face is best seen.

    Example: whose best-view --person 2 1.5 3.14 --robot 4 1.5
    """
    if map:
        found = whose.best_view(whose.Pose(*person), robot, map, radius=radius)
    elif radius is not None:
        raise click.UsageError("--radius goes with --map; the home's own is set by `whose layout`")
    else:
        with knowledge_base() as kb:
            found = kb.best_view(whose.Pose(*person), robot)
    show(found, lambda it: f"{it.say} Face {it.pose.yaw:.2f} radians." if it.pose else it.say)


def _located(located: "whose.Located") -> str:
    lines = [_where(located)] if located.box else [*map(_where, located.candidates)]
    return "\n  ".join([located.say, *lines])


def _where(seen: "whose.Located | whose.Candidate") -> str:
    parts = [f"box {display.box(seen.box or ())}"]
    if at := seen.position:
        parts.append(f"at {at.x:.2f}, {at.y:.2f}, {at.z:.2f} m {'on the map' if at.on_map else 'from the camera'}")
    if seen.held:
        parts.append(f"with {seen.holder or 'somebody'}")
    return "; ".join(parts)
