"""The scikit-learn estimator."""

# ruff: noqa: N803
# scikit-learn calls the samples X.

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from whose.errors import InputError
from whose.perception.artmap import kernels, labels, saving
from whose.perception.artmap.layer import NO_LABEL, Layer
from whose.perception.artmap.saving import Learned
from whose.perception.artmap.sensors import Sensors
from whose.perception.compiling import Array

ByChannel = float | Sequence[float] | Mapping[str, float]

VIGILANCE = 0.8
LEVELS = {"per-channel": 1, "two-level": 2}
ROWS_AT_ONCE = 128
"""Bounds the spare slots while learning, and the table of scores while predicting."""


def _parts(rows: Array) -> list[slice]:
    return [slice(start, start + ROWS_AT_ONCE) for start in range(0, len(rows), ROWS_AT_ONCE)]


class FusionARTMAP(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An online classifier over several sensors, which takes new classes at any time and can say "none of these".

    `X` is a 2-D array with the channels side by side, or a dict of 2-D arrays by channel. A sample lacks a channel
    if any of its values there is NaN.

    Parameters
    ----------
    channels : names and widths, in the order of the columns. By default, those of a dict, or one channel.
    fusion : "per-channel" sums the class scores of one ARTMAP for each channel. "two-level" is the published method.
    vigilance : from 0 to 1, for all channels or for each. Higher makes more and smaller categories.
    top_vigilance : that of the two-level method's top module.
    weights : how much each channel counts; 1 unless given.
    bounds : `(low, high)`, or a dict of such pairs by channel. By default, the range of a channel's first batch.
        Values outside are not clipped.
    min_match : a sample is `unknown` if its best class's match, averaged over the channels, is lower.
    min_choice : the same for its choice, which tells strangers better, as it does not fall when a category grows.
    unknown : the label for "none of these".
    max_categories : for each channel. Beyond it, a new category replaces the stalest of the class that has most.
    """

    def __init__(
        self,
        channels: Mapping[str, int] | None = None,
        *,
        fusion: Literal["per-channel", "two-level"] = "per-channel",
        vigilance: ByChannel = VIGILANCE,
        top_vigilance: float = 0.75,
        weights: ByChannel | None = None,
        bounds: Sequence[Any] | Mapping[str, Sequence[Any]] | None = None,
        min_match: float = 0.0,
        min_choice: float = 0.0,
        unknown: Any = -1,
        max_categories: int = 2000,
    ) -> None:
        self.channels = channels
        self.fusion = fusion
        self.vigilance = vigilance
        self.top_vigilance = top_vigilance
        self.weights = weights
        self.bounds = bounds
        self.min_match = min_match
        self.min_choice = min_choice
        self.unknown = unknown
        self.max_categories = max_categories

    def fit(self, X: Any, y: Any) -> "FusionARTMAP":
        """Start afresh, and learn each sample once, in order."""
        return self._learn(X, y, None)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> "FusionARTMAP":
        """Learn more. `classes` is accepted as in scikit-learn, and ignored: none has to be declared."""
        return self._learn(X, y, getattr(self, "_learned", None))

    def predict(self, X: Any) -> Array:
        """A label for each sample. It is `unknown` under a threshold, or if no class has anything in common with it."""
        rows, present = self._read(X)
        self._check_parameters()
        weights = self._weights(self._learned.sensors)
        winners = np.concatenate([self._winners(rows[part], present[part], weights) for part in _parts(rows)])
        return labels.named(winners, self.classes_, self.unknown, may_refuse=self._has_threshold)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of right answers. Give strangers the label `unknown`."""
        answers = self.predict(X).astype(object)
        return float(np.average(answers == labels.as_labels(y, len(answers)).astype(object), weights=sample_weight))

    def matches(self, X: Any) -> Array:
        """Each class's best fuzzy match in [0, 1], by sample, class and channel; NaN where either lacks the channel.

        That is 1 less the mean side of the smallest box around the sample and a category. It falls as a category
        grows, so it favours classes with small ones: to compare classes, use `choices`.
        """
        return self._best_by_class(*self._read(X))[0]

    def choices(self, X: Any) -> Array:
        """Like `matches`, for the choice function, which is nearly 1 anywhere inside a category of any size."""
        return self._best_by_class(*self._read(X))[1]

    def to_arrays(self) -> dict[str, Array]:
        """The parameters and all that was learned, for `numpy.savez`."""
        return saving.packed(self._fitted(), self.get_params())

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "FusionARTMAP":
        try:
            learned, parameters = saving.unpacked(arrays)
            model = cls(**parameters)
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise InputError(f"These arrays are not from FusionARTMAP.to_arrays: {error!r}.") from None
        model._keep(learned)
        return model

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @property
    def _has_threshold(self) -> bool:
        return self.min_match > 0 or self.min_choice > 0

    def _check_parameters(self) -> None:
        if self.fusion not in tuple(LEVELS):
            raise InputError(f"fusion must be 'per-channel' or 'two-level', not {self.fusion!r}.")
        for name in ("top_vigilance", "min_match", "min_choice"):
            if not (isinstance(value := getattr(self, name), Real) and 0 <= float(value) <= 1):
                raise InputError(f"{name} must be a number from 0 to 1, not {value!r}.")
        most: Any = self.max_categories
        if not (isinstance(most, Integral) and int(most) > 0):
            raise InputError(f"max_categories must be a whole number over 0, not {most!r}.")

    def _weights(self, sensors: Sensors) -> Array:
        weights = sensors.each(self.weights, "weights", 1)
        if not weights.any():
            raise InputError("weights are all 0. At least one channel must count.")
        return weights

    def _fitted(self) -> Learned:
        if not hasattr(self, "_learned"):
            raise NotFittedError("This FusionARTMAP has learned nothing yet. Call fit or partial_fit first.")
        return self._learned

    def _check_column_names(self, X: Any) -> None:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=False, skip_check_array=True)

    def _read(self, X: Any) -> tuple[Array, Array]:
        sensors = self._fitted().sensors
        self._check_column_names(X)
        return sensors.scaled(sensors.rows(X))

    def _learn(self, X: Any, y: Any, before: Learned | None) -> "FusionARTMAP":
        self._check_parameters()
        if before:
            self._check_column_names(X)
        sensors = before.sensors if before else Sensors.declared(self.channels, self.bounds, X)
        vigilance, weights = sensors.each(self.vigilance, "vigilance", VIGILANCE, 1), self._weights(sensors)
        rows = sensors.rows(X)
        given = labels.as_labels(y, len(rows))
        classes, moved, indices = labels.extended(before.classes if before else None, given)
        sensors = sensors.calibrated(rows)
        rows, present = sensors.scaled(rows)

        # Nothing is refused from here on, so a bad batch leaves what was learned alone.
        layers = before.layers if before else tuple(Layer.empty(sensors.edges) for _ in range(LEVELS[self.fusion]))
        most, seen = int(self.max_categories), before.samples_seen if before else 0
        if len(moved) < len(classes):
            for layer in layers:
                layer.relabel(moved)
        for part in _parts(rows):
            batch = rows[part], present[part], indices[part]
            layers = tuple(layer.with_room_for(len(batch[0]), most) for layer in layers)
            if len(layers) == 1:
                kernels.learn_per_channel(layers[0], *batch, vigilance, most, seen)
            else:
                top_vigilance = float(self.top_vigilance)
                kernels.learn_two_level(layers[0], layers[1], *batch, vigilance, top_vigilance, weights, most, seen)
            seen += len(batch[0])
        if not before and (hasattr(X, "columns") or hasattr(self, "feature_names_in_")):
            validate_data(self, X, skip_check_array=True)
        self._keep(Learned(sensors, classes, layers, seen))
        return self

    def _keep(self, learned: Learned) -> None:
        self._learned = learned
        self.classes_ = learned.classes
        self.n_features_in_ = int(learned.sensors.edges[-1])
        self.n_categories_ = dict(zip(learned.sensors.names, learned.layers[0].filled.tolist(), strict=True))

    def _best_by_class(self, rows: Array, present: Array) -> tuple[Array, Array]:
        matches, choices = np.full((2, len(rows), len(self.classes_), present.shape[1]), np.nan)
        kernels.best_by_class(self._learned.layers[-1], rows, present, matches, choices)
        return matches, choices

    def _winners(self, rows: Array, present: Array, weights: Array) -> Array:
        layers, winners = self._learned.layers, np.empty(len(rows), np.int64)
        if len(layers) == 1:
            matches, choices = self._best_by_class(rows, present)
            kernels.vote(choices, weights, winners)
        else:
            kernels.predict_two_level(layers[0], layers[1], rows, present, weights, winners)
        if self._has_threshold:
            if len(layers) == 2:
                matches, choices = self._best_by_class(rows, present)
            for scores, least in ((matches, self.min_match), (choices, self.min_choice)):
                surplus = scores[np.arange(len(rows)), winners] - least
                winners[np.nansum(surplus * weights, axis=1) < 0] = NO_LABEL
        return winners
