"""A detector that the user brings: a function from an RGB array to labels, boxes and scores."""

import math
import pkgutil
import re
import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from whose.errors import ModelError
from whose.ontology.names import as_words
from whose.perception.detecting.detections import Detection
from whose.perception.geometry import Box, Image
from whose.perception.models import Detect

_WEAKEST = 0.25


def is_import_path(setting: str) -> bool:
    return bool(re.fullmatch(r"(.+\.py|[\w.]+):[\w.]+", setting)) and not Path(setting).is_dir()


class OwnDetector:
    enough = 0.5

    def __init__(self, detect: Detect) -> None:
        if not callable(detect):
            raise ModelError(f"the detector is {detect!r}; give a model's name, a folder or a function")
        self._detect = detect

    @classmethod
    def imported(cls, path: str) -> "OwnDetector":
        """From `package.module:function` or `file.py:function`."""
        source, _, name = path.rpartition(":")
        try:
            return cls(runpy.run_path(source)[name] if source.endswith(".py") else pkgutil.resolve_name(path))
        except ModelError:
            raise
        except Exception as error:
            raise ModelError(f"cannot import the detector {path} ({error!r}); correct WHOSE_DETECTOR") from error

    def __call__(self, pictures: Sequence[Image]) -> list[list[Detection]]:
        return [self._in_picture(picture) for picture in pictures]

    def _in_picture(self, picture: Image) -> list[Detection]:
        try:
            answers = list(self._detect(picture.copy()))
        except Exception as error:
            raise ModelError(f"your detector failed ({error!r}); it must return a list for any RGB array") from error
        found = (_checked(answer, Box.of(picture)) for answer in answers)
        return [each for each in found if each.certainty >= _WEAKEST]


def _checked(answer: Any, picture: Box) -> Detection:
    try:
        label, corners, score = answer
        box, score = Box(*map(float, corners)), float(score)
        is_sound = isinstance(label, str) and 0 <= score <= 1 and all(map(math.isfinite, box)) and box.extent.min() >= 0
    except (TypeError, ValueError):
        is_sound = False
    if not is_sound:
        raise ModelError(
            f"your detector gave {answer!r}; each answer must be (label, (x1, y1, x2, y2) in pixels, score from 0 to 1)"
        )
    return Detection(Box.around(picture.locate(box.corners)), {as_words(label): score})
