"""The SQLite file beside the graph, for what happened rather than what is known. Writing to it outdates no snapshot."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path

from whose.errors import StoreError

FILE = "journal.sqlite"
MOST_KEPT = 100_000
"""Of commands, and of changes."""

_SETUP = """
    PRAGMA locking_mode = EXCLUSIVE;  -- Then it needs no file for shared memory, and can be read on a full disk.
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS commands (number INTEGER PRIMARY KEY, time, speaker, stopped, details);
    CREATE TABLE IF NOT EXISTS former_names (kind, id, name, PRIMARY KEY (kind, id, name));
    CREATE TABLE IF NOT EXISTS changes (number INTEGER PRIMARY KEY, change);
    CREATE TABLE IF NOT EXISTS standings (item PRIMARY KEY, standing);
    CREATE TABLE IF NOT EXISTS goals (
        number INTEGER PRIMARY KEY, position, state, given, lasts, expires,
        speaker, action, item, source, person, place, spot, robot, progress
    );
    CREATE INDEX IF NOT EXISTS goals_under_way ON goals (expires) WHERE state IN ('claimed', 'carrying');
    CREATE TABLE IF NOT EXISTS requests (number INTEGER PRIMARY KEY, key UNIQUE, asked, result);
    CREATE TABLE IF NOT EXISTS pictures (
        number INTEGER PRIMARY KEY AUTOINCREMENT, kind, person, item, time, worth, is_personal, media_type, data
    );
    CREATE TABLE IF NOT EXISTS remarks (
        number INTEGER PRIMARY KEY AUTOINCREMENT, time, gist, about, kind, subject, other
    );
"""


class Journal:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self._is_gathering = False

    @contextmanager
    def transaction(self, *, can_wait: bool = False) -> Iterator[sqlite3.Connection]:
        """One that `can_wait` is committed at the end of a surrounding `one_commit`."""
        try:
            with nullcontext() if can_wait and self._is_gathering else self._database:
                yield self._database
        except sqlite3.Error as error:
            raise StoreError(
                f"cannot use {self._path} ({error}); check the disk's space. "
                "If the file is damaged, delete it, which loses only the history, the goals and the pictures"
            ) from error

    @contextmanager
    def one_commit(self) -> Iterator[None]:
        """Inside another, it is that one's."""
        was_gathering, self._is_gathering = self._is_gathering, True
        try:
            yield
        finally:
            self._is_gathering = was_gathering
        if not was_gathering and "_database" in vars(self):
            with self.transaction():
                pass

    def save(self) -> None:
        """Commits already survive the process. After this they survive a power cut."""
        with self.transaction() as database:
            database.executescript("PRAGMA wal_checkpoint;")

    def erase_deleted(self) -> None:
        with self.transaction() as database:
            database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def copy_to(self, folder: Path) -> None:
        with self.transaction() as database, closing(sqlite3.connect(folder / FILE)) as copy:
            database.backup(copy)

    def close(self) -> None:
        if database := vars(self).pop("_database", None):
            database.close()

    @cached_property
    def _database(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, check_same_thread=False)
        with suppress(OSError):  # If it cannot be used at all, SQLite says so.
            self._path.chmod(0o600)
        database.executescript(_SETUP)
        return database
