"""A thing without its surroundings, and the other ways in which it might have been photographed."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from whose.perception.geometry import GREY, Box, Depth, Floats, Image, Mask, cut_out
from whose.perception.things.colours import histogram, white_balance

SIZE = 224

_MARGIN = 1.15
_UNKNOWN_SIZE = np.nan, np.nan
_FROM_AFAR = 64
_LAMPLIGHT, _DAYLIGHT = (0.9, 0.85, 0.8), (1, 1.06, 1.12)


@dataclass(frozen=True, eq=False)
class Cutout:
    picture: Image
    mask: Mask
    balance: Floats
    """Gains that undo the colour of the light."""
    metres: tuple[float, float] = _UNKNOWN_SIZE
    """Its length and breadth as seen."""
    square: Box | None = None
    """What it shows of the picture that it was cut from."""

    @classmethod
    def of(cls, image: Image, region: Box, mask: Mask, depth: Depth | None = None) -> "Cutout":
        """`mask` covers the region."""
        pixels = np.argwhere(mask)[:, ::-1].astype(np.float32)
        per_pixel = 1 / np.array(mask.shape[::-1], np.float32)
        corners = np.stack([pixels.min(axis=0), pixels.max(axis=0) + 1])
        box = Box.around(region.place(corners * per_pixel))
        square = Box.square(box.centre, box.size * _MARGIN)
        in_mask = Box.around(region.locate(square.corners) / per_pixel)
        enlarged = cut_out(mask.astype(np.uint8) * np.uint8(255), in_mask, SIZE, beyond=(0,)) > 127
        metres = _real_size(region.place((pixels + 0.5) * per_pixel), depth) if depth else _UNKNOWN_SIZE
        return cls(cut_out(image, square, SIZE), enlarged, white_balance(image), metres, square)

    def mask_in(self, image: Image) -> Mask:
        """Its pixels in the picture that it was cut from."""
        assert self.square
        scale = self.square.size / SIZE
        warp = np.array([[scale, 0, self.square.x1], [0, scale, self.square.y1]])
        # OpenCV counts from the middles of pixels, and a box from their corners.
        warp[:, 2] += (scale - 1) / 2
        return np.asarray(cv2.warpAffine(self.mask.astype(np.uint8) * 255, warp, image.shape[1::-1]) > 127)

    def alone(self) -> Image:
        """On grey. The outline is kept whole, as it shows the shape."""
        share = cv2.GaussianBlur(cv2.dilate(self.mask.astype(np.float32), np.ones((5, 5))), (0, 0), 2)[..., None]
        return np.asarray(self.picture * share + np.array(GREY, np.float32) * (1 - share), np.uint8)

    def colours(self) -> Floats:
        """The outline is left out, as it mixes in the background."""
        inner = cv2.erode(self.mask.astype(np.float32), np.ones((7, 7)))
        pixels, shares = (cv2.resize(a, (SIZE // 4,) * 2, interpolation=cv2.INTER_AREA) for a in (self.picture, inner))
        weights = shares**4 + 1e-3 * self.mask[2::4, 2::4] + 1e-9
        return histogram((pixels * self.balance).clip(0, 255).astype(np.uint8), weights.astype(np.float32))

    def shape(self) -> tuple[float, float]:
        """How wide it is for its height, and how much of its box it fills. The hull bridges what fingers cover."""
        hull = cv2.convexHull(cv2.findNonZero(self.mask.astype(np.uint8)))
        *_, width, height = cv2.boundingRect(hull)
        return float(np.log(width / height)), cv2.contourArea(hull) / (width * height)

    def unbalanced(self) -> "Cutout":
        """For a close-up, which has too little around the thing to tell the light by."""
        return replace(self, balance=np.ones(3, np.float32))

    def smoothed(self) -> "Cutout":
        """Without a camera's grain."""
        return replace(self, picture=np.asarray(cv2.bilateralFilter(self.picture, 0, 12, 4), np.uint8))

    def variants(self) -> list["Cutout"]:
        """Itself, mirrored, tilted and far away under a lamp, and tilted the other way by a window."""
        mirrored = replace(self, picture=self.picture[:, ::-1].copy(), mask=self.mask[:, ::-1].copy())
        blurred = cut_out(cut_out(self.picture, Box.of(self.picture), _FROM_AFAR), Box(0, 0, *[_FROM_AFAR] * 2), SIZE)
        return [
            self,
            mirrored,
            replace(self, picture=blurred)._changed(15, _LAMPLIGHT),
            mirrored._changed(-20, _DAYLIGHT),
        ]

    def _changed(self, degrees: float, light: tuple[float, float, float]) -> "Cutout":
        turn = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), degrees, 1)
        picture = cv2.warpAffine(self.picture, turn, (SIZE, SIZE), borderValue=GREY) * np.array(light)
        mask = cv2.warpAffine(self.mask.astype(np.uint8), turn, (SIZE, SIZE)) > 0
        return replace(self, picture=picture.clip(0, 255).astype(np.uint8), mask=mask)


def _real_size(points: Floats, depth: Depth) -> tuple[float, float]:
    distances = depth.at(points)
    # Glass and polished steel give no depth, or that of what is behind them.
    if np.isnan(distances).mean() > 0.5:
        return _UNKNOWN_SIZE
    sides = np.maximum(cv2.minAreaRect(points)[1], 1) * np.nanmedian(distances) / depth.focal_length
    return float(sides.max()), float(sides.min())
