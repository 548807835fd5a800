"""What needs no store."""

import os
from typing import TYPE_CHECKING, Any

from whose.knowledge.extras import needing
from whose.ontology.seen import Carried
from whose.ontology.space import Pose
from whose.perception.models import Models

if TYPE_CHECKING:
    from whose.adapters.photos import Photo
    from whose.ontology.errands import Plan, Step
    from whose.ontology.layout import OccupancyMap
    from whose.ontology.located import BestView


def see(photo: "Photo", *, draw: str | os.PathLike[str] | None = None, models: Models | None = None) -> list[Carried]:
    """What the people in a photo hold and wear. The photo is a path, or an array of RGB bytes.

    `draw` is a JPEG or PNG file to save it to, with boxes, keypoints and labels.
    """
    with needing("vision"):
        from whose.knowledge.sight import seeing
    return seeing.see(photo, models or Models(), None, draw)


def best_view(
    person: Pose,
    robot: tuple[float, float],
    map: "OccupancyMap | str | os.PathLike[str]",
    *,
    radius: float | None = None,
) -> "BestView":
    """Like `KnowledgeBase.best_view`, on this map: the YAML file of a ROS map, or an `OccupancyMap`."""
    from whose.ontology.layout import Layout
    from whose.reasoning import best_view

    if isinstance(map, str | os.PathLike):
        from whose.adapters import maps

        map = maps.read(map)
    return best_view.best_view(person, robot, Layout(grid=map.grid, radius=Layout.radius if radius is None else radius))


def speak(text: str, to: str | os.PathLike[str] | None = None, *, models: Models | None = None) -> None:
    """Say it aloud, or write it to a WAV file."""
    with needing("voice"):
        from whose.adapters.sound import speaking
    speaking.speak(text, models or Models(), to)


def steps(plan: "Plan | str | os.PathLike[str]", solution: str) -> "list[Step]":
    """What a planner printed, with the home's names. `plan` is what `KnowledgeBase.plan` gave, or its `out` folder."""
    from whose.adapters.pddl import folders, solutions

    return solutions.read(solution, folders.read(plan) if isinstance(plan, str | os.PathLike) else plan)


def parse(sentence: str) -> dict[str, Any]:
    """The steps that a sentence asks for. Questions, and what is not understood, have none."""
    from whose.query.english import utterance

    understood = utterance.parse(sentence)
    return {"steps": [step.to_json() for step in understood.steps] if understood else []}
