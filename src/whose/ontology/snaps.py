"""The small pictures by which the family knows a person or a thing."""

from dataclasses import dataclass
from typing import Literal

from whose.ontology.times import Milliseconds

Subject = Literal["person", "item"]

JPEG = "image/jpeg"


@dataclass(frozen=True)
class Snap:
    """A picture on its way to the home. `person` and `item` are ids, or empty, as in the sighting that it came with."""

    of: Subject
    person: str
    item: str
    data: bytes
    time: Milliseconds | None = None
    """None for a photo that was enrolled, which no correction of sightings concerns."""
    place: str = ""
    worth: float = 0
    """Of a camera's pictures, those that are worth most are kept."""
    is_personal: bool = False
    """Whether it shows somebody, and not only a hand."""
    is_by_face: bool = False
    """Whether a face told who the person is."""
