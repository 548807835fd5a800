"""Sentences with no verb: `and my hat too`, `no, my phone`, `my cup, please`."""

import re

from whose.query.english import adjuncts, words
from whose.query.english.meaning import (
    ALL,
    ME,
    Circumstances,
    Clause,
    Phrase,
    Question,
    Remark,
    Signal,
    Step,
    Utterance,
)
from whose.query.english.tokens import Cursor, Names

_INSTEAD = "[no|nope|sorry|oops|oh] [,|.] i_meant|i_mean", "no|nope [,|.]"
_AS_WELL = "[oh] [,] and|and_also|also"
_WHAT_ABOUT = "[and] what|how about"
_QUESTIONS = {"place": "where is", "owner": "whose is", "holder": "who had"}


def in_full(cursor: Cursor, last: Utterance) -> str | None:
    """The sentence that it is short for. One that corrects begins with "no", and so withdraws the last goal."""
    clauses = [each for each in last.clauses if not isinstance(each, Signal | Remark)]
    corrects = any(map(cursor.take, _INSTEAD))
    follows = corrects or (not last.steps and cursor.take(_WHAT_ABOUT)) or cursor.take(_AS_WELL)
    if not follows or len(clauses) != 1 or last.addressee:
        return None
    start, thing = cursor.at, adjuncts.thing(cursor)
    said = cursor.tokens[start : cursor.at]
    cursor.take("[,] [too|as_well|instead] [.|?]")
    if cursor.word or not thing or not _is_a_thing(thing, {kind for token in said[:2] for kind in token.kinds}):
        return None
    # After two things it is unclear which is corrected, and after a question `no, mine` is rather its answer.
    if corrects and (len(last.steps[0].things) > 1 if last.steps else not thing.noun):
        return None
    sentence = _of_another(clauses[0], " ".join(token.word for token in said))
    return sentence and f"{'no, ' * corrects}{sentence}"


def as_a_request(sentence: str, names: Names, last: Utterance | None) -> str | None:
    """After `take a cup to Bob`, `the red cup, please` is not for the speaker."""
    if not re.search(r"\b(please|pls|plz)\b", sentence, re.IGNORECASE):
        return None
    cursor = Cursor(sentence, names)
    cursor.take("[robot] [,]")
    start, thing = cursor.at, adjuncts.thing(cursor)
    said = cursor.tokens[start : cursor.at]
    cursor.take("[,] [robot] [.|?]")
    if cursor.word or not thing or (last and any(step.to != ME for step in last.steps)):
        return None
    is_no_thing = thing.noun in ("", *words.PRONOUNS, *words.KIN) or "place" in said[-1].kinds
    may_begin_with_a_verb = thing.is_bare and len(said) > 1  # Wash cup, please.
    if is_no_thing or may_begin_with_a_verb or thing.pointed or thing.places or thing.number == ALL:
        return None
    return f"bring me {' '.join(token.word for token in said)}"


def _is_a_thing(phrase: Phrase, kinds: set[str]) -> bool:
    """Not `no, Bob`, `no, the kitchen`, `no, this one` or `no, the wrong cup`."""
    if "place" in kinds or phrase.noun in words.KIN or phrase.pointed:
        return False
    return all(map(words.is_lasting, phrase.qualities)) and ("item" in kinds or not phrase.is_bare)


def _of_another(last: Clause, thing: str) -> str | None:
    if isinstance(last, Question) and last.about in _QUESTIONS and last.circumstances == Circumstances():
        return f"{_QUESTIONS[last.about]} {thing}"
    if not isinstance(last, Step) or last.action in ("go", "follow") or last.or_lies_there:
        return None
    where = last.spot or (f"to {last.to.said}" if last.to else "")
    return f"{'move' if last.action == 'bring' else last.action} {thing} {where}"
