"""Selective attention (Chen and Tian, 2018): what stands out in a camera's picture, and where in the room that is."""

from whose.perception.attention.motion import Motion, Movement

__all__ = ["Motion", "Movement"]
