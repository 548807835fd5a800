"""Telling a ROS bag by its name, with no library loaded."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from whose.adapters.photos import is_a_photo
from whose.adapters.sources.folders import listed
from whose.errors import InputError

_FILE = re.compile(r"[^.].*\.(bag(\.active)?|(db3|mcap)(\.zstd)?)", re.IGNORECASE | re.DOTALL)
_METADATA = "metadata.yaml"
_CHOICES = "camera", "depth", "map"


class BagPath(NamedTuple):
    """As in `run.bag?camera=head&map=world`."""

    path: Path
    files: list[Path]
    camera: str | None = None
    depth: str | None = None
    map: str = "map"


def bag_at(text: str) -> BagPath | None:
    """None if it is no bag."""
    written, _, query = (text, "", "") if os.path.lexists(text) else text.partition("?")
    path = Path(os.path.expanduser(written))  # noqa: PTH111, as Path's raises an error for an unknown user.
    try:
        files = _files(path.parent if path.name == _METADATA else path) if written else []
    except OSError:
        return None
    if not files:
        return None
    choices = {name: value for name, _, value in (each.partition("=") for each in query.split("&") if each)}
    if not all(name in _CHOICES and value for name, value in choices.items()):
        raise InputError(f"a bag takes {', '.join(_CHOICES)} after its name; write it like '{written}?camera=head'")
    return BagPath(path, files, **choices)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if _FILE.fullmatch(path.name) and path.is_file() else []
    entries = listed(path)
    files = [each for each in entries if _FILE.fullmatch(each.name) and each.is_file()]
    # A bag may lie beside the pictures that were taken out of it.
    is_of_pictures = files and path / _METADATA not in entries and any(is_a_photo(e) or e.is_dir() for e in entries)
    # A recorder that was killed leaves a file both as it is and half compressed.
    return [] if is_of_pictures else [each for each in files if each.with_suffix("") not in files]
