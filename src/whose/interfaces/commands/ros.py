"""The command that runs the node."""

import signal
import threading

import click

from whose.errors import ModelError
from whose.interfaces.terminal import shared_knowledge_base

commands = click.Group()


@commands.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[--ros-args ...]", nargs=-1, type=click.UNPROCESSED)
def ros(arguments: tuple[str, ...]) -> None:
    """Run as a ROS 2 node, which watches the robot's camera and turns heard text into goals, until Ctrl-C.

    Example: whose ros --ros-args -r whose/image:=/camera/color/image_raw -r whose/heard:=/speech
    """
    if arguments and arguments[0] != "--ros-args":
        raise click.UsageError(f"{arguments[0]} is not an option; remap topics and set parameters after --ros-args")
    try:
        from whose.interfaces.ros.node import Node
    except ImportError as error:
        raise ModelError(
            f"the node needs ROS 2 ({error}); source its setup.bash, and install whose for the Python that ROS uses"
        ) from error
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with Node(arguments) as node, shared_knowledge_base(create=True) as kb:
        node.run(kb, until=stopping)
