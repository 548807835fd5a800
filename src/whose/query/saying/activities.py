"""The words for activities. A log says `brushing_teeth`, and people say "brush her teeth"."""

import re
from collections.abc import Iterable

from whose.ontology.names import as_words

_SAME = {
    "wake": r"\b(get|gets|getting) (up|out of bed)\b|\b(wake|wakes|waking|woken?)( up)?\b|\bawake\b|\bup$",
    "sleep": r"\b(bed|bedtime|asleep|slept)\b|\bturns? in\b",
    "come home": r"\b(get|gets|getting|comes?|coming|be|is|arrives?|arriving) (back home|home|back|in)\b|\breturn\w*",
    "leave home": r"\b(go|goes|going|heads?) (out|to work)\b|\bleav\w+( (the )?(house|home))?",
    "tv": r"\b(television|telly)\b",
    "dinner": r"\b(supper|evening meal)\b",
    "medication": r"\b(medicines?|meds|pills?|tablets)\b",
    "bathroom": r"\b(toilet|loo|restroom)\b",
    "trash": r"\b(rubbish|garbage|bins?)\b",
    "wash dishes": r"\b(wash|washes|washing) up\b",
    "teeth": r"\btooth\b",
}
_EMPTY = (
    "a an the my his her our their some to of on in with for at s i he she we they has have had having take takes "
    "taking eat eats eating eaten go goes going get gets getting do does doing done be is am are start starts finish "
    "finishes finished finishing time"
)


def said(activity: str) -> str:
    return re.sub(r"\btv\b", "TV", activity.replace("_", " "))


def meant(words: str, activities: Iterable[str]) -> list[str]:
    """Those that fit best, of which each has all the words or only some of them."""
    stems = _stems(words)
    fits = {
        activity: len(stems & theirs) / len(stems | theirs)
        for activity in activities
        if stems & (theirs := _stems(activity)) and (stems <= theirs or theirs <= stems)
    }
    return [activity for activity in fits if fits[activity] == max(fits.values())]


def _stems(text: str) -> set[str]:
    text = as_words(text)
    for word, pattern in _SAME.items():
        text = re.sub(pattern, word, text)
    words = re.findall(r"\w+", text)
    telling = [word for word in words if word not in _EMPTY.split()] or words
    return {re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=\w\w)(ing|ed|es|e|s)$", "", word)) for word in telling}
