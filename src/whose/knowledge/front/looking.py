"""The part of `KnowledgeBase` that looks for an item in a camera's view, and for a better view of a person."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from whose.errors import InputError
from whose.knowledge.access.operations import Front, operation
from whose.knowledge.extras import needing
from whose.knowledge.sight.registry import Registry
from whose.ontology.names import as_words
from whose.ontology.space import Point, Pose
from whose.ontology.times import now
from whose.ontology.values import required_name
from whose.perception.models import Models

if TYPE_CHECKING:
    from whose.adapters.photos import Photo
    from whose.knowledge.sight.enrolling import Enrolment
    from whose.knowledge.sight.known_looks import KnownLooks
    from whose.knowledge.sight.surveying import Surveyor
    from whose.knowledge.watch.curiosity import Curiosity
    from whose.ontology.located import BestView, Located, Sought
    from whose.perception.attention import Calibration
    from whose.perception.detecting.surveys import Picture

_Matrix = list[list[float]]


class Looking(Front):
    _models: Models
    _registry: Registry

    def locate(
        self,
        item: str,
        photo: "Photo | None" = None,
        *,
        calibration: "Calibration | None" = None,
        save_mask: str | os.PathLike[str] | None = None,
    ) -> "Located":
        """Find that very item in a photo, or with none in what the cameras of a running `watch` see now.

        A `DepthPhoto` also gives its position: on the map if a `calibration` says where the camera was, and otherwise
        in the camera's axes. `save_mask` is a PNG file for the mask.
        """
        if save_mask is not None:
            with needing("vision"):
                from whose.adapters import drawings
            drawings.check_target(save_mask, [".png"])
        if photo is not None:
            with needing("vision"):
                from whose.knowledge.sight.pictures import picture_of
            located = self._locate_here(item, picture_of(photo, calibration))
        elif calibration is not None:
            raise InputError("a calibration belongs to a photo; give the photo too, or neither")
        elif self._link.live.now() or "_watching" in vars(self):
            # If its own camera has stalled, a robot must not be given a box in another robot's view.
            located = self._locate_here(item, None)
        else:
            located = self._locate(item)
        if save_mask is not None:
            drawings.save_mask(located.mask.array if located.mask else None, save_mask)
        return located

    @operation("reads", slow=True)
    def best_view(self, person: Pose, robot: tuple[float, float]) -> "BestView":
        """The reachable pose on the home's map from which a person's face is best seen, and in no private place.

        The person's `yaw` is the way that they face. `robot` is where the robot is now.
        """
        from whose.ontology.located import BestView
        from whose.perception.space.sites import closed_places
        from whose.reasoning.best_view import best_view
        from whose.store import layouts

        with self._turn(learned=False) as home:
            layout, privacy, time = layouts.read(home.store), home.store.privacy.in_force(), now()
        if reason := privacy.forbids("", time):
            return BestView(None, f"The cameras may not look now: {reason}.")
        closed = [room for room in layout.rooms if privacy.forbids(room.name, time)]
        outlined = {as_words(room.name) for room in closed}
        is_one_unmapped = any(map(outlined.isdisjoint, closed_places(privacy, time)))
        return best_view(person, robot, layout, closed, only_in_rooms=is_one_unmapped)

    def offer_view(self) -> "BestView | None":
        """Call it about once a second while this instance watches. Mostly it gives None.

        When somebody has stood in view for a while and cannot be identified, it gives the best view of them, once.
        """
        return self._curiosity.offer(self._link.live.now(), self._view_of_a_stranger)

    @operation("adds", slow=True)
    def _locate(
        self,
        item: str,
        photo: bytes | None = None,
        depth: bytes | None = None,
        focal_length: float | None = None,
        intrinsics: _Matrix | None = None,
        pose: _Matrix | None = None,
    ) -> "Located":
        """Find that very item in a JPEG or PNG `photo`, or with none in what this service's cameras see now.

        `depth` is a 16-bit PNG in millimetres, and needs the `focal_length` in pixels or the 3x3 `intrinsics`. The 4x4
        `pose` leads from the camera to the map. Nothing is stored, but a token that only reads is not given looks.
        """
        if photo is None:
            if any(each is not None for each in (depth, focal_length, intrinsics, pose)):
                raise InputError("depth and a camera's numbers belong to a photo; send the photo too")
            return self._locate_here(item, None)
        with needing("vision"):
            from whose.knowledge.sight.pictures import sent_picture
        return self._locate_here(item, sent_picture(photo, depth, focal_length, intrinsics, pose))

    @operation("reads", public=False)
    def _sought(self, item: str) -> "Sought":
        from whose.ontology.located import Sought

        with self._turn() as home:
            found = home.store.directory.one_called(required_name(item, "item"), ["item"])
            category, _ = home.store.beliefs.owners[found.id]
            return Sought(found.id, found.name, category)

    @operation("reads", public=False)
    def _spots(self, items: list[str]) -> dict[str, Point]:
        from whose.query.approaches import approach_to

        with self._turn() as home:
            present = [item for item in items if item in home.store.beliefs.owners]
            return {item: it.position for item in present if (it := approach_to(home.store, item)) and it.position}

    @operation("reads", public=False, prompt=True)
    def _view_of_a_stranger(self, person: Pose, robot: tuple[float, float]) -> "BestView | None":
        """Whoever cannot be identified may be somebody who opted out, so in such a home there is none."""
        from whose.store import layouts

        with self._turn(learned=False) as home:
            if home.store.privacy.opt_outs or not layouts.read(home.store).grid:
                return None
        return self.best_view(person, robot)

    def _locate_here(self, item: str, picture: "Picture | None") -> "Located":
        sought, surveyor = self._sought(item), self._surveyor
        from whose.knowledge.sight.locating import locate

        with surveyor.known() as known:
            pictures = surveyor.live_pictures() if picture is None else [picture]
            return locate(sought, pictures, self._spots, known, self._models)

    def _enrolment(self, known: "KnownLooks | None" = None) -> "Enrolment":
        with needing("vision"):
            from whose.knowledge.sight.enrolling import Enrolment
        return Enrolment(self._registry, self._models, known)

    @cached_property
    def _curiosity(self) -> "Curiosity":
        from whose.knowledge.watch.curiosity import Curiosity

        return Curiosity()

    @cached_property
    def _surveyor(self) -> "Surveyor":
        with needing("vision"):
            from whose.knowledge.sight.surveying import Surveyor
        return Surveyor(self._registry, self._link.live, self._models)
