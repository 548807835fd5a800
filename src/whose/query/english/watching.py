"""What is said about the cameras: stop watching, start again, are you watching?"""

import re

from whose.ontology.times import MINUTE, Milliseconds, duration
from whose.query.english import phrases, words
from whose.query.english.commands import skip_request
from whose.query.english.meaning import Phrase, Watching, Wish
from whose.query.english.tokens import Cursor

_WATCH = "watch|record|film"
_WATCHING = "watching|recording|filming"
_CAMERAS = "[all] [the|your] camera|cameras"
_US = "[me|us]"
_FORMS: dict[Wish, tuple[str, ...]] = {
    "pause": (
        f"[i_said] stop|pause|quit|no_more {_WATCHING} {_US}",
        f"do_not {_WATCH} {_US}",
        f"pause|stop|turn_off|switch_off {_CAMERAS}",
        f"turn|switch {_CAMERAS} off",
        "look_away|close_your_eyes",
        "give me|us [some|a_little] privacy",
        "[i|we] need|want|would_like [some|a_little] privacy",
    ),
    "resume": (
        f"start|resume|continue|carry_on|go_back_to {_WATCHING} {_US}",
        f"{_WATCH} {_US} again",
        f"resume|start|unpause|turn_on|switch_on|turn_back_on {_CAMERAS}",
        f"turn|switch {_CAMERAS} [back] on",
    ),
    "keep private": (f"never {_WATCH} {_US}",),
    "ask": (f"are you [still] {_WATCHING} {_US}", f"is|are {_CAMERAS} [still] on|running|{_WATCHING} {_US}"),
    "opt out": (
        "forget|erase|delete [all_about|everything_about|about] me",
        "opt me out",
        "[i_want_to|i_would_like_to] opt out",
        "stop learning about me",
    ),
}
_WITH_NO_END = "for_now|for_a_while|for_a_bit|for_a_moment|until_i_say_so|until_i_tell_you|until_further_notice"
_UNITS = "minute|minutes|min|mins|hour|hours|day|days"
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_COUNTS = {
    **words.NUMBERS,
    "a": 1,
    "an": 1,
    "a couple of": 2,
    "eleven": 11,
    "twelve": 12,
    "fifteen": 15,
    **_TENS,
    **{f"{ten}{gap}{one}": _TENS[ten] + n for ten in _TENS for one, n in words.NUMBERS.items() for gap in " -"},
}
_NUMBER = r"\d{1,4}(?:\.\d+)?"
_TOPIC = frozenset(f"{_WATCH}|{_WATCHING}|camera|cameras|privacy".split("|"))
_TELLING_WORDS = _TOPIC | {"away", "eyes", "forget", "erase", "delete", "opt", "learning"}
"""Each form has one, so other sentences need not be tried against them."""


@phrases.attempt
def about_watching(cursor: Cursor) -> Watching | None:
    if _TELLING_WORDS.isdisjoint(cursor.words):
        return None
    skip_request(cursor)
    wish = next((wish for wish, forms in _FORMS.items() if any(map(cursor.take, forms))), None)
    if wish is None:
        return None
    cursor.take("again|now")
    length = _length(cursor) if wish == "pause" else None
    place = _place(cursor) if wish != "opt out" else None
    if wish == "pause" and not length and not cursor.take(_WITH_NO_END):
        length = _length(cursor)
    return Watching(wish, place, length)


def touches_on_watching(cursor: Cursor) -> bool:
    """Not `my watch`."""
    return any(word in _TOPIC and cursor.words[at - 1] != "my" for at, word in enumerate(cursor.words))


@phrases.attempt
def _place(cursor: Cursor) -> Phrase | None:
    if not (cursor.take("in|inside") or cursor.word in words.DETERMINERS):
        return None
    return phrases.noun_phrase(cursor)


@phrases.attempt
def _length(cursor: Cursor) -> Milliseconds | None:
    return stretch_of_time(cursor) if cursor.take("for [the_next|another]") else None


def stretch_of_time(cursor: Cursor) -> Milliseconds | None:
    if cursor.take("half_an_hour|a_half_hour|half_hour"):
        return 30 * MINUTE
    if cursor.take("[a] quarter of an hour"):
        return 15 * MINUTE
    if re.fullmatch(f"{_NUMBER}(?:m|h|d|{_UNITS})", cursor.word):
        return duration(cursor.next()) or None
    count = float(cursor.next()) if re.fullmatch(_NUMBER, cursor.word) else _COUNTS.get(cursor.entry(_COUNTS), 1)
    count += cursor.take("and a half") / 2
    if not cursor.sees(_UNITS):
        return None
    unit = duration(f"1 {cursor.next()}")
    return round((count + cursor.take("and a half") / 2) * unit) or None
