"""Embeddings, in files beside the graph: RDF keeps deleted text, and queries must not see faces."""

from collections.abc import Mapping
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from whose.errors import StoreError
from whose.store.folder import committed


def gallery_file(folder: Path, subjects: str, model_fingerprint: str) -> Path:
    return folder / f"{subjects}-{model_fingerprint}.npz"


def read(path: Path) -> dict[str, NDArray[np.float32]]:
    if not path.exists():
        return {}
    try:
        with np.load(path, allow_pickle=False) as file:
            ids, views = file["ids"], file["views"]
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise StoreError(f"{path} is damaged ({error}); restore it, or delete it to learn afresh") from error
    return {str(name): views[ids == name] for name in np.unique(ids)}


def write(path: Path, views: Mapping[str, NDArray[np.float32]]) -> None:
    if views:
        ids = [name for name, rows in views.items() for _ in rows]
        with committed(path) as draft, draft.open("wb") as file:
            np.savez(file, ids=np.array(ids), views=np.concatenate(list(views.values())))
