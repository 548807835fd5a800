"""Heads cut out of news photos, which are grey, and tinted."""

from functools import cache

import cv2
import numpy as np

from .cutouts import Cutout, blob, paste, softened
from .landmarks import central_face, portrait_mask
from support import shared

FACES = (
    *("Ann_Veneman", "John_Kerry", "Condoleezza_Rice", "Paul_Burrell", "Abdullah_Gul", "Amelie_Mauresmo"),
    *("Bill_McBride", "Dominique_de_Villepin", "Fidel_Castro", "Gerhard_Schroeder", "Gray_Davis", "Jennifer_Aniston"),
    *("Jeremy_Greenstock", "John_Allen_Muhammad", "Julie_Gerberding", "Lindsay_Davenport", "Nancy_Pelosi"),
    *("Nicole_Kidman", "Pierce_Brosnan", "Ricardo_Lagos", "Saddam_Hussein", "Sergio_Vieira_De_Mello"),
    *("Tommy_Thompson", "Vicente_Fox", "Winona_Ryder"),
)
"""The folders of LFW that have eight photos, and in none of them glasses, a cap or a headband: those are belongings."""
PHOTOS = 8

_FACE_HEIGHT = 66
_SIZE, _EYES = (128, 128), (64, 60)
_HAIR_TINT = np.array([0.6, 0.75, 0.95])
_BACK_OF_HEAD = ((34, 42, 58), (44, 64, 94), (36, 36, 40), (58, 84, 114))
_EYE_CORNERS, _FOREHEAD, _CHIN = [33, 263], 10, 152


def draw_head(frame, eyes, face, photo, skin, *, facing):
    grey, is_skin, opacity = _head(face, photo % PHOTOS)
    if facing:
        shades = grey / np.percentile(grey[is_skin > 0.5], 60)
        hair = np.multiply.outer(np.minimum(shades, 1) * 150 * (1 - is_skin), _HAIR_TINT)
        colours = np.multiply.outer(shades * is_skin, skin) + hair
    else:
        colours = np.multiply.outer(_strands(), _BACK_OF_HEAD[face % len(_BACK_OF_HEAD)])
    paste(frame, blob(0.85 * skin, 36, 56), np.add(eyes, (0, 32)))
    paste(frame, Cutout(np.clip(colours, 0, 255), opacity, _EYES), eyes)


@cache
def _strands():
    return cv2.resize(np.random.default_rng(0).normal(1, 0.25, (10, 80)), _SIZE)


@cache
def _head(face, photo):
    """Upright and at the actors' size: its grey values, how much each pixel is skin, and its opacity."""
    picture = cv2.imread(str(sorted(shared(f"data/faces/lfw/{FACES[face]}").iterdir())[photo]))
    mesh = central_face(picture)
    to_head = _alignment(mesh)
    grey = cv2.warpAffine(cv2.GaussianBlur(picture[..., 0], (0, 0), 0.5), to_head, _SIZE).astype(np.float32)
    outline = cv2.convexHull(cv2.transform(mesh[None], to_head).round().astype(np.int32))
    is_face = cv2.fillConvexPoly(np.zeros(_SIZE, np.uint8), outline, 1)
    # The oval leaves out collars and the people behind.
    oval = cv2.ellipse(np.zeros(_SIZE, np.uint8), (_EYES[0], _EYES[1] - 4), (38, 50), 0, 0, 360, 1, cv2.FILLED)
    is_head = is_face | (oval & (cv2.warpAffine(portrait_mask(picture), to_head, _SIZE) > 0.5))
    is_skin = softened(cv2.dilate(is_face, np.ones((7, 7))), inset=0, blur=3)
    return grey, is_skin, softened(is_head, inset=0, blur=1.2)


def _alignment(mesh):
    left, right = mesh[_EYE_CORNERS]
    scale = _FACE_HEIGHT / np.linalg.norm(mesh[_CHIN] - mesh[_FOREHEAD])
    eyes = (left + right) / 2
    to_head = cv2.getRotationMatrix2D(tuple(eyes), np.degrees(np.arctan2(*(right - left)[::-1])), scale)
    to_head[:, 2] += _EYES - eyes
    # A face seen from the side is not centred on its eyes.
    across = cv2.transform(mesh[None], to_head)[0, :, 0]
    to_head[0, 2] += _EYES[0] - (across.min() + across.max()) / 2
    return to_head
