"""What is seen in a picture. Boxes are x1, y1, x2, y2 in its pixels."""

from dataclasses import dataclass

from whose.ontology.values import Relation

Corners = tuple[float, float, float, float]


@dataclass(frozen=True)
class Carried:
    """Something that a person holds or wears in a picture. A thing of no known category is an `item`."""

    category: str
    relation: Relation
    item_box: Corners
    person_box: Corners
    confidence: float
    item: str | None = None
    person: str | None = None
    """These two are names, if a home was asked and knows them."""


@dataclass(frozen=True)
class Found:
    """Where somebody's face is, and for a video how many seconds into it. `faces` is how many were looked at."""

    name: str
    present: bool
    box: Corners | None
    seconds: float | None
    faces: int
