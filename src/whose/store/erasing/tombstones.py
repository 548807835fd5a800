"""That somebody was forgotten, without their name, so that neither a backup nor a late delivery brings them back."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from whose.errors import StoreError
from whose.ontology.names import Kind, name_key
from whose.ontology.times import Milliseconds, now
from whose.store.folder import write_json

FILE = "forgotten.json"


class Tombstone(NamedTuple):
    time: Milliseconds
    salt: str
    digest: str

    def is_of(self, kind: Kind, name: str) -> bool:
        return digest(self.salt, kind, name) == self.digest


class Tombstones:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    @cached_property
    def all(self) -> list[Tombstone]:
        try:
            return [Tombstone(*each) for each in json.loads(self._path.read_bytes())]
        except FileNotFoundError:
            return []
        except (ValueError, TypeError):
            raise StoreError(f"{self._path} is damaged; delete it, and forget again after each restore") from None

    def add(self, kind: Kind, names: Iterable[str]) -> None:
        salted = ((secrets.token_hex(16), name) for name in names)
        self.extend(Tombstone(now(), salt, digest(salt, kind, name)) for salt, name in salted)

    def extend(self, others: Iterable[Tombstone]) -> None:
        write_json(self._path, together := sorted({*self.all, *others}))
        self.all = together

    def since(self, time: Milliseconds) -> list[Tombstone]:
        return [each for each in self.all if each.time >= time]


def digest(salt: str, kind: Kind, name: str) -> str:
    return hashlib.sha256(f"{salt} {kind} {name_key(name)}".encode()).hexdigest()
