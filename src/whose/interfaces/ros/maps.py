"""The robot's occupancy map, which becomes the home's."""

from typing import Any

from nav_msgs.msg import OccupancyGrid

from whose import InputError, KnowledgeBase
from whose.interfaces.ros import forms
from whose.interfaces.ros.wires import Wires, latched
from whose.ontology.layout import OccupancyMap


class Maps:
    def __init__(self, wires: Wires, kb: KnowledgeBase) -> None:
        self._wires, self._kb = wires, kb
        self._latest: OccupancyMap | None = None
        self._stored: OccupancyMap | None = None
        wires.node.create_subscription(OccupancyGrid, "map", self._receive, latched(1))

    def _receive(self, message: Any) -> None:
        with self._wires.guarded("map"):
            if (frame := message.header.frame_id.lstrip("/")) not in ("", self._wires.map_frame):
                raise InputError(f"the map is in the frame {frame!r}; set map_frame to that, or remap the topic")
            self._latest = forms.map_of(message)
            self._wires.later("map", self._store)

    def _store(self) -> None:
        """While a robot is mapping, the map comes again every few seconds, often unchanged."""
        if (latest := self._latest) != self._stored:
            self._kb.set_layout(map=latest)
            self._stored = latest
