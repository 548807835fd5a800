"""The floor plan and the layout that the settings name. A home gets them once, and again whenever they change."""

import logging
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from whose.adapters import files
from whose.errors import InputError, ModelError
from whose.knowledge.access.operations import Front, operation

if TYPE_CHECKING:
    from whose.knowledge.front.base import KnowledgeBase

_SETTING = "givenPlaces"
_PICTURE = re.compile(r"""\bimage["']?\s*:\s*["']?([^"'#,}\r\n]*)""")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GivenPlaces:
    floor_plan: str | None = None
    outlines: str | None = None
    map: str | None = None
    radius: float | None = None
    reach: float | None = None

    def give_to(self, kb: "KnowledgeBase") -> None:
        """Reading a map takes longer than a whole `ask`, so the home notes what it got."""
        receipts = Receipts(kb._link)
        noted = receipts.places_given()
        try:
            if (checksum := self._checksum()) != noted:
                self._set_in(kb)
                receipts.note_places_given(checksum)
        except (InputError, ModelError) as error:
            if noted is None:
                raise type(error)(f"cannot use the settings' [places]: {error}") from None
            # A file that was moved must not stand in the way of a pause or a "stop".
            _log.warning("The home keeps its places, as the settings' [places] cannot be used: %s.", error)

    def _set_in(self, kb: "KnowledgeBase") -> None:
        if self.floor_plan:
            kb.set_rooms(self.floor_plan)
        if any(each is not None for each in (self.outlines, self.map, self.radius, self.reach)):
            kb.set_layout(self.outlines, map=self.map, radius=self.radius, reach=self.reach)

    def _checksum(self) -> int:
        floor_plan, outlines, map = (
            path and files.text_of(path) for path in (self.floor_plan, self.outlines, self.map)
        )
        picture = None
        if self.map and (named := _PICTURE.search(map or "")):
            with suppress(OSError):  # Whoever reads the map says what is wrong.
                status = Path(self.map).parent.joinpath(named[1].strip()).stat()
                picture = status.st_size, status.st_mtime_ns
        return zlib.crc32(repr((floor_plan, outlines, map, picture, self.radius, self.reach)).encode())


class Receipts(Front):
    """They are in the graph, so that they hold for a backup too."""

    @operation("reads", public=False)
    def places_given(self) -> int | None:
        with self._turn(learned=False) as home:
            checksum: int | None = home.store.settings.get(_SETTING)
            return checksum

    @operation("writes", public=False)
    def note_places_given(self, checksum: int) -> None:
        with self._turn(learned=False) as home:
            home.store.settings.set(_SETTING, checksum)
            home.store.graph.save()
