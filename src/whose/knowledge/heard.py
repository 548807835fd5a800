"""A sentence, with all that its caller said about it."""

from datetime import timedelta
from typing import NamedTuple

from whose.errors import InputError
from whose.ontology import times
from whose.ontology.scenes import Sight
from whose.ontology.times import DAY, MINUTE, Milliseconds, Time
from whose.ontology.values import optional_name

_USUAL_LIFE = 10 * MINUTE
_LONGEST_LIFE = DAY


class Heard(NamedTuple):
    text: str
    speaker: str | None
    time: Milliseconds
    request: str | None
    lasts: Milliseconds
    """How long its goals wait for a claim or a report."""
    may_learn: bool
    sight: Sight = Sight()

    @classmethod
    def checked(
        cls,
        text: str,
        speaker: str | None,
        at: Time | None = None,
        request: str | None = None,
        lasts: timedelta | str | None = None,
        learn: bool = True,
    ) -> "Heard":
        life = _USUAL_LIFE if lasts is None else times.duration(lasts)
        if not 0 < life <= _LONGEST_LIFE:
            raise InputError(f"a goal cannot last {lasts}; give a length of up to a day, such as 30m")
        return cls(text, optional_name(speaker, "speaker") or None, times.given_or_now(at), request, life, learn)

    @property
    def sentence(self) -> tuple[str, str | None]:
        """What a retry has in common with the first try."""
        return self.text, self.speaker
