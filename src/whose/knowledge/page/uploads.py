"""Enrolling from photos that a browser sent."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from whose.errors import InputError
from whose.knowledge.extras import needing

if TYPE_CHECKING:
    from whose.knowledge.front.base import KnowledgeBase

MOST_PHOTOS = 12


def enroll(kb: "KnowledgeBase", name: str, photos: Sequence[bytes], category: str | None) -> list[str]:
    """Gives the notes that the command line would have printed. The photos reach no disk."""
    if len(photos) > MOST_PHOTOS:
        raise InputError(f"there are {len(photos)} photos; choose at most {MOST_PHOTOS}, and add more afterwards")
    with needing("vision"):
        from whose.adapters.photos import Sent
        from whose.knowledge.sight.enrolling import Enrolment
    images = [Sent(f"photo {number}", each).as_a_photo() for number, each in enumerate(photos, 1)]
    notes: list[str] = []
    enrolment = Enrolment(kb._registry, kb._models, tell=lambda note: notes.append(note.text))
    enrolment.enroll(name, images, category, partial(kb.merge, kind="person"))
    return notes
