"""Reading an occupancy map as ROS's map saver writes it: a YAML file that names a picture."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image

from whose.adapters import files
from whose.errors import InputError
from whose.ontology.layout import OccupancyMap
from whose.ontology.occupancy import check_size
from whose.ontology.space import Pose

_LARGEST_FILE = 100_000
_UNKNOWN = 255
"""-1, as a byte."""
_SAVED_AS_UNKNOWN = 205
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Description(msgspec.Struct):
    image: str
    resolution: float
    origin: tuple[float, float, float]
    negate: bool = False
    occupied_thresh: _Share = 0.65
    free_thresh: _Share = 0.196
    mode: Literal["trinary", "scale", "raw"] = "trinary"


def read(path: str | os.PathLike[str]) -> OccupancyMap:
    described = _description(path)
    picture = Path(path).expanduser().parent / Path(described.image).expanduser()
    percentages = _percentages(*_shades(picture), described)
    # A picture's first row is its top one, and a map's its bottom one.
    return OccupancyMap(
        described.resolution, Pose(*described.origin), percentages.shape[1], percentages[::-1].tobytes()
    )


def _description(path: str | os.PathLike[str]) -> _Description:
    advice = "give the YAML file that ROS's map saver wrote, with image, resolution and origin"
    text = files.short_text_of(path, _LARGEST_FILE, advice).rstrip("\x1a").expandtabs()
    try:
        if isinstance(fields := yaml.safe_load(text), dict):
            fields["mode"] = str(fields.get("mode") or "trinary").lower()
        described = msgspec.convert(fields, _Description, strict=False)
    except (yaml.YAMLError, ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path} describes no map ({' '.join(str(error).split())[:200]}); {advice}") from None
    if described.mode != "raw" and described.free_thresh >= described.occupied_thresh:
        raise InputError(f"in {path}, free_thresh is not below occupied_thresh; 0.196 and 0.65 are usual")
    return described


def _shades(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The mean of the colours, and where the picture is opaque."""
    with files.opened(path) as file:
        try:
            with Image.open(file, formats=("PPM", "PNG", "BMP", "JPEG")) as picture:
                check_size(picture.width * picture.height)
                if picture.mode.startswith("I"):  # 16 bits.
                    return (shades := (np.asarray(picture) >> 8).astype(np.uint8)), np.ones(shades.shape, bool)
                pixels = np.asarray(picture.convert("RGBA"))
        except InputError:
            raise
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise InputError(f"cannot read the map's picture {path} ({error}); give a whole PGM or PNG") from None
    return (pixels[..., :3].sum(axis=2, dtype=np.uint16) // 3).astype(np.uint8), pixels[..., 3] == 255


def _percentages(shades: NDArray[np.uint8], is_opaque: NDArray[np.bool_], map: _Description) -> NDArray[np.uint8]:
    levels = np.arange(256)
    if map.mode == "raw":
        meanings = np.where(levels <= 100, levels, _UNKNOWN)
    else:
        occupancy = (levels if map.negate else 255 - levels) / 255
        scaled = np.rint(100 * (occupancy - map.free_thresh) / (map.occupied_thresh - map.free_thresh))
        between = scaled if map.mode == "scale" else _UNKNOWN
        meanings = np.select([occupancy > map.occupied_thresh, occupancy < map.free_thresh], [100, 0], between)
        if map.mode == "trinary" and not map.negate and (shades > _SAVED_AS_UNKNOWN).any():
            # Nav2's saver writes a free_thresh of 0.25, by which its own grey for the unknown would be free.
            meanings[_SAVED_AS_UNKNOWN] = _UNKNOWN
    return np.where(is_opaque, meanings.astype(np.uint8)[shades], _UNKNOWN).astype(np.uint8)
