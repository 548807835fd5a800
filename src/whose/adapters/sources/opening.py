"""Telling what kind of source something is."""

import os
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path

from whose.adapters.sources import addresses
from whose.adapters.sources.bag_paths import BagPath, bag_at
from whose.adapters.sources.folders import Folder
from whose.adapters.sources.iterables import Picture, Pictures
from whose.adapters.sources.rtsp import rtsp_camera
from whose.adapters.sources.source import Source
from whose.adapters.sources.videos import video_file
from whose.adapters.sources.web import web_source
from whose.adapters.sources.webcams import webcam
from whose.errors import InputError
from whose.ontology.times import Milliseconds

Watchable = str | os.PathLike[str] | int | Iterable[Picture] | Source


def open_source(source: Watchable, start: Milliseconds | None = None) -> Source:
    """Opens it at once, so that a bad one is reported before any model is loaded."""
    opened = _open(source, start)
    if opened.is_live and start is not None:
        opened.close()
        raise _no_start(opened.name)
    return opened


def _open(source: object, start: Milliseconds | None) -> Source:
    if isinstance(source, Source):
        return source
    if isinstance(source, Integral) or (isinstance(source, str) and _is_a_number(source)):
        return _webcam(int(source), start)
    if isinstance(source, str | os.PathLike) and (bag := bag_at(os.fspath(source))):
        return _bag(bag, start)
    if isinstance(source, str) and addresses.is_an_address(source):
        address = addresses.parse(source)
        return rtsp_camera(address) if address.scheme.startswith("rtsp") else web_source(address, start)
    if isinstance(source, str | os.PathLike):
        return _on_disk(os.fspath(source), start)
    if isinstance(source, Iterable) and not isinstance(source, bytes):
        return Pictures(source, start)
    raise InputError(
        f"cannot watch a {type(source).__name__}; give a video, a folder, a camera's number or address, or pictures"
    )


def _is_a_number(text: str) -> bool:
    """A folder is often named by a date or a count, such as 0001."""
    return text.isdecimal() and (len(text) <= 2 or not os.path.lexists(text))


def _on_disk(text: str, start: Milliseconds | None) -> Source:
    path = Path(os.path.expanduser(text))  # noqa: PTH111, as Path's raises an error for an unknown user.
    if not text or not os.path.lexists(path):
        raise InputError(f"there is no video {addresses.safe_name(text)}; check the path")
    try:
        if path.is_char_device():
            return _webcam(str(path), start)
        if path.is_dir():
            return Folder(path, start)
        if not path.is_file():
            raise InputError(f"there is no video {path}; check the path")
        path.open("rb").close()
        return video_file(path, start)
    except OSError as error:
        raise _unreadable(error) from None


def _bag(bag: BagPath, start: Milliseconds | None) -> Source:
    from whose.adapters.sources.bags import Bag  # Its libraries are slow to load.

    try:
        return Bag(bag, start)
    except OSError as error:
        raise _unreadable(error) from None


def _unreadable(error: OSError) -> InputError:
    return InputError(f"cannot read {error.filename} ({error.strerror}); check the path and its rights")


def _webcam(device: int | str, start: Milliseconds | None) -> Source:
    if start is not None:
        raise _no_start("a webcam")
    return webcam(device)


def _no_start(name: str) -> InputError:
    return InputError(f"{name} shows the present; leave out the start time")
