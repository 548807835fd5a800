"""A user's photo, or the live view, as a picture to survey, with what is known of its camera."""

import numpy as np
from numpy.typing import ArrayLike

from whose.adapters.photos import DepthPhoto, Photo, Sent, read_depth, read_photo
from whose.errors import InputError
from whose.knowledge.watch.live import View
from whose.ontology.times import now
from whose.perception.attention import Calibration
from whose.perception.detecting.surveys import Picture
from whose.perception.space.viewpoints import CAMERAS_AXES, MAPS_AXES, Viewpoint


def picture_of(photo: Photo, calibration: Calibration | None = None) -> Picture:
    if not isinstance(calibration, Calibration | None):
        raise InputError(f"the calibration is a {type(calibration).__name__}; give whose.Calibration(intrinsics, pose)")
    viewpoint = Viewpoint(calibration, True, MAPS_AXES) if calibration else None
    return Picture(now(), read_photo(photo), read_depth(photo), viewpoint)


def live_picture(view: View) -> Picture:
    frame = view.frame
    return Picture(frame.time, frame.image, frame.depth, frame.viewpoint, view.place)


def sent_picture(
    photo: bytes, depth: bytes | None, focal_length: float | None, intrinsics: ArrayLike | None, pose: ArrayLike | None
) -> Picture:
    viewpoint = None
    if intrinsics is not None:
        calibration = Calibration(intrinsics, np.eye(4) if pose is None else pose)
        viewpoint = Viewpoint(calibration, pose is not None, CAMERAS_AXES if pose is None else MAPS_AXES)
        focal_length = calibration.intrinsics[0, 0]
    elif pose is not None:
        raise InputError("a pose needs the camera's intrinsics; send both")
    image = Sent("the photo", photo).as_a_photo()
    if depth is None:
        return picture_of(image)
    if focal_length is None:
        raise InputError("depth needs the camera's focal_length in pixels, or its intrinsics; send one of them")
    picture = picture_of(DepthPhoto.from_files(image, Sent("the depth", depth), focal_length))
    return picture._replace(viewpoint=viewpoint)
