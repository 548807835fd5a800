"""What the cameras of this process see now, as far as privacy allows."""

import io

from whose.knowledge.page.values import CameraView
from whose.knowledge.watch.live import LiveView
from whose.knowledge.watch.overlays import Overlay

_LONGEST_SIDE = 1600


def camera_views(live: LiveView, overlays: bool) -> list[CameraView]:
    """Without `overlays`, they are fit to enrol from."""
    return [
        CameraView(each.camera, each.jpeg if overlays else _plain(each), each.notice) for each in live.overlays.newest()
    ]


def _plain(overlay: Overlay) -> bytes | None:
    if overlay.frame is None:
        return None
    from PIL import Image  # There is a camera, and so the vision extra.

    picture = Image.fromarray(overlay.frame.image)
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.save(file := io.BytesIO(), "jpeg", quality=90)
    return file.getvalue()
