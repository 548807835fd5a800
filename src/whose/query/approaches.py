"""Where exactly a goal's item is, and where to stand for it."""

from dataclasses import replace
from typing import NamedTuple

from whose.ontology.space import Location, Point, Pose
from whose.ontology.times import LATEST, MINUTE, Milliseconds
from whose.ontology.values import Goal
from whose.query.saying import wording
from whose.store import rdf
from whose.store.record import locations
from whose.store.store import Store

_TIMES = ("lastSeenAt", "lastSeenAloneAt", "placedAt")
_REPORTED_WITHIN = MINUTE


class Approach(NamedTuple):
    """From an item's last sighting. `place` is None if that was outside all rooms."""

    place: str | None
    surface: str | None
    position: Point | None
    pose: Pose | None
    seen_at: Milliseconds


def approach_to(store: Store, item: str) -> Approach | None:
    """None unless the newest news of the item with this id is a sighting with a surface or a position."""
    return store.remembered((__name__, item), lambda: _worked_out(store, item))


def with_approach(store: Store, item: str, goal: Goal, given: Milliseconds = LATEST) -> Goal:
    """A goal that starts elsewhere, by somebody's word or a guess, yields only to news from after it was `given`."""
    seen = approach_to(store, item)
    if not (seen and (seen.place in (goal.from_, None) or seen.seen_at > given - _REPORTED_WITHIN)):
        return goal
    return replace(goal, from_=seen.place, surface=seen.surface, position=seen.position, pose=seen.pose)


def said_source(goal: Goal) -> str | None:
    """Such as `the table in the kitchen`."""
    return " in ".join(wording.place(name) for name in (goal.surface, goal.from_) if name) or None


def _worked_out(store: Store, item: str) -> Approach | None:
    rows = store.graph.select(f"SELECT ?name ?value {{ {rdf.node('item', item)} ?name ?value }}")
    facts = {name.rpartition("#")[2]: value for name, value in rows}
    if not ((location := locations.from_facts(facts)) and (location.surface or location.position)):
        return None
    held, alone, placed = (rdf.read_date_time(facts[name]) if name in facts else 0 for name in _TIMES)
    place = store.directory.name_of("place", rdf.id_of(facts["lastSeenIn"])) if placed >= max(held, alone) else None
    pose = _pose(store, location, held >= alone)
    return Approach(place, location.surface or None, location.position, pose, max(held, alone))


def _pose(store: Store, location: Location, is_held: bool) -> Pose | None:
    # Homes with no positions do not wait for these.
    from whose.reasoning.approaching import approach
    from whose.store import layouts

    if not location.position:
        return None
    return approach(location.position[:2], location.seen_from, layouts.read(store), is_held=is_held)
