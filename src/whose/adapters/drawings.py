"""A picture with what was seen drawn on it."""

import io
import os
import subprocess
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont, PngImagePlugin

from whose.adapters import files
from whose.errors import InputError
from whose.ontology.documents import Document
from whose.perception.anatomy.bodies import Body
from whose.perception.geometry import Box, Floats, Image, Mask, fitted

COLOURS = "#ffb000", "#56b4e9", "#2fd6a3", "#ff7fbf", "#f0e442", "#b39dff"

_SMALLEST, _LARGEST = 960, 1920
_SIGNATURE = "Drawn by whose"
_FORMATS = {".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png"}
_LONGEST_LABEL = 100
_OPENCVS_FONT = Path(cv2.__file__).parent / "qt/fonts/DejaVuSans.ttf"
_IN_NO_FONT = "\U0010ffff"
_BONES = [(11, 12), (11, 23), (12, 24), (23, 24), *((n, n + 2) for n in (11, 12, 13, 14, 23, 24, 25, 26))]


def check_target(to: str | os.PathLike[str], endings: Collection[str] = (".jpeg", ".jpg", ".png")) -> None:
    """A slip must not replace a photo with its drawing."""
    if (path := Path(to).expanduser()).suffix.lower() not in endings:
        raise InputError(f"cannot draw to {to}; end its name with {' or '.join(endings)}")
    if path.exists():
        with suppress(OSError, Pillow.DecompressionBombError), Pillow.open(path) as earlier:
            if earlier.info.get("comment") in (_SIGNATURE, _SIGNATURE.encode()):
                return
        raise InputError(f"{to} is there already, and is not an earlier drawing; choose another name")


def draw(
    image: Image, people: Mapping[Body, str], things: Iterable[tuple[Body, Box, str]], to: str | os.PathLike[str]
) -> None:
    """Each person has a label and a colour, and what they carry has their colour."""
    canvas, colours = Canvas(image), dict(zip(people, cycle(COLOURS)))
    for body, colour in colours.items():
        canvas.keypoints(body, colour)
    labelled = [*((body, body.box, label) for body, label in people.items()), *things]
    for body, box, _ in labelled:
        canvas.box(box, colours[body])
    for body, box, label in labelled:
        canvas.label(label, box, colours[body])
    _save(canvas.picture, to)


def save_mask(mask: Mask | None, to: str | os.PathLike[str]) -> None:
    """With none, an earlier one goes, or it would be taken for this one. `check_target` comes first."""
    if mask is None:
        Path(to).expanduser().unlink(missing_ok=True)
    else:
        _save(Pillow.fromarray(mask.astype(np.uint8) * 255), to)


def _save(picture: Pillow.Image, to: str | os.PathLike[str]) -> None:
    form, text = _FORMATS[Path(to).suffix.lower()], PngImagePlugin.PngInfo()
    text.add_text("comment", _SIGNATURE)
    picture.save(file := io.BytesIO(), form, quality=90, comment=_SIGNATURE, pnginfo=text)
    file.seek(0)
    files.save(Document(f"image/{form}", file), to)


class Canvas:
    """It is of a size that can be read, whatever the photo's."""

    def __init__(self, image: Image, smallest: int = _SMALLEST) -> None:
        size = int(np.clip(Box.of(image).size, smallest, _LARGEST))
        self._scale = size / Box.of(image).size
        self.picture = Pillow.fromarray(image if self._scale == 1 else fitted(image, size))
        self._pen, self._font_size = ImageDraw.Draw(self.picture), max(size // 56, 14)
        self._stroke = size // 300
        self._labels: list[Box] = []

    def box(self, box: Box, colour: str) -> None:
        if box.area > 0:
            self._pen.rectangle(self._placed(box.corners), outline=colour, width=self._stroke)

    def outline(self, box: Box) -> None:
        """Black and white, to be seen on any background."""
        if box.area > 0:
            self._pen.rectangle(self._placed(box.corners), outline="black", width=2)
            self._pen.rectangle(self._placed(box.corners), outline="white")

    def ring(self, centre: Floats) -> None:
        self._pen.circle(self._placed(centre), 6 * self._stroke + 1, outline="black", width=self._stroke + 2)
        self._pen.circle(self._placed(centre), 6 * self._stroke, outline="white", width=self._stroke)

    def keypoints(self, body: Body, colour: str) -> None:
        for bone in map(list, _BONES):
            if body.pose and body.pose.visible[bone].all():
                self._pen.line(self._placed(body.pose.points[bone]), colour, max(self._stroke // 2, 1))
        for anchor in body.anchors:
            for point in anchor.points:
                self._pen.circle(self._placed(point), self._stroke * (1 if anchor.has_fingers else 2), colour, "black")

    def label(self, text: str, box: Box, colour: str) -> None:
        """Above the box, within the picture, and below any label that it would cover."""
        width, height = (tag := _tag(text, self._font_size, colour)).size
        left, top = map(round, self._placed(box.corners[0]))
        left, top = max(min(left, self.picture.width - width), 0), max(top - height, 0)
        while any(Box(left, top, left + width, top + height).clipped(other).area for other in self._labels):
            top += height
        self._labels.append(Box(left, top, left + width, top + height))
        self.picture.paste(tag, (left, top))

    def caption(self, text: str, across: float, down: float) -> None:
        """From 0, 0 in the top left corner to 1, 1 in the bottom right."""
        tag = _tag(text, self._font_size, "white")
        left, top = (self.picture.width - tag.width) * across, (self.picture.height - tag.height) * down
        self.picture.paste(tag, (max(round(left), 0), round(top)))

    def _placed(self, points: Floats) -> list[float]:
        return [float(each) for each in (points * self._scale).ravel()]


@lru_cache(maxsize=128)
def _tag(text: str, size: int, colour: str) -> Pillow.Image:
    """Letters that no font has are written as their codes, since empty boxes would make two names look alike."""
    text = " ".join(text[:_LONGEST_LABEL].split())
    font, missing = _font(frozenset(letter for letter in text if not letter.isascii()), size)
    text = " " + "".join(ascii(letter)[1:-1] if letter in missing else letter for letter in text)
    *_, width, height = font.getbbox(f"{text} |")
    tag = Pillow.new("RGB", (round(width), round(height) + 1), colour)
    ImageDraw.Draw(tag).text((0, 0), text, "black", font)
    return tag


@lru_cache(maxsize=128)
def _font(letters: frozenset[str], size: int) -> tuple[ImageFont.FreeTypeFont | ImageFont.ImageFont, set[str]]:
    """The one that lacks the fewest of these, and those that it lacks. Pillow's own has little more than ASCII."""
    fonts = [ImageFont.load_default(size)]
    for file in [*_installed_font(letters), _OPENCVS_FONT] if letters else []:
        with suppress(OSError):
            fonts.append(ImageFont.truetype(file, size))
    lacking = [
        (font, {letter for letter in letters if bytes(font.getmask(letter)) == bytes(font.getmask(_IN_NO_FONT))})
        for font in fonts
    ]
    return min(lacking, key=lambda each: len(each[1]))


def _installed_font(letters: frozenset[str]) -> list[Path]:
    pattern = f"sans:charset={' '.join(f'{ord(letter):x}' for letter in letters)}"
    try:
        return [Path(os.fsdecode(subprocess.check_output(["fc-match", "--format=%{file}", pattern], timeout=10)))]
    except (OSError, subprocess.SubprocessError):
        return []
