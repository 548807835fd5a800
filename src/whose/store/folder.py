"""A store's folder: its format version, the rule that one process has it open, and safe writes to it."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import filelock

from whose.errors import InputError, StoreError

FORMAT = 2
"""Each so far only adds to the one before, so an older home needs nothing but the new number. 2 added stays."""
READABLE_FORMATS = range(1, FORMAT + 1)
SCRATCH = "scratch"
RESTORED = "restored"
SERVER_FILE = "server.json"
HABITS_FILE = "habits.npz"
LOCK = "lock"

_MARKER = "whose.json"
_ADDRESS = "service.json"
_SPARE_ROOM = 32_000_000
"""Bytes that no new knowledge may take, so that what is there can still be learned from and read."""


class Address(NamedTuple):
    """Where the process that has the folder open listens."""

    url: str
    token: str


class Folder:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        if "\0" in str(path):
            raise InputError(f"{str(path)!r} cannot be a folder, as it has a null character; check the path")
        self.path = path
        self._marker, self._address = path / _MARKER, path / _ADDRESS
        self._lock = filelock.FileLock(path / LOCK, thread_local=False)
        with self._reporting_failures():
            if not self._marker.exists():
                self._prepare(create)

    def take(self) -> bool:
        """Have it to ourselves, unless another process has."""
        with self._reporting_failures():
            try:
                self._lock.acquire(blocking=False)
            except filelock.Timeout:
                return False
            try:
                # Left by a crash. Another program may have that port by now.
                self.announce(None)
                self._check_format()
            except BaseException:
                self._lock.release()
                raise
        return True

    def release(self) -> None:
        self.announce(None)
        self._lock.release()

    def announce(self, address: Address | None) -> None:
        if address is None:
            self._address.unlink(missing_ok=True)
        else:
            write_json(self._address, address._asdict())

    def address(self) -> Address | None:
        try:
            return Address(**json.loads(self._address.read_bytes()))
        except FileNotFoundError:
            return None

    def _prepare(self, create: bool) -> None:
        folder = self.path
        if not create and not (folder / LOCK).exists():
            raise no_knowledge_base(folder)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        strangers = {entry.name for entry in folder.iterdir()} - {LOCK, f"{_MARKER}.draft"}
        if strangers and not self._marker.exists():
            raise StoreError(f"{folder} holds other files; choose a new or empty folder for the knowledge base")
        folder.chmod(0o700)

    def _check_format(self) -> None:
        if not self._marker.exists():
            write_json(self._marker, {"format": FORMAT})
        elif check_format(self.path) < FORMAT:
            with suppress(OSError, StoreError):  # On a full disk it is still read, and nothing is added to it.
                write_json(self._marker, {"format": FORMAT})

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        try:
            yield
        except StoreError:
            raise
        except OSError as error:
            raise StoreError(f"cannot use {self.path} ({error.strerror}); choose a folder you can write to") from error


def is_a_store(folder: Path) -> bool:
    return (folder / _MARKER).exists()


def check_format(folder: Path) -> int:
    try:
        found = json.loads((folder / _MARKER).read_text())["format"]
    except (OSError, ValueError, LookupError, TypeError):
        raise StoreError(f"{folder / _MARKER} is damaged; restore a backup into a new folder") from None
    if found not in READABLE_FORMATS:
        raise StoreError(f"{folder} has store format {found}, and this release reads {FORMAT}; upgrade whose")
    return int(found)


def no_knowledge_base(folder: Path) -> StoreError:
    return StoreError(
        f"there is no knowledge base in {folder}; check the path, or start one with `whose ingest` or "
        "`whose watch` (in Python, create=True)"
    )


def scratch_of(folder: Path) -> Path:
    """For snapshots and other files that are of no use after a crash."""
    try:
        (scratch := folder / SCRATCH).mkdir(exist_ok=True)
    except OSError as error:
        raise StoreError(f"cannot write in {folder} ({error.strerror}); check the disk's space") from error
    return scratch


def check_room(folder: Path, needed: int = 0, *, spare: int = _SPARE_ROOM) -> None:
    if (free := shutil.disk_usage(folder).free) < needed + spare:
        raise StoreError(
            f"the disk of {folder} is full: it has {free // 10**6} MB free, and this needs "
            f"{(needed + spare) // 10**6} MB. Nothing was changed; free some space and try again"
        )


def write_json(path: Path, content: object) -> None:
    with committed(path) as draft:
        draft.write_text(json.dumps(content))


@contextmanager
def committed(path: Path, ending: str = ".draft") -> Iterator[Path]:
    """Give a draft to write, readable by the user alone, which becomes `path` all at once if the block ends well."""
    draft = path.with_name(path.name + ending)
    try:
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
            sync(path.parent)
        finally:
            draft.unlink(missing_ok=True)
    except StoreError:
        raise
    except OSError as error:
        raise StoreError(f"cannot write {path} ({error.strerror}); check the folder, and its disk's space") from error


def sync(path: Path) -> None:
    """Make a file, or a folder's list of files, survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
