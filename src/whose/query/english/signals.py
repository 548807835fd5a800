"""Yes, no, stop and help. The last two are looked for anywhere: a false alarm costs less than a missed one."""

import re
from collections.abc import Callable

from whose.query.english import phrases, words
from whose.query.english.meaning import Signal
from whose.query.english.templates import Template
from whose.query.english.tokens import Cursor

_EMERGENCIES = (
    "fell|fallen|collapsed|had_a_fall",
    "can not breathe|get_up|stand_up",
    "am|is hurt|injured|bleeding|choking|unconscious",
    "not|stopped breathing",
    "call|phone|ring|get|fetch|need|needs [me] [for] [an|a|the] ambulance|doctor|police|fire_brigade|911|999|112",
    "heart_attack|chest_pain|chest_pains|chest_hurts|a_stroke|on_fire|is_a_fire|an_emergency|sos|mayday",
)
_FIRST_WORDS = frozenset(word.partition("_")[0] for each in _EMERGENCIES for word in each.split()[0].split("|"))
_HARMLESS = "'s|asleep|behind|for|in_love|out_with"
_BEFORE_A_CALL = "help|need|needs|get|call|for|somebody|someone|robot|you|some|fetch|send|oh|hey|,|.|?"
_RETRACTIONS = (
    "no|nope|do_not|wait|cancel|never_mind|forget_it|hold_on|hang_on|wrong|not_that|i_changed_my_mind"
    "|i_have_changed_my_mind|that_is_the_wrong|that_is_wrong|i_did_not_mean|i_meant|undo_that|undo_it"
    "|that_is_enough|that_is_not_it|not_now|not_yet"
)
_NO_NEED = "found|i_found|i_have_found|i_have_got|i_will_get it|them"
_OTHER = "[i_meant|i_mean|i_want|take|bring|bring_me|get] the other [one]"

SIGNALS: list[Template] = [
    (f"[no|nope] [,] [not_that_one|wrong_one] [,] {_OTHER}", lambda: Signal("other")),
    ("[no|nope] [,] [i_meant|i_mean] the other <noun>", lambda _: Signal("other")),
    (
        "stop|halt|freeze|abort|cancel|never_mind|forget_it|forget_that|forget_about_it|wait|hold_on|hang_on"
        "|do_not_bother|leave_it|scratch_that|no_need|no_wait|no_stop|no_do_not "
        "[that|it|there|right_there|moving|stop]",
        lambda: Signal("stop"),
    ),
    ("[no|nope] [,] not_that_one|wrong_one|that_is_the_wrong_one", lambda: Signal("no")),
    ("no|nope|nah|neither|none|none_of_them|neither_of_them [it_is_not]", lambda: Signal("no")),
    (
        "yes|yeah|yep|yup|sure|correct|that_is_right|that_is_it|exactly|go_ahead [it_is|it_is_mine]",
        lambda: Signal("yes"),
    ),
]


def calls_for_help(cursor: Cursor) -> bool:
    return _anywhere(cursor, _is_a_call)


def last_resort(cursor: Cursor) -> Signal | None:
    """What a sentence that was not understood still says."""
    if _anywhere(cursor, _is_a_stop):
        return Signal("stop")
    cursor.take("[robot|oh|oops|sorry|it_is_ok|it_is_okay|it_is_all_right] [,]")
    return Signal("retraction") if cursor.sees(_RETRACTIONS) or cursor.sees(_NO_NEED) else None


def _anywhere(cursor: Cursor, begins_here: Callable[[Cursor], bool]) -> bool:
    """Unless it is negated. The cursor is left at the start."""
    found = False
    for at in range(cursor.words.index("")):
        cursor.at = at
        if found := begins_here(cursor) and "not" not in cursor.words[max(at - 2, 0) : at]:
            break
    cursor.at = 0
    return found


def _is_a_stop(cursor: Cursor) -> bool:
    return cursor.word in ("stop", "halt") and cursor.peek() != "by" and cursor.peek(-1) not in ("bus", "the", "a")


def _is_a_call(cursor: Cursor) -> bool:
    if cursor.word in _FIRST_WORDS:
        if cursor.word in ("fell", "fallen") and not _follows_a_person(cursor):
            return False
        if cursor.sees("can not move"):
            return cursor.peek(3) in ("", ",", ".")
        return any(map(cursor.take, _EMERGENCIES)) and not cursor.sees(_HARMLESS)
    is_help = bool(re.fullmatch("h+e+l+p+", cursor.word))
    if not (is_help or cursor.word in ("fire", "emergency")) or cursor.peek(-1) not in ("", *_BEFORE_A_CALL.split("|")):
        return False
    # Not "help me find my keys", and not "fire extinguisher".
    cursor.next()
    cursor.take("[me|us] [to]")
    if phrases.starts_a_command(cursor) and not cursor.sees("get up"):
        return False
    is_alone = cursor.word in ("", ",", ".", "?")
    return is_alone or (is_help and cursor.word not in words.BASE_FORMS and not cursor.sees("with|yourself"))


def _follows_a_person(cursor: Cursor) -> bool:
    """Not "my cup fell"."""
    before = [token for token in cursor.tokens[: cursor.at] if token.word not in ("has", "have", "is", "just", "'s")]
    if not before:
        return True
    is_a_thing = "item" in before[-1].kinds or before[-1].word == "it"
    is_described = len(before) > 1 and before[-2].word in (*words.DETERMINERS, "'s")
    return before[-1].word in words.KIN or not (is_a_thing or is_described)
