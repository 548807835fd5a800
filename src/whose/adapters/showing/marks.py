"""Drawing on a frame what was made of it."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image as Pillow

from whose.adapters.drawings import COLOURS, Canvas
from whose.adapters.sources.frames import Frame
from whose.ontology import times
from whose.ontology.times import Milliseconds
from whose.perception.geometry import Box, Image

_SMALLEST, _DARK = 640, 32


class Marks(NamedTuple):
    labelled: Sequence[tuple[Box, str, int]] = ()
    """Boxes, each with a label and a colour's number."""
    window: Box | None = None
    """Where the detector looked."""
    focus: tuple[float, float] | None = None
    """The point that attention is on."""


def marked(frame: Frame, marks: Marks) -> Pillow.Image:
    canvas = Canvas(frame.image, _SMALLEST)
    if marks.window is not None:
        canvas.outline(marks.window)
    for box, _, colour in marks.labelled:
        canvas.box(box, COLOURS[colour % len(COLOURS)])
    for box, label, colour in marks.labelled:
        if label:
            canvas.label(label, box, COLOURS[colour % len(COLOURS)])
    if marks.focus is not None:
        canvas.ring(np.asarray(marks.focus, np.float32))
    return _stamped(canvas, frame.time)


def notice(text: str, time: Milliseconds, shape: tuple[int, ...]) -> Pillow.Image:
    """In place of a frame of that shape."""
    canvas = Canvas(np.full(shape, _DARK, np.uint8), _SMALLEST)
    canvas.caption(text, 0.5, 0.5)
    return _stamped(canvas, time)


def as_jpeg(frame: Frame, marks: Marks) -> bytes:
    marked(frame, marks).save(file := io.BytesIO(), "jpeg", quality=80)
    return file.getvalue()


def as_bgr(picture: Pillow.Image) -> Image:
    return np.frombuffer(picture.tobytes("raw", "BGR"), np.uint8).reshape(picture.height, picture.width, 3)


def _stamped(canvas: Canvas, time: Milliseconds) -> Pillow.Image:
    canvas.caption(f"{times.to_datetime(time).astimezone():%Y-%m-%d %H:%M:%S}", 0, 1)
    return canvas.picture
