"""The `whose` command."""

import click

from whose.interfaces.terminal import Commands

_TOPICS = {
    "Sightings and owners": ["learning"],
    "Talking": ["talking"],
    "Plans and goals": ["planning"],
    "Queries and copies": ["reading"],
    "Whereabouts and routines": ["foreseeing"],
    "Seeing": ["seeing", "locating"],
    "Correcting it": ["overruling"],
    "Privacy": ["privacy"],
    "The page, the service and ROS": ["page", "serving", "ros"],
    "Setting up": ["setting_up"],
}
"""With their modules in `commands`. Those that a robot runs often are first, as the rest are then not loaded."""


@click.group(
    cls=Commands, topics=_TOPICS, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120}
)
@click.version_option(package_name="whose")
def main() -> None:
    """Learn who owns what by watching, and turn "take my cup" into a goal for a robot.

    \b
    Start with:        whose demo
    What is missing:   whose doctor
    About a command:   whose help COMMAND
    """
