"""What the cameras on this machine see now, as far as privacy allows. Each program blanks its own."""

import io
from contextlib import AbstractContextManager, closing
from pathlib import Path

from whose.adapters.service import Client
from whose.errors import WhoseError
from whose.knowledge.page.values import CameraView
from whose.knowledge.watch.overlays import Overlay, Overlays
from whose.ontology.documents import from_json
from whose.store import services
from whose.store.folder import Address

_LONGEST_SIDE = 1600
_PATIENCE = 5


class Cameras:
    """Views that are `plain` have no overlays, and so are fit to enrol from."""

    def __init__(self, overlays: Overlays, folder: Path) -> None:
        self._overlays, self._folder = overlays, folder
        self._address: Address | None = None

    def offered_at(self, address: Address) -> AbstractContextManager[None]:
        """Meanwhile the pages of the folder's other services show them too."""
        self._address = address
        return services.listed(self._folder, address)

    def all(self, *, plain: bool) -> list[CameraView]:
        others = [each for each in services.running(self._folder) if each != self._address]
        return [view for each in others for view in _asked_of(each, plain)] + self.own(plain=plain)

    def own(self, *, plain: bool) -> list[CameraView]:
        shown = self._overlays.newest()
        return [CameraView(each.camera, _plain(each) if plain else each.jpeg, each.notice) for each in shown]


def _asked_of(service: Address, plain: bool) -> list[CameraView]:
    try:
        with closing(Client(*service)) as client:
            reply = client.post("/internal/cameras?own" + "&plain" * plain, b"", _PATIENCE)
    except WhoseError:
        return []  # It is ending, or stuck. That must not hide the others' cameras.
    views: list[CameraView] = from_json(reply.read(), list[CameraView])
    return views


def _plain(overlay: Overlay) -> bytes | None:
    if overlay.frame is None:
        return None
    from PIL import Image  # There is a camera, and so the vision extra.

    picture = Image.fromarray(overlay.frame.image)
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.save(file := io.BytesIO(), "jpeg", quality=90)
    return file.getvalue()
