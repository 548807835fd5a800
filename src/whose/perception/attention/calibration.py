"""Where a camera is in the room, and how it projects."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whose.errors import InputError
from whose.perception.geometry import Floats

_ROUNDING = 0.02


class Calibration:
    """`intrinsics` is the 3x3 matrix K of an undistorted picture.

    `pose` is the 4x4 matrix T from the camera's axes (x right, y down, z ahead) to the room's (z up from the floor).
    """

    def __init__(self, intrinsics: ArrayLike, pose: ArrayLike) -> None:
        self.intrinsics, self.pose = _matrix("intrinsics", intrinsics, 3), _matrix("pose", pose, 4)
        if np.tril(self.intrinsics, -1).any() or self.intrinsics[2, 2] != 1 or self.intrinsics.diagonal().min() <= 0:
            raise InputError(
                f"the intrinsics are {self.intrinsics.tolist()}; "
                "give [[fx, 0, cx], [0, fy, cy], [0, 0, 1]] with fx and fy above 0"
            )
        if not np.allclose(self.pose[3], (0, 0, 0, 1)):
            raise InputError(f"the pose's last row is {self.pose[3].tolist()}; give [[R, t], [0, 0, 0, 1]]")
        rotation = self.pose[:3, :3]
        if not np.allclose(rotation.T @ rotation, np.eye(3), atol=_ROUNDING) or np.linalg.det(rotation) < 0:
            raise InputError("the pose scales, shears or mirrors; give a rotation in its first three rows and columns")

    @property
    def position(self) -> tuple[float, float, float]:
        x, y, z = self.pose[:3, 3].tolist()
        return x, y, z

    def check_size(self, camera: object, size: tuple[int, int]) -> None:
        if not (abs(self.intrinsics[:2, 2] / size - 0.5) < 0.2).all():
            raise InputError(
                f"the principal point of {camera!r} is far from the middle of its {size[0]}x{size[1]} picture; "
                "scale the intrinsics to that size"
            )

    def to_room(self, pixels: Floats, metres: Floats) -> Floats:
        """The points seen at these pixels, so far along the camera's axis."""
        rays = np.c_[pixels, np.ones(len(pixels))] @ (self.pose[:3, :3] @ np.linalg.inv(self.intrinsics)).T
        return np.asarray(rays * metres[:, None] + self.pose[:3, 3], np.float32)

    def to_picture(self, points: Floats) -> tuple[Floats, Floats]:
        """Pixels, and metres along the camera's axis. A pixel means nothing unless those are above 0."""
        projection = (self.intrinsics @ np.linalg.inv(self.pose)[:3]).astype(np.float32)
        seen = projection[:, :3] @ points.T + projection[:, 3:]
        return (seen[:2] / np.maximum(seen[2], np.float32(1e-6))).T, seen[2]


def _matrix(name: str, values: ArrayLike, side: int) -> NDArray[np.float64]:
    try:
        matrix = np.array(values, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"cannot read the {name} as numbers; give a {side}x{side} matrix") from None
    if matrix.shape != (side, side):
        raise InputError(f"the shape of the {name} is {matrix.shape}; give a {side}x{side} matrix")
    if not np.isfinite(matrix).all():
        raise InputError(f"there is NaN or infinity in the {name}; calibrate the camera again")
    matrix.flags.writeable = False
    return matrix
