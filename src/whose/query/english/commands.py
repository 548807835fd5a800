"""Commands: the request around a verb, and the verb."""

from whose.query.english import phrases, words
from whose.query.english.handling import finding, moving
from whose.query.english.meaning import Step
from whose.query.english.motion import begins_an_object, following, going
from whose.query.english.phrases import attempt
from whose.query.english.tokens import Cursor

_REQUESTS = (
    "can|could|would|will|may|might you [possibly|maybe|perhaps] "
    "[be_able_to|like_to|be_so_kind_as_to|be_so_kind_to|be_so_kind_and|be_kind_enough_to]",
    "do you think you can|could",
    "i|we [would|will] like|love|want|need you to",
    "i|we would like|love|appreciate [it] if you can|could|would",
    "i wonder|was_wondering|am_wondering if|whether you can|could|would",
    "it would be great|nice|lovely|good if you can|could|would",
    "is_it|would_it_be possible [for_you] to",
    "[is_there] any chance you can|could",
    "are you able to",
    "you should|must|can|could|need_to|have_to",
    "why do not you",
    "do not forget to",
    "do me|us a favour|favor [,|and]",
    "be a|an dear|love|darling|angel [,|and]",
    "let us",
    "try to|and",
    "help me|us [to]",
    "go ahead and",
)


@attempt
def command(cursor: Cursor, continues: bool) -> Step | None:
    """`continues` is whether a step came before, whose object this one may leave out."""
    skip_request(cursor)
    if cursor.take("can|could|may i|we have|get") or cursor.take("let me|us have"):
        return moving(cursor, "bring", "bring", continues=False)
    if cursor.take("do_you_mind|mind|how_about|what_about|i_would_appreciate_it_if_you|i_would_be_grateful_if_you"):
        phrases.skip_manner(cursor)
        cursor.words[cursor.at] = words.BASE_FORMS.get(cursor.word, cursor.word)
    start = cursor.at
    if cursor.take("go|come|run [and]") and not phrases.starts_a_command(cursor):
        cursor.at = start
    if cursor.entry(words.IDIOMS):
        return None
    verb = "go" if cursor.take("make your way") else cursor.entry(words.VERBS)
    kind = words.VERBS.get(verb)
    if kind == "follow":
        return following(cursor)
    if kind == "find":
        return finding(cursor, verb)
    if kind == "go" or (verb in ("move", "return", "get") and not begins_an_object(cursor)):
        return going(cursor, verb)
    return moving(cursor, verb, kind, continues) if kind else None


@attempt
def gapped(cursor: Cursor, before: Step) -> Step | None:
    """The end of `give the hat to Ann and the keys to Bob`."""
    if before.to is None or not before.things or cursor.peek(-1) not in ("and", ","):
        return None
    step = moving(cursor, before.action, "put" if before.action == "put" else "carry", continues=False)
    return step if step and step.to and (step.spot or before.action == "bring") else None


def skip_request(cursor: Cursor) -> bool:
    """Pass over the words that make a request of a verb. Returns whether there were any."""
    start = cursor.at
    phrases.skip_manner(cursor)
    while cursor.word not in words.VERBS or cursor.word == "go":
        if not any(map(cursor.take, _REQUESTS)):
            break
        cursor.take("[,] [robot] [,] [also|now|then|first]")
        phrases.skip_manner(cursor)
    return cursor.at > start
