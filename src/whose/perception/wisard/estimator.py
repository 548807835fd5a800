"""The scikit-learn estimator."""

# ruff: noqa: N803
# scikit-learn calls the samples X.

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_array, validate_data

from whose.errors import InputError
from whose.perception.artmap import labels
from whose.perception.compiling import Array
from whose.perception.wisard.rams import Rams
from whose.perception.wisard.tuples import Tuples

ADDRESSES_AT_ONCE = 2**19
TIE_BREAK = 1e-3
"""The part of a RAM's vote that winning by bleaching is worth."""


def _rows(X: Any) -> Array:
    # scikit-learn's checks take as long as learning some hundred samples.
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biu":
        return X
    try:
        return np.asarray(check_array(X, input_name="X"))
    except ValueError as error:
        raise InputError(str(error)) from None


def _parts(samples: int, rams: Rams, most: int = ADDRESSES_AT_ONCE) -> list[slice]:
    step = min(max(ADDRESSES_AT_ONCE // len(rams), 64), most)
    return [slice(start, min(start + step, samples)) for start in range(0, samples, step)]


class WiSARD(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A weightless classifier, which learns in one pass and takes new classes at any time.

    A sample's bits are dealt into tuples, and each tuple addresses a RAM of counters. The class for which most RAMs
    have seen their address wins. Bleaching breaks ties.

    Parameters
    ----------
    tuple_size : the bits in an address, from 1 to 64. More tell finer differences, and need more samples.
    levels : the bits in each feature's thermometer code. Input of only 0 and 1 is taken as it is.
    bounds : `(low, high)` of the thermometer. By default, each feature's range in the first batch.
    max_bytes : the most that the RAMs take. When they are full, they forget their rarest addresses.
    random_state : seeds the dealing of the bits.
    """

    def __init__(
        self,
        tuple_size: int = 16,
        *,
        levels: int = 16,
        bounds: Sequence[Any] | None = None,
        max_bytes: int = 2**29,
        random_state: int | np.random.RandomState | np.random.Generator | None = 0,
    ) -> None:
        self.tuple_size = tuple_size
        self.levels = levels
        self.bounds = bounds
        self.max_bytes = max_bytes
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "WiSARD":
        """Start afresh, and learn each sample once."""
        return self._learn(X, y, afresh=True)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> "WiSARD":
        """Learn more. `classes` is accepted as in scikit-learn, and ignored: none has to be declared."""
        return self._learn(X, y, afresh=not hasattr(self, "classes_"))

    def predict(self, X: Any) -> Array:
        winners = self._respond(X)[1]
        return np.asarray(self.classes_[winners])

    def responses(self, X: Any) -> Array:
        """The share of the RAMs that have seen the sample's address, by sample and class."""
        return self._respond(X)[0] / len(self._rams)

    def decision_function(self, X: Any) -> Array:
        """The responses with ties broken. For two classes, the second's less the first's."""
        scores = self._votes(X) / len(self._rams)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the votes, after one more for each. It ranks the classes, and is not calibrated."""
        votes = self._votes(X) + 1
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def confidence(self, X: Any) -> Array:
        """How far the second best response falls short of the best, as a share of that. It is 0 for a tie."""
        second, best = np.sort(np.pad(self._respond(X)[0], ((0, 0), (1, 0))))[:, -2:].T
        return np.asarray((best - second) / np.maximum(best, 1))

    def mental_images(self) -> Array:
        """What each class looks like, read back from the counters: by class and feature, from 0 (low) to 1 (high)."""
        self._check_fitted()
        return self._tuples.features(self._rams.bit_shares())

    def _check_parameters(self) -> None:
        for name, most in (("tuple_size", 64), ("levels", 1024), ("max_bytes", 2**62)):
            if not (isinstance(value := getattr(self, name), Integral) and 1 <= int(value) <= most):
                raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}.")

    def _check_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFittedError("This WiSARD has learned nothing yet. Call fit or partial_fit first.")

    def _random(self) -> np.random.Generator:
        seed = self.random_state
        try:
            return np.random.default_rng(seed.randint(2**31) if isinstance(seed, np.random.RandomState) else seed)
        except (TypeError, ValueError):
            raise InputError(
                f"random_state must be a whole number from 0, a generator or None, not {seed!r}."
            ) from None

    def _read(self, X: Any) -> Array:
        self._check_fitted()
        if hasattr(X, "columns"):
            validate_data(self, X, reset=False, skip_check_array=True)
        rows, expected = _rows(X), self._tuples.thresholds.shape[1]
        if rows.shape[1] != expected:
            raise InputError(f"X has {rows.shape[1]} features, but WiSARD is expecting {expected} features as input.")
        self._tuples.check(rows)
        return rows

    def _learn(self, X: Any, y: Any, afresh: bool) -> "WiSARD":
        self._check_parameters()
        if y is None:
            raise InputError("WiSARD requires y to be passed, but the target y is None.")
        rows = _rows(X) if afresh else self._read(X)
        classes, moved, indices = labels.extended(None if afresh else self.classes_, labels.as_labels(y, len(rows)))
        if afresh:
            tuples = Tuples.dealt(rows, int(self.tuple_size), int(self.levels), self.bounds, self._random())
            rams = Rams(*tuples.mapping.shape)
        else:
            tuples, rams = self._tuples, self._rams
        most = rams.room_within(int(self.max_bytes), len(classes))
        if afresh and (hasattr(X, "columns") or hasattr(self, "feature_names_in_")):
            validate_data(self, X, skip_check_array=True)

        # Nothing is refused from here on, so a bad batch leaves what was learned alone.
        self._tuples: Tuples = tuples
        self._rams: Rams = rams
        self.classes_: Array = classes
        self.n_features_in_ = rows.shape[1]
        if len(moved) < len(classes):
            rams.relabel(moved, len(classes), most)
        for part in _parts(len(rows), rams, most // 4):
            rams.learn(tuples.addresses(rows[part]), indices[part], most, len(rows) - part.stop)
        return self

    def _respond(self, X: Any) -> tuple[Array, Array]:
        rows = self._read(X)
        parts = (self._tuples.addresses(rows[part]) for part in _parts(len(rows), self._rams))
        responses, winners = zip(*map(self._rams.respond, parts), strict=True)
        return np.concatenate(responses), np.concatenate(winners)

    def _votes(self, X: Any) -> Array:
        responses, winners = self._respond(X)
        votes, best = responses.astype(float), responses.max(axis=1, keepdims=True)
        bleached = np.flatnonzero(((responses == best).sum(axis=1) > 1) & (best[:, 0] > 0))
        votes[bleached, winners[bleached]] += TIE_BREAK
        return votes
