"""Reading outlines: on each line a name, a colon, corners in metres, and for furniture a height. Or JSON."""

import os
import re

import msgspec

from whose.adapters import files
from whose.adapters.floor_plans import typed_lines
from whose.errors import InputError
from whose.ontology.layout import Outline

_FORM = "write a room like `kitchen: (0, 0) (4, 3)`, and furniture like `table: (1, 1) (2, 1.8) height 0.75`"
_LARGEST_FILE = 4_000_000
_PLAIN = str.maketrans("[]\uff08\uff09\uff0c\uff1b\u2212\u2013\u2014", "()(),;---")
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?"
_HEIGHT = re.compile(rf"\bheight\s*[:=]?\s*({_NUMBER})\s*(cm|m)?\b", re.IGNORECASE)
_CORNER = re.compile(r"\(([^()]*)\)")
_BETWEEN_CORNERS = re.compile(r"(?:[\s,;()\"']|to)*", re.IGNORECASE)


class _Written(msgspec.Struct, forbid_unknown_fields=True):
    """Or a slip in `height` would make a room of a table."""

    name: str
    corners: list[tuple[float, float]]
    height: float | None = None


def read(path: str | os.PathLike[str]) -> list[Outline]:
    text = files.short_text_of(path, _LARGEST_FILE, _FORM)
    if not (outlines := _in_json(text, path) if text.lstrip().startswith(("[", "{")) else _in_lines(text, path)):
        raise InputError(f"{path} has no outline; {_FORM}")
    return outlines


def _in_json(text: str, path: object) -> list[Outline]:
    """A list, or what `whose --json layout` prints."""
    try:
        found = msgspec.json.decode(text)
        written = msgspec.convert(found.get("outlines") if isinstance(found, dict) else found, list[_Written])
        return [Outline(each.name, each.corners, each.height) for each in written]
    except (msgspec.DecodeError, RecursionError) as error:
        example = '[{"name": "kitchen", "corners": [[0, 0], [4, 3]]}]'
        raise InputError(f"{path} is no list of outlines ({error}); write it like {example}") from None


def _in_lines(text: str, path: object) -> list[Outline]:
    outlines = []
    for number, written, line in typed_lines(text):
        try:
            outlines.append(_outline(line).checked())
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        except ValueError:
            raise InputError(f"{path}, line {number}: {written!r} is not an outline; {_FORM}") from None
    return outlines


def _outline(line: str) -> Outline:
    name, shape = re.split("[:\uff1a]", line, maxsplit=1)
    height = None
    if found := _HEIGHT.search(shape := shape.translate(_PLAIN)):
        height = _number(found[1]) / (100 if (found[2] or "").lower() == "cm" else 1)
        shape = shape.replace(found[0], "", 1)
    name = name.strip().strip("\"'\u201c\u201d\u2018\u2019")
    if not (name and _BETWEEN_CORNERS.fullmatch(_CORNER.sub("", shape))):
        raise ValueError(line)
    return Outline(name, [_corner(each) for each in _CORNER.findall(shape)], height)


def _corner(written: str) -> tuple[float, float]:
    """`1.5, 2` and `1.5 2`, or with decimal commas `1,5; 2`."""
    is_comma_decimal = ";" in written or re.fullmatch(rf"\s*{_NUMBER}(?<!,),?\s+{_NUMBER}\s*", written)
    x, y = (part.rstrip(",") for part in re.split(r"[;\s]+" if is_comma_decimal else r"\s*,\s*", written.strip()))
    return _number(x), _number(y)


def _number(written: str) -> float:
    return float(written.replace(",", "."))
