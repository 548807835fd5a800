"""Reading the settings file. No message quotes a value, as any may hold a password."""

import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import msgspec

from whose.adapters import files
from whose.errors import InputError
from whose.perception.models import VARIABLES

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MOST_BYTES = 32_000

_Text = Annotated[str, msgspec.Meta(min_length=1, pattern=r"^[^\0]*$")]
_Three = tuple[float, float, float]
_Four = tuple[float, float, float, float]
_Keys = tuple[str | int, ...]
"""The way to a value: the names of tables and keys, and the positions in lists."""

_MARK = "whose_marked_key"
_HEADER = re.compile(r"\s*\[")


class _Table(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Home(_Table, frozen=True):
    db: _Text | None = None
    token: _Text | None = None


class Camera(_Table, frozen=True):
    source: int | _Text
    place: _Text | None = None
    intrinsics: tuple[_Three, _Three, _Three] | None = None
    pose: tuple[_Four, _Four, _Four, _Four] | None = None

    def __post_init__(self) -> None:
        if (self.intrinsics is None) != (self.pose is None):
            raise ValueError("`intrinsics` and `pose` need each other")


class Room(_Table, frozen=True):
    x: tuple[float, float]
    y: tuple[float, float]
    height: float = 2.5
    cell: float = 0.1


class Places(_Table, frozen=True):
    floor_plan: _Text | None = None
    outlines: _Text | None = None
    map: _Text | None = None
    radius: float | None = None
    reach: float | None = None


class Service(_Table, frozen=True):
    host: _Text | None = None
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] | None = None
    aliases: list[_Text] | None = None
    certificate: _Text | None = None
    key: _Text | None = None


class Store(_Table, frozen=True):
    url: _Text | None = None


class Neo4j(_Table, frozen=True):
    url: _Text | None = None
    username: _Text | None = None
    password: _Text | None = None
    database: _Text | None = None


class Written(_Table, frozen=True):
    home: Home = Home()
    cameras: list[Camera] = []
    room: Room | None = None
    places: Places = Places()
    models: dict[str, _Text] = {}
    service: Service = Service()
    store: Store = Store()
    neo4j: Neo4j = Neo4j()


KEYS: dict[str, tuple[str, ...]] = {
    **{form.__name__.lower(): form.__struct_fields__ for form in (Home, Room, Places, Service, Store, Neo4j)},
    "cameras": Camera.__struct_fields__,
    "models": tuple(VARIABLES),
}
"""By section."""


def read(path: Path) -> dict[str, Any]:
    """The sections that set anything, as in `Written`."""
    text = files.short_text_of(path, MOST_BYTES, "check that it is the settings file")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f'{path} is not TOML ({error}); write each line like key = "value"') from None
    try:
        for keys in _keys_in(document):
            _check_known(keys)
        written = msgspec.convert(document, Written, strict=False)
        return {name: getattr(written, name) for name in document if document[name]}
    except _UnknownKeyError as error:
        keys, complaint = error.args
    except msgspec.ValidationError as error:
        keys, complaint = _explained(error)
    line = _line_of(keys, text)
    raise InputError(f"{path}{f', line {line}' if line else ''}: {complaint}")


class _UnknownKeyError(Exception):
    """Its arguments are the keys, and what to say."""


def _keys_in(document: dict[str, Any]) -> Iterator[_Keys]:
    for name, table in document.items():
        yield (name,)
        if isinstance(table, dict):
            yield from ((name, key) for key in table)
        elif isinstance(table, list):
            yield from ((name, at, key) for at, each in enumerate(table) if isinstance(each, dict) for key in each)


def _check_known(keys: _Keys) -> None:
    table, key, tables = str(keys[0]) if len(keys) > 1 else None, str(keys[-1]), Written.__struct_fields__
    if key in (known := KEYS[table] if table else tables):
        return
    elsewhere = [_header(each) for each in tables if key in KEYS[each]]
    if nearest := get_close_matches(key.lower(), known, 1, 0.8 if elsewhere else 0.6):
        advice = f"did you mean {nearest[0]!r}?"
    elif elsewhere:
        advice = f"it belongs under {' or '.join(elsewhere)}"
    else:
        advice = f"choose from {', '.join(known)}"
    what = f"{_header(table)} has no key" if table else "there is no section"
    raise _UnknownKeyError(keys, f"{what} {key[:40]!r}; {advice}")


def _header(table: str) -> str:
    return f"[[{table}]]" if table == "cameras" else f"[{table}]"


def _explained(error: msgspec.ValidationError) -> tuple[_Keys, str]:
    """msgspec says: Expected `int`, got `str` - at `$.cameras[0].source`."""
    cause, _, where = str(error).partition(" - at ")
    keys = tuple(int(each) if each.isdecimal() else each for each in re.findall(r"\w+", where))
    names = [each for each in keys if isinstance(each, str)]
    if len(keys) == 1 and cause.startswith("Expected") and "..." not in where:
        return keys, f"{names[0]} is a section; begin it with the line {_header(names[0])}"
    cause = re.sub("matching regex .*", "with no null character", cause)
    cause = cause.replace(" | null", "").replace("`str`", "text in quotes").replace("Object missing", "it lacks the")
    return keys, f"cannot use {'.'.join(names)} ({cause[0].lower()}{cause[1:]}); correct it"


def _line_of(keys: _Keys, text: str) -> int | None:
    """The parser tells no lines. The one that names a key is that in which renaming it shows in the key's table."""
    at = max(number for number, each in enumerate(keys) if isinstance(each, str))
    key, lines = str(keys[at]), text.split("\n")
    candidates = [number for number, line in enumerate(lines) if key in line]
    if at == 0 and len(keys) > 1 and isinstance(position := keys[1], int):
        candidates = [number for number in candidates if _HEADER.match(lines[number])][position:]
    for number in candidates[:50]:
        marked = [*lines[:number], lines[number].replace(key, _MARK, 1), *lines[number + 1 :]]
        try:
            table: Any = tomllib.loads("\n".join(marked))
            for each in keys[:at]:
                table = table[each]
        except (tomllib.TOMLDecodeError, LookupError):
            continue
        if _MARK in table:
            return number + 1
    return None
