"""Enrolling from photos that a browser sent."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from whose.errors import InputError
from whose.knowledge.extras import needing
from whose.knowledge.page.values import Enrolled
from whose.ontology.snaps import Subject

if TYPE_CHECKING:
    from whose.knowledge.front.base import KnowledgeBase

MOST_PHOTOS = 12

_ONLY_BY_NAME = "For the camera I also need photos, which you can add at any time."


def enroll(kb: "KnowledgeBase", name: str, photos: Sequence[bytes], category: str | None, is_a_twin: bool) -> Enrolled:
    """With the notes that the command line would have printed. The photos reach no disk."""
    kind: Subject = "item" if category else "person"
    if not photos:
        return Enrolled(kind, kb._registry.introduce(kind, name, category), [_ONLY_BY_NAME])
    if len(photos) > MOST_PHOTOS:
        raise InputError(f"there are {len(photos)} photos; choose at most {MOST_PHOTOS}, and add more afterwards")
    with needing("vision"):
        from whose.adapters.photos import Sent
        from whose.knowledge.sight.enrolling import Enrolment, KnownFace
    images = [Sent(f"photo {number}", each).as_a_photo() for number, each in enumerate(photos, 1)]
    notes: list[str] = []
    enrolment = Enrolment(kb._registry, kb._models, tell=lambda note: notes.append(note.text), allows_twins=is_a_twin)
    try:
        enrolment.enroll(name, images, category, partial(kb.merge, kind="person"))
    except KnownFace as known:
        return Enrolled(kind, known.person, [], is_anothers_face=True)
    return Enrolled(kind, kb._registry.introduce(kind, name, category), notes)
