"""The commands that tell a robot which thing to grasp."""

import click

import whose
from whose.interfaces import display
from whose.interfaces.terminal import knowledge_base, show
from whose.knowledge.extras import needing_vision

_FILE = click.Path(exists=True, dir_okay=False)

commands = click.Group()


@commands.command()
@click.argument("item")
@click.argument("photo", required=False, type=_FILE)
@click.option("--depth", type=_FILE, help="The photo's depth, as a 16-bit PNG in millimetres.")
@click.option("--focal-length", type=float, help="The camera's, in pixels. It goes with --depth.")
@click.option("--mask", metavar="FILE.png", help="Save the item's pixels, white on black.")
def locate(item: str, photo: str | None, depth: str | None, focal_length: float | None, mask: str | None) -> None:
    """Find that very item in a photo, or in what a running watch sees now. Or say that it is absent or ambiguous.

    Example: whose locate cup-1 table.jpg --mask cup.png
    """
    picture: str | whose.DepthPhoto | None = photo
    if photo and depth and focal_length is not None:
        with needing_vision():
            picture = whose.DepthPhoto.from_files(photo, depth, focal_length)
    elif depth or focal_length is not None:
        raise click.UsageError("for a position, give a photo, --depth and --focal-length together")
    with knowledge_base() as kb:
        show(kb.locate(item, picture, save_mask=mask), _located)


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
