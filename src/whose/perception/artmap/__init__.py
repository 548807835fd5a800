"""Simplified Fusion ARTMAP (Berghöfer et al., 2013): an online classifier over several sensors."""

from whose.perception.artmap.estimator import FusionARTMAP

__all__ = ["FusionARTMAP"]
