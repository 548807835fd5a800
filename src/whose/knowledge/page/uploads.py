"""Enrolling from photos that a browser sent."""

import logging
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from whose.errors import InputError
from whose.knowledge.extras import needing_vision

if TYPE_CHECKING:
    from whose.knowledge.front.base import KnowledgeBase

MOST_PHOTOS = 12

_A_COMMAND = re.compile(r" (If they are one: |`)whose .*")


def enroll(kb: "KnowledgeBase", name: str, photos: Sequence[bytes], category: str | None) -> list[str]:
    """Gives what the command line would have printed, less the commands that it suggests. The photos reach no disk."""
    if len(photos) > MOST_PHOTOS:
        raise InputError(f"there are {len(photos)} photos; choose at most {MOST_PHOTOS}, and add more afterwards")
    with needing_vision():
        from whose.adapters.photos import Sent
    images = [Sent(f"photo {number}", each).as_a_photo() for number, each in enumerate(photos, 1)]
    with _notes_of_this_thread() as notes:
        kb.enroll(name, images, category=category)
    return notes


@contextmanager
def _notes_of_this_thread() -> Iterator[list[str]]:
    notes: list[str] = []
    log, thread = logging.getLogger("whose.knowledge.sight.enrolling"), threading.get_ident()

    def take(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notes.append(_A_COMMAND.sub("", record.getMessage()))
        return record.thread != thread

    log.addFilter(take)
    try:
        yield notes
    finally:
        log.removeFilter(take)
