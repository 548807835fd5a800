"""A folder of pictures, with or without depth, as a recording."""

import logging
import re
from functools import partial
from pathlib import Path

from whose.adapters.photos import is_a_photo, read_photo
from whose.adapters.sources import camera_file, depth_maps, picture_times
from whose.adapters.sources.frames import UNTIMED_RATE, Frame, Shot, Shots, capped
from whose.adapters.sources.source import Source
from whose.errors import InputError
from whose.ontology.times import Milliseconds
from whose.perception.geometry import Depth, Image

_COLOUR_FOLDERS = "rgb", "color", "colour"
_EXPECTED = {camera_file.NAME, "rgb.txt", "depth.txt", "groundtruth.txt", "accelerometer.txt"}
# Pillow knows these too, but they are documents and data.
_NOT_PICTURES = ".pdf", ".ps", ".eps", ".h5", ".hdf"
_MOST_NAMED = _DEPTH_MAPS_TO_TRY = 3

_log = logging.getLogger(__name__)


class Folder(Source):
    def __init__(self, path: Path, start: Milliseconds | None) -> None:
        self._path = path
        self._passed_over: list[Path] = []
        entries = {entry.name.lower(): entry for entry in listed(path)}
        self._camera = camera_file.read(entries.get(camera_file.NAME))
        pictures, maps = self._pictures_and_maps(entries)
        if not any(map(_is_readable, pictures)):
            raise InputError(f"there is no picture that can be read in {path}; give their folder, or videos by name")
        self._maps = self._usable(depth_maps.matched(pictures, maps)) if maps else {}
        timed, is_a_guess = picture_times.timed(pictures, self._camera.frames_per_second)
        if is_a_guess:
            _log.info(
                "The pictures in %s have no times, and are taken as %d a second. For another rate, "
                'write {"frames_per_second": 30} in %s.',
                *(path, UNTIMED_RATE, path / camera_file.NAME),
            )
        shift = 0 if start is None else start - timed[0][0]
        self._pictures = [(time + shift, picture) for time, picture in timed]
        super().__init__(str(path), self._pictures[0][0], len(timed))

    def _pictures_and_maps(self, entries: dict[str, Path]) -> tuple[list[Path], list[Path]]:
        colour = next((entries[name] for name in _COLOUR_FOLDERS if name in entries and entries[name].is_dir()), None)
        depth = entries["depth"] if "depth" in entries and entries["depth"].is_dir() else None
        pictures, maps = [], []
        for entry in (each for folder in (self._path, colour, depth) if folder for each in listed(folder)):
            if not _is_a_picture(entry) or (colour and entry.parent == self._path):
                if entry not in (colour, depth) and entry.name.lower() not in _EXPECTED:
                    self._passed_over.append(entry)
            elif entry.parent == depth or depth_maps.is_named_as_depth(entry):
                maps.append(entry)
            else:
                pictures.append(entry)
        return pictures, maps

    def _usable(self, maps: dict[Path, Path]) -> dict[Path, Path]:
        """A guess at the units or the lens would make everything the wrong size."""
        if not self._camera.focal_length or not self._camera.depth_units_per_metre:
            _log.warning(
                "Watching %s without its depth. To use it, give the lens and the units in %s, like %s.",
                *(self._path, self._path / camera_file.NAME, camera_file.EXAMPLE),
            )
            return {}
        problem = f"no depth map in {self._path} belongs to a picture; name them alike, as 1_rgb.jpg and 1_depth.png"
        for picture, depth in list(maps.items())[:_DEPTH_MAPS_TO_TRY]:
            try:
                self._depth(depth, read_photo(picture))
            except InputError as error:
                problem = str(error)
            else:
                return maps
        raise InputError(problem)

    def _shots(self) -> Shots:
        try:
            for time, picture in self._pictures:
                yield Shot(time, partial(self._develop, picture))
        finally:
            if names := [str(each.relative_to(self._path)) for each in self._passed_over]:
                more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
                _log.warning(
                    "In %s, passed over what is hidden, damaged or no picture: %s%s.",
                    *(self.name, ", ".join(names[:_MOST_NAMED]), more),
                )

    def _develop(self, picture: Path, time: Milliseconds) -> Frame | None:
        try:
            image = read_photo(picture)
        except InputError:
            self._passed_over.insert(0, picture)
            return None
        try:
            return capped(time, image, self._depth(self._maps[picture], image) if picture in self._maps else None)
        except InputError:
            self._passed_over.insert(0, self._maps[picture])
            return capped(time, image)

    def _depth(self, path: Path, image: Image) -> Depth | None:
        return depth_maps.read(path, image, self._camera.depth_units_per_metre or 1, self._camera.focal_length or 1)


def listed(folder: Path) -> list[Path]:
    """With 2 before 10."""

    def natural(path: Path) -> tuple[list[str | int], str]:
        pieces = re.split("([0-9]+)", path.stem.casefold())
        return [int(piece) if n % 2 else piece for n, piece in enumerate(pieces)], path.name

    return sorted(folder.iterdir(), key=natural)


def _is_a_picture(path: Path) -> bool:
    has_the_name = is_a_photo(path) and not path.name.startswith(".") and path.suffix.lower() not in _NOT_PICTURES
    return has_the_name and path.is_file()


def _is_readable(picture: Path) -> bool:
    try:
        read_photo(picture)
    except InputError:
        return False
    return True
