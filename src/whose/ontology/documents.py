"""Values as JSON: the one form that `--json`, the service and the history share."""

import json
from collections.abc import Set
from dataclasses import is_dataclass
from datetime import date, timedelta
from typing import IO, Any, NamedTuple

from whose.errors import InputError
from whose.ontology.values import Added, Goal

_LEFT_OUT_IF_EMPTY = {Goal: {"spot", "surface", "position", "pose", "look_in", "meet_in"}, Added: {"kept", "left_out"}}


class Document(NamedTuple):
    """A result that is already written out. Whoever gets it closes the file."""

    media_type: str
    file: IO[bytes]

    def read(self) -> bytes:
        with self.file:
            return self.file.read()


def to_json(value: object) -> str:
    return _ENCODER.encode(value)


def from_json(written: str | bytes, form: Any) -> Any:
    """Read what `to_json` wrote of a value of that type."""
    import msgspec

    plain = json.loads(
        written, object_hook=lambda fields: {"from_" if k == "from" else k: v for k, v in fields.items()}
    )
    return msgspec.convert(plain, form)


def _as_plain(value: Any) -> object:
    if hasattr(value, "to_json"):
        return value.to_json()
    if optional := _LEFT_OUT_IF_EMPTY.get(type(value)):
        return {name.rstrip("_"): each for name, each in vars(value).items() if each or name not in optional}
    if is_dataclass(value):
        found, fields = vars(value), value.__dataclass_fields__
        # What a cached property has worked out is among its variables too.
        return found if len(found) == len(fields) else {name: found[name] for name in fields}
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value / timedelta(minutes=1):f}m"
    if isinstance(value, bytes):
        import base64

        return base64.b64encode(value).decode()
    if isinstance(value, Set):
        return list(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    raise InputError(f"{value!r} cannot be sent as JSON; give text, a number, a time or a list of them")


_ENCODER = json.JSONEncoder(default=_as_plain, check_circular=False)
