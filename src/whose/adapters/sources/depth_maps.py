"""The depth that belongs to each picture of an RGB-D folder."""

import re
from bisect import bisect
from collections.abc import Sequence
from pathlib import Path

from whose.adapters.photos import DepthPhoto, read_depth, read_photo
from whose.adapters.sources import picture_times
from whose.errors import InputError
from whose.ontology.times import Milliseconds
from whose.perception.geometry import Depth, Image

_ROLE = re.compile(r"[-_. ]?(?<![a-z])(?:rgb|colou?r|depth)(?![a-z])[-_. ]?")
_FORMATS = ".png", ".tif", ".tiff", ".pgm"
# As in the TUM benchmark's own tools.
_FARTHEST_APART: Milliseconds = 20


def is_named_as_depth(path: Path) -> bool:
    return path.suffix.lower() in _FORMATS and any("depth" in role for role in _ROLE.findall(path.stem.lower()))


def matched(pictures: Sequence[Path], maps: Sequence[Path]) -> dict[Path, Path]:
    """By name, or else by the times in the names."""
    by_name = {_key(path): path for path in maps}
    by_time = sorted((time, path) for path in maps if (time := _time(path)) is not None)
    matches = {}
    for picture in pictures:
        if namesake := by_name.get(_key(picture)):
            matches[picture] = namesake
        elif by_time and (time := _time(picture)) is not None:
            later = bisect(by_time, time, key=lambda each: each[0])
            apart, nearest = min((abs(at - time), path) for at, path in by_time[max(later - 1, 0) : later + 1])
            if apart <= _FARTHEST_APART:
                matches[picture] = nearest
    return matches


def read(path: Path, image: Image, units_per_metre: float, focal_length: float) -> Depth | None:
    photo = DepthPhoto.from_files(image, path, focal_length, units_per_metre)
    try:
        read_photo(photo)
    except InputError as error:
        raise InputError(f"in {path}, {error}") from None
    return read_depth(photo)


def _key(path: Path) -> str:
    return _ROLE.sub("", path.stem.lower())


def _time(path: Path) -> Milliseconds | None:
    return picture_times.in_name(path.stem) or picture_times.since_the_start(_key(path))
