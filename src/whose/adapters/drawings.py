"""A photo with what was seen drawn on it."""

import io
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont, PngImagePlugin

from whose.adapters import files
from whose.errors import InputError
from whose.ontology.documents import Document
from whose.perception.bodies import Body
from whose.perception.geometry import Box, Floats, Image, fitted

_SMALLEST, _LARGEST = 960, 1920
_SIGNATURE = "Drawn by whose"
_FORMATS = {".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png"}
_COLOURS = "#ffb000", "#56b4e9", "#2fd6a3", "#ff7fbf", "#f0e442", "#b39dff"
_BONES = [(11, 12), (11, 23), (12, 24), (23, 24), *((n, n + 2) for n in (11, 12, 13, 14, 23, 24, 25, 26))]


def check_target(to: str | os.PathLike[str]) -> None:
    """A slip must not replace a photo with its drawing."""
    if (path := Path(to).expanduser()).suffix.lower() not in _FORMATS:
        raise InputError(f"cannot draw to {to}; end its name with .jpg or .png")
    if path.exists():
        with suppress(OSError, Pillow.DecompressionBombError), Pillow.open(path) as earlier:
            if earlier.info.get("comment") in (_SIGNATURE, _SIGNATURE.encode()):
                return
        raise InputError(f"{to} is there already, and is not an earlier drawing; choose another name")


def draw(
    image: Image, people: Mapping[Body, str], things: Iterable[tuple[Body, Box, str]], to: str | os.PathLike[str]
) -> None:
    """Each person has a label and a colour, and what they carry has their colour."""
    canvas, colours = _Canvas(image), dict(zip(people, cycle(_COLOURS)))
    for body, colour in colours.items():
        canvas.keypoints(body, colour)
    labelled = [*((body, body.box, label) for body, label in people.items()), *things]
    for body, box, _ in labelled:
        canvas.box(box, colours[body])
    for body, box, label in labelled:
        canvas.label(label, box, colours[body])

    form, text = _FORMATS[Path(to).suffix.lower()], PngImagePlugin.PngInfo()
    text.add_text("comment", _SIGNATURE)
    canvas.picture.save(file := io.BytesIO(), form, quality=90, comment=_SIGNATURE, pnginfo=text)
    file.seek(0)
    files.save(Document(f"image/{form}", file), to)


class _Canvas:
    """It is of a size that can be read, whatever the photo's."""

    def __init__(self, image: Image) -> None:
        size = int(np.clip(Box.of(image).size, _SMALLEST, _LARGEST))
        self.picture, self._scale = Pillow.fromarray(fitted(image, size)), size / Box.of(image).size
        self._pen, self._font = ImageDraw.Draw(self.picture), ImageFont.load_default(size // 56)
        self._stroke = size // 300
        self._labels: list[Box] = []

    def box(self, box: Box, colour: str) -> None:
        self._pen.rectangle(self._placed(box.corners), outline=colour, width=self._stroke)

    def keypoints(self, body: Body, colour: str) -> None:
        for bone in map(list, _BONES):
            if body.pose and body.pose.visible[bone].all():
                self._pen.line(self._placed(body.pose.points[bone]), colour, max(self._stroke // 2, 1))
        for anchor in body.anchors:
            for point in anchor.points:
                self._pen.circle(self._placed(point), self._stroke * (1 if anchor.has_fingers else 2), colour, "black")

    def label(self, text: str, box: Box, colour: str) -> None:
        """Above the box, within the picture, and below any label that it would cover."""
        *_, width, height = self._pen.textbbox((0, 0), f" {text} |", self._font)
        left, top = self._placed(box.corners[0])
        left, top = max(min(left, self.picture.width - width), 0), max(top - height, 0)
        while any(Box(left, top, left + width, top + height).clipped(other).area for other in self._labels):
            top += height
        self._labels.append(Box(left, top, left + width, top + height))
        self._pen.rectangle(self._labels[-1], colour)
        self._pen.text((left, top), f" {text}", "black", self._font)

    def _placed(self, points: Floats) -> list[float]:
        return [float(each) for each in (points * self._scale).ravel()]
