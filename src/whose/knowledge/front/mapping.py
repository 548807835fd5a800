"""The part of `KnowledgeBase` that knows the home on a robot's map."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from whose.knowledge.access.operations import Front, operation

if TYPE_CHECKING:
    from whose.ontology.layout import LayoutState, OccupancyMap, Outline

_Path = str | os.PathLike[str]


class Mapped(Front):
    @operation("reads")
    def layout(self) -> "LayoutState":
        """The outlines of rooms and furniture, the extent of the occupancy map, and the robot's radius and reach."""
        from whose.store import layouts

        with self._turn(learned=False) as home:
            return layouts.read(home.store).state

    def set_layout(
        self,
        outlines: "Sequence[Outline] | _Path | None" = None,
        *,
        map: "OccupancyMap | _Path | None" = None,
        radius: float | None = None,
        reach: float | None = None,
    ) -> "LayoutState":
        """Replace what is given, and keep the rest. `outlines` may be a file, and `map` the YAML file of a ROS map.

        `radius` is the robot's, and `reach` how far from its middle it can grasp, in metres.
        """
        if isinstance(outlines, str | os.PathLike):
            from whose.adapters.outlines import read as read_outlines

            outlines = read_outlines(outlines)
        if isinstance(map, str | os.PathLike):
            from whose.adapters import maps

            map = maps.read(map)
        return self._set_layout(None if outlines is None else list(outlines), map, radius, reach)

    @operation("writes")
    def clear_layout(self) -> "LayoutState":
        """Go back to having no outlines and no map. What was recorded keeps its places and positions."""
        from whose.ontology.layout import Layout
        from whose.store import layouts

        with self._turn(learned=False) as home:
            layouts.write(home.store, Layout(), [])
            return layouts.read(home.store).state

    @operation("writes")
    def _set_layout(
        self,
        outlines: "list[Outline] | None" = None,
        map: "OccupancyMap | None" = None,
        radius: float | None = None,
        reach: float | None = None,
    ) -> "LayoutState":
        """Replace what is given, and keep the rest. The `map` has the fields of an OccupancyGrid."""
        from whose.knowledge.goals.places import Places

        with self._turn(learned=False) as home:
            return Places(home).lay_out(outlines, map.grid if map else None, radius, reach).state
