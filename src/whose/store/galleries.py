"""Embeddings, in files beside the graph: RDF keeps deleted text, and queries must not see faces."""

import io
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whose.errors import InputError
from whose.ontology.names import ALBUMS, Album, Kind, name_key
from whose.store import arrays

Views = dict[str, NDArray[np.float32]]
"""By id, an embedding a row."""


def gallery_file(folder: Path, album: Album, model_fingerprint: str) -> Path:
    return folder / f"{album}-{model_fingerprint}.npz"


def check_names(album: Album, model: str) -> None:
    """They come from a client, and make a file's name."""
    if album not in ALBUMS or name_key(model) != model or not model.replace("-", "").isalnum():
        raise InputError(f"there are no {album} by the model {model!r}; upgrade this client")


def read(path: Path, id_for: Callable[[str], str]) -> Views:
    """The views of what was merged go with what it was merged into."""
    views: Views = {}
    for own_id, rows in _read(path).items():
        known = views.get(subject := id_for(own_id))
        views[subject] = rows if known is None else np.concatenate([known, rows])
    return views


def write(path: Path, views: Views, id_for: Callable[[str], str], *, are_lasting: bool = True) -> None:
    """In the file they stay apart, so that the merge can be undone.

    Lasting views of what was merged are kept for that even if `views` leaves them out, unless it has no row at all.
    """
    views = {name: rows for name, rows in views.items() if rows.size}
    merged = {own_id: rows for own_id, rows in _read(path).items() if id_for(own_id) != own_id}
    merged = {own_id: rows for own_id, rows in merged.items() if id_for(own_id) in views}
    if not are_lasting:
        given = _rows_of(views)
        merged = {own_id: rows[[row.tobytes() in given for row in rows]] for own_id, rows in merged.items()}
    theirs = _rows_of(merged)
    _write(path, {name: rows[[row.tobytes() not in theirs for row in rows]] for name, rows in views.items()} | merged)


def as_bytes(views: NDArray[np.float32]) -> bytes:
    np.save(file := io.BytesIO(), views.astype("<f4", order="C", copy=False))
    return file.getvalue()


def from_bytes(written: bytes) -> NDArray[np.float32]:
    views: NDArray[np.float32] = np.load(io.BytesIO(written), allow_pickle=False)
    return views


def subjects(folder: Path, album: Album) -> set[str]:
    """The own ids that have views, by any model."""
    return {subject for path in _files(folder, album) for subject in _read(path)}


def has(folder: Path, kind: Kind, subject: str) -> bool:
    """In any album."""
    return any(subject in subjects(folder, album) for album in _albums_of(kind))


def erase(folder: Path, kind: Kind, ids: Collection[str]) -> None:
    """From the files of every album and model."""
    # Nothing says which of the doubts are of a forgotten item.
    for path in [*folder.glob("*.draft"), *(_files(folder, "doubts") if kind == "item" else ())]:
        path.unlink()
    for album in _albums_of(kind):
        sift(folder, album, lambda subject, rows: rows[:0] if subject in ids else rows)


def extend(path: Path, more: Views) -> None:
    """By own id. A view that is there already is not added again."""
    views = _read(path)
    for subject, rows in more.items():
        together = {row.tobytes(): row for row in [*views.get(subject, ()), *rows]}
        views[subject] = np.array(list(together.values()))
    _write(path, views)


def hand_over(folder: Path, album: Album, ids: Collection[str], to: str) -> None:
    """Give another subject a copy of their views, by every model."""
    for path in _files(folder, album):
        if theirs := [rows for subject, rows in _read(path).items() if subject in ids]:
            extend(path, {to: np.concatenate(theirs)})


def copy(folder: Path, into: Path, album: Album, ids: Collection[str]) -> None:
    """Add their views, by every model, to another home's."""
    for path in _files(folder, album):
        if theirs := {subject: rows for subject, rows in _read(path).items() if subject in ids}:
            extend(into / path.name, theirs)


def sift(folder: Path, album: Album, kept: Callable[[str, NDArray[np.float32]], NDArray[np.float32]]) -> None:
    """Leave each subject the views that `kept` gives back, by every model."""
    for path in _files(folder, album):
        _write(path, {subject: kept(subject, rows) for subject, rows in _read(path).items()})


def _albums_of(kind: Kind) -> list[Album]:
    return [album for album, its_kind in ALBUMS.items() if its_kind == kind]


def _files(folder: Path, album: Album) -> list[Path]:
    return list(folder.glob(gallery_file(folder, album, "*").name))


def _rows_of(views: Views) -> set[bytes]:
    return {row.tobytes() for rows in views.values() for row in rows}


def _read(path: Path) -> Views:
    if not path.exists():
        return {}
    file = arrays.read(path)
    return {str(name): file["views"][file["ids"] == name] for name in np.unique(file["ids"])}


def _write(path: Path, views: Mapping[str, NDArray[np.float32]]) -> None:
    if ids := [name for name, rows in views.items() for _ in rows]:
        arrays.write(path, {"ids": np.array(ids), "views": np.concatenate(list(views.values()))})
    else:
        path.unlink(missing_ok=True)
