"""The phrases of questions about routines: who, which activity, and when."""

import re
from typing import Any

from whose.ontology.times import HOUR, MINUTE, Milliseconds
from whose.query.english import phrases, words
from whose.query.english.meaning import HER, HIM, ME, THEM, US, Circumstances, Phrase
from whose.query.english.tokens import Cursor
from whose.query.english.watching import stretch_of_time

USUALLY = "usually|normally|typically|generally|mostly|often|most_often|always|as_a_rule|most_days|most_of_the_time"

_POSSESSIVES = {"my": ME, "our": US, "his": HIM, "her": HER}
_SUBJECTS = {"i": ME, "me": ME, "we": US, "he": HIM, "him": HIM, "she": HER, "her": HER, "they": THEM}
_BEFORE_A_SUBJECT = frozenset({"do", "does", "is", "will", "would", "might", "should"})
_NOT_NAMES = words.NEVER_IN_A_NOUN | words.EVERYBODY | {"", "will", "next", "going", "someone", "somebody", "one"}
_PARTS_OF_THE_DAY = {"morning": (9, 3), "afternoon": (15, 3), "evening": (20, 3), "night": (22, 2)}
"""The middle of each, and the hours to either side."""
_NAMED_HOURS = {"noon": 12, "midday": 12, "lunchtime": 12.5, "dinnertime": 18.5, "bedtime": 22, "midnight": 0}
_HOURS = {**words.NUMBERS, "eleven": 11, "twelve": 12}
_CLOCK = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))?(?:([ap])\.?m)?")
_WEEKDAYS = "|".join(f"{day}day|{day}days" for day in ("mon", "tues", "wednes", "thurs", "fri"))
_PLAIN: dict[str, dict[str, Any]] = {
    f"{USUALLY}|every_day|each_day": {"usually": True},
    "next|first|later|later_on|soon|shortly|in_a_bit|in_a_while|after_this|after_that": {"next": True},
    "now|right_now|just_now|at_the_moment|currently|by_now|today|probably|most_likely|do_you_think": {},
    "tomorrow": {"tomorrow": True},
    "[on|at|over|during] [a|the|this] weekend|weekends|saturday|saturdays|sunday|sundays": {"weekend": True},
    f"[on] [a] weekday|weekdays|workday|workdays|during_the_week|{_WEEKDAYS}": {"weekend": False},
}
_LONGEST_ACTIVITY = 6


@phrases.attempt
def someone(cursor: Cursor) -> Phrase | None:
    """One name at most, as the verb that follows could pass for part of a noun."""
    is_known = "person" in cursor.token.kinds
    if not is_known and cursor.word in _POSSESSIVES and cursor.peek() in words.KIN:
        relative = _POSSESSIVES[cursor.next()]
        return Phrase(cursor.next(), (relative,))
    if not is_known and cursor.word in _SUBJECTS:
        return _SUBJECTS[cursor.next()]
    # Elsewhere an unknown word is rather a noun: what cups do I own?
    may_be_a_name = cursor.peek(-1) in _BEFORE_A_SUBJECT and not cursor.token.kinds and cursor.word not in _NOT_NAMES
    if not (is_known or may_be_a_name or cursor.word in words.KIN):
        return None
    person = Phrase(cursor.next())
    if cursor.word == "'s" and cursor.peek() in words.KIN:
        cursor.next()
        return Phrase(cursor.next(), (person,))
    return person


@phrases.attempt
def someones(cursor: Cursor) -> Phrase | None:
    """The person in `my` or `Ann's`."""
    if cursor.word in _POSSESSIVES and cursor.peek() not in words.KIN:
        return _POSSESSIVES[cursor.next()]
    person = someone(cursor)
    return person if cursor.take("'s") else None


def activity(cursor: Cursor) -> str | None:
    """Any few words. Only the home's own activities can tell what they mean."""
    start = cursor.at
    while cursor.word not in ("", ",", ".", "?", "and", "then", "what", "thanks"):
        at = cursor.at
        is_over = at > start and _circumstance(cursor) is not None
        cursor.at = at
        if is_over:
            break
        cursor.next()
    said = cursor.words[start : cursor.at]
    return " ".join(said) if 0 < len(said) <= _LONGEST_ACTIVITY and said != ["it"] else None


def circumstances(cursor: Cursor) -> Circumstances:
    """Any number of them, in any order."""
    said: dict[str, Any] = {}
    while (more := _circumstance(cursor)) is not None:
        if "clock" in said and "clock" in more:  # At eight in the evening.
            hour, part = sorted([said, more], key=lambda each: "spread" in each)
            more |= {"clock": hour["clock"] % (12 * HOUR) + part["clock"] // (12 * HOUR) * 12 * HOUR, "spread": 0}
            more["may_be_pm"] = False
        said |= more
    return Circumstances(**said)


@phrases.attempt
def _circumstance(cursor: Cursor) -> dict[str, Any] | None:
    if part := _part_of_the_day(cursor):
        return part
    for pattern, meaning in _PLAIN.items():
        if cursor.take(pattern):
            return dict(meaning)
    for pattern, relation in (
        ("[right|straight] after|following|once", "after"),
        ("[right|just] before", "before"),
        ("for|during|while", "during"),
    ):
        if cursor.take(pattern):
            return {relation: what} if (what := activity(cursor)) else None
    return _time_of_day(cursor) or _wait(cursor)


@phrases.attempt
def _part_of_the_day(cursor: Cursor) -> dict[str, Any] | None:
    cursor.take("[first_thing] [in_the|this|at|every|each|of_an|of_a]")
    part = "evening" if cursor.word == "tonight" else cursor.word.removesuffix("s")
    if part not in _PARTS_OF_THE_DAY:
        return None
    cursor.next()
    middle, spread = _PARTS_OF_THE_DAY[part]
    return {"clock": middle * HOUR, "spread": spread * HOUR}


@phrases.attempt
def _time_of_day(cursor: Cursor) -> dict[str, Any] | None:
    if not cursor.take("at|around|about|by|at_about|at_around"):
        return None
    if cursor.take("this time|hour [of_day|of_the_day]"):
        return {"usually": True, "wait": 0}
    if cursor.word in _NAMED_HOURS:
        return {"clock": round(_NAMED_HOURS[cursor.next()] * HOUR)}
    offsets = {"half_past": 30, "[a] quarter past": 15, "[a] quarter to": -15}
    minutes = next((offset for pattern, offset in offsets.items() if cursor.take(pattern)), 0)
    word = cursor.next()
    if not (written := _CLOCK.fullmatch(str(_HOURS.get(word, word)))) or int(written[1]) > 23:
        return None
    hour, minutes = int(written[1]), minutes + int(written[2] or 0) + 30 * cursor.take("thirty")
    cursor.take("o'clock|oclock")
    half = written[3] or (cursor.next()[0] if cursor.sees("am|pm|a.m|p.m") else None)
    if half:
        hour = hour % 12 + 12 * (half == "p")
    return {
        "clock": (hour * HOUR + minutes * MINUTE) % (24 * HOUR),
        "may_be_pm": not half and 0 < hour < 12 and word[0] != "0",
    }


@phrases.attempt
def _wait(cursor: Cursor) -> dict[str, Milliseconds] | None:
    if not cursor.take("in [about|the_next]") or not (wait := stretch_of_time(cursor)):
        return None
    cursor.take("['s] time|from_now")
    return {"wait": wait}
