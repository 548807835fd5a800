"""Which columns belong to which sensor, and how their values are scaled."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_array

from whose.errors import InputError
from whose.perception.artmap import kernels
from whose.perception.compiling import Array

ONLY_CHANNEL = "all"


def _as_rows(values: Any, name: str) -> Array:
    """scikit-learn's check takes longer than a prediction, so plain arrays go round it."""
    if type(values) is np.ndarray and values.ndim == 2 and values.size and values.dtype in (np.float32, np.float64):
        return np.ascontiguousarray(values)
    try:
        return np.asarray(check_array(values, order="C", ensure_all_finite=False, input_name=name), np.float64)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _is_by_channel(batch: Any) -> bool:
    """One kind of sparse matrix is a dict too."""
    return isinstance(batch, Mapping) and not hasattr(batch, "shape")


def _check_names(given: Mapping[str, Any], names: tuple[str, ...], what: str) -> None:
    if strange := [name for name in given if name not in names]:
        raise InputError(f"{what} has the channel {strange[0]!r}, but the channels are {', '.join(names)}.")


class Sensors(NamedTuple):
    names: tuple[str, ...]
    edges: Array
    origin: Array
    span: Array
    """By feature. Both are NaN in a channel that has no bounds and has not been seen yet."""

    @classmethod
    def declared(cls, channels: Mapping[str, int] | None, bounds: Any, first_batch: Any) -> "Sensors":
        if channels is None:
            parts = first_batch if _is_by_channel(first_batch) else {ONLY_CHANNEL: first_batch}
            channels = {name: _as_rows(part, "X").shape[1] for name, part in parts.items() if part is not None}
        if not (
            isinstance(channels, Mapping)
            and channels
            and all(isinstance(name, str) and isinstance(n, Integral) and n > 0 for name, n in channels.items())
        ):
            raise InputError(f"channels must give names and widths, as in {{'laser': 180}}, not {channels!r}.")
        edges = np.cumsum([0, *channels.values()], dtype=np.int64)
        sensors = cls(tuple(channels), edges, np.full(edges[-1], np.nan), np.full(edges[-1], np.nan))
        if isinstance(bounds, Mapping):
            _check_names(bounds, sensors.names, "bounds")
            for name, pair in bounds.items():
                sensors._bound(sensors.columns[name], pair, f"bounds[{name!r}]")
        elif bounds is not None:
            sensors._bound(slice(None), bounds, "bounds")
        return sensors

    def _bound(self, columns: slice, pair: Any, what: str) -> None:
        origin, span = self.origin[columns], self.span[columns]
        try:
            origin[:], span[:] = pair
        except (TypeError, ValueError):
            raise InputError(f"{what} must be (low, high), each a number or {len(span)} numbers.") from None
        span -= origin
        if not (np.isfinite(span) & (span > 0)).all():
            raise InputError(f"{what} must be finite, with each low under its high.")

    @property
    def columns(self) -> dict[str, slice]:
        return {name: slice(*self.edges[index : index + 2].tolist()) for index, name in enumerate(self.names)}

    def each(self, setting: Any, what: str, default: float, highest: float = np.inf) -> Array:
        """A number for every channel, from one number, a sequence, or a mapping that may leave some out."""
        if isinstance(setting, Mapping):
            _check_names(setting, self.names, what)
            setting = [setting.get(name, default) for name in self.names]
        values = np.empty(len(self.names))
        try:
            values[:] = default if setting is None else setting
        except (TypeError, ValueError):
            values[:] = np.nan
        if not all(0 <= value <= highest and value < np.inf for value in values.tolist()):
            raise InputError(
                f"{what} must be a number from 0 to {highest:g}, or one for each of {', '.join(self.names)}, "
                f"not {setting!r}."
            )
        return values

    def rows(self, batch: Any) -> Array:
        rows = self._side_by_side(batch) if _is_by_channel(batch) else _as_rows(batch, "X")
        if rows.shape[1] != self.edges[-1]:
            raise InputError(
                f"X has {rows.shape[1]} features, but FusionARTMAP is expecting {self.edges[-1]} features as input."
            )
        return rows

    def _side_by_side(self, batch: Mapping[str, Any]) -> Array:
        _check_names(batch, self.names, "X")
        parts = {name: _as_rows(part, f"X[{name!r}]") for name, part in batch.items() if part is not None}
        if not parts:
            raise InputError(f"X has no channel. Give at least one of {', '.join(self.names)}.")
        rows, columns = np.full((len(next(iter(parts.values()))), self.edges[-1]), np.nan), self.columns
        for name, part in parts.items():
            place = rows[:, columns[name]]
            if part.shape != place.shape:
                raise InputError(f"X[{name!r}] must have the shape {place.shape}, not {part.shape}.")
            place[:] = part
        return rows

    def calibrated(self, rows: Array) -> "Sensors":
        """Channels with no scale yet take the range of these rows. It then stays: learned boxes depend on it."""
        origin, span = self.origin.copy(), self.span.copy()
        for columns in self.columns.values():
            if not np.isnan(span[columns.start]):
                continue
            values = rows[:, columns]
            is_complete = np.isfinite(values).all(axis=1)
            if is_complete.any():
                values = values if is_complete.all() else values[is_complete]
                origin[columns] = values.min(axis=0)
                ranges = values.max(axis=0) - origin[columns]
                # A feature that has not varied yet most likely has its neighbours' unit.
                span[columns] = np.where(ranges > 0, ranges, ranges.max() or 1)
        return self._replace(origin=origin, span=span)

    def scaled(self, rows: Array) -> tuple[Array, Array]:
        """The rows, with the bounds at 0 and 1, and which channels each has."""
        scaled, present = np.empty(rows.shape, np.float32), np.empty((len(rows), len(self.names)), np.bool_)
        if kernels.scale(rows, self.origin, self.span, self.edges, scaled, present):
            raise InputError("X contains infinity. Use a sensor's greatest reading for it, or NaN for no reading.")
        return scaled, present
