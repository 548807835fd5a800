"""Selective attention (Chen and Tian, 2018): what stands out in a camera's picture, and where in the room that is."""

from whose.perception.attention.calibration import Calibration
from whose.perception.attention.motion import MOVED, Motion, Movement
from whose.perception.attention.room import RoomMap
from whose.perception.attention.seeing import Attended, Attention

__all__ = ["MOVED", "Attended", "Attention", "Calibration", "Motion", "Movement", "RoomMap"]
