"""What a picture shows, as perception hands it to a conversation. People and items are given by their names."""

from dataclasses import dataclass, field
from typing import Literal

from whose.ontology.seen import Corners
from whose.ontology.values import Relation

Source = Literal["photo", "live"]
Wanted = Literal["people", "things", "lesson", "guess"]
"""What a sentence needs of a picture. A `lesson` takes more views of a thing, and a `guess` is a network's answer."""


@dataclass(frozen=True)
class Thing:
    category: str
    box: Corners
    views: bytes
    """As a gallery has them."""
    item: str | None = None
    could_be: list[str] = field(default_factory=list)
    """If it is not recognised. The likeliest first."""
    carrier: int | None = None
    """One of the scene's people."""
    relation: Relation | None = None
    is_the_subject: bool = False
    """Whether a photo was taken of it."""
    is_detected: bool = True
    """If not, it is only the photo's most salient part."""


@dataclass(frozen=True)
class Scene:
    source: Source
    people: list[str | None] = field(default_factory=list)
    """None for somebody who is not recognised."""
    things: list[Thing] = field(default_factory=list)
    place: str | None = None
    model: str = ""
    """The fingerprint of the one that made the views."""
    kinds: list[str] | None = None
    """The categories that could have been found. None for any."""
    guess: str | None = None
    """None if no network was asked, and empty if it cannot tell."""


@dataclass(frozen=True)
class Sight:
    """What the caller's cameras add to a sentence."""

    facing: str | None = None
    """Who faces the robot, and so is the likeliest speaker if none is named."""
    source: Source | None = None
    """The picture that could be looked at."""
    scene: Scene | None = None
    """What it shows, once that was wanted."""
    stops: int | None = None
    """As `Look` gave it."""


@dataclass(frozen=True)
class Look:
    """The home's wish to have the picture looked at first. `stops` is how many it had heard by then."""

    wanted: Wanted
    stops: int
