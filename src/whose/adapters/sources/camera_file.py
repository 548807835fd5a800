"""What a folder's pictures do not say about their camera."""

import json
from pathlib import Path
from typing import Annotated

import msgspec

from whose.errors import InputError

NAME = "whose-camera.json"
EXAMPLE = '{"focal_length": 525, "depth_units_per_metre": 1000, "frames_per_second": 30}'


class CameraFile(msgspec.Struct, forbid_unknown_fields=True):
    focal_length: Annotated[float, msgspec.Meta(ge=30, le=100_000)] | None = None
    """In pixels. The limit catches one in millimetres."""
    depth_units_per_metre: Annotated[float, msgspec.Meta(ge=1, le=100_000)] | None = None
    """The limit catches its inverse, which is RealSense's depth scale."""
    frames_per_second: Annotated[float, msgspec.Meta(ge=1e-5, le=1000)] | None = None


def read(path: Path | None) -> CameraFile:
    try:
        return msgspec.convert(json.loads(path.read_bytes()), CameraFile, strict=False) if path else CameraFile()
    except (OSError, ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"cannot use {path} ({error}); write it like {EXAMPLE}") from None
