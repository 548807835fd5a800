"""Taking a home out, and putting one back. Each has its turn at the store only for a moment, or to swap it."""

import os
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO, Literal

from whose.errors import InputError, StoreError
from whose.knowledge.access.operations import Front, operation
from whose.ontology.documents import Document
from whose.store.folder import scratch_of

Format = Literal["turtle", "nquads", "jsonld", "csv", "owners-csv"]

MEDIA_TYPES: dict[Format, str] = {
    "turtle": "text/turtle",
    "nquads": "application/n-quads",
    "jsonld": "application/ld+json",
    "csv": "text/csv",
    "owners-csv": "text/csv",
}
_SUFFIXES: dict[str, Format] = {
    ".ttl": "turtle",
    ".nq": "nquads",
    ".jsonld": "jsonld",
    ".json": "jsonld",
    ".csv": "csv",
}


class Copies(Front):
    @operation("reads")
    def export(self, format: Format = "turtle") -> Document:
        """The graph, with the named graphs if the format has them. As CSV, all sightings or all owners."""
        from whose.adapters import spreadsheets
        from whose.store import exports

        if format not in MEDIA_TYPES:
            raise InputError(f"there is no format {format!r}; choose from {', '.join(MEDIA_TYPES)}")
        media_type = MEDIA_TYPES[format]
        if format == "owners-csv":
            with self._turn() as home:
                owners = home.answers.owners()
            return self._written(media_type, partial(spreadsheets.write_owners, owners))
        if format in ("nquads", "jsonld"):
            self._link.owner.publish_cycles()
        with self._turn() as home:
            home.learner.publish_schema()
            snapshot, names = home.store.snapshot(), home.store.directory.names()
        if format == "csv":
            sightings, in_full = exports.sightings(snapshot, names), not exports.has_only_plain_holds(snapshot)
            return self._written(media_type, partial(spreadsheets.write_log, sightings, in_full=in_full))
        return self._written(media_type, partial(exports.write_graph, snapshot, media_type))

    # It has faces in it, so a token that only reads is not enough.
    @operation("writes")
    def backup(self) -> Document:
        """All that the home knows, as a ZIP file."""
        from whose.store import backups

        with self._scratch_folder() as files:
            with self._turn() as home:
                snapshot = home.store.snapshot()
                backups.copy_files(home.store.folder, Path(files))
                home.store.journal.copy_to(Path(files))
            return self._written("application/zip", partial(backups.pack, snapshot, Path(files)))

    @operation("writes")
    def restore(self, upload: IO[bytes]) -> None:
        """Replace all that the home knows with a backup, but for its privacy rules and those forgotten since."""
        from whose.knowledge.home import Home
        from whose.knowledge.private.opting_out import OptingOut
        from whose.store import backups
        from whose.store.erasing.reburial import Reburial
        from whose.store.opening import open_store

        owner = self._link.owner
        with self._scratch_folder() as scratch:
            backups.unpack(upload, unpacked := Path(scratch, "home"))
            with self._turn(learned=False) as home:
                with closing(Home(open_store(unpacked))) as restored:
                    since = set(home.store.tombstones.all) - set(restored.store.tombstones.all)
                    restored.catch_up()
                    reburial = Reburial(restored.store, since, home.store.directory)
                    for entity in reburial.entities():
                        restored.forget(entity.id, entity.kind)
                    restored.store.privacy.go_on_from(home.store.privacy)
                    restored.store.pictures.keep(home.store.pictures.are_kept and restored.store.pictures.are_kept)
                    OptingOut(restored).go_on_from(home.store)
                    restored.store.erase_from_journal([], reburial.names_in_history())
                    restored.store.jobs.go_on_from(home.store.jobs)
                    restored.store.requests.go_on_from(home.store.requests)
                    restored.store.journal.erase_deleted()
                    restored.store.tombstones.extend(since)
                    restored.store.unnamed.go_on_from(home.store.unnamed)
                    restored.store.changes.reset(after=home.store.changes.latest())
                backups.commit(unpacked, owner.folder)
                owner.start_afresh()
        with self._turn():
            pass
        owner.forget_strangers()

    def _scratch_folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(dir=scratch_of(self._link.owner.folder))

    def _written(self, media_type: str, write: Callable[[IO[bytes]], None]) -> Document:
        folder = self._link.owner.folder
        try:
            file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
            write(file)
            file.seek(0)
        except OSError as error:
            raise StoreError(f"cannot write a copy in {folder} ({error}); check the disk's space") from error
        return Document(media_type, file)


def format_for(target: object) -> Format:
    if not isinstance(target, str | os.PathLike):
        return "turtle"
    if (found := _SUFFIXES.get(Path(target).suffix.lower())) is None:
        raise InputError(
            f"the name {target} does not tell a format; end it in {', '.join(_SUFFIXES)}, or give a format"
        )
    return found
