"""Which of a bag's topics make up one camera."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Literal, NamedTuple

from whose.adapters.ros import images
from whose.adapters.ros.bag_files import Topic
from whose.adapters.ros.messages import CAMERA_INFO, TRANSFORMS, Role, frame_name
from whose.adapters.ros.topics import folder_of, is_compressed
from whose.errors import InputError

_NO_DEPTH = "none"


class _Stream(NamedTuple):
    name: str
    kind: Literal["colour", "grey", "depth", "info"]
    frame_id: str

    @property
    def folder(self) -> list[str]:
        return folder_of(self.name).split("/")


def roles_of(topics: Sequence[Topic], bag: str, camera: str | None, depth: str | None) -> dict[str, list[Role]]:
    """`camera` and `depth` are the user's choices: a topic, or a part of its name."""
    streams = [_stream(topic) for topic in topics if topic.first.type not in TRANSFORMS]
    picture = _picture([each for each in streams if each.kind in ("colour", "grey")], bag, camera)
    depths = _called(depth, [each for each in streams if each.kind == "depth"], bag) if depth != _NO_DEPTH else []
    nearest = max(depths, key=lambda each: _kinship(each, picture), default=None)
    chosen: dict[Role, _Stream | None] = {"picture": picture, "picture info": _info(picture, streams)}
    chosen |= {"depth": nearest, "depth info": nearest and _info(nearest, streams)}
    roles: dict[str, list[Role]] = {}
    for role, stream in chosen.items():
        if stream:
            roles.setdefault(stream.name, []).append(role)
    transforms = (topic.name for topic in topics if topic.first.type in TRANSFORMS)
    return roles | {name: ["static tf" if name.endswith("static") else "tf"] for name in _of(picture, [*transforms])}


def _stream(topic: Topic) -> _Stream:
    frame_id = encoding = ""
    with suppress(InputError):
        first = topic.first.decoded()
        frame_id = frame_name(first.header.frame_id)
        encoding = "" if topic.first.type == CAMERA_INFO else images.encoding_of(first)
    if topic.first.type == CAMERA_INFO:
        return _Stream(topic.name, "info", frame_id)
    is_named_so = "depth" in topic.name.lower()
    is_depth = encoding in ("16uc1", "32fc1") or (is_named_so and encoding in ("mono16", "png"))
    if is_depth and "/ir/" not in topic.name and ("confidence" not in topic.name):
        return _Stream(topic.name, "depth", frame_id)
    return _Stream(topic.name, "grey" if is_depth or encoding.startswith(("mono", "8uc1")) else "colour", frame_id)


def _picture(pictures: list[_Stream], bag: str, wish: str | None) -> _Stream:
    if not pictures:
        raise InputError(f"there are no pictures in {bag}; record a sensor_msgs Image or CompressedImage topic")
    pictures = _called(wish, pictures, bag)
    pictures = [each for each in pictures if each.kind == "colour"] or pictures
    if any((each.folder, each.frame_id) != (pictures[0].folder, pictures[0].frame_id) for each in pictures):
        example = f"'{bag}?camera={pictures[0].name}'"
        raise InputError(f"there are several cameras in {bag}: {_listed(pictures)}; choose one, as in {example}")
    return max(pictures, key=lambda each: ("image_rect" in each.name, not is_compressed(each.name)))


def _called(wish: str | None, streams: list[_Stream], bag: str) -> list[_Stream]:
    if wish is None:
        return streams
    exact = [each for each in streams if each.name.strip("/") == wish.strip("/")]
    if not (found := exact or [each for each in streams if wish.lower() in each.name.lower()]):
        raise InputError(f"no such topic in {bag} is called {wish}; it has {_listed(streams) or 'none'}")
    return found


def _info(of: _Stream, streams: Sequence[_Stream]) -> _Stream | None:
    fitting = [
        each
        for each in streams
        if each.kind == "info" and (each.frame_id == of.frame_id or (each.folder == of.folder and of.kind != "depth"))
    ]
    return max(fitting, key=lambda each: (each.folder == of.folder, _kinship(each, of)), default=None)


def _kinship(stream: _Stream, other: _Stream) -> tuple[bool, int]:
    in_common = takewhile(bool, map(str.__eq__, stream.folder, other.folder))
    return stream.frame_id == other.frame_id, sum(in_common)


def _of(picture: _Stream, transforms: list[str]) -> list[str]:
    """Robots that are recorded together use the same frame names, each on its own /NAME/tf."""
    own = [name for name in transforms if picture.name.startswith(name.rpartition("/")[0] + "/")]
    return own or transforms


def _listed(streams: Sequence[_Stream]) -> str:
    return ", ".join(sorted(each.name for each in streams))
