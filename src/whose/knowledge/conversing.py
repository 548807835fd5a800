"""The part of `KnowledgeBase` that takes sentences, together with what the caller's cameras see."""

from datetime import timedelta

from whose.errors import StoreError
from whose.knowledge.heard import Heard
from whose.knowledge.live import View
from whose.knowledge.operations import operation
from whose.knowledge.robots import ForRobots
from whose.ontology.times import Time
from whose.ontology.values import Reply


class Conversing(ForRobots):
    def ask(
        self,
        text: str,
        *,
        speaker: str | None = None,
        at: Time | None = None,
        request: str | None = None,
        lasts: timedelta | str | None = None,
        learn: bool = True,
    ) -> Reply:
        """Reply to a command or question that `speaker` says now, or at the time `at`.

        With no speaker, it is the one person who faces this program's camera. A retry with the same `request` key gets
        the first reply. Goals expire when they have had no news for as long as `lasts` says. Without `learn`, a
        sentence that would store something is refused.
        """
        try:
            if not speaker and (facing := _facing(self._link.live.now())):
                reply = self._ask_in_view(text, speaker, at, request, lasts, learn, facing)
            else:
                reply = self._ask(text, speaker, at, request, lasts, learn)
        except StoreError as error:
            reply = _if_urgent(text, speaker, error)
        self._announce(reply)
        return reply

    @operation("writes")
    def _ask(
        self,
        text: str,
        speaker: str | None = None,
        at: Time | None = None,
        request: str | None = None,
        lasts: timedelta | str | None = None,
        learn: bool = True,
    ) -> Reply:
        """Reply to a command or question. A retry with the same `request` key gets the first reply."""
        # It may have been typed in another room, so whoever faces the camera here is not taken for its speaker.
        return self._reply(Heard.checked(text, speaker, at, request, lasts, learn))

    @operation("writes", public=False)
    def _ask_in_view(
        self,
        text: str,
        speaker: str | None,
        at: Time | None,
        request: str | None,
        lasts: timedelta | str | None,
        learn: bool,
        facing: str | None,
    ) -> Reply:
        return self._reply(Heard.checked(text, speaker, at, request, lasts, learn)._replace(facing=facing))

    def _reply(self, heard: Heard) -> Reply:
        try:
            with self._turn() as home:
                return home.talking.reply(heard)
        except StoreError as error:
            return _if_urgent(heard.text, heard.speaker, error)


def _facing(views: list[View]) -> str | None:
    """A robot's own cameras go before fixed ones. Of cameras in several places, any may be far from the speaker."""
    views = [view for view in views if view.frame.viewpoint] or views
    names = {person.name for view in views for person in view.people if person.faces_the_camera}
    return names.pop() if len(names) == len({view.place for view in views}) == 1 else None


def _if_urgent(text: str, speaker: str | None, error: StoreError) -> Reply:
    from whose.query.dialogue import urgent_reply

    if reply := urgent_reply(text, speaker):
        return reply
    raise error
