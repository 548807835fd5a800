"""Where an item is in a camera's view, and from where to look at a person."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from whose.ontology.seen import Corners
from whose.ontology.space import Pose

Status = Literal["found", "absent", "ambiguous"]
Clue = Literal["looks", "holder", "position", "elimination"]


class Sought(NamedTuple):
    id: str
    name: str
    category: str


@dataclass(frozen=True)
class Mask:
    """A thing's pixels, in COCO's uncompressed run-length form.

    `size` is the picture's rows and columns. `counts` are runs down the columns, outside and inside by turns.
    """

    size: tuple[int, int]
    counts: list[int] = field(repr=False)

    @classmethod
    def of(cls, pixels: Any) -> "Mask":
        """From an array of rows x columns of booleans."""
        import numpy as np

        changes = np.flatnonzero(np.diff(pixels.ravel("F"), prepend=False))
        return cls(pixels.shape, np.diff([0, *changes, pixels.size]).tolist())

    @property
    def array(self) -> Any:
        """Rows x columns of booleans, as a NumPy array."""
        import numpy as np

        return np.repeat(np.arange(len(self.counts)) % 2 == 1, self.counts).reshape(self.size, order="F")


@dataclass(frozen=True)
class Position:
    """In metres, at the picture's `time`, in the axes called `frame_id`.

    Those are the map's if it is `on_map`, and otherwise the camera's: x right, y down and z ahead.
    """

    x: float
    y: float
    z: float
    frame_id: str
    on_map: bool
    time: datetime


@dataclass(frozen=True)
class Candidate:
    """A thing in view that may be the item. `could_be` names all the items that it looks like, the likeliest first."""

    place: str | None
    box: Corners
    mask: Mask
    position: Position | None
    held: bool
    holder: str | None
    could_be: list[str]


@dataclass(frozen=True)
class Located:
    """Only a `found` item has a box, a mask and `by`, which says what told it from the others.

    Its `position` needs depth. `holder` is a name if the face of whoever has it is known. Only an `ambiguous` item
    has `candidates`. `time` is the picture's, and `place` is the camera's if that is known.
    """

    item: str
    status: Status
    say: str
    time: datetime
    place: str | None = None
    box: Corners | None = None
    mask: Mask | None = None
    position: Position | None = None
    held: bool = False
    holder: str | None = None
    by: Clue | None = None
    candidates: list[Candidate] = field(default_factory=list)


@dataclass(frozen=True)
class BestView:
    """Where to stand and which way to face, or None if there is no such place. `travel` is the drive in metres.

    `utility` is 1 for a robot that already stands 1.5 m in front of the person.
    """

    pose: Pose | None
    say: str
    utility: float = 0
    travel: float = 0
