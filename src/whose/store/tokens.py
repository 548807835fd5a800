"""The tokens that a home has given out. Only their digests are kept."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import filelock

from whose.errors import InputError, StoreError
from whose.ontology.days import local
from whose.ontology.names import name_key
from whose.ontology.times import now
from whose.ontology.values import required_name
from whose.store.folder import Folder, write_json


@dataclass(frozen=True)
class Grant:
    name: str
    read_only: bool
    time: datetime
    add_only: bool = False
    """Whether it reads, and adds sightings and looks, and nothing else."""


class Tokens:
    """Those of the knowledge base in `folder`. A running service follows each change at once.

    They are managed only through the folder, so that no token can make or keep another.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        if "://" in str(folder):
            raise InputError("tokens are managed on the service's own machine; give its folder")
        self._path = Folder(Path(folder).expanduser().absolute()).path / "tokens.json"
        self._last_read: tuple[bytes, dict[str, Grant]] = b"{}", {}

    def grant(self, name: str, *, read_only: bool = False, add_only: bool = False) -> str:
        """A new token for the client of this name. It cannot be shown again."""
        if read_only and add_only:
            raise InputError("a token that only reads cannot add; choose one of the two")
        name, token = required_name(name, "name"), new_token()
        with self._changing() as grants:
            if any(name_key(each.name) == name_key(name) for each in grants.values()):
                raise InputError(f"{name!r} already has a token; revoke that first, or choose another name")
            grants[_digest(token)] = Grant(name, read_only, local(now()), add_only)
        return token

    def revoke(self, name: str) -> None:
        with self._changing() as grants:
            if not (theirs := [key for key, each in grants.items() if name_key(each.name) == name_key(name)]):
                raise InputError(f"{name!r} has no token; `whose tokens` lists who has")
            del grants[theirs[0]]

    def all(self) -> list[Grant]:
        return list(self._read().values())

    def find(self, token: str) -> Grant | None:
        return self._read().get(_digest(token))

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Grant]]:
        with filelock.FileLock(self._path.with_suffix(".lock")):
            yield (grants := dict(self._read()))
            rows = {key: [g.name, g.read_only, g.time.isoformat(), g.add_only] for key, g in grants.items()}
            write_json(self._path, rows)

    def _read(self) -> dict[str, Grant]:
        try:
            if (written := self._path.read_bytes()) != self._last_read[0]:
                grants = {
                    key: Grant(name, read_only, datetime.fromisoformat(time), *add_only)
                    for key, (name, read_only, time, *add_only) in json.loads(written).items()
                }
                self._last_read = written, grants
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, AttributeError):
            raise StoreError(f"{self._path} is damaged; delete it, and grant the tokens again") from None
        return self._last_read[1]


def new_token() -> str:
    return secrets.token_hex(24)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
