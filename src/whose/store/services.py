"""Where the services that run on a folder listen: the owner's, and those of the programs that work through it."""

import fcntl
import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from whose.errors import StoreError
from whose.store.folder import Address

_SERVICES = "services"


@contextmanager
def listed(folder: Path, address: Address) -> Iterator[None]:
    """In a file that only the user can read, and that is locked for as long as this program lives."""
    with ExitStack() as listing:
        try:
            (folder / _SERVICES).mkdir(exist_ok=True)
            entry = listing.enter_context(
                tempfile.NamedTemporaryFile(buffering=0, dir=folder / _SERVICES, delete=False)
            )
            listing.callback(Path(entry.name).unlink, missing_ok=True)
            fcntl.flock(entry, fcntl.LOCK_EX)
            entry.write(json.dumps(address).encode())
        except OSError as error:
            raise StoreError(f"cannot write in {folder} ({error.strerror}); check the disk's space") from error
        running(folder)  # Which clears away what a crash has left.
        yield


def running(folder: Path) -> list[Address]:
    """What a crash has left is removed and never given: another program may have that port by now."""
    found = []
    for path in sorted(folder.glob(f"{_SERVICES}/*")):
        with suppress(FileNotFoundError), path.open("rb") as entry:
            if not (written := entry.read()):
                continue
            try:
                fcntl.flock(entry, fcntl.LOCK_SH | fcntl.LOCK_NB)
                path.unlink()
            except BlockingIOError:
                found.append(Address(*json.loads(written)))
    return found
