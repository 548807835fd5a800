"""What an estimator has learned, as arrays that need no pickle."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from whose.errors import InputError
from whose.perception.artmap.layer import NO_LABEL, Layer
from whose.perception.artmap.sensors import Sensors
from whose.perception.compiling import Array

FORMAT = 1


class Learned(NamedTuple):
    sensors: Sensors
    classes: Array
    layers: tuple[Layer, ...]
    """The channels' modules, then the top module if there is one. The last one's labels decide."""
    samples_seen: int


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"{value!r} cannot be saved without pickle. Use strings, numbers or tuples of them.")


def _hashable(label: Any) -> Any:
    return tuple(map(_hashable, label)) if isinstance(label, list) else label


def packed(learned: Learned, parameters: dict[str, Any]) -> dict[str, Array]:
    sensors, classes = learned.sensors, learned.classes
    header = {"format": FORMAT, "parameters": parameters, "samples_seen": learned.samples_seen}
    header["has_top"] = len(learned.layers) == 2
    header["channels"] = dict(zip(sensors.names, np.diff(sensors.edges), strict=True))
    arrays = {"origin": sensors.origin.copy(), "span": sensors.span.copy()}
    if classes.dtype == object:
        header["classes"] = classes
    else:
        arrays["classes"] = classes.copy()
    for level, layer in enumerate(learned.layers):
        trimmed = layer.resized(0)
        arrays |= {f"{field}_{level}": getattr(trimmed, field) for field in Layer._fields[1:]}
    return {**arrays, "header": np.array(json.dumps(header, default=_plain).encode())}


def unpacked(arrays: Mapping[str, Array]) -> tuple[Learned, dict[str, Any]]:
    """The kernels check no index, so everything is copied into arrays of the right shape."""
    header = json.loads(arrays["header"].item())
    if header["format"] != FORMAT:
        raise ValueError(f"its format is {header['format']}, and this release reads {FORMAT}")
    sensors = Sensors.declared(header["channels"], None, None)
    sensors.origin[:], sensors.span[:] = arrays["origin"], arrays["span"]
    if "classes" in header:
        classes = np.fromiter(map(_hashable, header["classes"]), object)
    else:
        classes = np.array(arrays["classes"])
    levels = 2 if header["has_top"] else 1
    layers = tuple(_layer(arrays, level, sensors.edges, len(classes)) for level in range(levels))
    parameters = {**header["parameters"], "unknown": _hashable(header["parameters"]["unknown"])}
    return Learned(sensors, classes, layers, int(header["samples_seen"])), parameters


def _layer(arrays: Mapping[str, Array], level: int, edges: Array, classes: int) -> Layer:
    saved = {field: arrays[f"{field}_{level}"] for field in Layer._fields[1:]}
    layer = Layer.empty(edges, saved["label"].shape[-1])
    for field, values in saved.items():
        if values.shape != getattr(layer, field).shape:
            raise ValueError(f"{field}_{level} has the shape {values.shape}, not {getattr(layer, field).shape}")
        getattr(layer, field)[:] = values
    in_use, has_box = np.arange(layer.slots) < layer.filled[:, None], layer.label != NO_LABEL
    if not (
        ((layer.filled >= 0) & (layer.filled <= layer.slots)).all()
        and ((layer.label >= NO_LABEL) & (layer.label < classes)).all()
        and (in_use == (has_box.any(axis=0) if level else has_box)).all()
    ):
        raise ValueError("its categories and their labels do not agree")
    return layer.resized(0)
