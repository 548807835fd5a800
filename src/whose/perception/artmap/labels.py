"""Class labels of any sortable kind, which may first appear at any time."""

from typing import Any

import numpy as np
from sklearn.utils import column_or_1d

from whose.errors import InputError
from whose.perception.artmap.layer import NO_LABEL
from whose.perception.compiling import Array


def as_labels(y: Any, samples: int) -> Array:
    if y is None:
        raise InputError("FusionARTMAP requires y to be passed, but the target y is None.")
    # NumPy would make a table of tuples, and strings of numbers that stand among strings.
    if isinstance(y, list | tuple) and (
        len(kinds := set(map(type, y))) > 1 or any(issubclass(k, tuple) for k in kinds)
    ):
        y = np.fromiter(y, object, len(y))
    try:
        labels = np.asarray(y)
        labels = labels if labels.ndim == 1 else column_or_1d(labels, warn=True)
    except ValueError as error:
        raise InputError(str(error)) from None
    if len(labels) != samples:
        raise InputError(f"X has {samples} samples, but y has {len(labels)} labels.")
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise InputError("Unknown label type: y is continuous, or contains NaN or infinity. Give each sample a class.")
    return labels


def _together(first: Array, second: Array) -> Array:
    kinds = {first.dtype.kind, second.dtype.kind}
    return np.concatenate([first, second], dtype=None if len(kinds) == 1 or kinds <= set("iuf") else object)


def extended(classes: Array | None, labels: Array) -> tuple[Array, Array, Array]:
    """The sorted classes with any new ones, and the indices into them of the old classes and of the labels."""
    classes = labels[:0] if classes is None else classes
    try:
        merged, indices = np.unique(_together(classes, labels), return_inverse=True)
    except TypeError as error:
        raise InputError(f"Labels must be of one kind that can be sorted: {error}.") from None
    return merged, indices[: len(classes)], indices[len(classes) :].astype(np.int64)


def named(indices: Array, classes: Array, unknown: Any, may_refuse: bool) -> Array:
    if not may_refuse and (indices != NO_LABEL).all():
        return np.asarray(classes[indices])
    if unknown in classes.tolist():
        raise InputError(f"{unknown!r} is a class, so it cannot also mean none of them. Set another `unknown`.")
    last = np.array([unknown]) if np.isscalar(unknown) else np.fromiter([unknown], object, 1)
    return np.asarray(_together(classes, last)[indices])
