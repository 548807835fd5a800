"""People from look to look, with views of their faces and clothes."""

from collections.abc import Callable

from whose.ontology.times import Milliseconds
from whose.perception.anatomy.bodies import Body
from whose.perception.anatomy.clothes import clothes_of
from whose.perception.detecting.eyes import Scene
from whose.perception.faces.classifier import face_distance
from whose.perception.faces.embedders import FaceEmbedder
from whose.perception.following.tracker import Seen, Tracker, is_in_the_clear, step_cost
from whose.perception.following.tracks import AN_INSTANT, PersonTrack
from whose.perception.geometry import Floats, Image
from whose.perception.space.placing import PlacedFrame
from whose.perception.things.colours import colours_in

_ENOUGH_FACE_VIEWS = 30
_MOST_OUTFIT_VIEWS = 8
_MUCH_LARGER = 3
_LAST_RESORT = 10
_AT_ALL_ALIKE = 0.4


class PeopleFollower:
    """`faces` gives the face model when a face is first seen, or None if there is none."""

    def __init__(self, faces: Callable[[], FaceEmbedder | None]) -> None:
        self._faces = faces
        self.tracker = Tracker(PersonTrack)

    def follow(self, frame: PlacedFrame, scene: Scene) -> dict[Body, PersonTrack]:
        time, image, bodies = frame.time, frame.image, scene.bodies
        faces = [self._face_view(image, body) for body in bodies]
        seen = [Seen(body.box, colours_in(image, body.trunk.scaled(1.3)), frame.site_of_body(body)) for body in bodies]

        def cost(number: int, track: PersonTrack) -> float | None:
            if self._is_another_face(faces[number], track):
                return None
            step = step_cost(track, time, seen[number])
            return _same_place_cost(track, time, seen[number]) if step is None else step

        tracks = dict(zip(bodies, self.tracker.follow(time, seen, cost), strict=True))
        for (body, track), view in zip(tracks.items(), faces, strict=True):
            others = [other.box for other in bodies if other is not body]
            track.body, track.is_near = body, body.is_near
            track.looks_in_front += body.box.area >= _MUCH_LARGER * max((box.area for box in others), default=0)
            if view is not None and len(track.views) < _ENOUGH_FACE_VIEWS:
                track.views.append(view)
            if len(track.outfit) + len(track.cutouts) < _MOST_OUTFIT_VIEWS and is_in_the_clear(body.trunk, others):
                clothes = clothes_of(image, body, [thing.box for thing in scene.things if thing.hold])
                track.cutouts += [clothes] if clothes else []
        return tracks

    def _is_another_face(self, view: Floats | None, track: PersonTrack) -> bool:
        if view is None or not track.views or not (model := self._faces()):
            return False
        return face_distance([view], track.views) > model.limits.different

    def _face_view(self, image: Image, body: Body) -> Floats | None:
        face = body.face
        return model.embed(image, face) if face and face.is_clear and (model := self._faces()) else None


def _same_place_cost(track: PersonTrack, time: Milliseconds, seen: Seen) -> float | None:
    """The box of somebody who is seen in part jumps in size and colour, and is theirs if they are alone."""
    overlaps = any(seen.box.nesting(box) > 0.7 for box in (track.box, track.followed) if box)
    is_alone = all(other.ended for other in track.beside)
    is_at_all_alike = seen.colours @ track.colours >= _AT_ALL_ALIKE
    is_continuous = time - track.last_seen <= AN_INSTANT or (track.followed is not None and is_at_all_alike)
    return _LAST_RESORT if overlaps and is_alone and track.missed <= 1 and is_continuous else None
