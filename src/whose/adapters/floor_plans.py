"""Reading a floor plan: on each line a room, a colon, and the rooms that it has a door to. Or the same in JSON."""

import os
import re
from collections.abc import Iterator

import msgspec

from whose.adapters import files
from whose.errors import InputError

_FORM = "write it like `hall: kitchen, living room`"
_LARGEST_FILE = 4_000_000
_COMMENT = re.compile(r"(?:^|\s)#(?!\d).*")
_COLON = re.compile("[:\uff1a]")
_SEPARATOR = re.compile("[,;\t\uff0c\u3001]")
_WRAPPING = " \t\"'[]\u201c\u201d\u2018\u2019"


def read(path: str | os.PathLike[str]) -> dict[str, list[str]]:
    text = files.short_text_of(path, _LARGEST_FILE, _FORM)
    doors = _in_json(text, path) if text.lstrip().startswith("{") else _in_lines(text, path)
    if not doors:
        raise InputError(f"{path} names no room; {_FORM}")
    return doors


def typed_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Those that say something: each one's number, its beginning as written, and itself with no comment or bullet."""
    for number, written in enumerate(text.splitlines(), 1):
        if line := _COMMENT.sub("", written).strip().removeprefix("- ").rstrip(".\x1a"):
            yield number, written.strip()[:80], line


def _in_json(text: str, path: object) -> dict[str, list[str]]:
    try:
        return msgspec.json.decode(text, type=dict[str, list[str]])
    except msgspec.DecodeError as error:
        raise InputError(f'{path} is no floor plan ({error}); write it like {{"hall": ["kitchen"]}}') from None


def _in_lines(text: str, path: object) -> dict[str, list[str]]:
    doors: dict[str, list[str]] = {}
    for number, written, line in typed_lines(text):
        parts = [_names(part) for part in _COLON.split(line)]
        if len(parts) != 2 or len(parts[0]) != 1:
            raise InputError(f"{path}, line {number}: {written!r} is not a room and its doors; {_FORM}")
        doors.setdefault(parts[0][0], []).extend(parts[1])
    return doors


def _names(text: str) -> list[str]:
    return [name for part in _SEPARATOR.split(text) if (name := part.strip(_WRAPPING))]
