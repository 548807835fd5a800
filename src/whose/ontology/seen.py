"""What is seen in a picture. Boxes are x1, y1, x2, y2 in its pixels."""

from dataclasses import dataclass

from whose.ontology.values import Relation

Corners = tuple[float, float, float, float]


@dataclass(frozen=True)
class Carried:
    """Something that a person holds or wears in a picture. Boxes are x1, y1, x2, y2 in pixels."""

    category: str
    relation: Relation
    item_box: Corners
    person_box: Corners
    confidence: float
