"""A store's folder: its format version, and the rule that one process has it open."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from whose.errors import StoreError

FORMAT = 1

_MARKER = "whose.json"
_LOCK = "lock"


@contextmanager
def held(folder: Path, *, create: bool, wait: float) -> Iterator[None]:
    """Have the folder to ourselves, after waiting up to `wait` seconds for our turn."""
    marker = folder / _MARKER
    lock = filelock.FileLock(folder / _LOCK, thread_local=False)
    try:
        if not marker.exists():
            _prepare(folder, create)
        lock.acquire(timeout=wait)
    except filelock.Timeout:
        raise StoreError(f"{folder} is open in another program; close that, or try again later") from None
    except StoreError:
        raise
    except OSError as error:
        raise StoreError(f"cannot use {folder} ({error.strerror}); choose a folder you can write to") from error
    try:
        if not marker.exists():
            with committed(marker) as draft:
                draft.write_text(json.dumps({"format": FORMAT}))
        _check_format(marker)
        yield
    finally:
        lock.release()


@contextmanager
def committed(path: Path) -> Iterator[Path]:
    """Give a draft to write, which becomes `path` all at once if the block ends well."""
    draft = path.with_name(path.name + ".draft")
    try:
        draft.unlink(missing_ok=True)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        _sync_folder(path.parent)
    except StoreError:
        raise
    except OSError as error:
        raise StoreError(f"cannot write {path} ({error}); check the disk's space and permissions") from error
    finally:
        draft.unlink(missing_ok=True)


def _prepare(folder: Path, create: bool) -> None:
    if not create and not (folder / _LOCK).exists():
        raise StoreError(
            f"there is no knowledge base in {folder}; check the path, or start one with `whose ingest` or "
            "`whose watch` (in Python, create=True)"
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    strangers = {entry.name for entry in folder.iterdir()} - {_LOCK, f"{_MARKER}.draft"}
    if strangers and not (folder / _MARKER).exists():
        raise StoreError(f"{folder} holds other files; choose a new or empty folder for the knowledge base")
    folder.chmod(0o700)


def _check_format(marker: Path) -> None:
    try:
        found = json.loads(marker.read_text())["format"]
    except (OSError, ValueError, LookupError, TypeError):
        raise StoreError(f"{marker} is damaged; restore the folder from a backup") from None
    if found != FORMAT:
        raise StoreError(f"{marker.parent} has store format {found}, and this release reads {FORMAT}; upgrade whose")


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
