"""Reading and writing the files that users name."""

import json
import os
import shutil
import uuid
from pathlib import Path
from typing import IO

from whose.errors import InputError
from whose.ontology.documents import Document
from whose.ontology.names import visible
from whose.store.folder import committed, is_a_store


def save(document: Document, to: str | os.PathLike[str] | IO[bytes]) -> None:
    """A file is whole or as it was, and readable by the user alone."""
    with document.file:
        if not isinstance(to, str | os.PathLike):
            shutil.copyfileobj(document.file, to)
            return
        if (path := Path(to).expanduser().resolve()).exists() and not path.is_file():
            raise InputError(f"{to} is a folder or a device; give the name of a file")
        if any(map(is_a_store, path.parents[:2])):
            raise InputError(f"{to} is inside a knowledge base's folder; write it somewhere else")
        with committed(path, f".{uuid.uuid4().hex[:8]}.draft") as draft, draft.open("wb") as file:
            shutil.copyfileobj(document.file, file)


def text_of(path: str | os.PathLike[str]) -> str:
    with opened(path) as file:
        return decoded(file.read(), path)


def short_text_of(path: str | os.PathLike[str], most_bytes: int, advice: str) -> str:
    """Of a file that is written by hand, without its invisible marks. A larger one was named by mistake."""
    with opened(path) as file:
        if len(content := file.read(most_bytes + 1)) > most_bytes:
            raise InputError(f"{path} is larger than {most_bytes // 1000:,} kB; {advice}")
    return visible(decoded(content, path)).replace("\xa0", " ")  # As pasted from a web page.


def decoded(content: bytes, source: object) -> str:
    """UTF-8, or whatever Unicode a byte order mark names."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise InputError(f"{source} is not text in UTF-8; save it as that") from None


def opened(path: str | os.PathLike[str]) -> IO[bytes]:
    try:
        return Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check the name") from None
