"""Weightless neural networks: the WiSARD classifier, and the DRASiW tracker (De Gregorio et al., 2014)."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whose.perception.wisard.estimator import WiSARD
    from whose.perception.wisard.tracker import DRASiW

_LOADED_ON_USE = {"DRASiW": "tracker", "WiSARD": "estimator"}
"""The classifier needs no OpenCV, and the tracker no scikit-learn."""

__all__ = ["DRASiW", "WiSARD"]


def __getattr__(name: str) -> object:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LOADED_ON_USE[name]}"), name)
