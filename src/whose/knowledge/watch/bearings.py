"""Where a camera is at each frame, and what it may see from there."""

import logging
from functools import cache

from whose.adapters.sources import Frame
from whose.knowledge.watch.news import News
from whose.ontology.layout import Layout
from whose.ontology.names import as_words
from whose.ontology.times import Milliseconds
from whose.perception.attention import Calibration
from whose.perception.space.placing import Vantage
from whose.perception.space.sites import closed_places
from whose.perception.space.veils import Veil
from whose.perception.space.viewpoints import MAPS_AXES, Viewpoint

_log = logging.getLogger(__name__)


class Bearings:
    """`place` and `calibration` are what the user said of the source with this name."""

    def __init__(self, name: str, place: str, calibration: Calibration | None, news: News) -> None:
        self.name, self._place, self._calibration, self._news = name, place, calibration, news
        self._veil: Veil | None = None
        self._warn_once = cache(_log.warning)

    def with_viewpoint(self, frame: Frame) -> Frame:
        """A fixed camera's, if its calibration is in the axes of the home's outlines."""
        if frame.viewpoint or not self._calibration or not (layout := self._news.layout).outlines:
            return frame
        self._calibration.check_size(self.name, (frame.image.shape[1], frame.image.shape[0]))
        found = Vantage.on_the_map(self._calibration, layout, self._place).place
        if self._place and as_words(found) != as_words(self._place):
            self._warn_once(f"By its calibration {self.name} is not in {self._place}, so it gives no positions.")
            return frame
        return frame._replace(viewpoint=Viewpoint(self._calibration, True, MAPS_AXES))

    def vantage_of(self, frame: Frame) -> Vantage:
        if frame.viewpoint is None:
            return Vantage(self._place)
        if not frame.viewpoint.is_localised:
            return Vantage(is_lost=True)
        return Vantage.on_the_map(frame.viewpoint.calibration, self._news.layout, self._place)

    def forbids(self, vantage: Vantage, time: Milliseconds) -> str | None:
        """Why it may not look at all."""
        if (privacy := self._news.privacy).forbids_nothing:
            return None
        if reason := privacy.forbids(vantage.place, time):
            return reason
        if vantage.is_lost and closed_places(privacy, time):
            return "it is lost, and may be in a private place"
        if not vantage.calibration:
            return None
        # An alcove may be outlined within a private room, and the veil works only from outside that.
        for room in vantage.layout.rooms_around(vantage.calibration.position[:2]):
            if reason := privacy.forbids(room.name, time):
                return reason
        for names in self._closed_without_outline(vantage.layout, time):
            if not vantage.place or as_words(self._place) in names:
                return f"it may be in {names[0]}, which is private and has no outline (see `whose layout`)"
            self._warn_once(f"{names[0]} is private but has no outline, so {self.name} may see into it through a door.")
        return None

    def veiled(self, frame: Frame, vantage: Vantage) -> Frame:
        """Without what it shows of the rooms that may not be watched now."""
        privacy, layout = self._news.privacy, vantage.layout
        rooms = [each for each in layout.rooms if privacy.forbids(each.name, frame.time)]
        if not (vantage.calibration and rooms):
            return frame
        if not self._veil or self._veil.layout is not layout or self._veil.rooms != rooms:
            self._veil = Veil(layout, rooms)
        image, depth = self._veil.over(frame.image, frame.depth, vantage.calibration)
        return frame._replace(image=image, depth=depth)

    def _closed_without_outline(self, layout: Layout, time: Milliseconds) -> list[tuple[str, ...]]:
        outlined = {as_words(room.name) for room in layout.rooms}
        return [names for names in closed_places(self._news.privacy, time) if outlined.isdisjoint(names)]
