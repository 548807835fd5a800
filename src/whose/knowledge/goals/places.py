"""Places as robots and floor plans name them, which need not be as a log spelt them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from whose.errors import InputError
from whose.knowledge.home import Home
from whose.ontology.layout import Layout, Outline
from whose.ontology.occupancy import Grid
from whose.ontology.values import required_name
from whose.query.english.spelling import squashed
from whose.query.saying import wording
from whose.store import layouts, rooms
from whose.store.record.directory import Entity

_MOST_ROOMS = 500


class Places:
    def __init__(self, home: Home) -> None:
        self._store, self._lexicon = home.store, home.talking.lexicon

    def called(self, name: str) -> Entity:
        """A new one is not stored yet. Once there is a floor plan, a name that is not known must be a slip."""
        name = required_name(name, "place")
        if not (known := self._known(name)) and (floor_plan := self.floor_plan()):
            raise InputError(f"no place is called {name!r}; choose from {wording.listing(list(floor_plan), 'or')}")
        return known or Entity.named("place", name)

    def floor_plan(self) -> dict[str, list[str]]:
        def name(room: str) -> str:
            return self._store.directory.name_of("place", room)

        return {name(room): sorted(map(name, doors)) for room, doors in sorted(rooms.read(self._store).items())}

    def describe(self, doors: Mapping[str, Sequence[str]]) -> None:
        new: dict[str, Entity] = {}

        def id_of(written: str) -> str:
            return self._room(written, new).id

        floor_plan: dict[str, set[str]] = {}
        for room, neighbours in doors.items():
            floor_plan.setdefault(here := id_of(room), set())
            for there in set(map(id_of, neighbours)) - {here}:
                floor_plan[here].add(there)
                floor_plan.setdefault(there, set()).add(here)
        if len(floor_plan) > _MOST_ROOMS:
            raise InputError(f"there are {len(floor_plan):,} rooms; keep the floor plan to {_MOST_ROOMS}")
        rooms.replace(self._store, floor_plan, list(new.values()))

    def lay_out(
        self, outlines: Sequence[Outline] | None, grid: Grid | None, radius: float | None, reach: float | None
    ) -> Layout:
        """What is None stays as it was."""
        new: dict[str, Entity] = {}

        def named(outline: Outline) -> Outline:
            is_a_room = outline.height is None
            name = self._room(outline.name, new).name if is_a_room else required_name(outline.name, "furniture's name")
            return replace(outline, name=name).checked()

        given = {"outlines": outlines, "grid": grid, "radius": radius, "reach": reach}
        before = layouts.read(self._store)
        layout = replace(before, **{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
        if (layout := replace(layout, outlines=[*map(named, layout.outlines)])) != before:
            layouts.write(self._store, layout, list(new.values()))
        return layout

    def _room(self, written: str, new: dict[str, Entity]) -> Entity:
        """One that is not known is added to `new`."""
        name = required_name(written, "room")
        return self._known(name) or new.setdefault(squashed(name) or name, Entity.named("place", name))

    def _known(self, name: str) -> Entity | None:
        found = self._lexicon.called("place", name)
        return found[0] if len(found) == 1 else None
