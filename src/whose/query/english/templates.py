"""Clauses of a fixed form: patterns of words as for `Cursor.take`, with phrases in `<slots>`."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from whose.query.english import adjuncts, circumstances, phrases
from whose.query.english.meaning import Clause
from whose.query.english.tokens import Cursor

Template = tuple[str, Callable[..., Clause | None]]
"""A pattern, and what makes a clause of the phrases in its slots."""

_SLOTS: dict[str, Callable[[Cursor], Any]] = {
    "<thing>": adjuncts.thing,
    "<noun>": phrases.noun_phrase,
    "<item>": partial(phrases.name_of, kind="item"),
    "<place>": partial(phrases.name_of, kind="place"),
    "<owners>": phrases.owners,
    "<people>": phrases.people,
    "<someone>": circumstances.someone,
    "<someones>": circumstances.someones,
    "<activity>": circumstances.activity,
    "<when>": circumstances.circumstances,
}


def first_that_fits(cursor: Cursor, templates: Iterable[Template], ends: Callable[[Cursor], bool]) -> Clause | None:
    start = cursor.at
    for pattern, make in templates:
        found = _slots(cursor, pattern)
        if found is not None and ends(cursor) and (clause := make(*found)):
            return clause
        cursor.at = start
    return None


def _slots(cursor: Cursor, pattern: str) -> list[Any] | None:
    found = []
    for part in _parts(pattern):
        if part in _SLOTS:
            found.append(_SLOTS[part](cursor))
            if found[-1] is None:
                return None
        elif not cursor.take(part):
            return None
    return found


@cache
def _parts(pattern: str) -> list[str]:
    return [part.strip() for part in re.split(r"(<\w+>)", pattern) if part.strip()]
