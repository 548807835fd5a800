"""Finding one item in a photo, or in what the cameras see now."""

import math
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whose.errors import InputError
from whose.knowledge.sight.known_looks import KnownLooks
from whose.knowledge.sight.surveying import survey
from whose.ontology.days import local
from whose.ontology.located import Candidate, Located, Mask, Position, Sought
from whose.ontology.space import Point
from whose.perception.detecting.surveys import Picture, Something, Survey
from whose.perception.models import Models
from whose.perception.naming.things import ThingNamer
from whose.perception.things.appearance import Embedder, load_embedder
from whose.perception.things.certainty import sure_within
from whose.perception.things.picking import InView, Wanted, pick
from whose.query.saying import wording

Spots = Callable[[list[str]], dict[str, Point]]
"""From items' ids to where on the map they were last seen."""

_TWINS_WITHIN = 0.5
"""Between the stored views of two items. Twins that were enrolled from different sides are no noted look-alikes."""
_ONE_THING_WITHIN = 0.1
"""In metres, as two cameras place it."""
_WHEN_FAINT = 1.2
"""What the detector hardly noted must be so much nearer to be found. As a rival it counts in full."""
_MOST_RIVALS_SAID = 3


class _Seen(NamedTuple):
    picture: Picture
    thing: Something
    mask: Mask
    position: Position | None

    @classmethod
    def of(cls, picture: Picture, thing: Something) -> "_Seen":
        pixels = thing.cutout.mask_in(picture.image)
        return cls(picture, thing, Mask.of(pixels), picture.position_of(pixels))

    @property
    def on_the_map(self) -> Point | None:
        return (at.x, at.y, at.z) if (at := self.position) and at.on_map else None


def locate(sought: Sought, pictures: Sequence[Picture], spots: Spots, known: KnownLooks, models: Models) -> Located:
    if sought.id not in known.things.gallery.views:
        enroll = shlex.join(["whose", "enroll", sought.name, "PHOTO", "--category", sought.category])
        raise InputError(f"the looks of {sought.name} are not known; first: {enroll}")
    surveys = [survey(each, known, models, sought=sought.category) for each in pictures]
    return located_in(surveys, sought, spots, known, load_embedder(models.embedder))


def located_in(
    surveys: Sequence[Survey], sought: Sought, spots: Spots, known: KnownLooks, embedder: Embedder
) -> Located:
    seen, twins = _each_once(surveys), _twins_of(sought, known)
    wanted = Wanted(sought.id, twins, known.roll.owners, spots([sought.id, *twins]))
    picked = pick(wanted, [_in_view(each, wanted, known, embedder) for each in seen])
    candidates = {n: _candidate(seen[n], items, known) for n, items in picked.candidates.items()}
    if picked.found is None:
        picture = seen[next(iter(candidates))].picture if candidates else surveys[0].picture
        listed = [*candidates.values()]
        say, time, place = _doubt(sought.name, listed), local(picture.time), picture.place or None
        return Located(sought.name, "ambiguous" if listed else "absent", say, time, place, candidates=listed)
    it, time = candidates[picked.found], local(seen[picked.found].picture.time)
    holder = wording.person(it.holder, None) if it.holder else "somebody"
    say = f"I see {sought.name}, and {holder} has it." if it.held else f"I see {sought.name}."
    return Located(
        sought.name, "found", say, time, it.place, it.box, it.mask, it.position, it.held, it.holder, picked.by
    )


def _each_once(surveys: Sequence[Survey]) -> list[_Seen]:
    """What several cameras put in one spot is one thing, and the largest view of it stands for it."""
    views_by_thing: list[list[_Seen]] = []
    seen = (_Seen.of(each.picture, thing) for each in surveys for thing in each.things)
    for one in sorted(seen, key=lambda each: (each.thing.is_faint, -each.thing.box.area)):
        same = (views for views in views_by_thing if all(_are_one(one, other) for other in views))
        if views := next(same, None):
            views.append(one)
        else:
            views_by_thing.append([one])
    return [views[0] for views in views_by_thing]


def _are_one(one: _Seen, other: _Seen) -> bool:
    here, there = one.on_the_map, other.on_the_map
    if one.picture is other.picture or one.thing.category != other.thing.category or not (here and there):
        return False
    return math.dist(here, there) <= _ONE_THING_WITHIN


def _twins_of(sought: Sought, known: KnownLooks) -> set[str]:
    of_its_kind = {item: category for item, category in known.categories.items() if category == sought.category}
    distances = known.things.distances(known.things.gallery.views[sought.id], of_its_kind)
    near = (item for item, distance in distances.items() if distance <= _TWINS_WITHIN)
    return {*known.look_alikes_of(sought.id), *near} - {sought.id}


def _in_view(seen: _Seen, wanted: Wanted, known: KnownLooks, embedder: Embedder) -> InView:
    thing, carrier = seen.thing, seen.thing.carrier
    distances = ThingNamer(known).distances_of_one(thing.view, thing.category)
    nearest = min(wanted.family, key=lambda item: distances.get(item, math.inf))
    limit = sure_within(thing.view, thing.cutout, distances[nearest], known.things.gallery.views[nearest], embedder)
    limit /= _WHEN_FAINT if thing.is_faint else 1
    return InView(distances, limit, bool(carrier), carrier.identity if carrier else None, seen.on_the_map)


def _candidate(seen: _Seen, items: Sequence[str], known: KnownLooks) -> Candidate:
    thing, names = seen.thing, [known.name_of(item, "item") for item in items]
    box, place = thing.box.rounded(), seen.picture.place or None
    return Candidate(place, box, seen.mask, seen.position, bool(thing.carrier), thing.holder, names)


def _doubt(item: str, candidates: Sequence[Candidate]) -> str:
    if not candidates:
        return f"I don't see {item}."
    if len(candidates) > 1:
        return f"I see {len(candidates)} things that could be {item}, and I can't tell which it is."
    if rivals := [name for name in candidates[0].could_be if name != item][:_MOST_RIVALS_SAID]:
        return f"I see something that could be {item}, but it could also be {wording.listing(rivals, 'or')}."
    return f"I see something like {item}, but I'm not sure that it is."
