"""Staged footage, composed from the shared photos as it is needed.

ann, bob = Actor(face=0, outfit=0), Actor(face=1, outfit=1)
frames = stage([Walk(ann, Prop("cup4"), 170, 470), Walk(bob, None, 470, 170, facing=False)], looks=6)
write_clip(path, frames, RATE)
"""

from .bodies import OUTFITS
from .heads import FACES
from .props import CARS, CUPS, Prop
from .scenes import RATE, Actor, Walk, stage

__all__ = ["CARS", "CUPS", "FACES", "OUTFITS", "RATE", "Actor", "Prop", "Walk", "stage"]
