"""How people say who they are."""

from whose.query.english.meaning import ME
from whose.query.english.phrases import attempt
from whose.query.english.tokens import Cursor, Names

_GREETING = "[oh|well] [,] [yes|yeah|ok|okay|sorry|hi|hey|hello] [robot] [,|.]"
_OF_ONESELF = "i_am|my_name_is|it_is_me|it_is_only_me|it_is_just_me|me [,]"
_OF_ANYBODY = "it_is|this_is [just|only]"
_ABOUT_ANOTHER = frozenset({"she", "he", "her", "him", "his", "hers"})


@attempt
def introduction(cursor: Cursor) -> str | None:
    """The name in `it's Ann` or `Ann here`. In `this is Ann, follow her` it is not the speaker's."""
    cursor.take(_GREETING)
    is_led_in = cursor.take(_OF_ONESELF) or (_ABOUT_ANOTHER.isdisjoint(cursor.words) and cursor.take(_OF_ANYBODY))
    if "person" not in cursor.token.kinds:
        return None
    name = cursor.next()
    is_closed = cursor.take("here|speaking|asking|talking|again")
    return name if (is_led_in or is_closed) and cursor.word not in ("'s", "is", "and", "who") else None


def answer_to_who(sentence: str, names: Names) -> str | None:
    """The name, if the sentence does no more than answer "Who is asking?". For `it's me`, `me`."""
    cursor = Cursor(sentence, names)
    name = introduction(cursor)
    if not name and cursor.take(_GREETING) and cursor.take("[it_is] [just|only] me"):
        name = ME.noun
    elif not name and "person" in cursor.token.kinds:
        name = cursor.next()
    cursor.take("[,] [is_asking|of_course|thanks|thank_you] [.|?]")
    return None if cursor.word else name
