"""The part of `KnowledgeBase` that takes sentences, together with what the caller's cameras see."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from whose.errors import StoreError
from whose.knowledge.access.operations import operation
from whose.knowledge.extras import needing
from whose.knowledge.front.looking import Looking
from whose.knowledge.front.robots import ForRobots
from whose.knowledge.heard import Heard
from whose.knowledge.watch.live import View
from whose.ontology.scenes import Look, Scene, Sight, Wanted
from whose.ontology.times import Time
from whose.ontology.values import Reply

if TYPE_CHECKING:
    from whose.adapters.photos import Photo
    from whose.perception.detecting.surveys import Picture


class NeedsALook(Exception):  # noqa: N818
    """A picture must be looked at first. `finish` does that and replies. It takes seconds, and holds no lock."""

    def __init__(self, finish: Callable[[], Reply]) -> None:
        self.finish = finish


@dataclass(frozen=True)
class _Outcome:
    reply: Reply | None = None
    look: Look | None = None


class Conversing(ForRobots, Looking):
    def ask(
        self,
        text: str,
        *,
        speaker: str | None = None,
        image: "Photo | None" = None,
        at: Time | None = None,
        request: str | None = None,
        lasts: timedelta | str | None = None,
        learn: bool = True,
    ) -> Reply:
        """Reply to a command or question that `speaker` says now, or at the time `at`.

        With no speaker, it is the one person who faces this program's camera. "This" and "what do you see?" are about
        the `image`, or else the live view. A retry with the same `request` key gets the first reply. Goals expire when
        they have had no news for as long as `lasts` says. Without `learn`, what would store something is refused.
        """
        reply = self.ask_or_defer(text, speaker=speaker, image=image, at=at, request=request, lasts=lasts, learn=learn)
        return reply if isinstance(reply, Reply) else reply()

    def ask_or_defer(
        self,
        text: str,
        *,
        speaker: str | None = None,
        image: "Photo | None" = None,
        at: Time | None = None,
        request: str | None = None,
        lasts: timedelta | str | None = None,
        learn: bool = True,
    ) -> Reply | Callable[[], Reply]:
        """Like `ask`, but where a picture must be looked at first, it gives the function that does so and replies.

        Call that in another thread, and this one is free to hear a "stop".
        """

        def replying() -> Reply:
            if image is None and not views:
                return self._ask(*said)
            sight = Sight(None if speaker else _facing(views), "live" if image is None else "photo")
            return self._in_view(partial(self._ask_in_view, *said), sight, text, image)

        said, views = (text, speaker, at, request, lasts, learn), self._link.live.now()
        try:
            return self._announced(replying, text, speaker)
        except NeedsALook as rest:
            return partial(self._announced, rest.finish, text, speaker)

    @operation("writes")
    def _ask(
        self,
        text: str,
        speaker: str | None = None,
        at: Time | None = None,
        request: str | None = None,
        lasts: timedelta | str | None = None,
        learn: bool = True,
        image: bytes | None = None,
    ) -> Reply:
        """Reply to a command or question, which may be about a JPEG or PNG `image` or else this service's live view.

        A retry with the same `request` key gets the first reply.
        """
        heard = Heard.checked(text, speaker, at, request, lasts, learn)
        # It may have been typed in another room, so whoever faces the camera here is not taken for its speaker.
        sight = Sight(None, "photo" if image is not None else "live" if self._link.live.now() else None)
        return self._in_view(partial(self._outcome, heard), sight, text, image)

    @operation("writes", public=False)
    def _ask_in_view(
        self,
        text: str,
        speaker: str | None,
        at: Time | None,
        request: str | None,
        lasts: timedelta | str | None,
        learn: bool,
        sight: Sight,
    ) -> _Outcome:
        return self._outcome(Heard.checked(text, speaker, at, request, lasts, learn), sight)

    def _outcome(self, heard: Heard, sight: Sight) -> _Outcome:
        heard = heard._replace(sight=sight)
        try:
            with self._turn() as home:
                look = home.talking.look_for(heard) if sight.source else None
                return _Outcome(look=look) if look else _Outcome(home.talking.reply(heard))
        except StoreError as error:
            return _Outcome(_if_urgent(heard.text, heard.speaker, error))

    def _in_view(
        self, ask: Callable[[Sight], _Outcome], sight: Sight, text: str, image: "Photo | bytes | None"
    ) -> Reply:
        def finish() -> Reply:
            outcome, seen, picture = first, Sight(sight.facing), self._picture(image, view)
            while look := outcome.look:
                if picture:
                    scene = self._scene(look.wanted, picture, view, seen.scene, text)
                    seen = replace(sight, scene=scene, stops=look.stops if seen.stops is None else seen.stops)
                outcome = ask(seen)
            assert outcome.reply
            return outcome.reply

        if (first := ask(sight)).reply:
            return first.reply
        # As it is now: by the time that a thread is free, the thing may have been put down.
        view = _likeliest_meant(self._link.live.now()) if image is None else None
        raise NeedsALook(finish)

    def _picture(self, image: "Photo | bytes | None", view: View | None) -> "Picture | None":
        with needing("vision"):
            from whose.adapters.photos import Sent
            from whose.knowledge.sight.pictures import live_picture, picture_of
        if image is not None:
            return picture_of(Sent("the image", image).as_a_photo() if isinstance(image, bytes) else image)
        return view and live_picture(view)

    def _scene(self, wanted: Wanted, picture: "Picture", view: View | None, known: Scene | None, text: str) -> Scene:
        """A watch has followed the people in its view, so it knows them also when they look away."""
        bare = Scene("live", [each.name for each in view.people], place=view.place) if view else Scene("photo")
        if (wanted == "people" and view) or (wanted == "guess" and not self._models.answerer):
            return replace(known or bare, guess="" if wanted == "guess" else None)
        with needing("vision"):
            from whose.knowledge.sight.scenery import guess_at, scene_in

            if wanted == "guess":
                return replace(known or bare, guess=guess_at(picture, text, self._surveyor, self._models))
        scene = scene_in(picture, bare.source, self._surveyor, self._models, is_a_lesson=wanted == "lesson")
        unplaced = [name for name in bare.people if name is None or name not in scene.people]
        if scene.people.count(None) == len(unplaced) == 1:
            return replace(scene, people=[name or unplaced[0] for name in scene.people])
        return scene

    def _announced(self, replying: Callable[[], Reply], text: str, speaker: str | None) -> Reply:
        try:
            reply = replying()
        except StoreError as error:
            reply = _if_urgent(text, speaker, error)
        self._announce(reply)
        return reply


def _facing(views: list[View]) -> str | None:
    """Unless all cameras are in one place, any of them may be far from the speaker."""
    places = {view.place or number for number, view in enumerate(views)}
    names = {person.name for view in views for person in view.people if person.faces_the_camera}
    return names.pop() if len(names) == len(places) == 1 else None


def _likeliest_meant(views: list[View]) -> View | None:
    def attention(view: View) -> tuple[int, int]:
        return sum(each.faces_the_camera for each in view.people), len(view.people)

    return max(views, key=attention, default=None)


def _if_urgent(text: str, speaker: str | None, error: StoreError) -> Reply:
    from whose.query.dialogue import urgent_reply

    if reply := urgent_reply(text, speaker):
        return reply
    raise error
